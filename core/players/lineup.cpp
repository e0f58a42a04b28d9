#include "players/lineup.h"

#include <algorithm>
#include <numeric>

#include "hearing/filter_bank.h"
#include "model/instruments.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "players/ensemble.h"
#include "players/sung_notes.h"
#include "players/tuning_up.h"

namespace earscore {
namespace {

// Shares of the music, chosen on the validation recordings. To take a piano for anything else does the most harm.
constexpr double plain_piano = 0.8;
constexpr double least_piano = 0.4;
constexpr double least_song = 0.2;
constexpr double least_song_with_a_band = 0.08;
constexpr double least_band = 0.5;
constexpr double most_solo_in_a_band = 0.18;  // a guitar or a bass that keeps strict time sounds much like one
constexpr float least_bass = 0.04F;

constexpr int fewest_to_judge = 3;  // notes: a tone or two could be anything

constexpr float talking = 0.25F;
constexpr int shortest_talk = 10;  // frames

// A bowed double stop, unlike an overtone or the ring of the note before.
constexpr double sure_note = 0.85;
constexpr Seconds shortest_double_stop = 0.25;
constexpr int narrowest_double_stop = 3;
constexpr int widest_double_stop = 10;

bool is_talk(const Note& note, const PlayerEvidence& evidence) {
    const int frame = nearest(frame_at(std::min(note.onset + 0.1, note.offset)));
    return evidence.speech[std::min(frame, count(evidence.speech) - 1)] > talking;
}

/// The indices of the first note that is not talk, and of the one after the last.
std::pair<int, int> between_talk(std::span<const Note> notes, const PlayerEvidence& evidence) {
    int first = 0;
    int end = count(notes);
    while (first < end && is_talk(notes[first], evidence)) ++first;
    while (first < end && is_talk(notes[end - 1], evidence)) --end;
    return {first, end};
}

/// Returns when the music then begins, if there was any.
std::optional<Seconds> drop_tuning_up(std::vector<TimbredNote>& notes) {
    std::vector<Note> plain(notes.size());
    std::ranges::transform(notes, plain.begin(), &TimbredNote::note);
    const int dropped = notes_of_tuning_up(plain);
    notes.erase(notes.begin(), notes.begin() + dropped);
    return dropped > 0 ? std::optional(plain[dropped].onset) : std::nullopt;
}

Lineup likeliest_lineup(const PlayerEvidence& evidence) {
    using enum Lineup;
    const auto share = [&](Lineup lineup) { return evidence.share_of(lineup); };
    if (share(song) > least_song && share(singing) < share(song) + share(band)) return song;
    if (share(piano) > least_piano && share(ensemble) < least_song) return piano;
    if (share(band) + share(song) > least_band && share(singing) < share(band) && share(solo) < most_solo_in_a_band)
        return share(song) > least_song_with_a_band ? song : band;
    if (share(ensemble) > least_song && share(singing) < share(ensemble) && share(solo) < 2 * share(ensemble))
        return ensemble;
    return std::ranges::max({piano, solo, singing, ensemble}, {}, share);
}

bool is_a_double_stop(const Note& note, const Note& other) {
    const Seconds together = std::min(note.offset, other.offset) - std::max(note.onset, other.onset);
    const int interval = std::abs(note.pitch - other.pitch);
    return std::min(note.confidence, other.confidence) > sure_note && together > shortest_double_stop &&
           std::abs(note.onset - other.onset) < together / 4 && interval >= narrowest_double_stop &&
           interval <= widest_double_stop;
}

Performance solo_of(std::span<const TimbredNote> notes, int program) {
    Performance solo = parts_for(notes, std::array{program});
    if (!is_one_family(timbre_of(program), Timbre::violin)) return solo;
    const std::vector<Note> line = solo.notes;
    const auto onset = [](const TimbredNote& heard) { return heard.note.onset; };
    for (const Note& note : line) {
        const auto near =
            std::ranges::subrange(std::ranges::lower_bound(notes, note.onset - shortest_double_stop, {}, onset),
                                  std::ranges::lower_bound(notes, note.onset + shortest_double_stop, {}, onset));
        const auto other =
            std::ranges::find_if(near, [&](const TimbredNote& heard) { return is_a_double_stop(note, heard.note); });
        if (other != near.end()) solo.notes.emplace_back(other->note).offset = note.offset;
    }
    sort_notes(solo.notes);
    return solo;
}

/// A piano for all that is not the bass.
std::vector<int> rhythm_section(std::span<const TimbredNote> notes) {
    const TimbreShares shares = usual_timbres(notes);
    const float bass =
        shares.at(static_cast<int>(Timbre::bass_guitar)) + shares.at(static_cast<int>(Timbre::double_bass));
    return bass > least_bass ? std::vector{0, bass_guitar_program} : std::vector{0};
}

/// The singer's part, and then those of the others, who get the notes that are not a voice's.
Performance song_of(std::vector<Note> sung, std::vector<TimbredNote> notes, std::span<const int> others) {
    std::erase_if(notes,
                  [](const TimbredNote& heard) { return argmax(heard.timbres) == static_cast<int>(Timbre::voice); });
    Performance song{.notes = std::move(sung), .parts = {{voice_program}}};
    if (!others.empty()) add_players(song, parts_for(notes, others));
    return song;
}

}  // namespace

bool is_plainly_a_piano(const PlayerEvidence& excerpts) {
    return excerpts.share_of(Lineup::piano) > plain_piano &&
           std::ranges::count_if(excerpts.speech, [](float speech) { return speech > talking; }) < shortest_talk;
}

Casting cast_players(const Performance& heard, const PlayerEvidence& evidence, std::span<const int> instruments,
                     const HearingOptions& options) {
    using enum Lineup;
    if (evidence.speech.empty() || (instruments.empty() && count(heard.notes) < fewest_to_judge)) return {piano, heard};
    Performance played{.pedal = heard.pedal};
    std::vector<TimbredNote> notes;
    const std::vector<Note> sustained =
        sustained_notes(heard);  // but for a piano, what was taken for a pedal is the room
    for (auto [index, end] = between_talk(heard.notes, evidence); index < end; ++index) {
        played.notes.push_back(heard.notes[index]);
        notes.push_back({sustained[index], evidence.timbres[index]});
    }
    if (played.notes.size() < heard.notes.size() && !played.notes.empty())
        std::erase_if(played.pedal, [&](const Pedal& span) { return span.up < played.notes.front().onset; });
    std::vector<Note> sung = sung_notes(evidence.sung, options);
    const auto [first_sung, end_sung] = between_talk(sung, evidence);
    sung = {sung.begin() + first_sung, sung.begin() + end_sung};

    std::vector<int> programs(instruments.begin(), instruments.end());
    Lineup lineup = likeliest_lineup(evidence);
    const std::optional<Seconds> tuned = lineup == solo || lineup == ensemble ? drop_tuning_up(notes) : std::nullopt;
    if (!programs.empty()) {
        const bool has_a_singer = std::ranges::count(programs, voice_program) == 1;
        if (has_a_singer) std::erase(programs, voice_program);
        lineup = has_a_singer ? (programs.empty() ? singing : song) : programs.size() > 1 ? ensemble : solo;
    } else if (notes.empty()) {
        lineup = sung.empty() ? piano : singing;
    } else if (lineup == song || lineup == band) {
        programs = rhythm_section(notes);
        if (sung.empty()) lineup = band;
    } else if (lineup != piano && (lineup != singing || sung.empty())) {
        programs = lineup == ensemble ? find_players(notes) : std::vector<int>{};
        if (programs.size() < 2) programs = {likeliest_program(notes)};
        lineup = programs.size() > 1 ? ensemble : solo;
        // Other keyboards are written as a piano is, and an out-of-tune piano is easily taken for one.
        if (lineup == solo && timbre_of(programs.front()) <= Timbre::struck) lineup = piano;
    }
    if (lineup == solo && programs.front() == 0) lineup = piano;
    if (lineup == piano) return {piano, played};
    if (lineup == solo) return {solo, solo_of(notes, programs.front()), tuned};
    if (lineup == song || lineup == singing) return {lineup, song_of(std::move(sung), std::move(notes), programs)};
    return {lineup, parts_for(notes, programs), tuned};
}

}  // namespace earscore
