#include "runtime/sweep.h"

#include <algorithm>

#include "numeric/indices.h"
#include "runtime/window.h"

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

struct Sweep::Stage {
    LineLayer::Maker maker;
    Lines made, added;
};

Sweep::Sweep(std::vector<Link> links, const std::set<std::string>& wanted) : links_(std::move(links)) {
    std::set<std::string> known{""};
    std::map<std::string, int> periods;  // of what the links make
    for (const auto& [layer, input, addend, output] : links_) {
        need(!input.empty());
        for (const std::string& name : {input, addend}) {
            if (known.insert(name).second) inputs_.push_back(name);
        }
        need(known.insert(output).second);
        if (wanted.contains(output)) outputs_.push_back(output);
        const int input_period = periods.contains(input) ? periods[input] : 1;
        const int period = periods[output] = layer->doubles_rate ? input_period / 2 : input_period * layer->stride;
        need(0 < period && period < longest_reach && (!periods.contains(addend) || periods[addend] == period));
        plans_.push_back({period, input_period});
    }
    for (int maker = count(links_) - 1; maker >= 0; --maker) plan_lead(maker);
}

void Sweep::plan_lead(int maker) {
    std::vector<int> read{};  // times, by the clock
    for (int reader = maker + 1; reader < count(links_); ++reader) {
        const auto& [layer, input, addend, output] = links_[reader];
        const Plan& plan = plans_[reader];
        const int step = std::min(plan.period, plan.input_period);
        const int newest = plan.lead + layer->ahead * step;
        if (input == links_[maker].output) read.insert(read.end(), {newest, newest - layer->needs_earlier * step});
        if (addend == links_[maker].output) read.push_back(plan.lead);
    }
    if (read.empty()) return;
    Plan& plan = plans_[maker];
    plan.lead = std::max(0, std::ranges::max(read));
    plan.kept = (plan.lead - std::ranges::min(read)) / plan.period + 1;
}

void Sweep::run_stages(const std::vector<Stage>& stages) const {
    int first = 0;
    int end = 0;
    for (int index = 0; index < count(stages); ++index) {
        first = std::min(first, -plans_[index].lead - links_[index].layer->ahead * plans_[index].period);
        end = std::max(end, stages[index].made.shape.frames * plans_[index].period);
    }
    for (int clock = first; clock < end; ++clock) {
        for (int index = 0; index < count(stages); ++index) {
            const auto& [maker, made, added] = stages[index];
            const int time = clock + plans_[index].lead;
            const int frame = time / plans_[index].period;
            if (time % plans_[index].period != 0 || frame >= made.shape.frames) continue;
            maker(frame, frame < 0 ? nullptr : added[frame], frame < 0 ? nullptr : made[frame]);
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
    for (int index = 0; const auto& [layer, input, addend, output] : links_) {
        if (!stores.contains(input)) stores[input] = store_of(given(input));
        LinesShape shape = layer->shape_from(stores[input].shape);
        if (layer->doubles_rate && stores.contains(addend)) shape.frames -= stores[addend].shape.frames % 2;
        addends.push_back(addend.empty()            ? Store{{}, shape}
                          : stores.contains(addend) ? stores[addend]
                                                    : addend_store(given(addend), sequences, shape));
        need(addends.back().shape == shape);
        const bool is_whole = std::ranges::count(outputs_, output) > 0;
        stores[output] = {Tensor({is_whole ? sequences : 1, is_whole ? shape.frames : plans_[index].kept, shape.columns,
                                  shape.channels}),
                          shape};
        ++index;
    }
    for (int sequence = 0; sequence < sequences; ++sequence) {
        std::vector<Stage> stages;
        for (int index = 0; const Link& link : links_) {
            stages.push_back({link.layer->maker(stores[link.input].of(sequence)), stores[link.output].of(sequence),
                              addends[index++].of(sequence)});
        }
        run_stages(stages);
    }
    Tensors results;
    for (const std::string& name : outputs_) results.push_back(stores[name].memory.transposed({0, 3, 1, 2}));
    return results;
}

}  // namespace earscore::runtime
