#include <cmath>
#include <complex>
#include <map>
#include <numbers>

#include "audio/audio_reader.h"
#include "earscore/evaluation.h"
#include "hearing/filter_bank.h"
#include "hearing/magnitudes.h"
#include "hearing/note_decoder.h"
#include "hearing/one_line.h"
#include "numeric/rounding.h"
#include "pieces.h"
#include "synthesis/invented_instrument.h"
#include "synthesis/sound.h"

namespace earscore {
namespace {

const Sound& recording() {
    static const Sound audio = read_audio(example_audio, hearing_rate);
    return audio;
}

Performance hear(std::span<const float> audio, std::size_t block = 1U << 30U) {
    Listener listener(models());
    for (std::size_t at = 0; at < audio.size(); at += block)
        listener.push(audio.subspan(at, std::min(block, audio.size() - at)));
    return listener.finish();
}

Sound decaying_tone(double hertz, int rate) {
    Sound tone(static_cast<std::size_t>(2) * rate);
    for (int i = 0; i < count(tone); ++i) {
        for (int partial = 1; partial <= 6; ++partial) {
            tone[i] += static_cast<float>(std::sin(2 * std::numbers::pi * hertz * partial * i / rate) *
                                          std::exp(-1.5 * i / rate) / partial / 4);
        }
    }
    return tone;
}

template <int size>
void expect_fouriers_sums() {
    std::vector<float> samples(size);
    for (int i = 0; i < size; ++i) samples[i] = static_cast<float>(0.1 + std::sin(0.37 * i * i));
    std::vector<float> magnitudes(size / 2 + 1);
    find_magnitudes<size>(samples, magnitudes);
    for (int bin = 0; bin <= size / 2; ++bin) {
        std::complex<double> sum;
        for (int i = 0; i < size; ++i)
            sum += std::polar(1.0, 2 * std::numbers::pi * bin * i / size) * double{samples[i]};
        EXPECT_NEAR(magnitudes[bin], std::abs(sum), 1e-3) << bin;
    }
}

TEST(FilterBank, ItsMagnitudesAreFouriersSums) {
    expect_fouriers_sums<640>();
    expect_fouriers_sums<2560>();
}

TEST(FilterBank, ATonePeaksInTheMiddleBinOfItsSemitone) {
    Spectrogram spectrogram;
    FilterBank().push(decaying_tone(440, hearing_rate), spectrogram);
    EXPECT_EQ(argmax(spectrogram.features[25]), (69 - 20) * Spectrogram::channels + 7);
}

TEST(FilterBank, FindsTheTuning) {
    for (const double cents : {-30.0, 0.0, 18.0}) {
        FilterBank bank;
        Spectrogram spectrogram;
        bank.push(decaying_tone(330 * std::exp2((cents - 2) / 1200), hearing_rate), spectrogram);
        EXPECT_NEAR(bank.tuning(), cents, 1);
    }
}

TEST(FilterBank, FindsTheTuningUnderVibrato) {
    for (const double depth : {40.0, 60.0, 100.0}) {
        Sound tone(std::size_t{2} * hearing_rate);
        double phase = 0;
        for (int i = 0; i < count(tone); ++i) {
            const double cents = 10 + depth * std::sin(2 * std::numbers::pi * 5.5 * i / hearing_rate);
            phase += 2 * std::numbers::pi * 440 * std::exp2(cents / 1200) / hearing_rate;
            tone[i] = static_cast<float>(std::sin(phase) + std::sin(2 * phase) / 2);
        }
        FilterBank bank;
        Spectrogram spectrogram;
        bank.push(tone, spectrogram);
        EXPECT_NEAR(bank.tuning(), 10, 6) << depth;
    }
}

TEST(NoteDecoder, FindsAnOnsetBetweenFrames) {
    NoteDecoder decoder;
    for (int frame = 0; frame < 40; ++frame) {
        std::vector<float> row(activation_width);
        row[column(Head::onset, 39)] = static_cast<float>(std::max(0.0, 1 - std::abs(frame - 10.3) / onset_reach));
        row[column(Head::held, 39)] = row[column(Head::sounding, 39)] = frame >= 10 && frame <= 30 ? 1 : 0;
        decoder.push(row, 1);
    }
    const std::vector<Note> notes = decoder.finish().notes;
    ASSERT_EQ(notes.size(), 1U);
    EXPECT_EQ(notes[0].pitch, 60);
    EXPECT_NEAR(notes[0].onset, 0.206, 1e-4);
    EXPECT_NEAR(notes[0].offset, 0.61, 1e-4);
}

TEST(Hearing, FindsTheExamplesNotes) { EXPECT_GT(score_notes(minuet().notes, hear(recording()).notes).onset.f1, 0.98); }

TEST(Hearing, BlockSizeChangesNothing) {
    const std::vector<Note> whole = hear(recording()).notes;
    const std::vector<Note> in_blocks = hear(recording(), 777).notes;
    ASSERT_EQ(in_blocks.size(), whole.size());
    for (int note = 0; note < count(whole); ++note) EXPECT_EQ(in_blocks[note].onset, whole[note].onset);
}

void expect_same_notes(const std::vector<Note>& a, const std::vector<Note>& b) {
    ASSERT_EQ(a.size(), b.size());
    for (int note = 0; note < count(a); ++note)
        EXPECT_EQ(std::tuple(a[note].onset, a[note].offset, a[note].pitch),
                  std::tuple(b[note].onset, b[note].offset, b[note].pitch));
}

TEST(Hearing, ThreadsChangeNothing) {
    const auto hear_on = [](int threads) {
        Listener listener(models(), {.threads = threads});
        listener.push(recording());
        return listener.finish().notes;
    };
    expect_same_notes(hear_on(1), hear_on(3));
}

TEST(Hearing, LiveNotesComeWithinTheDelayAndAreThoseOfTheWholeFile) {
    const auto sound = std::span(recording()).first(std::size_t{7} * hearing_rate);
    constexpr int block = 160;
    Seconds now = 0;
    std::vector<Note> reported;
    Listener listener(models(), {.live = true},
                      {.struck = [&](const Note& note) { EXPECT_LE(now - note.onset, hearing_delay); },
                       .ended = [&](const Note& note) { reported.push_back(note); }});
    for (int at = 0; at < count(sound); at += block) {
        now = 1.0 * (at + block) / hearing_rate;
        listener.push(sound.subspan(at, block));
    }
    EXPECT_GT(reported.size(), 10U);
    listener.finish();
    sort_notes(reported);
    expect_same_notes(reported, hear(sound).notes);
}

TEST(Hearing, NotesAtTheVeryStartAndEndAreHeard) {
    const std::vector<Note> played = minuet().notes;
    const auto sample_at = [](Seconds time) { return recording().begin() + nearest(time * hearing_rate); };
    const std::vector<Note> heard = hear({sample_at(played.front().onset), sample_at(played[10].onset + 0.1)}).notes;
    ASSERT_FALSE(heard.empty());
    EXPECT_NEAR(heard.front().onset, 0, 0.02);
    EXPECT_NEAR(heard.back().onset, played[10].onset - played.front().onset, 0.03);
}

TEST(Hearing, SamplesThatAreNoNumbersCountAsSilence) {
    Sound spoilt = recording();
    spoilt[100] = std::numeric_limits<float>::quiet_NaN();
    spoilt[200] = std::numeric_limits<float>::infinity();
    EXPECT_EQ(score_notes(hear(recording()).notes, hear(spoilt).notes).onset.f1, 1);
}

TEST(Hearing, ATrillOfFortyMillisecondNotesAndQuickRepeatsAreHeard) {
    std::vector<Note> notes;
    for (int stroke = 0; stroke < 12; ++stroke)
        notes.push_back({0.5 + 0.07 * stroke, 0.54 + 0.07 * stroke, 72 + stroke % 2 * 2, 80});
    for (int stroke = 0; stroke < 8; ++stroke) notes.push_back({2 + 0.11 * stroke, 2.06 + 0.11 * stroke, 67, 80});
    Sound audio(std::size_t{4} * hearing_rate);
    Random random(1);
    play_notes(notes, invent_instrument(Instrument::Kind::piano, 101), {}, random, audio);
    EXPECT_EQ(score_notes(notes, hear(audio).notes).onset.f1, 1);
}

TEST(OneLine, TheSurerOfTwoNotesStaysAndNoneOverlap) {
    std::vector<Note> notes{
        {0, 1.1, 60, 64, 0.9}, {0.01, 0.8, 72, 64, 0.5}, {0.4, 0.6, 79, 64, 0.4}, {1, 2, 62, 64, 0.9}};
    keep_one_line(notes);
    ASSERT_EQ(notes.size(), 2U);
    EXPECT_EQ(std::tuple(notes[0].pitch, notes[0].offset, notes[1].pitch), std::tuple(60, 1.0, 62));
}

TEST(Hearing, LevelAndAConstantOffsetChangeNoNote) {
    Sound quiet = recording();
    for (float& sample : quiet) sample = sample / 300 + 0.2F;
    EXPECT_EQ(score_notes(hear(recording()).notes, hear(quiet).notes).onset.f1, 1);
}

TEST(Hearing, ABangChangesNeitherTheNotesNorTheirVelocities) {
    const Sound music(recording().begin(), recording().begin() + std::ptrdiff_t{10} * hearing_rate);
    const std::vector<Note> wanted = hear(music).notes;
    Random random(2);
    const auto ring = [](double hertz, Seconds time) {
        return std::sin(2 * std::numbers::pi * hertz * time) * std::exp(-time / 0.03);
    };
    const std::map<std::string, std::function<double(Seconds)>> bangs{
        {"clap", [&](Seconds) { return random.normal(0.3); }},
        {"thump", [&](Seconds time) { return ring(80, time); }},
        {"knock", [&](Seconds time) { return (ring(230, time) + ring(410, time) + ring(890, time)) / 3; }}};
    for (const auto& [name, bang] : bangs) {
        for (const auto& [start, decibels] : {std::pair(0.2, 30), {0.3, 50}, {4.75, 40}}) {
            SCOPED_TRACE(name + " of " + std::to_string(decibels) + " dB");
            Sound sound = music;
            const double gain = std::ranges::max(music) * std::pow(10, decibels / 20.0);
            for (int i = 0; i < 0.15 * hearing_rate; ++i)
                sound[nearest(start * hearing_rate) + i] += static_cast<float>(gain * bang(1.0 * i / hearing_rate));
            const std::vector<Note> heard = hear(sound).notes;
            EXPECT_GE(score_notes(wanted, heard).onset.f1, start < 1 ? 1 : 0.95);  // it may cover a note
            EXPECT_NEAR(heard.back().velocity, wanted.back().velocity, 3);
        }
    }
}

TEST(Hearing, ShortNotesBetweenSilencesKeepTheirDynamics) {
    std::vector<Note> notes;
    for (int stroke = 0; stroke < 12; ++stroke)
        notes.push_back({0.5 + 0.5 * stroke, 0.62 + 0.5 * stroke, 40 + 3 * (stroke % 6), stroke < 6 ? 110 : 45});
    Sound audio(std::size_t{7} * hearing_rate);
    Random random(1);
    play_notes(notes, invent_instrument(Instrument::Kind::piano, 101), {}, random, audio);
    const std::vector<Note> heard = hear(audio).notes;
    ASSERT_EQ(score_notes(notes, heard).onset.recall, 1);
    const auto velocity_of = [&](const Note& note) {
        return std::ranges::min(heard, {},
                                [&](const Note& other) {
                                    return std::abs(other.onset - note.onset) + std::abs(other.pitch - note.pitch);
                                })
            .velocity;
    };
    EXPECT_GT(velocity_of(notes[3]), 1.5 * velocity_of(notes[9]));
}

TEST(Hearing, SilenceAndNoiseHoldNoNotes) {
    Random random(4);
    Sound noise(std::size_t{5} * hearing_rate);
    EXPECT_TRUE(hear(noise).notes.empty());
    for (float& sample : noise) sample = static_cast<float>(random.normal(0.1));
    EXPECT_TRUE(hear(noise).notes.empty());
    EXPECT_TRUE(hear({}).notes.empty());
}

TEST(Sampler, PlaysOtherPitchesFromOneSampleOnTime) {
    const Instrument instrument{.samples = {Sample(decaying_tone(440, sample_rate), 69, 0.6)}};
    const std::vector<Note> notes{{0.5, 1.2, 64, 90}, {1.5, 2.2, 74, 90}};
    Sound audio(std::size_t{3} * hearing_rate);
    Random random(5);
    play_notes(notes, instrument, {}, random, audio);
    EXPECT_EQ(score_notes(notes, hear(audio).notes).onset.f1, 1);
}

}  // namespace
}  // namespace earscore
