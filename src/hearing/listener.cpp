#include <deque>
#include <future>
#include <thread>

#include "earscore/hearing.h"
#include "hearing/filter_bank.h"
#include "hearing/note_decoder.h"
#include "music/statistics.h"
#include "network/network.h"

namespace earscore {
namespace {

constexpr int context_frames = 36;  // how far the network sees each way
constexpr int chunk_frames = 312;

}  // namespace

struct Listener::State {
    struct Chunk {
        std::future<Table> activations;
        std::vector<float> levels;  // of its frames, without the context
    };

    State(Models models, const HearingOptions& options) : models(std::move(models)), decoder(options) {
        add_silence(context_frames);
    }

    void add_silence(int frames) {
        waiting.features.append(Table(frames, waiting.features.width()).values());
        waiting.levels.resize(waiting.levels.size() + frames);
    }

    void start_chunk(int frames) {
        if (running.size() >= std::max(1U, std::thread::hardware_concurrency())) decode_oldest();
        Table features(0, waiting.features.width());
        features.append(waiting.features.slice(0, frames + 2 * context_frames));
        const auto levels = waiting.levels.begin() + context_frames;
        running.push_back(
            {std::async(std::launch::async,
                        [this, features = std::move(features)] { return models.hearing().run(features); }),
             {levels, levels + frames}});
        waiting.features.drop_first(frames);
        waiting.levels.erase(waiting.levels.begin(), waiting.levels.begin() + frames);
    }

    void start_whole_chunks() {
        while (waiting.features.rows() >= chunk_frames + 2 * context_frames) start_chunk(chunk_frames);
    }

    void decode_oldest() {
        Chunk chunk = std::move(running.front());
        running.pop_front();
        const Table activations = chunk.activations.get();
        for (int frame = 0; frame < count(chunk.levels); ++frame)
            decoder.push(activations[context_frames + frame], chunk.levels[frame]);
    }

    Models models;
    FilterBank bank;
    Spectrogram waiting;
    NoteDecoder decoder;
    std::deque<Chunk> running;
};

Listener::Listener(const Models& models, const HearingOptions& options)
    : state_(std::make_unique<State>(models, options)) {}

double Listener::tuning() const { return state_->bank.tuning(); }

Listener::~Listener() = default;

void Listener::push(std::span<const float> samples) {
    for (std::size_t at = 0; at < samples.size(); at += hearing_rate) {
        state_->bank.push(samples.subspan(at, std::min<std::size_t>(hearing_rate, samples.size() - at)),
                          state_->waiting);
        state_->start_whole_chunks();
    }
}

Performance Listener::finish() {
    state_->bank.finish(state_->waiting);
    state_->add_silence(context_frames);
    state_->start_whole_chunks();
    if (const int rest = state_->waiting.features.rows() - 2 * context_frames; rest > 0) state_->start_chunk(rest);
    while (!state_->running.empty()) state_->decode_oldest();
    return state_->decoder.finish();
}

}  // namespace earscore
