#include "runtime/sweep.h"

#include <algorithm>

#include "numeric/indices.h"

namespace earscore::runtime {
namespace {

/// A value's lines for each sequence. One sequence's memory may serve all.
struct Store {
    Tensor memory;  // (sequences, kept frames, columns, channels)
    LinesShape shape;

    Lines of(int sequence) const {
        if (!memory) return {};
        const std::ptrdiff_t length = memory.size() / memory.shape[0];
        return {shape, memory.data() + sequence % memory.shape[0] * length, memory.shape[1]};
    }
};

Store store_of(const Tensor& planes) {
    need(planes.rank() == 4 && planes.size() > 0);
    return {planes.transposed({0, 2, 3, 1}).row_major(), {planes.shape[2], planes.shape[3], planes.shape[1]}};
}

/// One that is the same for every frame is kept once.
Store addend_store(const Tensor& addend, int sequences, const LinesShape& shape) {
    const bool changes = addend.rank() > 1 && addend.shape[addend.rank() - 2] > 1;
    return {store_of(addend.broadcast({sequences, shape.channels, changes ? shape.frames : 1, shape.columns})).memory,
            shape};
}

}  // namespace

Sweep::Sweep(std::vector<Link> links, const std::set<std::string>& wanted)
    : links_(std::move(links)), leads_(links_.size()), kept_(links_.size(), 1) {
    std::set<std::string> known{""};
    for (const Link& link : links_) {
        need(!link.input.empty());
        for (const std::string& name : {link.input, link.addend}) {
            if (known.insert(name).second) inputs_.push_back(name);
        }
        need(known.insert(link.output).second);
        if (wanted.contains(link.output)) outputs_.push_back(link.output);
    }
    for (int maker = count(links_) - 1; maker >= 0; --maker) {
        std::vector<int> read{};  // frames, by the clock
        for (int reader = maker + 1; reader < count(links_); ++reader) {
            const auto& [layer, input, addend, output] = links_[reader];
            const int newest = leads_[reader] + layer->ahead;
            if (input == links_[maker].output) read.insert(read.end(), {newest, newest - layer->needs_earlier});
            if (addend == links_[maker].output) read.push_back(leads_[reader]);
        }
        if (read.empty()) continue;
        leads_[maker] = std::max(0, std::ranges::max(read));
        kept_[maker] = leads_[maker] - std::ranges::min(read) + 1;
    }
}

Tensors Sweep::operator()(const Inputs& in) const {
    const auto given = [&](const std::string& name) -> const Tensor& {
        return in[std::ranges::find(inputs_, name) - inputs_.begin()];
    };
    std::map<std::string, Store> stores;
    std::vector<Store> addends;
    need(in[0].rank() == 4);
    const int sequences = in[0].shape[0];
    int frames = 0;
    int farthest_ahead = 0;
    for (int index = 0; const auto& [layer, input, addend, output] : links_) {
        if (!stores.contains(input)) stores[input] = store_of(given(input));
        const LinesShape shape = layer->shape_from(stores[input].shape);
        addends.push_back(addend.empty()            ? Store{{}, shape}
                          : stores.contains(addend) ? stores[addend]
                                                    : addend_store(given(addend), sequences, shape));
        need(addends.back().shape == shape);
        const bool is_whole = std::ranges::count(outputs_, output) > 0;
        stores[output] = {
            Tensor({is_whole ? sequences : 1, is_whole ? shape.frames : kept_[index], shape.columns, shape.channels}),
            shape};
        frames = std::max(frames, shape.frames);
        farthest_ahead = std::max(farthest_ahead, layer->ahead);
        ++index;
    }
    for (int sequence = 0; sequence < sequences; ++sequence) {
        std::vector<LineLayer::Maker> makers;
        std::vector<Lines> made, added;
        for (int index = 0; index < count(links_); ++index) {
            makers.push_back(links_[index].layer->maker(stores[links_[index].input].of(sequence)));
            made.push_back(stores[links_[index].output].of(sequence));
            added.push_back(addends[index].of(sequence));
        }
        for (int clock = -std::ranges::max(leads_) - farthest_ahead; clock < frames; ++clock) {
            for (int index = 0; index < count(links_); ++index) {
                const int frame = clock + leads_[index];
                if (frame < 0) {
                    makers[index](frame, nullptr, nullptr);
                } else if (frame < made[index].shape.frames) {
                    makers[index](frame, added[index][frame], made[index][frame]);
                }
            }
        }
    }
    Tensors results;
    for (const std::string& name : outputs_) results.push_back(stores[name].memory.transposed({0, 3, 1, 2}));
    return results;
}

}  // namespace earscore::runtime
