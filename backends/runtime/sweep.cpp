#include "runtime/sweep.h"

#include <algorithm>

#include "numeric/indices.h"

namespace earscore::runtime {
namespace {

/// A value's lines for each sequence. One sequence's memory may serve all.
struct Store {
    Tensor memory;  // (sequences, kept frames, columns, channels)
    LinesShape shape;
    bool is_packed = false;

    Lines of(int sequence, const Cells& cells) const {
        if (!memory) return {};
        const std::ptrdiff_t length = memory.size() / memory.shape[0];
        return {shape, memory.data() + sequence % memory.shape[0] * length, memory.shape[1], &cells, is_packed};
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

struct Sweep::Stage {
    LineLayer::Maker maker;
    Lines made, added;
    Tensor packed_addend;
};

Sweep::Sweep(std::vector<Link> links, const std::set<std::string>& wanted)
    : links_(std::move(links)), plans_(links_.size()) {
    std::set<std::string> known{""};
    std::set<std::string> made;
    for (const Link& link : links_) {
        need(!link.input.empty());
        for (const std::string& name : {link.input, link.addend}) {
            if (known.insert(name).second) inputs_.push_back(name);
        }
        if (!link.mask.empty()) {
            need(made.contains(link.mask) && (mask_.empty() || mask_ == link.mask));
            mask_ = link.mask;
        }
        need(known.insert(link.output).second);
        made.insert(link.output);
        if (wanted.contains(link.output)) outputs_.push_back(link.output);
    }
    for (int maker = count(links_) - 1; maker >= 0; --maker) plan_link(maker, wanted);
}

void Sweep::plan_link(int maker, const std::set<std::string>& wanted) {
    const std::string& name = links_[maker].output;
    Plan& plan = plans_[maker];
    plan.is_packed = !links_[maker].mask.empty() && !wanted.contains(name);
    std::vector<int> read{};  // frames, by the clock
    for (int reader = maker + 1; reader < count(links_); ++reader) {
        const Link& link = links_[reader];
        const int newest = plans_[reader].lead + link.layer->ahead;
        if (link.input == name) read.insert(read.end(), {newest, newest - link.layer->needs_earlier});
        if (link.addend == name || link.mask == name) read.push_back(plans_[reader].lead);
        if ((link.input == name && !link.layer->takes_packed_lines) || (link.addend == name && link.mask.empty()))
            plan.is_packed = false;
    }
    if (read.empty()) return;
    plan.lead = std::max(0, std::ranges::max(read));
    plan.kept = plan.lead - std::ranges::min(read) + 1;
}

void Sweep::run_stages(std::vector<Stage>& stages, Cells& cells) const {
    int first = 0;
    int end = 0;
    for (int index = 0; index < count(stages); ++index) {
        first = std::min(first, -plans_[index].lead - links_[index].layer->ahead);
        end = std::max(end, stages[index].made.shape.frames);
    }
    const auto lighter = std::ranges::find(links_, mask_, &Link::output) - links_.begin();
    for (int clock = first; clock < end; ++clock) {
        for (int index = 0; index < count(stages); ++index) {
            const auto& [maker, made, added, packed_addend] = stages[index];
            const int frame = clock + plans_[index].lead;
            if (frame < 0) maker(frame, nullptr, nullptr);
            if (frame < 0 || frame >= made.shape.frames) continue;
            if (packed_addend) cells.pack(frame, made.shape.channels, added[frame], packed_addend.data());
            maker(frame, packed_addend ? packed_addend.data() : added[frame], made[frame]);
            if (index == lighter) cells.add_frame(made.values(frame));
            if (!made.is_packed && !links_[index].mask.empty()) cells.unpack(frame, made.shape.channels, made[frame]);
        }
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
    for (int index = 0; const auto& [layer, input, addend, mask, output] : links_) {
        if (!stores.contains(input)) stores[input] = store_of(given(input));
        const LinesShape shape = layer->shape_from(stores[input].shape);
        need(mask.empty() || stores[mask].shape == LinesShape{shape.frames, shape.columns, 1});
        addends.push_back(addend.empty()            ? Store{{}, shape}
                          : stores.contains(addend) ? stores[addend]
                                                    : addend_store(given(addend), sequences, shape));
        need(addends.back().shape == shape);
        const bool is_whole = std::ranges::count(outputs_, output) > 0;
        const Plan& plan = plans_[index++];
        stores[output] = {
            Tensor({is_whole ? sequences : 1, is_whole ? shape.frames : plan.kept, shape.columns, shape.channels}),
            shape, plan.is_packed};
    }
    for (int sequence = 0; sequence < sequences; ++sequence) {
        Cells cells;
        std::vector<Stage> stages;
        for (int index = 0; const Link& link : links_) {
            const Lines added = addends[index++].of(sequence, cells);
            const bool must_pack = !link.mask.empty() && added.first && !added.is_packed;
            stages.push_back({link.layer->maker(stores[link.input].of(sequence, cells)),
                              stores[link.output].of(sequence, cells), added,
                              must_pack ? Tensor({added.shape.columns, added.shape.channels}) : Tensor()});
        }
        run_stages(stages, cells);
    }
    Tensors results;
    for (const std::string& name : outputs_) results.push_back(stores[name].memory.transposed({0, 3, 1, 2}));
    return results;
}

}  // namespace earscore::runtime
