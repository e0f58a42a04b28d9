// Drums, ports, programs, controllers, names and layers.

#include <set>

#include "midi/midi_events.h"
#include "midi/midi_reader.h"
#include "model/instruments.h"
#include "pieces.h"
#include "sequence.h"

namespace earscore {
namespace {

using Track = SequenceTrack;

const std::vector gs_reset{0x41, 0x10, 0x42, 0x12, 0x40, 0x00, 0x7F, 0x00, 0x41};
const std::vector xg_reset{0x43, 0x10, 0x4C, 0x00, 0x00, 0x7E, 0x00};

Performance played(const std::vector<Track>& tracks, int type = 1) {
    return read_midi(sequence(tracks, type)).performance;
}

bool is_drums(Track setup, int channel) { return played({setup.scale(quarter, channel)}).notes.empty(); }

Track with_bank(Track track, int channel, int bank) {
    return track.control(0, channel, 0, bank).program(0, channel, 0);
}

std::vector<int> programs_of(const Performance& performance) {
    std::vector<int> programs;
    for (const Part& part : performance.parts) programs.push_back(part.program);
    return programs;
}

std::vector<std::string> names_of(const Performance& performance) {
    std::vector<std::string> names;
    for (const Part& part : performance.parts) names.push_back(part.name);
    return names;
}

TEST(MidiDrums, FollowTheBankInGm2AndXg) {
    for (const int bank : {120, 126, 127}) EXPECT_TRUE(is_drums(with_bank({}, 3, bank), 3)) << bank;
    EXPECT_FALSE(is_drums(with_bank({}, 9, 121), 9));
    EXPECT_FALSE(is_drums(with_bank(Track().exclusive(0, xg_reset), 9, 0), 9));
    EXPECT_TRUE(is_drums(with_bank({}, 9, 0), 9));
    EXPECT_FALSE(is_drums(with_bank(Track().exclusive(0, gs_reset), 3, 127), 3));
}

TEST(MidiDrums, FollowSystemExclusiveUntilAReset) {
    const std::vector gs_drums_on_11{0x41, 0x10, 0x42, 0x12, 0x40, 0x1A, 0x15, 0x02, 0x0F};
    EXPECT_TRUE(is_drums(with_bank(Track().exclusive(0, gs_drums_on_11), 10, 0), 10));
    EXPECT_FALSE(is_drums(Track().exclusive(0, gs_drums_on_11).exclusive(10, gs_reset), 10));
    EXPECT_FALSE(is_drums(Track().exclusive(0, {0x41, 0x10, 0x42, 0x12, 0x40, 0x10, 0x15, 0x00, 0x1B}), 9));
    EXPECT_TRUE(is_drums(Track().exclusive(0, {0x43, 0x10, 0x4C, 0x08, 0x08, 0x07, 0x02}), 8));
}

TEST(MidiDrums, ALaterBankWaitsForItsProgram) {
    const int bars = 8 * quarter;
    EXPECT_EQ(
        played({Track().scale(0, 0).control(bars, 0, 0, 120).scale(bars, 0).program(2 * bars, 0, 0).scale(2 * bars, 0)})
            .notes.size(),
        16U);
}

TEST(MidiPorts, HaveChannelsOfTheirOwn) {
    for (const int type : {0x21, 0x09}) {
        const Performance duet =
            played({Track().program(0, 0, 72).meta(0, type, {0}).scale(0, 0, 84),
                    Track().program(0, 0, 0).meta(0, type, {1}).control(0, 0, 64, 127).scale(0, 0)});
        EXPECT_EQ(programs_of(duet), (std::vector{72, 0}));
        EXPECT_TRUE(pedal_of(duet, 0).empty());
        EXPECT_EQ(pedal_of(duet, 1).size(), 1U);
    }
}

TEST(MidiPrograms, ALaterOneIsAnotherPartUnlessItIsAWayOfPlaying) {
    const auto changing = [](int first, int second) {
        return programs_of(
            played({Track().program(0, 0, first).scale(0, 0).program(8 * quarter, 0, second).scale(8 * quarter, 0)}));
    };
    EXPECT_EQ(changing(73, 42), (std::vector{73, 42}));
    EXPECT_EQ(changing(45, 42), std::vector{42});
    EXPECT_EQ(changing(56, 59), std::vector{56});
    EXPECT_EQ(changing(27, 30), std::vector{27});
}

TEST(MidiPrograms, AreSetBeforeTheNotesOfTheirTickAndATrackKeepsItsOwn) {
    EXPECT_EQ(programs_of(played({Track().scale(0, 0), Track().program(0, 0, 40)})), std::vector{40});
    EXPECT_EQ(programs_of(played({Track().program(0, 0, 73).scale(0, 0), Track().program(0, 0, 42).scale(0, 0, 48)})),
              (std::vector{73, 42}));
}

TEST(MidiPrograms, EachHasANameAndAFittingClef) {
    for (int program = 0; program < 128; ++program) EXPECT_EQ(style_of(program).program, program);
    EXPECT_EQ(style_of(47).name, "Timpani");
    EXPECT_EQ(style_of(47).clef, Clef::bass);
    EXPECT_EQ(style_of(9).name, "Glockenspiel");
    EXPECT_EQ(style_of(9).clef, Clef::treble);
    EXPECT_EQ(style_of(127).name, "Gunshot");
}

TEST(MidiControllers, EndNotesAndPedals) {
    const auto after = [](int controller) {
        const Performance performance = played({Track()
                                                    .send(0, {0x90, 48, 80})
                                                    .control(10, 0, 64, 127)
                                                    .control(2 * quarter, 0, controller, 0)
                                                    .note(6 * quarter, 2 * quarter, 60)});
        return std::pair(performance.notes.at(0).offset, performance.pedal.at(0).up);
    };
    EXPECT_EQ(after(120), std::pair(1.0, 1.0));
    EXPECT_EQ(after(121), std::pair(4.0, 1.0));
    EXPECT_EQ(after(123), std::pair(1.0, 4.0));
}

TEST(MidiControllers, SostenutoHoldsOnlyWhatWasDownWhenItWasPressed) {
    const auto notes = played({Track()
                                   .note(0, 200, 36)
                                   .note(0, 200, 60)
                                   .control(100, 0, 66, 127)
                                   .scale(2 * quarter, 0)
                                   .control(16 * quarter, 0, 66, 0)})
                           .notes;
    EXPECT_DOUBLE_EQ(notes.at(0).offset, 8);
    EXPECT_DOUBLE_EQ(notes.at(1).offset, 1);  // struck again
    EXPECT_DOUBLE_EQ(notes.at(2).offset, 1.5);
}

TEST(MidiControllers, CoarseTuningTransposes) {
    EXPECT_EQ(played({Track().control(0, 0, 101, 0).control(0, 0, 100, 2).control(0, 0, 6, 62).scale(0, 0)})
                  .notes.at(0)
                  .pitch,
              58);
}

TEST(MidiPedal, BelongsToItsOwnPartInEveryFormat) {
    const Transcription duet = transcribed(
        sequence({Track().signature(0, {2, 4}).scale(0, 0, 48),
                  Track().program(0, 1, 40).scale(0, 1, 72).control(10, 1, 64, 127).control(4 * quarter, 1, 64, 0)}));
    EXPECT_EQ(to_musicxml(notate(duet)).find("<pedal"), std::string::npos);
    for (const Performance& read :
         {duet.performance, from_json(to_json(duet)).performance, read_midi(to_midi(duet)).performance}) {
        const std::vector<Note> notes = sustained_notes(read);
        EXPECT_NEAR(notes.at(0).offset, 0.5, 1e-3);
        EXPECT_NEAR(notes.at(1).offset, 2, 1e-3);
    }
}

TEST(MidiPedal, WithoutAPartItHoldsAll) {
    const Performance read = from_json(R"({"parts": [{"program": 40}, {"program": 0}], "pedal": [{"down": 0, "up": 2}],
        "notes": [{"onset": 0, "offset": 1, "pitch": 60, "part": 1}]})")
                                 .performance;
    EXPECT_EQ(sustained_notes(read).at(0).offset, 2);
}

TEST(MidiNames, AreTheTracksInUtf8OrLatin1) {
    const auto name_of = [](const std::string& name, int type = 1) {
        return played({Track().name(name).program(0, 0, 75).scale(0, 0)}, type).parts.at(0).name;
    };
    EXPECT_EQ(name_of("Panfl\xF6te "), "Panflöte");
    EXPECT_EQ(name_of("Panflöte"), "Panflöte");
    for (const char* placeholder : {"Track 4", "Staff-1", "MIDI Ch. 2"}) EXPECT_EQ(name_of(placeholder), "");
    EXPECT_EQ(name_of("Greensleeves", 0), "");
}

TEST(MidiNames, GiveSingersTheirClefsAndTracksWithoutProgramsTheirInstruments) {
    const Transcription choir = transcribed(sequence(
        {Track().name("Alto").scale(0, 0), Track().name("Tenor").scale(0, 1, 53), Track().name("Bass").scale(0, 2, 48),
         Track().name("Viola 2").scale(0, 3, 55), Track().name("Violas").program(0, 4, 48).scale(0, 4, 55)}));
    EXPECT_EQ(names_of(choir.performance), (std::vector<std::string>{"Alto", "Tenor", "Bass", "Viola 2", "Violas"}));
    std::vector<Clef> clefs;
    for (const ScorePart& part : notate(choir).parts) clefs.push_back(part.bars.at(0).staves.at(0).clef);
    EXPECT_EQ(clefs, (std::vector{Clef::treble, Clef::treble_octave_down, Clef::bass, Clef::alto, Clef::alto}));
    EXPECT_EQ(programs_of(played({Track().name("Treble").scale(0, 0), Track().name("Bass").scale(0, 1, 48)})),
              std::vector{0});
}

TEST(MidiLayers, AreOnePartButPlayersInUnisonAreNot) {
    const Performance layered = played({Track().program(0, 0, 48).scale(37, 0).scale(35, 1)}, 0);
    EXPECT_EQ(layered.notes.size(), 8U);
    EXPECT_EQ(programs_of(layered), std::vector{0});
    EXPECT_EQ(played({Track().scale(0, 0).scale(0, 0, 36), Track().program(0, 1, 48).scale(0, 1).scale(0, 1, 36)})
                  .notes.size(),
              16U);

    EXPECT_EQ(played({Track().program(0, 0, 73).program(0, 1, 68).scale(0, 0).scale(0, 1)}, 0).notes.size(), 16U);
    EXPECT_EQ(played({Track().scale(0, 0).scale(0, 0, 36), Track().program(0, 1, 40).scale(0, 1)}).notes.size(), 24U);
}

TEST(MidiPorts, KeepTheSoundsOfMoreThanFifteenParts) {
    std::vector<Written> notes;
    for (int part = 0; part < 18; ++part) notes.push_back({0, 1, 50 + part});
    Transcription band = written(notes);
    band.performance.parts.clear();
    for (int part = 0; part < 18; ++part) {
        band.performance.parts.push_back({56 + part});
        band.performance.notes[part].part = band.notes[part].staff.part = part;
    }
    for (const std::string& file : {to_midi(band), to_midi(band.performance)}) {
        EXPECT_EQ(programs_of(read_midi(file).performance), programs_of(band.performance));
        std::set<int> channels;
        for (const MidiEvent& event : parse_midi(file).events) {
            if (event.kind == MidiEvent::program) channels.insert(event.channel);
        }
        EXPECT_EQ(channels.size(), 18U);
    }
}

}  // namespace
}  // namespace earscore
