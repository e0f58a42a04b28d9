#include "players/ensemble.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/instruments.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "numeric/rounding.h"
#include "players/unisons.h"

namespace earscore {
namespace {

// Chosen on Bach10's train quartets and on other real ensembles.
constexpr float family_likeness = 0.15F;      // an instrument is taken for another of its family so often
constexpr float least_accompaniment = 0.25F;  // of all that sounds, for a piano or a guitar to be there
constexpr double full_texture = 0.75;         // the quantile of the notes that sound at once which counts the players
constexpr int most_lines = 6;
constexpr float company_weight = 0.5F;  // of the whole ensemble's families, beside a line's own timbres
constexpr Seconds struck_together = 0.05;

constexpr std::array chord_instruments{Timbre::piano, Timbre::guitar};

float& share_in(TimbreShares& shares, Timbre timbre) { return shares.at(static_cast<std::size_t>(timbre)); }

float family_share(const TimbreShares& shares, Timbre timbre) {
    float sum = 0;
    for (int other = 0; other < timbre_count; ++other)
        sum += is_one_family(timbre, static_cast<Timbre>(other)) ? shares.at(other) : 0;
    return sum;
}

Seat seat_for(int program) {
    const Timbre timbre = timbre_of(program);
    const InstrumentStyle style = style_of(program);
    Seat seat{.lowest = style.lowest, .highest = style.highest, .plays_a_line = plays_a_line(timbre)};
    for (int other = 0; other < timbre_count; ++other)
        seat.timbres.at(other) = is_one_family(timbre, static_cast<Timbre>(other)) ? family_likeness : 0;
    share_in(seat.timbres, timbre) = 1;
    const float sum = std::reduce(seat.timbres.begin(), seat.timbres.end());
    for (float& share : seat.timbres) share /= sum;
    return seat;
}

std::vector<TimbredNote> notes_in(int seat, std::span<const TimbredNote> notes, std::span<const int> chosen) {
    std::vector<TimbredNote> own;
    for (int index = 0; index < count(notes); ++index) {
        if (chosen[index] == seat) own.push_back(notes[index]);
    }
    return own;
}

/// Twice: the second time, each seat also expects what its own notes were taken for the first.
std::vector<int> assign_adaptively(std::span<const TimbredNote> notes, std::vector<Seat> seats) {
    const std::vector<int> first = assign_seats(notes, seats);
    for (int seat = 0; seat < count(seats); ++seat) {
        const TimbreShares own = usual_timbres(notes_in(seat, notes, first));
        std::ranges::transform(seats[seat].timbres, own, seats[seat].timbres.begin(),
                               [](float a, float b) { return (a + b) / 2; });
    }
    return assign_seats(notes, seats);
}

int count_lines(std::span<const TimbredNote> notes) {
    std::vector<double> at_once;
    std::vector<const Note*> sounding;
    auto next = notes.begin();
    for (Seconds time = 0; next != notes.end() || !sounding.empty(); time += struck_together) {
        for (; next != notes.end() && next->note.onset <= time; ++next) sounding.push_back(&next->note);
        std::erase_if(sounding, [&](const Note* note) { return note->offset <= time; });
        if (!sounding.empty()) at_once.push_back(count(sounding));
    }
    return at_once.empty() ? 0 : std::min(most_lines, nearest(quantile(at_once, full_texture)));
}

/// The likeliest by these shares, among the instruments that can play the notes.
int program_for(std::span<const TimbredNote> notes, const TimbreShares& shares, bool only_lines) {
    std::vector<double> pitches;
    for (const TimbredNote& heard : notes) pitches.push_back(heard.note.pitch);
    const int usual = nearest(median(pitches));
    TimbreShares scores{};
    for (int index = 0; index < timbre_count; ++index) {
        const auto timbre = static_cast<Timbre>(index);
        if (timbre == Timbre::other || (only_lines && (!plays_a_line(timbre) || timbre == Timbre::bass_guitar)))
            continue;
        const InstrumentStyle style = style_of(program_of(timbre, usual));
        const auto playable = std::ranges::count_if(
            pitches, [&](double pitch) { return pitch >= style.lowest && pitch <= style.highest; });
        scores.at(index) = (shares.at(index) + family_share(shares, timbre) + 1e-6F) *
                           static_cast<float>(std::pow(1.0 * static_cast<double>(playable) / count(pitches), 8));
    }
    return program_of(static_cast<Timbre>(argmax(scores)), usual);
}

/// No note outlasts the next one's onset, and of two that begin together the first is left out.
void close_up(std::vector<Note>& line) {
    for (int index = 1; index < count(line); ++index)
        line[index - 1].offset = std::min(line[index - 1].offset, line[index].onset);
    std::erase_if(line, [](const Note& note) { return note.offset - note.onset < struck_together / 2; });
}

}  // namespace

void add_players(Performance& ensemble, const Performance& newcomers) {
    const int first = count(ensemble.parts);
    ensemble.parts.insert(ensemble.parts.end(), newcomers.parts.begin(), newcomers.parts.end());
    for (Note note : newcomers.notes) {
        note.part += first;
        note.id = no_id;
        ensemble.notes.push_back(note);
    }
    sort_notes(ensemble.notes);
    for (const Pedal& span : newcomers.pedal)
        ensemble.pedal.push_back({span.down, span.up, first + span.part.value_or(0)});
    std::ranges::stable_sort(ensemble.pedal, {}, &Pedal::down);
}

TimbreShares usual_timbres(std::span<const TimbredNote> notes) {
    TimbreShares shares{};
    for (const auto& [note, timbres] : notes) {
        for (int timbre = 0; timbre < timbre_count; ++timbre)
            shares.at(timbre) += timbres.at(timbre) * static_cast<float>(std::min(1.0, note.offset - note.onset));
    }
    const float sum = std::reduce(shares.begin(), shares.end(), 1e-9F);
    for (float& share : shares) share /= sum;
    return shares;
}

int likeliest_program(std::span<const TimbredNote> notes) { return program_for(notes, usual_timbres(notes), false); }

Performance parts_for(std::span<const TimbredNote> notes, std::span<const int> programs) {
    std::vector<int> by_height(programs.size());
    std::iota(by_height.begin(), by_height.end(), 0);
    std::ranges::stable_sort(by_height, std::greater{}, [&](int part) { return usual_pitch_of(programs[part]); });
    std::vector<Seat> seats;
    for (const int part : by_height) seats.push_back(seat_for(programs[part]));
    const std::vector<int> chosen = assign_adaptively(notes, seats);

    Performance performance{.parts = {}};
    for (const int program : programs) performance.parts.push_back({program});
    number_equal_parts(performance.parts);
    std::vector<std::vector<Note>> lines;
    for (int seat = 0; seat < count(seats); ++seat) {
        std::vector<Note>& own = seats[seat].plays_a_line ? lines.emplace_back() : performance.notes;
        for (const TimbredNote& heard : notes_in(seat, notes, chosen))
            own.emplace_back(heard.note).part = by_height[seat];
    }
    std::ranges::for_each(lines, close_up);
    share_unisons(lines);
    for (std::vector<Note>& line : lines) {
        close_up(line);
        performance.notes.insert(performance.notes.end(), line.begin(), line.end());
    }
    sort_notes(performance.notes);
    return performance;
}

std::vector<int> find_players(std::span<const TimbredNote> notes) {
    const TimbreShares all = usual_timbres(notes);
    std::vector<TimbredNote> in_lines(notes.begin(), notes.end());
    std::vector<int> accompanists;
    for (const Timbre timbre : chord_instruments) {
        if (family_share(all, timbre) < least_accompaniment) continue;
        accompanists.push_back(program_of(timbre, 0));
        std::erase_if(in_lines, [&](const TimbredNote& heard) {
            return 2 * family_share(heard.timbres, timbre) > std::reduce(heard.timbres.begin(), heard.timbres.end());
        });
    }
    const int lines = count_lines(in_lines);
    std::vector<int> programs;
    const std::vector<int> chosen =
        lines > 0 ? assign_adaptively(in_lines, std::vector<Seat>(lines)) : std::vector<int>{};
    for (int line = 0; line < lines; ++line) {
        const std::vector<TimbredNote> own = notes_in(line, in_lines, chosen);
        if (own.empty()) continue;
        TimbreShares shares = usual_timbres(own);
        for (int timbre = 0; timbre < timbre_count; ++timbre)
            shares.at(timbre) *= 1 - company_weight + company_weight * family_share(all, static_cast<Timbre>(timbre));
        programs.push_back(program_for(own, shares, true));
    }
    programs.insert(programs.end(), accompanists.begin(), accompanists.end());
    return programs;
}

}  // namespace earscore
