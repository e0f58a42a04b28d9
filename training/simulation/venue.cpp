#include "simulation/venue.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "augmentation/acoustics.h"
#include "hearing/filter_bank.h"
#include "numeric/rounding.h"
#include "simulation/distractors.h"
#include "simulation/gig.h"
#include "simulation/part_writing.h"
#include "simulation/sound_effects.h"
#include "simulation/studio.h"

namespace earscore {
namespace {

constexpr double player_level = 0.05;  // RMS
// The real soloists play only four instruments. If their timbres were always taught, all that sounds real would be
// taken for one of those.
constexpr double named_soloists = 0.5;

struct Soloist {
    int program = 0;
    PitchRange range;
};

const std::vector<Soloist> bowed{{40, {55, 91}}, {40, {55, 84}}, {41, {48, 79}}, {42, {36, 72}}, {43, {28, 58}}};
const std::vector<Soloist> brass{{56, {54, 84}}, {56, {54, 79}}, {60, {41, 76}}, {57, {40, 70}}, {58, {28, 58}}};
const std::vector<Soloist> woodwind{{73, {60, 93}}, {73, {60, 88}}, {68, {58, 86}}, {71, {50, 86}}, {71, {50, 80}},
                                    {70, {34, 68}}, {65, {49, 80}}, {66, {44, 74}}, {64, {56, 84}}, {67, {37, 66}}};
const std::vector<Soloist> choir{{52, {58, 79}}, {53, {53, 74}}, {52, {41, 64}}};
const std::array families{&bowed, &bowed, &bowed, &brass, &brass, &brass, &woodwind, &woodwind, &woodwind};

constexpr std::array chord_players{24, 24, 25, 25, 26, 27, 19, 20, 21, 6, 4, 46, 11};
constexpr std::array loud_drums{35, 36, 38, 40};  // the rest, being normalised too, are played more softly

/// Plays into one gig.
class Players {
public:
    Players(const Venue& venue, Gig& gig, Random& random)
        : venue_(venue),
          gig_(gig),
          random_(random),
          tuning_(random.chance(0.15) ? random.uniform(-0.4, 0.4) : random.normal(0.07)) {}

    void play_piano() {
        if (random_.chance(0.25)) return play_take(pick_take([](const Take& one) { return one.program == 0; }), 1);
        play_chords(random_.chance(0.9) ? 0 : random_.between(1, 3));
    }

    void play_chords(int program) {
        const BandPiece& piece = random_.pick(venue_.piano_pieces);
        DrawnPassage passage = passage_of(piece);
        if (timbre_of(program) != Timbre::piano) passage.speed *= 0.7;
        std::vector<Note> notes = passage.of(piece.performance, gig_.clip.length(), 2).notes;
        if (timbre_of(program) == Timbre::guitar) {
            if (random_.chance(0.4)) return add(play(strumming(gig_.clip.length(), random_).notes, program), 1);
            std::erase_if(notes, [](const Note& note) { return note.pitch < 40 || note.pitch > 83; });
        } else if (random_.chance(0.15)) {  // one hand alone
            std::erase_if(notes, [split = random_.between(58, 70)](const Note& note) { return note.pitch < split; });
            return add(play(notes, program), 1);
        }
        gig_.label_beats_and_chords(piece, passage);
        add(play(notes, program), 1);
    }

    void play_lines(int players) {
        const auto* family = random_.chance(0.04) ? &choir : random_.pick(families);
        const bool is_mixed = family != &choir && random_.chance(0.45);
        std::vector<int> programs;
        std::vector<PitchRange> ranges;
        for (int player = 0; player < players; ++player) {
            if (random_.chance(is_mixed ? 0.25 : 0.06)) {
                play_take(pick_take(is_of_a_soloist), 1);
                continue;
            }
            const Soloist& soloist = random_.pick(*(is_mixed ? random_.pick(families) : family));
            programs.push_back(soloist.program);
            ranges.push_back(soloist.range);
        }
        const auto lines = write_lines(ranges, gig_.clip.length(), random_);
        for (int line = 0; line < count(lines); ++line) add(play(lines[line], programs[line]), 1);
    }

    void play_real_soloists(int players) {
        for (; players > 0; --players) play_take(pick_take(is_of_a_soloist), 1);
    }

    /// A tune picked out on an instrument that could play chords.
    void play_tune(int program) {
        add(play(write_lines(std::array{PitchRange{48, 84}}, gig_.clip.length(), random_).front(), program), 1);
    }

    void play_band(bool with_tune) {
        gig_.has_rhythm_section = true;
        const BandPiece& piece = random_.pick(venue_.bands);
        const DrawnPassage passage = passage_of(piece);
        gig_.label_beats_and_chords(piece, passage);
        const std::vector<Note> notes = passage.of(piece.performance, gig_.clip.length(), 2).notes;
        const std::vector<Note> strokes =
            DrawnPassage{passage.start, passage.speed}.of(piece.performance, gig_.clip.length()).notes;
        const double absence = random_.chance(0.3) ? random_.uniform(0, 0.7) : 0;
        const Seconds looseness = random_.uniform(0, 0.014);
        Sound band(gig_.clip.audio.size());
        Sound drums(band.size());
        for (int part = 0; part < count(piece.has_tune); ++part) {
            int program = piece.performance.parts[part].program;
            std::vector<Note> own;
            for (Note note : program == drum_program ? strokes : notes) {
                if (note.part != part) continue;
                note.onset += random_.normal(looseness);
                note.offset = std::max(note.offset, note.onset + 0.05);
                own.push_back(note);
            }
            if (own.empty() || (piece.has_tune[part] && !with_tune)) continue;
            if (program == drum_program) {
                strike(own, drums);
            } else if (!random_.chance(absence)) {
                if (piece.has_tune[part]) program = random_.between(0, 87);
                if (random_.chance(0.3)) program = program / 8 * 8 + random_.between(0, 7);
                const Sound sound = play(own, program);
                mix_in(band, sound, rms(sound) * std::exp(random_.normal(0.45)));
            }
        }
        add(band, 1);
        if (random_.chance(0.88)) add(drums, random_.log_uniform(0.25, 1.6));
    }

    void play_backing() {
        const Sound& backing = pick_take(has_a_backing).backing;
        const double shift = random_.between(-3, 3) + tuning_;
        add(stretch_of(backing, start_in(backing, shift), shift), 1);
        gig_.label_backing();
    }

    /// At the pitch that suits what has been played.
    void sing(double loudness) {
        // Takes with a backing are pop songs, and the rest is sight-singing.
        const bool is_pop = random_.chance(rms(gig_.clip.audio) > 0 ? 0.88 : 0.4);
        const Take& take =
            pick_take([&](const Take& one) { return one.program == voice_program && one.backing.empty() != is_pop; });
        const Seconds start = start_in(take.audio, 0);
        const auto fit = [&](int shift) {
            double sum = 0;
            for (const Take::TakenNote& note : take.notes) {
                if (note.onset > start && note.onset < start + gig_.clip.length())
                    sum += std::sqrt(gig_.pitch_classes().at(nearest(note.pitch + shift) % 12));
            }
            return sum;
        };
        const int shift = std::ranges::max({random_.between(-4, 4), -3, -2, -1, 0, 1, 2, 3}, {}, fit);
        add_take(take, start, shift + random_.uniform(-0.3, 0.3), loudness);
    }

    void sing_to_own_backing(double loudness) {
        const Take& take = pick_take(has_a_backing);
        const double shift = random_.between(-3, 3) + tuning_;
        const Seconds start = start_in(take.backing, shift);
        add(stretch_of(take.backing, start, shift), 1);
        gig_.label_backing();
        add_take(take, start, shift, loudness);
    }

    /// Talk, applause or a count on the drums, before the music or with none.
    void fill_the_wait(Seconds until) {
        const int samples = std::min(count(gig_.clip.audio), nearest(until * hearing_rate));
        const double kind = random_.uniform(0, 1);
        Sound sound(samples);
        if (kind < 0.45) {
            const Take& take = pick_take([](const Take& one) { return one.program == speech_program; });
            resample(take.audio, start_in(take.audio, 3) * hearing_rate, random_.log_uniform(0.8, 1.2), sound);
        } else if (kind < 0.75) {
            sound = kind < 0.6 ? talking(samples, random_) : crackle(samples, random_);
        } else if (kind < 0.85) {
            sound = drumming(bank_for(drum_program), samples, random_);
        }
        if (kind < 0.6) gig_.label_speech(until);
        sound.resize(gig_.clip.audio.size());
        add(sound, random_.log_uniform(0.2, 1.2) * std::sqrt(1.0 * samples / count(sound)));
    }

private:
    static bool is_of_a_soloist(const Take& take) {
        return take.program != 0 && take.program != voice_program && take.program != speech_program;
    }
    static bool has_a_backing(const Take& take) { return !take.backing.empty(); }

    DrawnPassage passage_of(const BandPiece& piece) {
        const std::vector<Note>& notes = piece.performance.notes;
        const Seconds first = notes.front().onset - 2;
        return {random_.uniform(first, std::max(first, notes.back().onset - gig_.clip.length())),
                random_.log_uniform(0.82, 1.22), random_.between(-5, 5)};
    }

    /// One of that program's, or of the nearest below that has any.
    const Instrument& bank_for(int program) { return random_.pick(entry_for(program).second); }
    const std::pair<const int, std::vector<Instrument>>& entry_for(int program) const {
        return *std::prev(venue_.banks.upper_bound(program));
    }

    const Take& pick_take(const std::function<bool(const Take&)>& suits) {
        const Take* take = &random_.pick(venue_.takes);
        while (!suits(*take)) take = &random_.pick(venue_.takes);
        return *take;
    }

    Sound play(std::vector<Note> notes, int wanted_program) {
        const int program = entry_for(wanted_program).first;
        const Instrument& instrument = bank_for(program);
        std::erase_if(notes, [&](const Note& note) { return note.onset < gig_.opening(); });
        Voicing voicing = draw_voicing(instrument.kind, random_);
        voicing.tuning = tuning_ + random_.normal(0.04);
        if (timbre_of(program) != Timbre::piano) voicing.borrowing /= 2;
        const bool is_bowed = is_one_family(timbre_of(program), Timbre::violin);
        voicing.vibrato = std::min(voicing.vibrato * (is_bowed ? 0.7 : 0.35), 0.45);
        voicing.wander *= 0.4;
        Sound sound(gig_.clip.audio.size());
        play_notes(notes, instrument, voicing, random_, sound);
        gig_.label_notes(notes, program);
        return sound;
    }

    void strike(std::vector<Note> strokes, Sound& drums) {
        std::array<double, 128> force{};
        for (double& share : force) share = random_.uniform(0.35, 0.8);
        for (const int drum : loud_drums) force.at(drum) = random_.uniform(0.8, 1.2);
        std::erase_if(strokes, [&](const Note& note) { return note.onset < gig_.opening(); });
        for (Note& stroke : strokes) {
            stroke.offset = stroke.onset + 0.5;
            stroke.velocity = nearest(stroke.velocity * force.at(stroke.pitch));
        }
        const Voicing voicing{.tuning = random_.normal(1.5), .treble_gain = 0, .damping = random_.uniform(0, 6)};
        play_notes(strokes, bank_for(drum_program), voicing, random_, drums);
    }

    Seconds start_in(const Sound& audio, double shift) {
        const Seconds spare = 1.0 * count(audio) / hearing_rate - gig_.clip.length() * std::exp2(shift / 12);
        return random_.uniform(-2, std::max(0.0, spare));
    }

    Sound stretch_of(const Sound& audio, Seconds start, double shift) const {
        constexpr Seconds fade = 0.03;
        Sound sound(gig_.clip.audio.size());
        resample(audio, start * hearing_rate, std::exp2(shift / 12), sound);
        for (int i = 0; i < count(sound) && i < (gig_.opening() + fade) * hearing_rate; ++i)
            sound[i] *= static_cast<float>(std::max(0.0, (1.0 * i / hearing_rate - gig_.opening()) / fade));
        return sound;
    }

    void add_take(const Take& take, Seconds start, double shift, double loudness) {
        Sound sound = stretch_of(take.audio, start, shift);
        if (take.program == voice_program && random_.chance(0.4)) compress_or_clip(sound, random_);
        if (take.program == voice_program && rms(gig_.clip.audio) > 0 && random_.chance(0.5))
            sound = record(sound, random_.chance(0.6) ? synthetic_room(random_) : Sound{1}, random_);
        add(sound, loudness);
        gig_.label_take(take, start, shift,
                        !is_of_a_soloist(take) || venue_.real_soloist_share > 0 || random_.chance(named_soloists));
    }

    void play_take(const Take& take, double loudness) {
        const double shift = random_.between(-3, 3) + tuning_;
        add_take(take, start_in(take.audio, shift), shift, loudness);
    }

    void add(const Sound& sound, double loudness) {
        if (rms(sound) > 0) mix_in(gig_.clip.audio, sound, player_level * loudness * std::exp(random_.normal(0.3)));
    }

    const Venue& venue_;
    Gig& gig_;
    Random& random_;
    double tuning_;
};

void play_a_song(Players& players, Random& random) {
    const double loudness = random.log_uniform(0.45, 2);
    const double kind = random.uniform(0, 1);
    if (kind < 0.22) return players.sing_to_own_backing(loudness);
    if (kind < 0.3) {
        players.play_backing();
    } else if (kind < 0.42) {
        players.play_chords(random.chance(0.5) ? 0 : random.pick(chord_players));
    } else {
        players.play_band(false);
    }
    players.sing(loudness);
}

void play_something(Players& players, Random& random) {
    const double kind = random.uniform(0, 1);
    if (kind < 0.1) {
        players.play_piano();
    } else if (kind < 0.12) {
        players.play_tune(random.chance(0.6) ? 0 : random.pick(chord_players));
    } else if (kind < 0.15) {
        players.play_chords(random.pick(chord_players));
    } else if (kind < 0.22) {
        players.play_lines(1);
    } else if (kind < 0.48) {
        players.play_lines(random.between(2, 5));
    } else if (kind < 0.51) {
        players.play_chords(0);
        players.play_lines(random.between(1, 2));
    } else if (kind < 0.61) {
        players.sing(1);
    } else if (kind < 0.62) {
        players.play_backing();
    } else if (kind < 0.71) {
        players.play_band(true);
    } else {
        play_a_song(players, random);
    }
}

}  // namespace

Instrument::Kind kind_of_program(int program) {
    const Timbre timbre = timbre_of(program);
    if (timbre == Timbre::piano) return Instrument::Kind::piano;
    const bool dies_away = timbre == Timbre::struck || timbre == Timbre::guitar || timbre == Timbre::bass_guitar;
    const bool is_overdriven = program == 29 || program == 30;
    return program == drum_program || (dies_away && !is_overdriven) ? Instrument::Kind::struck
                                                                    : Instrument::Kind::sustained;
}

HearingExample Venue::example(std::uint64_t seed, int frames) const {
    Random random(seed);
    std::optional<Seconds> opening;
    if (random.chance(0.12)) opening = frame_time(lead_in_frames + random.uniform(0, 0.7) * frames);
    if (random.chance(0.02)) opening = frame_time(2 * frames);
    Gig gig(frames, opening);
    TrainingClip& clip = gig.clip;
    Players players(*this, gig, random);
    const auto is_drawn = [&](double share) { return share > 0 && random.chance(share); };
    if (gig.opening() < clip.length()) {
        if (is_drawn(real_soloist_share)) {
            players.play_real_soloists(random.chance(0.4) ? 1 : random.between(2, 4));
        } else if (is_drawn(line_share)) {
            players.play_lines(random.between(1, 5));
        } else {
            play_something(players, random);
        }
    }
    if (opening) players.fill_the_wait(*opening - random.uniform(0, 0.8));
    const Sound room = random.chance(gig.has_rhythm_section ? 0.55 : 0.3) ? Sound{1}
                       : random.chance(0.5) ? at_another_distance(random.pick(rooms), random)
                                            : synthetic_room(random);
    if (random.chance(0.85)) clip.audio = record(clip.audio, room, random);
    add_noise(clip, {}, random);
    if (random.chance(gig.has_rhythm_section ? 0.4 : 0.12)) compress_or_clip(clip.audio, random);
    if (random.chance(0.1)) encode_lossily(clip.audio, random);

    Spectrogram spectrogram;
    FilterBank(static_cast<float>(random.chance(0.5) ? 0 : rms(clip.audio) * random.log_uniform(1, 8)))
        .push(clip.audio, spectrogram);
    HearingExample example{Table(0, spectrogram.features.width()), gig.finish_targets()};
    example.features.append(spectrogram.features.slice(lead_in_frames, frames));
    return example;
}

}  // namespace earscore
