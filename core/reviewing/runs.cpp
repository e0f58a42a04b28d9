#include "reviewing/runs.h"

#include <cmath>
#include <span>

#include "numeric/curve.h"
#include "numeric/indices.h"
#include "numeric/quantile.h"
#include "reviewing/second_pairing.h"

namespace earscore {
namespace {

// Chosen on ASAP's validation split and the amateurs.
constexpr double least_share = 0.5;  // of a take's notes, that its score must account for
constexpr double good_share = 0.8;   // above which no other key is tried
constexpr int fewest_notes = 4;
constexpr double notes_by_chance = 2.5;    // that fit wherever a jump lands
constexpr double most_strokes_a_note = 3;  // of ornaments, beyond which they do not speak for the score
constexpr int notes_to_try_a_key = 120;
constexpr int widest_transposition = 12;
constexpr double transposing_cost = 15;  // nats
constexpr double staying_bonus = 0.3;    // nats, for each note that is placed otherwise
constexpr int longest_route = 400;       // moments
constexpr Seconds grace_reach = 0.35;    // beyond the chords on either side
constexpr Seconds cost_of_an_optional_note = 0.2;

int notes_due(const Moment& moment, const Hands& hands) {
    return static_cast<int>(
        std::ranges::count_if(moment.notes, [&](const DueNote& note) { return hands.must_play(note); }));
}

std::vector<Note> lowered(std::span<const Note> notes, int semitones) {
    std::vector<Note> moved(notes.begin(), notes.end());
    for (Note& note : moved) note.pitch = std::clamp(note.pitch - semitones, 0, 127);
    return moved;
}

Tracker tracked(const PracticeScore& score, const std::vector<Note>& notes,
                Tracker::Jumps jumps = Tracker::Jumps::anywhere) {
    Tracker tracker(score, jumps);
    for (const Note& note : notes) tracker.push(note);
    return tracker;
}

/// Where a passage is written twice, a stumble can send the search to the wrong copy, and by the time that the way
/// back has to be paid for it has forgotten the right one. So any jumps must beat a search that stays on the page.
std::vector<Placing> placings_of(const PracticeScore& score, const std::vector<Note>& notes) {
    const Tracker roaming = tracked(score, notes);
    std::vector<Placing> placings = roaming.placings();
    if (std::ranges::count(placings, true, &Placing::jumped) == 0) return placings;
    const Tracker staying = tracked(score, notes, Tracker::Jumps::a_few_bars);
    std::vector<Placing> plainer = staying.placings();
    double bonus = 0;
    for (int note = 0; note < count(notes); ++note)
        bonus += plainer[note].moment == placings[note].moment ? 0 : staying_bonus;
    return staying.best().cost <= roaming.best().cost + bonus ? plainer : placings;
}

/// Whether a jump ahead is none: it passes less than a bar, or the bars were played, only badly.
bool goes_on(const PracticeScore& score, const Run& run, const std::vector<Link>& links, int notes_astray) {
    const int from = run.visits.back().moment;
    if (links.empty() || links.back().to < from) return false;
    int due = 0;
    for (const Link& link : std::span(links).first(links.size() - 1))
        due += notes_due(score.moments[link.to], score.hands[run.hands]);
    return bars_passed(score, from, links, run.hands).empty() || (2 * notes_astray > due && notes_astray < 2 * due);
}

void add_runs(const PracticeScore& score, const std::vector<Placing>& placings, Playthrough& take) {
    std::vector<Run>& runs = take.runs;
    for (int note = 0, last_written = -1; note < count(placings); ++note) {
        const Placing& placing = placings[note];
        if (placing.role == Placing::Role::astray) continue;
        const int from = runs.empty() ? 0 : runs.back().visits.back().moment;
        std::vector<Link> links = route(score, from, placing.moment, longest_route);
        const bool breaks = placing.jumped && (runs.empty() || placing.hands != runs.back().hands ||
                                               !goes_on(score, runs.back(), links, note - last_written - 1));
        if (breaks) links = {{placing.moment}};
        if (breaks || runs.empty()) {
            if (!runs.empty()) runs.back().last_note = note;
            runs.push_back({placing.hands, runs.empty() ? 0 : note, count(placings)});
        }
        std::vector<Visit>& visits = runs.back().visits;
        for (const Link& link : links) {
            visits.push_back({link.to, link.quarters + (visits.empty() ? 0 : visits.back().quarters),
                              link.seconds + (visits.empty() ? 0 : visits.back().marked), take.notes[note].onset,
                              link.to == placing.moment,
                              std::vector<int>(score.moments[link.to].notes.size(), not_played)});
        }
        if (placing.role != Placing::Role::written) continue;
        pair_stroke(take, visits.back(), score.moments[placing.moment], note);
        last_written = note;
    }
}

/// A visit is at the middle of its notes; one that has none, between its neighbours in proportion.
void time_visits(const PracticeScore& score, const Playthrough& take, Run& run) {
    Curve times;
    for (Visit& visit : run.visits) {
        std::vector<double> onsets;
        for (int note = 0; note < count(visit.played); ++note) {
            if (visit.played[note] != not_played && score.moments[visit.moment].notes[note].length > 0)
                onsets.push_back(take.notes[visit.played[note]].onset);
        }
        if (onsets.size() == 2 && visit.is_heard)
            onsets.push_back(visit.time);  // so that one late note does not move it
        if (!onsets.empty()) visit.time = median(onsets);
        visit.is_heard |= !onsets.empty();
        if (visit.is_heard) times.add(visit.marked, visit.time);
    }
    for (Visit& visit : run.visits) visit.time = std::max(0.0, times(visit.marked));
}

/// Each takes the nearest spare stroke of its pitch.
void pair_grace_notes(const PracticeScore& score, Playthrough& take, Run& run) {
    std::vector<Pairing> pairings;
    for (int index = 0; index < count(run.visits); ++index) {
        const Visit& visit = run.visits[index];
        for (int note = 0; note < count(visit.played); ++note) {
            const DueNote& due = score.moments[visit.moment].notes[note];
            if (due.length > 0) continue;
            for (const int played :
                 spare_notes(take, run, run.time_before(index) - grace_reach, run.time_after(index) + grace_reach)) {
                if (take.notes[played].pitch != due.pitch) continue;
                pairings.push_back({std::abs(take.notes[played].onset - visit.time) +
                                        (score.hands[run.hands].must_play(due) ? 0 : cost_of_an_optional_note),
                                    index, note, played});
            }
        }
    }
    std::ranges::sort(pairings);
    for (const auto& [cost, index, note, played] : pairings) {
        if (take.is_written[played] || run.visits[index].played[note] != not_played) continue;
        run.visits[index].played[note] = played;
        take.is_written[played] = true;
    }
}

/// Of the notes, by their confidence: those that are written or are ornaments.
double share_written(const PracticeScore& score, const Playthrough& take, const std::vector<Placing>& placings) {
    double written = 0;
    double strokes = 0;
    double all = 0;
    for (int note = 0; note < count(take.notes); ++note) {
        const bool is_ornament = placings[note].role == Placing::Role::other &&
                                 score.moments[placings[note].moment].decoration[take.notes[note].pitch];
        all += take.notes[note].confidence;
        if (take.is_written[note] || is_ornament)
            (take.is_written[note] ? written : strokes) += take.notes[note].confidence;
    }
    written += std::min(strokes, most_strokes_a_note * written);
    // A few notes of any piece are found somewhere in any other, so each jump must earn its place.
    const auto jumps = static_cast<double>(std::ranges::count(placings, true, &Placing::jumped));
    return (written - notes_by_chance * jumps) / std::max(all, 1.0 * fewest_notes);
}

std::pair<Playthrough, double> play_in_key(const PracticeScore& score, const std::vector<Note>& notes, int shift) {
    Playthrough take{shift, lowered(notes, shift), std::vector<bool>(notes.size())};
    const std::vector<Placing> placings = placings_of(score, take.notes);
    add_runs(score, placings, take);
    for (Run& run : take.runs) {
        time_visits(score, take, run);
        pair_afresh(score, take, run);
        time_visits(score, take, run);
        pair_grace_notes(score, take, run);
    }
    const double share = share_written(score, take, placings);
    return {std::move(take), share};
}

int likeliest_transposition(const PracticeScore& score, std::span<const Note> notes) {
    const auto opening = notes.first(std::min(count(notes), notes_to_try_a_key));
    std::vector<std::pair<double, int>> ranked;
    for (int shift = -widest_transposition; shift <= widest_transposition; ++shift)
        ranked.emplace_back(tracked(score, lowered(opening, shift)).best().cost + (shift == 0 ? 0 : transposing_cost),
                            shift);
    return std::ranges::min(ranked).second;
}

}  // namespace

Seconds Run::time_before(int visit) const {
    for (int other = visit - 1; other >= 0; --other) {
        if (visits[other].is_heard) return visits[other].time;
    }
    return visits[visit].time;
}

Seconds Run::time_after(int visit) const {
    for (int other = visit + 1; other < count(visits); ++other) {
        if (visits[other].is_heard) return visits[other].time;
    }
    return visits[visit].time;
}

void pair_stroke(Playthrough& take, Visit& visit, const Moment& moment, int played) {
    for (int note = 0; note < count(moment.notes); ++note) {
        if (moment.notes[note].pitch == take.notes[played].pitch && moment.notes[note].length > 0)
            visit.played[note] = played;
    }
    take.is_written[played] = true;
}

std::vector<int> spare_notes(const Playthrough& take, const Run& run, Seconds from, Seconds to) {
    const auto first = std::ranges::lower_bound(take.notes, from, {}, &Note::onset) - take.notes.begin();
    std::vector<int> spare;
    for (int note = std::max<int>(first, run.first_note); note < run.last_note && take.notes[note].onset <= to;
         ++note) {
        if (!take.is_written[note]) spare.push_back(note);
    }
    return spare;
}

std::vector<int> bars_passed(const PracticeScore& score, int from, const std::vector<Link>& links, int hands) {
    std::vector<int> bars;
    for (const Link& link : links) {
        const Moment& moment = score.moments[link.to];
        const bool is_whole = moment.bar != score.moments[from].bar && moment.bar != score.moments[links.back().to].bar;
        if (is_whole && notes_due(moment, score.hands[hands]) > 0 && (bars.empty() || bars.back() != moment.bar))
            bars.push_back(moment.bar);
    }
    return bars;
}

Playthrough play_through(const PracticeScore& score, const std::vector<Note>& notes) {
    auto best = play_in_key(score, notes, 0);
    if (const int shift = best.second < good_share ? likeliest_transposition(score, notes) : 0; shift != 0) {
        if (auto moved = play_in_key(score, notes, shift); moved.second > best.second) best = std::move(moved);
    }
    if (best.second < least_share) best.first.runs.clear();
    return std::move(best.first);
}

}  // namespace earscore
