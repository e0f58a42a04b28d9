#include "runtime/openvino_network.h"

#include <cmath>
#include <numeric>
#include <openvino/runtime/properties.hpp>

#include "earscore/error.h"
#include "posix/parallel.h"
#include "runtime/compile.h"

namespace earscore {

/// A compiled copy of the network, for one thread at a time. OpenVINO's own streams would compile one for every core
/// in advance, and splitting one run over the cores costs more processor time than it saves.
struct OpenVinoNetwork::Runner {
    ov::InferRequest request;
    ov::PartialShape input_shape;
};

OpenVinoNetwork::OpenVinoNetwork(std::filesystem::path file, Precision precision, int output_width)
    : file_(std::move(file)), precision_(precision), output_width_(output_width) {}

OpenVinoNetwork::~OpenVinoNetwork() = default;

std::unique_ptr<OpenVinoNetwork::Runner> OpenVinoNetwork::take() const {
    if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
        std::unique_ptr<Runner> runner = std::move(idle_.back());
        idle_.pop_back();
        return runner;
    }
    if (!std::filesystem::is_regular_file(file_)) throw Error("the model " + file_.string() + " is missing");
    ov::AnyMap settings{ov::num_streams(1), ov::inference_num_threads(1), ov::hint::enable_cpu_pinning(false)};
    if (precision_ == Precision::exact) settings.insert(ov::hint::inference_precision(ov::element::f32));
    try {
        ov::CompiledModel compiled = compile(file_, settings);
        return std::make_unique<Runner>(Runner{compiled.create_infer_request(), compiled.input().get_partial_shape()});
    } catch (const ov::Exception& fault) {
        throw Error("OpenVINO cannot load the model " + file_.string() + " (" + cause_of(fault) + ")");
    }
}

void OpenVinoNetwork::put_back(std::unique_ptr<Runner> runner) const {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(runner));
}

int OpenVinoNetwork::cores() const { return thread_count(0); }

void OpenVinoNetwork::load() const {
    const std::scoped_lock lock(loading_);
    if (!is_loaded_) put_back(take());
    is_loaded_ = true;
}

void OpenVinoNetwork::unload(std::size_t kept) const {
    const std::scoped_lock lock(mutex_);
    idle_.resize(std::min(kept, idle_.size()));
}

Table OpenVinoNetwork::run(const Table& features, int sequences) const {
    load();
    std::unique_ptr<Runner> runner = take();
    const auto size = [](int value) { return static_cast<std::size_t>(value); };
    const ov::Shape shape{size(sequences), size(features.rows() / sequences), size(features.width())};
    const auto misfit = [&] {
        return Error("the model " + file_.string() + " was not made for this version of earscore");
    };
    if (!runner->input_shape.compatible(shape)) throw misfit();
    Table outputs(0, output_width_);
    try {
        runner->request.set_input_tensor(
            ov::Tensor(ov::element::f32, shape, const_cast<float*>(features.values().data())));
        runner->request.infer();
        const ov::Tensor result = runner->request.get_output_tensor();
        outputs.append({result.data<const float>(), result.get_size()});
    } catch (const ov::Exception& fault) {
        throw Error("OpenVINO cannot run the model " + file_.string() + " (" + cause_of(fault) + ")");
    }
    if (outputs.values().size() != size(features.rows()) * output_width_) throw misfit();
    // Weights that were overwritten still load, but seldom give numbers.
    if (!std::isfinite(std::reduce(outputs.values().begin(), outputs.values().end())))
        throw Error("the model " + file_.string() + " is damaged");
    put_back(std::move(runner));
    return outputs;
}

}  // namespace earscore
