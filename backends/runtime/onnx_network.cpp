#include "runtime/onnx_network.h"

#include <cmath>
#include <numeric>

#include "earscore/error.h"
#include "posix/parallel.h"
#include "posix/read_file.h"
#include "runtime/program.h"
#include "text/unicode.h"

namespace earscore {
namespace {

Error damaged_model(const std::filesystem::path& file, const std::string& cause) {
    return Error{"the model " + file.string() + " is damaged (" + clean_text(cause) + ")"};
}

}  // namespace

OnnxNetwork::OnnxNetwork(std::filesystem::path file, Precision precision, int output_width)
    : file_(std::move(file)), precision_(precision), output_width_(output_width) {}

int OnnxNetwork::cores() const { return thread_count(0); }

void OnnxNetwork::load() const {
    const std::scoped_lock lock(loading_);
    if (program_) return;
    if (!std::filesystem::is_regular_file(file_)) throw Error("the model " + file_.string() + " is missing");
    try {
        const std::string bytes = naming(file_, [&] { return read_file(file_); });
        program_ = std::make_shared<const runtime::Program>(bytes, precision_ == Precision::fastest);
    } catch (const runtime::Unfit& fault) {
        throw damaged_model(file_, fault.what());
    }
}

Table OnnxNetwork::run(const Table& features, int sequences) const {
    load();
    const auto misfit = [&] {
        return Error("the model " + file_.string() + " was not made for this version of earscore");
    };
    if (program_->input_width() != 0 && program_->input_width() != features.width()) throw misfit();
    try {
        const int rows = features.rows() / sequences;
        const runtime::Tensor result =
            program_->run({{sequences, rows, features.width()}, features.values()}).row_major();
        if (result.shape != runtime::Shape{sequences, rows, output_width_}) throw misfit();
        const std::span<const float> values = result.values();
        runtime::need(std::isfinite(std::reduce(values.begin(), values.end())), "it gives no numbers");
        Table outputs(0, output_width_);
        outputs.append(values);
        return outputs;
    } catch (const runtime::Unfit& fault) {
        throw damaged_model(file_, fault.what());
    }
}

}  // namespace earscore
