#include "players/live_casting.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/delay.h"

namespace earscore {
namespace {

constexpr PlayerChunks live_chunks{.frames = 12, .trail = 28};
constexpr std::size_t samples_a_turn = std::size_t{live_chunks.frames} * samples_per_frame;
constexpr Seconds deciding_delay = 1.2;  // so that a note's first few tenths of a second have been heard
constexpr int rows_remembered = 600;
constexpr Seconds unended = std::numeric_limits<Seconds>::infinity();
constexpr Seconds same_onset = 1e-4;

HearingOptions live(HearingOptions options) {
    options.live = true;
    return options;
}

bool is_same_note(const Note& one, const Note& other) {
    return one.pitch == other.pitch && std::abs(one.onset - other.onset) < same_onset;
}

bool is_sung(const Note& note, const Casting& casting) {
    return note.part == 0 && (casting.lineup == Lineup::song || casting.lineup == Lineup::singing);
}

}  // namespace

LiveCasting::LiveCasting(const Models& models, HearingOptions options, std::vector<int> instruments, Report struck,
                         Report ended)
    : options_(live(options)),
      instruments_(std::move(instruments)),
      struck_(std::move(struck)),
      ended_(std::move(ended)),
      listener_(models, options_,
                {.struck = [this](const Note& note) { heard_.emplace_back(note).offset = unended; },
                 .ended =
                     [this](const Note& note) {
                         const auto is_it = [&](const Note& other) { return is_same_note(note, other); };
                         std::ranges::replace_if(heard_, is_it, note);
                     }}),
      players_(models.players(), 1, [this](std::span<const float> row) { rows_.append(row); }, live_chunks) {}

Casting LiveCasting::cast_recent() const {
    const Seconds start = frame_time(dropped_rows_);
    Performance recent;
    for (Note note : heard_) {
        note.offset = std::max(note.onset + frame_period, std::min(note.offset, start + frame_time(rows_.rows())));
        if (note.onset >= start) recent.notes.push_back(note);
    }
    sort_notes(recent.notes);
    delay(recent, -start);
    EvidenceGatherer gatherer(recent.notes);
    for (int row = 0; row < rows_.rows(); ++row) gatherer.push(rows_[row]);
    Casting casting = cast_players(recent, gatherer.evidence(), instruments_, options_);
    delay(casting.performance, start);
    return casting;
}

/// A singer's note may get another pitch as more is heard, and so is known by its onset alone.
Seconds LiveCasting::end_of(const Sounding& sounding, const Casting& casting) const {
    if (!sounding.is_sung) {
        const auto note =
            std::ranges::find_if(heard_, [&](const Note& one) { return is_same_note(one, sounding.note); });
        if (note != heard_.end()) return note->offset;
    }
    for (const Note& note : casting.performance.notes) {
        if (is_sung(note, casting) && std::abs(note.onset - sounding.note.onset) < same_onset) return note.offset;
    }
    return sounding.note.offset;
}

void LiveCasting::report_up_to(Seconds horizon) {
    const Casting casting = cast_recent();
    const auto end_notes = [&](Seconds time) {
        std::erase_if(sounding_, [&](Sounding& sounding) {
            const Seconds end = end_of(sounding, casting);
            if (end != unended) sounding.note.offset = end;
            if (end <= time) ended_(sounding.note, sounding.program);
            return end <= time;
        });
    };
    for (const Note& note : casting.performance.notes) {
        if (note.onset <= reported_ || note.onset > horizon) continue;
        end_notes(note.onset + same_onset);
        sounding_.push_back({note, casting.performance.parts[note.part].program, is_sung(note, casting)});
        struck_(note, sounding_.back().program);
    }
    end_notes(horizon);
    reported_ = horizon;

    const int spent = std::max(0, rows_.rows() - rows_remembered);
    rows_.drop_first(spent);
    dropped_rows_ += spent;
    std::erase_if(heard_, [&](const Note& note) { return note.offset < frame_time(dropped_rows_); });
}

void LiveCasting::push(std::span<const float> samples) {
    while (!samples.empty()) {
        const auto block = samples.first(std::min(samples.size(), samples_a_turn - samples_ % samples_a_turn));
        listener_.push(block);
        players_.push(block);
        samples = samples.subspan(block.size());
        samples_ += block.size();
        // Between two frames, so that rounding cannot put an onset on both sides of it.
        if (samples_ % samples_a_turn == 0)
            report_up_to(static_cast<Seconds>(samples_) / hearing_rate - deciding_delay + frame_period / 7);
    }
}

void LiveCasting::finish() {
    listener_.finish();
    players_.finish();
    report_up_to(unended);
}

}  // namespace earscore
