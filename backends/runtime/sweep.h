#pragma once

#include <set>

#include "runtime/line_layers.h"
#include "runtime/operators.h"

namespace earscore::runtime {

/// Runs a chain of line layers together, frame by frame, each as far ahead as the later ones need. What passes between
/// them is kept for a few frames only, so it stays in the processor's cache, and a long input takes no more memory.
class Sweep {
public:
    struct Link {
        std::shared_ptr<const LineLayer> layer;
        std::string input;
        std::string addend;  ///< may be empty
        std::string output;
    };

    /// `wanted` are the names of the values that are read after it.
    Sweep(std::vector<Link> links, const std::set<std::string>& wanted);

    const std::vector<std::string>& inputs() const { return inputs_; }
    const std::vector<std::string>& outputs() const { return outputs_; }
    Tensors operator()(const Inputs& in) const;

private:
    /// A link's times, in frames of the sweep's first input.
    struct Plan {
        int period = 1;        ///< between its lines
        int input_period = 1;  ///< between those that it reads
        int lead = 0;          ///< how far it is ahead of the clock
        int kept = 1;          ///< how many of its lines are still needed
    };
    /// What a link reads and writes, for one sequence.
    struct Stage;

    void plan_lead(int maker);
    void run_stages(const std::vector<Stage>& stages) const;

    std::vector<Link> links_;
    std::vector<Plan> plans_;
    std::vector<std::string> inputs_, outputs_;
};

}  // namespace earscore::runtime
