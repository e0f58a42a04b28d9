#include "players/player_evidence.h"

#include <algorithm>
#include <numeric>

#include "hearing/filter_bank.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

constexpr Seconds longest_timbre = 1;  // after which a note may have died away

SungFrame sung_frame(std::span<const float> row) {
    const auto keys = row.subspan(player_heads::sung_pitch, piano_keys);
    const int best = std::clamp(argmax(keys), 1, piano_keys - 2);
    const float lean = (keys[best + 1] - keys[best - 1]) / (keys[best - 1] + keys[best] + keys[best + 1] + 1e-9F);
    return {row[player_heads::sung_onset], std::reduce(keys.begin(), keys.end()),
            static_cast<float>(lowest_piano_key + best) + lean};
}

int first_frame(const Note& note) { return nearest(frame_at(note.onset)); }

int end_frame(const Note& note) {
    return std::max(first_frame(note) + 1, nearest(frame_at(std::min(note.offset, note.onset + longest_timbre))));
}

}  // namespace

double PlayerEvidence::share_of(Lineup lineup) const {
    return lineups.at(static_cast<std::size_t>(lineup)) / (std::reduce(lineups.begin(), lineups.end()) + 1e-9);
}

EvidenceGatherer::EvidenceGatherer(std::span<const Note> notes) : notes_(notes) {
    evidence_.timbres.resize(notes.size());
}

void EvidenceGatherer::follow_notes(std::span<const float> row, int frame) {
    while (next_note_ < count(notes_) && first_frame(notes_[next_note_]) <= frame) sounding_.push_back(next_note_++);
    std::erase_if(sounding_, [&](int index) { return end_frame(notes_[index]) <= frame; });
    for (const int index : sounding_) {
        const Note& note = notes_[index];
        const int key = std::clamp(note.pitch - lowest_piano_key, 0, piano_keys - 1);
        const auto frames = static_cast<float>(end_frame(note) - first_frame(note));
        for (int timbre = 0; timbre < timbre_count; ++timbre)
            evidence_.timbres[index].at(timbre) += row[player_heads::timbre + key * timbre_count + timbre] / frames;
    }
}

void EvidenceGatherer::push(std::span<const float> row) {
    const int frame = count(evidence_.sung);
    follow_notes(row, frame);
    evidence_.sung.push_back(sung_frame(row));
    evidence_.pulse.push_back({row[player_heads::beat], row[player_heads::downbeat]});
    evidence_.speech.push_back(row[player_heads::speech]);

    Table& chords = evidence_.chords;
    if (frame % PlayerEvidence::frames_a_chord_row == 0) chords.append(std::array<float, heard_chord_count>{});
    for (int chord = 0; chord < heard_chord_count; ++chord)
        chords[chords.rows() - 1][chord] += row[player_heads::chord + chord];

    const float music = std::min(1.0F, std::reduce(row.begin() + player_heads::timbre, row.end()));
    for (int lineup = 0; lineup < lineup_count; ++lineup)
        evidence_.lineups.at(lineup) += music * (1 - row[player_heads::speech]) * row[player_heads::lineup + lineup];
}

}  // namespace earscore
