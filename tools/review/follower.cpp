#include "audio/audio_reader.h"
#include "earscore/error.h"
#include "following/cursor.h"
#include "following/quick_ear.h"
#include "pipeline/input_kind.h"
#include "review/read_practice_score.h"

namespace earscore {
namespace {

constexpr Seconds replay_tick = 0.05;  // how often the clock is looked at between the notes of a MIDI take

void check_time(Seconds time) {
    if (!(time >= 0 && time <= longest_input)) throw Error("a time must be from 0 seconds to 12 hours");
}

}  // namespace

struct Follower::State {
    State(PracticeScore score, Models models) : score(std::move(score)), models(std::move(models)) {}

    void hear(std::span<const float> samples) {
        if (!ear) {
            ear.emplace(models, [this](std::span<const Note> struck, Seconds now) {
                for (const Note& note : struck) cursor.strike(note, now);
                cursor.wait_until(now);
            });
        }
        ear->push(samples);
    }

    void replay_notes(const std::vector<Note>& notes) {
        if (!notes.empty() && notes.back().onset > longest_input) throw too_long();
        int tick = 0;
        for (const Note& note : notes) {
            for (; tick * replay_tick < note.onset; ++tick) cursor.wait_until(tick * replay_tick);
            cursor.strike(note, note.onset);
        }
        for (; !notes.empty() && tick * replay_tick < std::min(longest_input, notes.back().offset); ++tick)
            cursor.wait_until(tick * replay_tick);
    }

    PracticeScore score;
    Models models;
    Cursor cursor{score};
    std::optional<QuickEar> ear;
};

Follower::Follower(const std::filesystem::path& score, const Models& models)
    : state_(std::make_unique<State>(read_practice_score(score, models), models)) {}

Follower::~Follower() = default;

std::vector<Place> Follower::hear(std::span<const float> samples) {
    state_->hear(samples);
    return state_->cursor.take_places();
}

std::vector<Place> Follower::strike(Seconds time, int pitch) {
    check_time(time);
    if (pitch < 0 || pitch > 127) throw Error("a pitch must be from 0 to 127");
    state_->cursor.strike({time, time, pitch}, time);
    return state_->cursor.take_places();
}

std::vector<Place> Follower::wait_until(Seconds time) {
    check_time(time);
    state_->cursor.wait_until(time);
    return state_->cursor.take_places();
}

std::vector<Place> Follower::replay(const std::filesystem::path& take, const Progress& progress) {
    naming(take, [&] {
        const Input input(take);
        const InputKind kind = kind_of(input.path());
        if (kind == InputKind::musicxml) throw Error("is a score, and not a take");
        if (kind != InputKind::audio) return state_->replay_notes(read_performance(input.path()).notes);
        read_audio(input.path(), hearing_rate, [&](std::span<const float> samples, double share) {
            state_->hear(samples);
            if (progress) progress(share);
        });
    });
    return state_->cursor.take_places();
}

}  // namespace earscore
