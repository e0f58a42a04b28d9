// What holds for any performance, tried on seeded random ones.

#include <map>
#include <set>

#include "midi/midi_reader.h"
#include "pieces.h"

namespace earscore {
namespace {

class AnyPerformance : public testing::TestWithParam<int> {
protected:
    static Transcription take() {
        Random random(GetParam());
        Hints hints;
        if (random.chance(0.5))
            hints.time_signature = random.pick(
                std::to_array<TimeSignature>({{6, 8}, {2, 2}, {3, 8}, {9, 16}, {6, 4}, {7, 8}, {1, 1}, {5, 32}}));
        return complete({.performance = random_performance(random)}, models(), hints);
    }
};

void expect_full(const Voice& voice, const Bar& bar) {
    Fraction now = bar.start;
    bool in_tuplet = false;
    for (const Event& event : voice) {
        EXPECT_EQ(event.onset, now);
        now = now + event.duration;
        const Tuplet tuplet = event.tuplet.value_or(Tuplet{.actual = 1, .normal = 1});
        const Fraction sign = event.value * (Fraction(2) - Fraction(1, 1 << event.dots));
        EXPECT_EQ(event.value == 0 ? bar.signature.bar_length() : sign * Fraction(tuplet.normal, tuplet.actual),
                  event.duration);
        EXPECT_EQ(event.tuplet.has_value(), in_tuplet != tuplet.first);
        in_tuplet = event.tuplet && !tuplet.last;
    }
    EXPECT_FALSE(in_tuplet);
    EXPECT_TRUE(voice.empty() || now == bar.signature.bar_length());
}

TEST_P(AnyPerformance, EveryVoiceFillsItsBarAndTupletsClose) {
    const Score score = notate(take());
    for (const Bar& bar : score.parts.at(0).bars) {
        for (const StaffBar& staff : bar.staves) {
            for (const Voice& voice : staff.voices) expect_full(voice, bar);
        }
    }
}

TEST_P(AnyPerformance, TiesCloseAndNoNoteIsLost) {
    const Transcription transcription = take();
    const Score score = notate(transcription);
    const std::vector<Note>& notes = transcription.performance.notes;
    std::map<int, int> open_ties;
    std::multimap<int, Seconds> strikes;
    const auto read = [&](const NoteHead& head) {
        open_ties[head.note] += (head.tied_on ? 1 : 0) - (head.tied_back ? 1 : 0);
        strikes.emplace(notes.at(head.note).pitch, notes.at(head.note).onset);
    };
    for (const Bar& bar : score.parts.at(0).bars) {
        for (const StaffBar& staff : bar.staves) {
            for (const Voice& voice : staff.voices) {
                for (const Event& event : voice) {
                    std::ranges::for_each(event.graces, read);
                    std::ranges::for_each(event.heads, read);
                }
            }
        }
    }
    for (const auto& [note, open] : open_ties) EXPECT_EQ(open, 0) << note;
    for (int note = 0; note < count(notes); ++note) {
        const auto [first, last] = strikes.equal_range(notes[note].pitch);
        const bool is_written = std::any_of(
            first, last, [&](const auto& strike) { return std::abs(strike.second - notes[note].onset) < 0.061; });
        EXPECT_TRUE(is_written || transcription.notes[note].rhythm.role == Role::ornament) << note;
    }
}

TEST_P(AnyPerformance, MidiKeepsEveryTimeToTheMillisecond) {
    const Transcription transcription = take();
    const auto times = [](const std::vector<Note>& notes) {
        std::multiset<std::pair<int, Seconds>> events;
        for (const Note& note : notes) events.insert({{note.pitch, note.onset}, {note.pitch + 128, note.offset}});
        return std::vector(events.begin(), events.end());
    };
    const auto played = times(transcription.performance.notes);
    const auto read = times(read_midi(to_midi(transcription)).performance.notes);
    ASSERT_EQ(read.size(), played.size());
    for (int i = 0; i < count(read); ++i) EXPECT_NEAR(read[i].second, played[i].second, 0.001);
}

TEST_P(AnyPerformance, JsonReadBackGivesTheSameScore) {
    const Transcription transcription = take();
    const std::string json = to_json(transcription);
    const Transcription read = complete(from_json(json), models());
    EXPECT_EQ(to_json(read), json);
    EXPECT_TRUE(to_musicxml(notate(read)) == to_musicxml(notate(transcription)));
}

INSTANTIATE_TEST_SUITE_P(Seeds, AnyPerformance, testing::Range(0, 60));

}  // namespace
}  // namespace earscore
