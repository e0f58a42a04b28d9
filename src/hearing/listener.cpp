#include <array>
#include <deque>
#include <future>

#include "earscore/hearing.h"
#include "hearing/filter_bank.h"
#include "hearing/note_decoder.h"
#include "music/statistics.h"
#include "network/network.h"
#include "platform/parallel.h"

namespace earscore {
namespace {

constexpr int context_frames = 36;  // how far the network sees each way
constexpr int chunk_frames = 312;
// OpenVINO prepares its kernels anew for each length that it has not met, so there are only a few.
constexpr std::array live_chunks{chunk_frames, 40, 5};
constexpr int last_chunk_step = 24;

}  // namespace

struct Listener::State {
    struct Chunk {
        Spectrogram sound;  // with its context
        int frames = 0;
        std::future<Table> activations;
    };

    State(Models models, const HearingOptions& options, HearingObserver observer)
        : models(std::move(models)),
          threads(options.live ? 1 : thread_count(options.threads)),
          live(options.live),
          observer(std::move(observer)),
          decoder(options, this->observer.struck, this->observer.ended) {
        add_silence(context_frames);
    }

    int frames_ready() const { return waiting.features.rows() - 2 * context_frames; }

    void add_silence(int frames) {
        waiting.features.append(Table(frames, waiting.features.width()).values());
        waiting.levels.resize(waiting.levels.size() + frames);
    }

    /// Runs the network on `length` frames, of which `frames` are sound and the rest only pad them.
    void start_chunk(int length, int frames) {
        if (count(running) >= threads) decode_oldest();
        Chunk& chunk = running.emplace_back(Chunk{.frames = frames});
        chunk.sound.features.append(waiting.features.slice(0, length + 2 * context_frames));
        chunk.sound.levels = waiting.levels;
        chunk.activations = std::async(threads > 1 ? std::launch::async : std::launch::deferred,
                                       [this, &chunk] { return models.hearing().run(chunk.sound.features); });
        waiting.features.drop_first(length);
        waiting.levels.erase(waiting.levels.begin(), waiting.levels.begin() + length);
    }

    void start_chunks(int length) {
        while (frames_ready() >= length) start_chunk(length, length);
    }

    void decode_oldest() {
        Chunk& chunk = running.front();
        const Table activations = chunk.activations.get();
        for (int frame = context_frames; frame < context_frames + chunk.frames; ++frame, ++frames_decoded) {
            const auto head = [&](Head name) { return activations[frame].subspan(column(name, 0), piano_keys); };
            if (observer.frame) {
                observer.frame({frame_time(frames_decoded), head(Head::onset), head(Head::held), head(Head::sounding),
                                chunk.sound.spectrum(frame)});
            }
            decoder.push(activations[frame], chunk.sound.levels[frame]);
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
        std::ranges::replace_if(sound, [](float sample) { return !(std::abs(sample) < 1e12F); }, 0);  // NaN too
        state_->bank.push(sound, state_->waiting);
        state_->start_chunks(chunk_frames);
    }
    if (!state_->live) return;
    for (const int length : live_chunks) state_->start_chunks(length);
    state_->decode_all();
}

Performance Listener::finish() {
    state_->bank.finish(state_->waiting);
    state_->add_silence(context_frames);
    state_->start_chunks(chunk_frames);
    if (const int rest = state_->frames_ready(); rest > 0) {
        state_->add_silence(modulo(-rest, last_chunk_step));
        state_->start_chunk(state_->frames_ready(), rest);
    }
    state_->decode_all();
    return state_->decoder.finish();
}

}  // namespace earscore
