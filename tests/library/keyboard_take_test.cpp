#include "midi/keyboard_take.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <limits>

#include "earscore/error.h"
#include "midi/midi_reader.h"
#include "midi/midi_track.h"

namespace earscore {
namespace {

using Take = std::vector<KeyboardMessage>;
using TakenNotes = std::vector<std::array<long, 3>>;  // onset and offset in milliseconds, and pitch

constexpr int tenth_channel = 9;

void press_key(Take& take, int channel, int pitch, Seconds onset, Seconds offset) {
    take.push_back({onset, 0x90 + channel, pitch, 80});
    take.push_back({offset, 0x80 + channel, pitch, 0});
}

Performance read_take(const Take& take) { return read_midi(keyboard_take_as_midi(take)).performance; }

TakenNotes notes_of_take(const Take& take) {
    const Performance performance = read_take(take);
    EXPECT_EQ(performance.parts.size(), 1U);
    EXPECT_EQ(performance.parts.at(0).program, 0);
    TakenNotes notes;
    for (const Note& note : performance.notes)
        notes.push_back({std::lround(1000 * note.onset), std::lround(1000 * note.offset), note.pitch});
    return notes;
}

TEST(KeyboardTake, IsFreePlayingToTheMillisecondAndUnsigned) {
    const Take take{{0, 0xC0, 40}, {0.1234, 0x90, 60, 33}, {0.4567, 0x90, 60, 0}, {40'000.001, 0x90, 62, 90}};
    EXPECT_EQ(notes_of_take(take), (TakenNotes{{123, 457, 60}, {40'000'001, 40'000'501, 62}}));
    const std::string file = keyboard_take_as_midi(take);
    EXPECT_EQ(read_midi(file).performance.notes.at(0).velocity, 33);
    EXPECT_FALSE(read_midi(file).grid);
    EXPECT_EQ(file.find(midi_maker), std::string::npos);
}

TEST(KeyboardTake, AKeyOnTwoChannelsIsOneNote) {
    Take take;
    for (const Seconds onset : {1.0, 1.1}) {
        press_key(take, 0, 60, onset, onset + 0.05);
        press_key(take, 1, 60, onset + 0.002, onset + 0.05);
    }
    EXPECT_EQ(notes_of_take(take), (TakenNotes{{1000, 1050, 60}, {1100, 1150, 60}}));
}

TEST(KeyboardTake, ASplitKeyboardIsOnePiano) {
    Take take{{0, 0xC2, 32}};
    press_key(take, 2, 40, 1, 3);
    press_key(take, 0, 72, 1, 2);
    EXPECT_EQ(notes_of_take(take), (TakenNotes{{1000, 3000, 40}, {1000, 2000, 72}}));
}

TEST(KeyboardTake, APitchHeldOnOneChannelEndsWhenAnotherStrikesIt) {
    Take take;
    press_key(take, 0, 60, 1, 4);
    press_key(take, 1, 60, 2, 3);
    EXPECT_EQ(notes_of_take(take), (TakenNotes{{1000, 2000, 60}, {2000, 3000, 60}}));
}

TEST(KeyboardTake, ChannelTenIsTheMusicOnlyIfItIsAlone) {
    Take take;
    press_key(take, tenth_channel, 38, 1, 2);
    EXPECT_EQ(notes_of_take(take), (TakenNotes{{1000, 2000, 38}}));
    press_key(take, 0, 60, 1, 2);
    EXPECT_EQ(notes_of_take(take), (TakenNotes{{1000, 2000, 60}}));
}

TEST(KeyboardTake, ThePedalIsDownWhileItIsOnAnyChannel) {
    Take take{{1, 0xB5, 64, 127}, {2, 0xB0 + tenth_channel, 64, 127}, {3, 0xB5, 64, 0}, {4, 0xB9, 64, 0}};
    press_key(take, 0, 60, 1, 2);
    const std::vector<Pedal> pedal = read_take(take).pedal;
    ASSERT_EQ(pedal.size(), 1U);
    EXPECT_DOUBLE_EQ(pedal[0].down, 1);
    EXPECT_DOUBLE_EQ(pedal[0].up, 4);
}

TEST(KeyboardTake, WhatIsStillHeldEndsWithTheLastMessage) {
    const Take take{{0, 0x80, 64, 0}, {1, 0x90, 60, 80}, {1, 0xB0, 64, 127}, {3, 0xFE}};
    EXPECT_EQ(notes_of_take(take), (TakenNotes{{1000, 3000, 60}}));
    EXPECT_DOUBLE_EQ(read_take(take).pedal.at(0).up, 3);
}

TEST(KeyboardTake, NoMessagesGiveAFileWithoutNotes) { EXPECT_TRUE(read_take({}).notes.empty()); }

TEST(KeyboardTake, NumbersOutOfRangeAreRefused) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    for (const KeyboardMessage& message : Take{{std::nan(""), 0x90, 60, 80},
                                               {infinity, 0x90, 60, 80},
                                               {-1, 0x90, 60, 80},
                                               {1e300, 0x90, 60, 80},
                                               {0, 0x10, 60, 80},
                                               {0, 0x190, 60, 80},
                                               {0, 0x90, 128, 80},
                                               {0, 0x90, 60, -1}})
        EXPECT_THROW(keyboard_take_as_midi({message}), Error);
}

}  // namespace
}  // namespace earscore
