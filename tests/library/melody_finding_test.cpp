#include <set>

#include "melody/find_melody.h"
#include "melody/melody_features.h"
#include "melody/melody_line.h"
#include "pieces.h"

namespace earscore {
namespace {

/// Beethoven's, in quarters.
const std::vector<int>& ode_to_joy() {
    static const std::vector pitches{76, 76, 77, 79, 79, 77, 76, 74, 72, 72, 74, 76, 76, 74, 74, 74,
                                     76, 76, 77, 79, 79, 77, 76, 74, 72, 72, 74, 76, 74, 72, 72, 72};
    return pitches;
}

/// The tune, `verses` times, with whatever `accompany` adds for a beat and the triad that suits it. No key is struck
/// harder than another.
Transcription accompanied_ode(int verses, const auto& accompany) {
    std::vector<Written> notes;
    for (int beat = 0; beat < verses * count(ode_to_joy()); ++beat) {
        const bool is_dominant = beat % 8 >= 4 && beat % 32 < 29;
        accompany(notes, beat, is_dominant ? std::array{47, 50, 55} : std::array{48, 52, 55});
        notes.push_back({beat, 1, ode_to_joy()[beat % count(ode_to_joy())]});
    }
    std::ranges::stable_sort(notes, {}, &Written::onset);
    return written(notes);
}

void add_alberti_bass(std::vector<Written>& notes, int beat, std::array<int, 3> triad) {
    notes.push_back({beat, Fraction(1, 2), triad.at(beat % 2), Hand::left});
    notes.push_back({Fraction(2 * beat + 1, 2), Fraction(1, 2), triad[2], Hand::left});
}

void add_three_voices(std::vector<Written>& notes, int beat, std::array<int, 3> triad) {
    for (const int pitch : {triad[0], triad[2], triad[1] + 12}) notes.push_back({beat, 1, pitch, Hand::left});
}

std::vector<int> tune_pitches(const Transcription& piece) {
    const std::vector<bool> is_tune = find_melody(piece, models());
    std::vector<int> pitches;
    for (int note = 0; note < count(is_tune); ++note) {
        if (is_tune[note]) pitches.push_back(piece.performance.notes[note].pitch);
    }
    return pitches;
}

TEST(MelodyFinding, OverAnAlbertiBassWithoutTouch) {
    EXPECT_EQ(tune_pitches(accompanied_ode(1, add_alberti_bass)), ode_to_joy());
}

TEST(MelodyFinding, AHymnHasItsSopranoInEveryVerse) {
    std::vector<int> soprano;
    for (int verse = 0; verse < 12; ++verse) soprano.insert(soprano.end(), ode_to_joy().begin(), ode_to_joy().end());
    EXPECT_EQ(tune_pitches(accompanied_ode(12, add_three_voices)), soprano);
}

TEST(MelodyFinding, ASingleLineIsAllTuneHoweverLow) {
    EXPECT_EQ(tune_pitches(written({{0, 1, 36}, {1, 1, 43}, {2, 1, 40}, {3, 1, 43}})), (std::vector{36, 43, 40, 43}));
    EXPECT_EQ(tune_pitches(written({{0, 1, 30}})), std::vector{30});
}

TEST(MelodyFinding, ASingerHasTheTuneUnderAHigherAccompaniment) {
    Transcription piece = accompanied_ode(1, [](std::vector<Written>& notes, int beat, std::array<int, 3> triad) {
        notes.push_back({beat, 1, triad.at(beat % 3)});
    });
    piece.performance.parts.push_back({.program = 53});
    for (int note = 0; note < count(piece.notes); note += 2)
        piece.performance.notes[note].part = piece.notes[note].staff.part = 1;
    const std::vector<int> pitches = tune_pitches(piece);
    EXPECT_EQ(pitches.size(), ode_to_joy().size());
    EXPECT_LT(std::ranges::max(pitches), 60);
}

TEST(MelodyFinding, TheTuneDoesNotLeaveAPartForOneNote) {
    Transcription piece = accompanied_ode(1, add_three_voices);
    piece.performance.parts = {{40}, {48}};
    Table prominence(count(piece.notes), prominences);
    for (int note = 0; note < count(piece.notes); ++note) {
        const bool is_top = note % 4 == 3;
        piece.performance.notes[note].part = is_top ? 0 : 1;
        prominence[note][static_cast<int>(Prominence::tune)] = note == 42 ? 0.99F : is_top ? 0.8F : 0.01F;
    }
    const std::vector<bool> is_tune = trace_melody(piece, prominence);
    for (int note = 0; note < count(is_tune); ++note) EXPECT_EQ(is_tune[note], note % 4 == 3) << note;
}

/// The tune's notes in three verses, of which the network takes the second for an interlude.
int notes_kept_round_an_interlude(bool is_within_the_chords, int interlude_octaves) {
    Transcription piece = accompanied_ode(3, add_three_voices);
    Table prominence(count(piece.notes), prominences);
    for (int note = is_within_the_chords ? 2 : 3; note < count(piece.notes); note += 4) {
        const bool rests = note / 4 / count(ode_to_joy()) == 1;
        piece.performance.notes[note].pitch += rests ? 12 * interlude_octaves : 0;
        prominence[note][static_cast<int>(rests ? Prominence::interlude : Prominence::tune)] = 0.9F;
    }
    return static_cast<int>(std::ranges::count(trace_melody(piece, prominence), true));
}

TEST(MelodyFinding, OnlyASongLeavesOutItsInterludes) {
    EXPECT_EQ(notes_kept_round_an_interlude(true, 1), 2 * count(ode_to_joy()));
    EXPECT_EQ(notes_kept_round_an_interlude(false, 1), 3 * count(ode_to_joy()));
}

TEST(MelodyFinding, AVerseThatIsSungTwiceIsSungTheThirdTime) {
    EXPECT_EQ(notes_kept_round_an_interlude(true, 0), 3 * count(ode_to_joy()));
}

TEST(MelodyFinding, WithoutEvidenceTheTopLineIsTheTune) {
    const Transcription piece = accompanied_ode(1, add_three_voices);
    const std::vector<bool> is_tune = trace_melody(piece, Table(count(piece.notes), prominences));
    for (int note = 0; note < count(is_tune); ++note) EXPECT_EQ(is_tune[note], note % 4 == 3) << note;
}

TEST(MelodyFinding, AnyNotesGiveOneLine) {
    Random random(3);
    for (int trial = 0; trial < 4; ++trial) {
        const Transcription piece = complete({.performance = random_performance(random)}, models());
        const std::vector<bool> is_tune = find_melody(piece, models());
        ASSERT_EQ(is_tune.size(), piece.notes.size());
        std::set<Fraction> onsets;
        for (int note = 0; note < count(is_tune); ++note) {
            const NoteRhythm& rhythm = piece.notes[note].rhythm;
            EXPECT_TRUE(!is_tune[note] || rhythm.role != Role::principal || onsets.insert(rhythm.onset).second);
        }
        EXPECT_FALSE(onsets.empty());
    }
}

}  // namespace
}  // namespace earscore
