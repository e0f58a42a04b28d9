#include "model/names.h"
#include "pieces.h"

namespace earscore {
namespace {

const std::vector<Bar>& bars_in(const Score& score) { return score.parts.at(0).bars; }

/// Each sign as the number of it in a whole note, then: r rest, . dot, t tuplet, ~ tie; [ and ] bound a beam.
std::string signs(const Voice& voice) {
    std::string text;
    for (const Event& event : voice) {
        if (event.hidden) continue;
        text += text.empty() ? "" : " ";
        if (!event.beams.empty() && event.beams[0] == Beam::begin) text += "[";
        text += (event.value == 0 ? "bar" : to_string(Fraction(4) / event.value)) + (event.heads.empty() ? "r" : "") +
                std::string(event.dots, '.') + (event.tuplet ? "t" : "");
        if (!event.heads.empty() && event.heads[0].tied_on) text += "~";
        if (!event.beams.empty() && event.beams[0] == Beam::end) text += "]";
    }
    return text;
}

/// The first bar of a line of notes with these values, in beats; a negative one is a rest.
std::string first_bar(const std::vector<Fraction>& values, TimeSignature signature = {}) {
    std::vector<Written> notes;
    Fraction now;
    for (const Fraction value : values) {
        if (value > 0) notes.push_back({now, value});
        now = value > 0 ? now + value : now - value;
    }
    return signs(bars_in(notate(written(notes, signature))).at(0).staves.at(0).voices.at(0));
}

const Fraction half(1, 2);
const Fraction third(1, 3);
const Fraction fourth(1, 4);

TEST(Rhythm, SimpleSyncopationsAreOneNoteButTheMiddleOfTheBarShows) {
    EXPECT_EQ(first_bar({1, 2, 1}), "4 2 4");
    EXPECT_EQ(first_bar({half, 1, half, 2}), "8 4 8 2");
    EXPECT_EQ(first_bar({{3, 2}, 1, {3, 2}}), "4. 8~ 8 4.");
    EXPECT_EQ(first_bar({{3, 4}, {3, 4}, half, 2}), "[8. 16~] [8 8] 2");
}

TEST(Rhythm, LongNotesAreTiedFromTheLongestValue) {
    EXPECT_EQ(first_bar({{5, 2}, {3, 2}}), "2~ 8 4.");
    EXPECT_EQ(first_bar({{5, 2}, half}, {3, 4}), "2~ [8 8]");
    EXPECT_EQ(first_bar({3, 2}), "2. 4~");
    EXPECT_EQ(first_bar({{7, 4}, fourth, {7, 8}, {1, 8}, 1}), "4.. 16 [8.. 32] 4");
}

TEST(Rhythm, CompoundMetreShowsItsDottedBeats) {
    EXPECT_EQ(first_bar({{2, 3}, {2, 3}, {2, 3}}, {6, 8}), "4 8~ 8 4");
    EXPECT_EQ(first_bar({third, third, third, 1}, {6, 8}), "[8 8 8] 4.");
    EXPECT_EQ(first_bar({third, {-5, 3}}, {6, 8}), "8 8r 8r 4r.");
}

TEST(Rhythm, RestsDoNotHideBeats) {
    EXPECT_EQ(first_bar({1, -2, 1}), "4 4r 4r 4");
    EXPECT_EQ(first_bar({1, -2}, {3, 4}), "4 4r 4r");
    EXPECT_EQ(first_bar({half, {-7, 2}}), "8 8r 4r 2r");
}

TEST(Rhythm, TupletsCoverOnlyWhatNeedsThem) {
    EXPECT_EQ(first_bar({third, third, third, {2, 3}, third, 2}), "[8t 8t 8t] 4t 8t 2");
    EXPECT_EQ(first_bar({half, {1, 6}, {1, 6}, {1, 6}, 3}), "[8 16t 16t 16t] 2.");
}

TEST(Beams, FollowTheMetre) {
    EXPECT_EQ(first_bar(std::vector(8, half)), "[8 8 8 8] [8 8 8 8]");
    EXPECT_EQ(first_bar({fourth, fourth, half, half, half, 2}), "[16 16 8] [8 8] 2");
    EXPECT_EQ(first_bar(std::vector<Fraction>(7, 1), {7, 8}), "[8 8] [8 8] [8 8 8]");
}

TEST(Pickup, IsAShortBarNumberedZero) {
    const Score score = notate(written({{{5, 2}, half}, {3, 3}}, {3, 4}));
    EXPECT_EQ(bars_in(score).at(0).number, 0);
    EXPECT_EQ(signs(bars_in(score).at(0).staves.at(0).voices.at(0)), "8");
    EXPECT_EQ(signs(bars_in(score).at(0).staves.at(1).voices.at(0)), "8r");
}

TEST(Voices, AHeldTuneLiesAboveTheMovingNotes) {
    const Score score = notate(written({{0, 2, 64}, {0, 4, 76}, {2, 2, 65}}));
    const std::vector<Voice>& voices = bars_in(score).at(0).staves.at(0).voices;
    ASSERT_EQ(voices.size(), 2U);
    EXPECT_EQ(signs(voices[0]), "1");
    EXPECT_EQ(signs(voices[1]), "2 2");
    EXPECT_EQ(voices[1][0].stem, Stem::down);
}

TEST(Accidentals, LastABarAndAreRecalledInTheNext) {
    const Score score = notate(written({{0, 2, 66}, {2, 2, 66}, {4, 2, 65}, {6, 2, 65}}));
    const auto accidental = [&](int bar, int event) {
        return bars_in(score).at(bar).staves[0].voices[0].at(event).heads.at(0).accidental;
    };
    EXPECT_EQ(accidental(0, 0), Accidental::required);
    EXPECT_EQ(accidental(0, 1), Accidental::none);
    EXPECT_EQ(accidental(1, 0), Accidental::courtesy);
    EXPECT_EQ(accidental(1, 1), Accidental::none);
}

TEST(Clefs, ChangeForAPassageButNotForANote) {
    std::vector<Written> notes;
    for (int beat = 0; beat < 24; ++beat) notes.push_back({beat, 1, beat == 2 ? 67 : beat < 12 ? 45 : 76, Hand::left});
    const Score score = notate(written(notes));
    EXPECT_EQ(bars_in(score).at(0).staves.at(1).clef, Clef::bass);
    EXPECT_EQ(bars_in(score).at(4).staves.at(1).clef, Clef::treble);
}

TEST(Clefs, DoNotChangeUnderATie) {
    std::vector<Written> notes{{0, 3, 36, Hand::left}, {3, 2, 60, Hand::left}};
    for (int beat = 5; beat < 16; ++beat) notes.push_back({beat, 1, 79, Hand::left});
    const Score score = notate(written(notes));
    EXPECT_EQ(bars_in(score).at(0).staves.at(1).clef, bars_in(score).at(1).staves.at(1).clef);
    EXPECT_EQ(bars_in(score).at(3).staves.at(1).clef, Clef::treble);
}

TEST(Clefs, VeryHighNotesGoUnderAnOctaveSign) {
    const Score score = notate(written({{0, 1, 98}, {1, 1, 100}, {2, 1, 101}, {3, 1, 103}}));
    EXPECT_EQ(bars_in(score).at(0).staves.at(0).octave_shift, 1);
}

TEST(Marks, AShortNoteIsAStaccatoUnlessThePedalHoldsIt) {
    Transcription take = written({{0, 1}, {1, 1}});
    for (Note& note : take.performance.notes) note.offset = note.onset + 0.08;
    take.performance.pedal = {{1.52, 2}};
    const Score score = notate(take);
    const Voice& voice = bars_in(score).at(0).staves[0].voices[0];
    EXPECT_TRUE(voice.at(0).articulation.staccato);
    EXPECT_FALSE(voice.at(1).articulation.staccato);
    EXPECT_EQ(std::ranges::count(bars_in(score)[0].marks, Mark::Kind::pedal_down, &Mark::kind), 1);
}

TEST(Marks, APedalThatIsStuckIsNotMarked) {
    Transcription take = written({{0, 4}, {40, 4}});
    take.performance.pedal = {{1.02, 23}};
    EXPECT_EQ(to_musicxml(notate(take)).find("<pedal"), std::string::npos);
}

TEST(Marks, AreReachedWithoutOffsets) {
    Transcription take = written({{0, 1, 48, Hand::left}, {1, 1, 48, Hand::left}, {2, 2, 48, Hand::left}});
    take.performance.pedal = {{1.52, 2}};
    const std::string musicxml = to_musicxml(notate(take));
    EXPECT_LT(musicxml.find("<forward>"), musicxml.find("<pedal"));
    EXPECT_EQ(musicxml.find("<offset"), std::string::npos);
}

TEST(Marks, ChordSymbolsNameRootAndKind) {
    const Score score =
        notate(written({{0, 4, 50}, {0, 4, 65}, {0, 4, 69}, {4, 4, 43}, {4, 4, 62}, {4, 4, 65}, {4, 4, 71}}),
               {.chord_symbols = true});
    const auto symbol = [&](int bar) {
        const Mark& mark = *std::ranges::find(bars_in(score).at(bar).marks, Mark::Kind::chord_symbol, &Mark::kind);
        return letter_of(mark.number) + mark.text;
    };
    EXPECT_EQ(symbol(0), "Dminor");
    EXPECT_EQ(symbol(1), "Gdominant");
}

TEST(Instruments, AClarinetReadsAToneHigherOnOneStaff) {
    Transcription take = written({{0, 4, 70}}, {}, {-2});
    take.performance.parts = {{.program = parse_instrument("clarinet")}};
    const Score score = notate(take);
    const Bar& bar = bars_in(score).at(0);
    ASSERT_EQ(bar.staves.size(), 1U);
    EXPECT_EQ(bar.key.fifths, 0);
    const NoteHead& head = bar.staves[0].voices[0][0].heads.at(0);
    EXPECT_EQ(note_name(head.pitch, head.spelling), "C5");
}

TEST(Instruments, AKeyThatIsWrittenInFlatsHasATranspositionToMatch) {
    Transcription take = written({{0, 4, 71}, {4, 4, 72}}, {}, {5});
    take.keys.push_back({3, {0}});
    take.performance.parts = {{.program = parse_instrument("alto sax")}};
    const std::string musicxml = to_musicxml(notate(take));
    std::size_t at = 0;
    for (const char* next : {"<fifths>-4<", "<diatonic>-6<", "<fifths>3<", "<diatonic>-5<"})
        ASSERT_NE(at = musicxml.find(next, at), std::string::npos) << next;
}

TEST(Swing, PlaysBackAtTheRatioPlayed) {
    Transcription take = written({{0, half}, {half, half}, {1, half}, {{3, 2}, half}});
    EXPECT_EQ(to_musicxml(notate(take)).find("<swing>"), std::string::npos);
    take.swing = true;
    EXPECT_EQ(notate(take).swing, Fraction(2));
    for (const int note : {1, 3}) take.performance.notes[note].onset += 0.05;
    EXPECT_EQ(notate(take).swing, Fraction(3, 2));
    EXPECT_NE(to_musicxml(notate(take)).find("<first>3</first>"), std::string::npos);
}

/// Sixteen bars of quarters over whole notes, with a whole note in bar 8. Each of the `late` beats comes 1.2 s late.
Transcription stopping_before(const std::vector<int>& late) {
    std::vector<Written> notes;
    for (int beat = 0; beat < 64; ++beat) {
        if (beat % 4 == 0) notes.push_back({beat, 4, 48, Hand::left});
        if (beat <= 28 || beat >= 32) notes.push_back({beat, beat == 28 ? 4 : 1});
    }
    Transcription take = written(notes);
    for (const int first : late) {
        for (int beat = first; beat < count(take.grid.beats); ++beat)
            take.grid.beats[beat].time += first == 32 ? 2.4 : 1.2;
    }
    for (int index = 0; Note & note : take.performance.notes) {
        const NoteRhythm& rhythm = take.notes[index++].rhythm;
        note.onset = take.grid.time_at(rhythm.onset.to_double());
        note.offset = take.grid.time_at((rhythm.onset + rhythm.value).to_double());
    }
    return take;
}

/// The number of its bar, for each fermata.
std::vector<int> fermatas_in(const Transcription& take) {
    std::vector<int> numbers;
    const Score score = notate(take);
    for (const Bar& bar : bars_in(score)) {
        for (const StaffBar& staff : bar.staves) {
            for (const Event& event : staff.voices.at(0)) {
                if (event.articulation.fermata) numbers.push_back(bar.number);
            }
        }
    }
    return numbers;
}

TEST(Fermatas, StandOnlyWhereTheBeatStretchesAtThePhrasesEnd) {
    EXPECT_EQ(fermatas_in(stopping_before({})), std::vector<int>{});
    EXPECT_EQ(fermatas_in(stopping_before({32})), (std::vector{8, 8}));
    EXPECT_EQ(fermatas_in(stopping_before({14})), std::vector<int>{});
}

TEST(Fermatas, ABeginnerWhoFaltersGetsNoneAndOneTempo) {
    const Transcription take = stopping_before({17, 22, 24, 27, 34, 39, 41, 46, 52});
    EXPECT_EQ(fermatas_in(take), std::vector<int>{});
    std::vector<int> tempi;
    const Score score = notate(take);
    for (const Bar& bar : bars_in(score)) {
        for (const Mark& mark : bar.marks) {
            if (mark.kind == Mark::Kind::tempo) tempi.push_back(mark.number);
        }
    }
    EXPECT_EQ(tempi, std::vector{120});
}

}  // namespace
}  // namespace earscore
