// A beam search through the notes. A state is the last note of each seat, and each note goes to one seat or to none:
//
//   in a seat   costs the misfit of its timbre, times its length; and in one that plays a line also the leap from that
//               seat's last note, the time for which the two overlap, and each other line that it crosses
//   left out    costs its length, times how sure both networks are of it

#include "players/part_assignment.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr int most_seats = 8;
constexpr int beam_width = 96;

// Chosen on Bach10's train quartets and on other real ensembles.
constexpr double timbre_weight = 3;  // a second
constexpr double least_fit = 0.03;
constexpr double leap_cost = 0.08;  // a semitone
constexpr double overlap_cost = 8;  // a second
constexpr Seconds legato_overlap = 0.1;
constexpr double crossing_cost = 1.5;  // a second
constexpr double omission_cost = 10;   // a second
constexpr double out_of_range_cost = 20;
constexpr Seconds line_memory = 1.5;
constexpr Seconds attack_worth = 0.1;  // each note counts for so much more than its length

struct Path {
    std::array<int, most_seats> last{};  // a note's index, or `no_seat`
    double cost = 0;
    int parent = 0;
    int seat = no_seat;
};

double weight_of(const Note& note) { return std::min(1.5, note.offset - note.onset) + attack_worth; }

double chance_of(const TimbredNote& heard) { return std::reduce(heard.timbres.begin(), heard.timbres.end(), 1e-6); }

/// For each seat, against the one that suits the note best.
std::vector<double> timbre_costs(const TimbredNote& heard, std::span<const Seat> seats) {
    std::vector<double> fits;
    for (const Seat& seat : seats) {
        double fit = least_fit;
        for (int timbre = 0; timbre < timbre_count; ++timbre)
            fit += std::sqrt(heard.timbres.at(timbre) / chance_of(heard) * seat.timbres.at(timbre));
        fits.push_back(fit);
    }
    const double best = std::ranges::max(fits);
    for (int seat = 0; seat < count(seats); ++seat) {
        const bool is_in_range = heard.note.pitch >= seats[seat].lowest && heard.note.pitch <= seats[seat].highest;
        fits[seat] = weight_of(heard.note) *
                     (timbre_weight * std::log(best / fits[seat]) + (is_in_range ? 0 : out_of_range_cost));
    }
    return fits;
}

double leading_cost(const Note& note, int seat, const Path& path, std::span<const TimbredNote> notes,
                    std::span<const Seat> seats) {
    double cost = 0;
    for (int other = 0; other < count(seats); ++other) {
        if (path.last.at(other) == no_seat || !seats[other].plays_a_line) continue;
        const Note& before = notes[path.last.at(other)].note;
        const double nearness = std::exp(-std::max(0.0, note.onset - before.offset) / line_memory);
        if (other == seat) {
            cost += leap_cost * nearness * std::abs(note.pitch - before.pitch) +
                    overlap_cost * std::max(0.0, std::min(before.offset, note.offset + attack_worth) - note.onset -
                                                     legato_overlap);
        } else if ((other < seat) == (before.pitch < note.pitch) && before.pitch != note.pitch) {
            cost += crossing_cost * std::pow(nearness, 4) * std::min(weight_of(note), weight_of(before));
        }
    }
    return cost;
}

/// The cheapest, each state once.
void prune(std::vector<Path>& paths) {
    std::ranges::stable_sort(paths, {}, &Path::cost);
    std::vector<Path> kept;
    for (const Path& path : paths) {
        if (count(kept) == beam_width) break;
        if (std::ranges::find(kept, path.last, &Path::last) == kept.end()) kept.push_back(path);
    }
    paths = std::move(kept);
}

}  // namespace

std::vector<int> assign_seats(std::span<const TimbredNote> notes, std::span<const Seat> seats) {
    seats = seats.first(std::min(most_seats, count(seats)));
    std::vector<Path> beam(1);
    beam.front().last.fill(no_seat);
    std::vector<std::vector<std::array<std::int8_t, 2>>> steps;  // for each note and path: its parent, and the seat
    static_assert(beam_width <= 128);
    for (int index = 0; index < count(notes); ++index) {
        const Note& note = notes[index].note;
        const std::vector<double> costs = timbre_costs(notes[index], seats);
        const double omission = omission_cost * weight_of(note) * std::sqrt(note.confidence * chance_of(notes[index]));
        std::vector<Path> next;
        for (int parent = 0; parent < count(beam); ++parent) {
            const Path& path = beam[parent];
            next.push_back({path.last, path.cost + omission, parent, no_seat});
            for (int seat = 0; seat < count(seats); ++seat) {
                Path& grown = next.emplace_back(Path{path.last, path.cost + costs[seat], parent, seat});
                if (!seats[seat].plays_a_line) continue;
                grown.cost += leading_cost(note, seat, path, notes, seats);
                grown.last.at(seat) = index;
            }
        }
        prune(next);
        beam = std::move(next);
        auto& step = steps.emplace_back();
        for (const Path& path : beam)
            step.push_back({static_cast<std::int8_t>(path.parent), static_cast<std::int8_t>(path.seat)});
    }
    std::vector<int> chosen(notes.size());
    for (int index = count(notes) - 1, path = 0; index >= 0; --index) {
        chosen[index] = int{steps[index][path][1]};
        path = int{steps[index][path][0]};
    }
    return chosen;
}

}  // namespace earscore
