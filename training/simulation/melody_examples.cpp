#include "simulation/melody_examples.h"

#include "numeric/rounding.h"

namespace earscore {
namespace {

struct MelodyNote {
    Note note;
    Prominence prominence = Prominence::accompaniment;

    bool leads() const { return prominence != Prominence::accompaniment; }
};

MelodyPiece melody_piece_of(std::vector<MelodyNote> notes, std::vector<Pedal> pedal) {
    std::ranges::stable_sort(notes, {},
                             [](const MelodyNote& one) { return std::pair(one.note.onset, one.note.pitch); });
    MelodyPiece piece{{.pedal = std::move(pedal)}};
    for (const auto& [note, prominence] : notes) {
        piece.performance.notes.push_back(note);
        piece.prominence.push_back(prominence);
    }
    return piece;
}

/// A note of the right hand is the tune unless a higher one is written to sound when it begins.
bool tops_right_hand(const std::vector<LabelledNote>& notes, int index) {
    constexpr int reach = 40;        // notes
    constexpr double overlap = 0.1;  // beats
    const auto may_lead = [](const LabelledNote& label) { return label.hand != 1 && !label.marks.comping; };
    const LabelledNote& own = notes[index];
    for (int at = std::max(0, index - reach); at < std::min(count(notes), index + reach); ++at) {
        const LabelledNote& other = notes[at];
        if (!may_lead(other) || other.note.pitch <= own.note.pitch) continue;
        const bool covers = own.position && other.position
                                ? *other.position < *own.position + 0.01 &&
                                      *other.position + std::max(other.value, 1.5 * overlap) > *own.position + overlap
                                : std::abs(other.note.onset - own.note.onset) < 0.04;
        if (covers) return false;
    }
    return may_lead(own);
}

/// On a keyboard without touch, by a player who does not bring the tune out, or as it was.
void vary_touch(std::vector<MelodyNote>& notes, Random& random) {
    std::array<double, 2> sums{};
    std::array counts{1e-9, 1e-9};
    for (const MelodyNote& one : notes) {
        sums.at(one.prominence == Prominence::tune ? 1 : 0) += one.note.velocity;
        counts.at(one.prominence == Prominence::tune ? 1 : 0) += 1;
    }
    const double kind = random.uniform(0, 1);
    const double lost = kind < 0.38 ? (sums[1] / counts[1] - sums[0] / counts[0]) * random.uniform(0.4, 1.3) : 0;
    const double noise = kind < 0.38 ? random.uniform(2, 9) : 0;
    const double range = kind < 0.22 ? 0 : random.uniform(0.75, 1.15);
    for (MelodyNote& one : notes) {
        const double velocity = one.note.velocity - (one.prominence == Prominence::tune ? lost : 0);
        one.note.velocity = std::clamp(nearest(64 + range * (velocity - 80 + random.normal(noise))), 1, 127);
    }
}

/// Hides how the tune was recorded apart from its accompaniment: by its lengths, its timing and its register.
void vary_playing(std::vector<MelodyNote>& notes, const std::vector<Pedal>& pedal, Random& random) {
    const bool is_legato = random.chance(0.1);
    const double blur = random.chance(0.2) ? random.uniform(0, 0.3) : 0;
    const double spread = random.chance(0.2) ? random.uniform(0, 0.012) : 0;
    const int lift = random.chance(0.06) ? 12 : 0;
    const int shift = random.between(-4, 4);
    Seconds next = notes.back().note.offset;
    for (auto one = notes.rbegin(); one != notes.rend(); ++one) {
        Note& note = one->note;
        if (is_legato && one->leads() && next - note.offset < 0.5) note.offset = std::max(note.offset, next);
        if (one->leads()) next = note.onset;
        const Seconds length = (note.offset - note.onset) * std::exp(random.normal(blur));
        note.onset += random.normal(spread);
        note.offset = note.onset + length;
        note.pitch = std::clamp(note.pitch + shift + (one->prominence == Prominence::tune ? lift : 0), 21, 108);
    }
    if (!random.chance(0.06)) return;
    for (MelodyNote& one : notes) {  // hearing takes the pedal for the finger
        const auto after = std::ranges::upper_bound(pedal, one.note.offset, {}, &Pedal::down);
        if (after != pedal.begin() && random.chance(0.6)) one.note.offset = std::max(one.note.offset, after[-1].up);
    }
}

/// Some versions begin in the middle, and some strike a key once where two tracks have it, as a pianist must.
MelodyPiece draw_melody_version(const MelodyPiece& piece, Random& random) {
    const int first = random.chance(0.15) ? random.between(0, count(piece.prominence) / 2) : 0;
    const bool has_unisons = random.chance(0.75);
    const double stretch = std::exp(random.normal(0.1));
    std::vector<MelodyNote> notes;
    for (int index = first; index < count(piece.prominence); ++index) {
        const auto doubles = [](const Note& note, const Note& other) {
            return note.pitch == other.pitch && note.onset - other.onset < 0.03;
        };
        if (!has_unisons && index > first &&
            doubles(piece.performance.notes[index], piece.performance.notes[index - 1]))
            continue;
        notes.push_back({piece.performance.notes[index], piece.prominence[index]});
        notes.back().note.onset *= stretch;
        notes.back().note.offset *= stretch;
    }
    std::vector<Pedal> pedal;
    for (const Pedal& span : piece.performance.pedal) pedal.push_back({span.down * stretch, span.up * stretch});
    vary_touch(notes, random);
    vary_playing(notes, pedal, random);
    if (random.chance(0.15)) pedal.clear();
    return melody_piece_of(std::move(notes), std::move(pedal));
}

}  // namespace

MelodyPiece draw_ordinary_piece(const Repertoire& repertoire, std::uint64_t seed, int notes) {
    Random random(seed);
    const LabelledPiece played = repertoire.perform(TrainedNetwork::notes, notes, random).piece;
    const auto has_hand = [](const LabelledNote& label) { return label.hand.has_value(); };
    // The left hand may play some bars before the tune comes in.
    const Seconds entry = played.notes.front().note.onset + (random.chance(0.12) ? random.uniform(2, 7) : 0);
    std::vector<MelodyNote> labelled;
    for (int index = 0; index < count(played.notes); ++index) {
        const LabelledNote& label = played.notes[index];
        if (!has_hand(label) || (label.hand == 0 && label.note.onset < entry)) continue;
        const bool leads = tops_right_hand(played.notes, index);
        labelled.push_back({label.note, leads ? Prominence::tune : Prominence::accompaniment});
    }
    return melody_piece_of(std::move(labelled), played.pedal);
}

RhythmExample draw_melody_example(const std::vector<MelodyPiece>& pieces, std::uint64_t seed, int rows) {
    Random random(seed);
    RhythmExample example{{}, Table(rows, prominences)};
    for (int row = 0; row < rows;) {
        const MelodyPiece& whole = random.pick(pieces);
        if (whole.prominence.empty()) continue;
        const MelodyPiece piece = draw_melody_version(whole, random);
        const std::vector<Chord> chords = find_chords(piece.performance.notes);
        const int spare = std::max(0, count(piece.prominence) - (rows - row));
        const int first = std::clamp(random.between(-rows / 3, spare + rows / 4), 0, spare);
        const Table features = melody_features(piece.performance, chords, first, rows - row);
        if (row == 0) example.features = Table(0, features.width());
        example.features.append(features.values());
        const std::vector<int> order = reading_order(chords);
        for (const int note : std::span(order).subspan(first, features.rows()))
            example.targets[row++][static_cast<int>(piece.prominence[note])] = 1;
    }
    return example;
}

}  // namespace earscore
