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
        std::string mask;    ///< likewise; a sweep has only one, which one of its own links makes
        std::string output;
    };

    /// `wanted` are the names of the values that are read after it. A layer with a stride must be alone.
    Sweep(std::vector<Link> links, const std::set<std::string>& wanted);

    const std::vector<std::string>& inputs() const { return inputs_; }
    const std::vector<std::string>& outputs() const { return outputs_; }
    Tensors operator()(const Inputs& in) const;

private:
    /// What a link reads and writes, for one sequence.
    struct Stage;

    void plan_link(int maker, const std::set<std::string>& wanted);
    void run_stages(std::vector<Stage>& stages, Cells& cells) const;

    std::vector<Link> links_;
    std::vector<std::string> inputs_, outputs_;
    std::string mask_;

    struct Plan {
        int lead = 0;  // how many frames the link is ahead of the clock
        int kept = 1;  // how many of its lines are still needed
        bool is_packed = false;
    };
    std::vector<Plan> plans_;
};

}  // namespace earscore::runtime
