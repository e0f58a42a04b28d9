#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "earscore/formats.h"
#include "midi/midi_track.h"
#include "model/instruments.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"
#include "text/unicode.h"

namespace earscore {
namespace {

// Ticks a quarter. The first holds every tuplet, and keeps a tick under a millisecond at any tempo; a long piece needs
// fewer. All down to 24 hold every beat.
constexpr std::array divisions{20160, 10080, 5040, 3360, 1680, 960, 480, 240, 120, 96, 48, 24, 8, 2};
constexpr int division = divisions.front();
constexpr Seconds pedal_change = 0.05;       // the dampers need this long to stop the strings
constexpr Seconds quickest_quarter = 0.075;  // sequencers refuse tempi much above 800
constexpr double slowest_tempo = 0xFFFFFF;   // microseconds a quarter

Tick ticks_of(Fraction quarters) { return (quarters * division).floor(); }

/// The tempo map as a player will follow it, rounding included.
class Clock {
public:
    explicit Clock(MidiTrack& conductor) : conductor_(conductor) {}

    /// Sets the tempo that reaches `tick` at `time`.
    void reach(Tick tick, Seconds time) {
        const double quarters = static_cast<double>(tick - end_tick_) / division;
        const double tempo = std::clamp(std::round((time - end_time_) * 1e6 / quarters), 1.0, slowest_tempo);
        if (spans_.empty() || std::abs(tempo - spans_.back().tempo) * quarters > 20) {
            spans_.push_back({end_tick_, end_time_, tempo});
            conductor_.tempo(end_tick_, std::lround(tempo));
        }
        end_tick_ = tick;
        end_time_ += quarters * spans_.back().tempo / 1e6;
    }

    Tick tick_at(Seconds time) const {
        const Span& span =
            *std::prev(std::ranges::upper_bound(spans_.begin() + 1, spans_.end(), time, {}, &Span::time));
        return std::max<Tick>(0, span.tick + std::llround((time - span.time) * 1e6 / span.tempo * division));
    }

private:
    struct Span {
        Tick tick;
        Seconds time;
        double tempo;
    };

    MidiTrack& conductor_;
    std::vector<Span> spans_;
    Tick end_tick_ = 0;
    Seconds end_time_ = 0;
};

/// Fills the time before the first beat: with whole bars if a sane tempo allows, else with one short bar.
/// Returns the tick of the first bar's first beat, which lies before the file's start in that case.
Tick lead_in(const BeatGrid& grid, const BarSpan& bar, int first_beat, MidiTrack& conductor, Clock& clock) {
    const Seconds time = grid.time_at(first_beat);
    const Seconds quarter = (grid.time_at(first_beat + 1) - time) / bar.beat_length.to_double();
    const Fraction length = bar.beat_length * bar.beats;
    const Fraction into_bar = bar.beat_length * (first_beat - bar.first_beat);
    const int whole_bars = std::max(into_bar == 0 && time > 0 ? 1 : 0,
                                    nearest((time / quarter - into_bar.to_double()) / length.to_double()));
    Fraction lead = into_bar + length * whole_bars;
    Tick bar_line = 0;
    if (time < lead.to_double() * quickest_quarter) {
        lead = time < 0.0005 ? 0 : Fraction(std::clamp(nearest(8 * time / quarter), 1, 8), 8);
        const Fraction short_bar = into_bar == 0 ? lead : lead + length - into_bar;
        if (short_bar > 0)
            conductor.signature(
                0, {static_cast<int>(short_bar.numerator()), static_cast<int>(4 * short_bar.denominator())});
        bar_line = ticks_of(short_bar);
    }
    conductor.signature(bar_line, bar.signature);
    if (lead > 0) clock.reach(ticks_of(lead), time);
    return ticks_of(lead - into_bar);
}

class Writer {
public:
    Writer(const Transcription& transcription, MidiTiming timing)
        : transcription_(transcription),
          bars_(bars_of(transcription)),
          written_(timing == MidiTiming::written),
          conductor_(transcription.title, true) {
        written_ ? keep_even_time() : follow_beats();
        for (int bar = 1; bar < count(bars_); ++bar) {
            if (bars_[bar].signature != bars_[bar - 1].signature)
                conductor_.signature(origin_ + ticks_of(bars_[bar].start), bars_[bar].signature);
        }
        for (const KeyChange& change : transcription.keys) {
            if (change.time > transcription.grid.time_at(bars_.back().end_beat()) &&
                &change != &transcription.keys.front())
                break;
            const Tick tick = &change == &transcription.keys.front() ? 0 : tick_at(change.time);
            conductor_.meta(tick, 0x59, {static_cast<char>(change.key.fifths), static_cast<char>(change.key.minor)});
        }
    }

    std::string bytes() {
        std::vector tracks{conductor_};
        const auto& parts = transcription_.performance.parts;
        for (int part = 0; part < count(parts); ++part) {
            for (int staff = 0; staff < style_of(parts[part].program).staves; ++staff)
                tracks.push_back(track_of(part, static_cast<Hand>(staff)));
        }
        return midi_file(std::move(tracks), divisions);
    }

private:
    Tick tick_of(Fraction position) const { return origin_ + ticks_of(quarters_at(bars_, position)); }
    Tick tick_at(Seconds time) const {
        return written_ ? std::max<Tick>(0, tick_of({nearest(transcription_.grid.position_at(time) * 48), 48}))
                        : clock_.tick_at(time);
    }

    void keep_even_time() {
        std::vector<Seconds> quarters;
        const BeatGrid& grid = transcription_.grid;
        for (const BarSpan& bar : bars_)
            quarters.push_back((grid.time_at(bar.end_beat()) - grid.time_at(bar.first_beat)) /
                               (bar.beat_length * bar.beats).to_double());
        conductor_.signature(0, bars_.front().signature);
        clock_.reach(division, 60 / std::max(4.0, std::round(60 / median(quarters))));
    }

    void follow_beats() {
        const BeatGrid& grid = transcription_.grid;
        int beat = std::max(bars_.front().first_beat, 0);
        while (grid.time_at(beat) < 0) ++beat;
        origin_ = lead_in(grid, bars_.front(), beat, conductor_, clock_);
        for (const int end = std::max(beat + 1, bars_.back().end_beat()); ++beat <= end;)
            clock_.reach(tick_of(beat), grid.time_at(beat));
    }

    std::pair<Tick, Tick> ticks_of_note(int index) const {
        const Note& note = transcription_.performance.notes[index];
        const NoteRhythm& rhythm = transcription_.notes[index].rhythm;
        // Grace notes and ornaments have no written time, so they keep their place against the beats.
        if (written_ && rhythm.role == Role::principal && rhythm.ornament == Ornament::none)
            return {tick_of(rhythm.onset), tick_of(rhythm.onset + rhythm.value)};
        const Tick onset = written_ && rhythm.role == Role::principal ? tick_of(rhythm.onset) : tick_at(note.onset);
        return {onset, onset + tick_at(note.offset) - tick_at(note.onset)};
    }

    /// At General MIDI's range of two semitones each way.
    void add_bends(MidiTrack& track, int part) const {
        for (const Bend& bend : transcription_.bends) {
            if (bend.part != part) continue;
            const int wheel = std::clamp(8192 + nearest(bend.cents * 8192 / 200), 0, 16383);
            track.message(tick_at(bend.time), 0xE0, {wheel % 128, wheel / 128});
        }
    }

    /// With written times, the pedal is lifted with the notes that it was lifted for, and stays up long enough to
    /// clear.
    void add_pedal(MidiTrack& track, int part) const {
        constexpr Seconds reach = 0.15;
        const Performance& performance = transcription_.performance;
        const bool has_its_own = std::ranges::count(performance.pedal, std::optional(part), &Pedal::part) > 0;
        if (!has_its_own && performance.parts.size() > 1 && style_of(performance.parts[part].program).staves == 1)
            return;
        std::map<Seconds, Tick> onsets;
        for (int index = 0; written_ && index < count(performance.notes); ++index) {
            if (performance.notes[index].part == part && transcription_.notes[index].rhythm.role == Role::principal)
                onsets[performance.notes[index].onset] = ticks_of_note(index).first;
        }
        const Tick change = written_ ? clock_.tick_at(pedal_change) + 1 : 0;
        Tick earliest = 0;
        for (const Pedal& span : pedal_of(performance, part)) {
            auto struck = onsets.lower_bound(span.up);
            if (struck != onsets.begin() &&
                (struck == onsets.end() || span.up - std::prev(struck)->first < struck->first - span.up))
                --struck;
            const bool is_for_a_note =
                struck != onsets.end() && std::abs(struck->first - span.up) < reach && struck->first > span.down;
            const Tick down = std::max(earliest, tick_at(span.down));
            const Tick up = is_for_a_note ? struck->second : tick_at(span.up);
            if (written_ && up <= down) continue;
            track.pedal(down, up);
            earliest = up + change;
        }
    }

    MidiTrack track_of(int part, Hand hand) const {
        const Performance& performance = transcription_.performance;
        const Part& player = performance.parts[part];
        const InstrumentStyle style = style_of(player.program);
        MidiTrack track(style.staves == 2     ? (hand == Hand::right ? "Right hand" : "Left hand")
                        : player.name.empty() ? std::string(style.name)
                                              : player.name);
        if (style.staves == 2 && !player.name.empty()) track.meta(0, 0x04, clean_text(player.name));
        track.play_part(performance.parts, part);
        if (hand == Hand::right) add_pedal(track, part);
        if (hand == Hand::right && !written_) add_bends(track, part);
        for (int index = 0; index < count(performance.notes); ++index) {
            const Note& note = performance.notes[index];
            if (note.part != part || transcription_.notes[index].staff.hand != hand) continue;
            const auto [onset, offset] = ticks_of_note(index);
            track.note(onset, offset, note);
        }
        return track;
    }

    const Transcription& transcription_;
    std::vector<BarSpan> bars_;
    bool written_;
    MidiTrack conductor_;
    Clock clock_{conductor_};
    Tick origin_ = 0;
};

}  // namespace

std::string to_midi(const Transcription& transcription, MidiTiming timing) {
    check_complete(transcription);
    return Writer(transcription, timing).bytes();
}

}  // namespace earscore
