#include "network/network.h"

#include <openvino/runtime/core.hpp>
#include <optional>
#include <thread>

#include "earscore/error.h"

namespace earscore {
namespace {

ov::Core& core() {
    static ov::Core shared;
    return shared;
}

}  // namespace

struct Network::Runtime {
    ov::CompiledModel model;
    std::vector<ov::InferRequest> idle;
};

Network::Network(std::filesystem::path file, Precision precision, int output_width)
    : file_(std::move(file)), precision_(precision), output_width_(output_width) {}

Network::~Network() = default;

void Network::load() const {
    const std::scoped_lock lock(mutex_);
    if (runtime_) return;
    if (!std::filesystem::is_regular_file(file_)) throw Error("the model " + file_.string() + " is missing");
    // One thread a stream: splitting one run over the cores costs more processor time than it saves.
    const int cores = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
    ov::AnyMap settings{ov::num_streams(cores), ov::inference_num_threads(cores), ov::hint::enable_cpu_pinning(false)};
    if (precision_ == Precision::exact) settings.insert(ov::hint::inference_precision(ov::element::f32));
    try {
        runtime_ = std::make_unique<Runtime>(Runtime{core().compile_model(file_.string(), "CPU", settings), {}});
    } catch (const ov::Exception&) {
        throw Error("the model " + file_.string() + " is damaged");
    }
}

Table Network::run(const Table& features, int sequences) const {
    load();
    std::unique_lock lock(mutex_);
    if (runtime_->idle.empty()) runtime_->idle.push_back(runtime_->model.create_infer_request());
    ov::InferRequest request = std::move(runtime_->idle.back());
    runtime_->idle.pop_back();
    lock.unlock();

    const auto size = [](int value) { return static_cast<std::size_t>(value); };
    const ov::Shape shape{size(sequences), size(features.rows() / sequences), size(features.width())};
    Table outputs(0, output_width_);
    try {
        request.set_input_tensor(ov::Tensor(ov::element::f32, shape, const_cast<float*>(features.values().data())));
        request.infer();
        const ov::Tensor result = request.get_output_tensor();
        outputs.append({result.data<const float>(), result.get_size()});
    } catch (const ov::Exception&) {
        outputs = {};
    }
    if (outputs.values().size() != size(features.rows()) * output_width_) {
        throw Error("the model " + file_.string() + " was not made for this version of earscore");
    }
    lock.lock();
    runtime_->idle.push_back(std::move(request));
    return outputs;
}

}  // namespace earscore
