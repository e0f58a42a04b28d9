#include <deque>
#include <future>
#include <utility>

#include "earscore/hearing.h"
#include "hearing/filter_bank.h"
#include "hearing/note_decoder.h"
#include "inference/network.h"
#include "numeric/indices.h"
#include "numeric/wild_samples.h"

namespace earscore {
namespace {

constexpr int context_frames = 40;  // how far a student network sees each way; the shipped one sees 36
// Further ahead only a student's pedal head sees, and next to nothing changes.
constexpr int live_frames_ahead = 36;
// Each chunk is heard with its context, so long ones waste less. The first are short, for news and for the other cores.
constexpr int shortest_chunk = 600;
constexpr int longest_chunk = 2000;
constexpr int most_frames_in_hand = 4800;  // of all threads, unless their chunks would be too short
constexpr int least_live_frames = 5;
// Silent frames round the sound, so that it begins and ends as after and before a rest. More change next to nothing.
constexpr int silence_before = 2 * frame_grid;
constexpr int silence_after = 4;
constexpr int most_threads = 8;  // that one filter bank can feed

}  // namespace

struct Listener::State {
    struct Chunk {
        Spectrogram sound;  // with its context
        int lead = 0;
        int frames = 0;
        std::future<Table> activations;
    };

    State(Models models, const HearingOptions& options, HearingObserver observer)
        : models(std::move(models)),
          threads(options.live
                      ? 1
                      : std::min(most_threads, options.threads > 0 ? options.threads : this->models.hearing().cores())),
          live(options.live),
          observer(std::move(observer)),
          decoder(options, this->observer.struck, this->observer.ended) {}

    int frames_waiting() const { return waiting.features.rows() - lead; }

    int next_chunk() const { return std::max(shortest_chunk, std::min(frames_started, most_frames_in_hand / threads)); }

    void add_silence(int frames) {
        waiting.features.append(Table(frames, waiting.features.width()).values());
        waiting.levels.resize(waiting.levels.size() + frames);
        waiting.music_levels.resize(waiting.levels.size());
    }

    /// Runs the network on so many frames, with `trail` more after them as their context.
    void start_chunk(int frames, int trail) {
        if (count(running) >= threads) decode_oldest();
        Chunk& chunk = running.emplace_back(Chunk{.lead = lead, .frames = frames});
        chunk.sound.features.append(waiting.features.slice(0, lead + frames + trail));
        chunk.sound.levels = waiting.levels;
        chunk.sound.music_levels = waiting.music_levels;
        chunk.activations = std::async(threads > 1 ? std::launch::async : std::launch::deferred,
                                       [this, &chunk] { return models.hearing().run(chunk.sound.features); });
        const int spent = std::max(0, lead + frames - context_frames) / frame_grid * frame_grid;
        waiting.features.drop_first(spent);
        waiting.levels.erase(waiting.levels.begin(), waiting.levels.begin() + spent);
        waiting.music_levels.erase(waiting.music_levels.begin(), waiting.music_levels.begin() + spent);
        lead += frames - spent;
        frames_started = std::min(longest_chunk, frames_started + frames);
    }

    void decode_oldest() {
        Chunk& chunk = running.front();
        const Table activations = chunk.activations.get();
        for (int frame = chunk.lead; frame < chunk.lead + chunk.frames; ++frame, ++frames_decoded) {
            const auto head = [&](Head name) { return activations[frame].subspan(column(name, 0), piano_keys); };
            if (observer.frame) {
                observer.frame({frame_time(frames_decoded), head(Head::onset), head(Head::held), head(Head::sounding),
                                chunk.sound.spectrum(frame)});
            }
            decoder.push(activations[frame], chunk.sound.levels[frame], chunk.sound.music_levels[frame]);
        }
        running.pop_front();
    }

    void decode_all() {
        while (!running.empty()) decode_oldest();
    }

    Models models;
    int threads;
    bool live;
    HearingObserver observer;
    FilterBank bank;
    Spectrogram waiting;
    int lead = silence_before;  // the first frames of `waiting`, which are only context
    int frames_started = 0;     // counted only up to `longest_chunk`
    bool has_begun = false;
    NoteDecoder decoder;
    double frames_decoded = 0;
    std::deque<Chunk> running;
};

Listener::Listener(const Models& models, const HearingOptions& options, HearingObserver observer)
    : state_(std::make_unique<State>(models, options, std::move(observer))) {}

double Listener::tuning() const { return state_->bank.tuning(); }

Listener::~Listener() = default;

void Listener::push(std::span<const float> samples) {
    for (std::size_t at = 0; at < samples.size(); at += hearing_rate) {
        const auto second = samples.subspan(at, std::min<std::size_t>(hearing_rate, samples.size() - at));
        std::vector<float> sound(second.begin(), second.end());
        std::ranges::transform(sound, sound.begin(), silence_if_wild);
        // The silence goes through the filter bank, or an attack on the first sample would be heard two frames late.
        if (!std::exchange(state_->has_begun, true))
            sound.insert(sound.begin(), std::size_t{silence_before} * samples_per_frame, float{sound.front()});
        state_->bank.push(sound, state_->waiting);
        if (state_->frames_waiting() >= state_->next_chunk() + context_frames)
            state_->start_chunk(state_->next_chunk(), context_frames);
    }
    if (!state_->live) return;
    if (const int ready = state_->frames_waiting() - live_frames_ahead; ready >= least_live_frames)
        state_->start_chunk(ready, live_frames_ahead);
    state_->decode_all();
}

Performance Listener::finish() {
    state_->bank.finish(state_->waiting);
    if (const int rest = state_->frames_waiting(); rest > 0) {
        state_->add_silence(silence_after);
        state_->start_chunk(rest, silence_after);
    }
    state_->decode_all();
    return state_->decoder.finish();
}

}  // namespace earscore
