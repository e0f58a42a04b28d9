#include "runtime/compile.h"

#include <fmt/format.h>

#include <openvino/frontend/manager.hpp>
#include <openvino/runtime/core.hpp>
#include <sstream>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "posix/installation.h"
#include "posix/read_file.h"
#include "text/unicode.h"

namespace earscore {
namespace {

constexpr std::size_t checksum_size = 32;

ov::Core& core() {
    static ov::Core shared;
    return shared;
}

/// Ties a compiled network to what it was made from and for, and shows any damage.
std::string checksum_of(std::string_view origin, std::string_view compiled) {
    const std::hash<std::string_view> hash;
    return fmt::format("{:016x}{:016x}", hash(origin), hash(compiled));
}

std::string origin_of(const std::filesystem::path& file, const ov::AnyMap& settings) {
    std::string origin = naming(file, [&] { return read_file(file); }) + ov::get_openvino_version().buildNumber +
                         core().get_property("CPU", ov::device::full_name);
    for (const std::string& ability : core().get_property("CPU", ov::device::capabilities)) origin += ability;
    for (const auto& [name, value] : settings) origin += name + value.as<std::string>();
    return origin;
}

std::shared_ptr<ov::Model> read_network(const std::filesystem::path& file) {
    try {
        return core().read_model(file.string());
    } catch (const ov::Exception& fault) {
        const std::vector<std::string> readers = ov::frontend::FrontEndManager().get_available_front_ends();
        if (std::ranges::count(readers, "onnx") == 0)
            throw Error("earscore is not installed whole (libopenvino_onnx_frontend cannot be loaded from " +
                        library_folder().string() + ")");
        throw Error("the model " + file.string() + " is damaged (" + cause_of(fault) + ")");
    }
}

}  // namespace

std::string cause_of(const ov::Exception& fault) {
    std::string cause;
    std::istringstream lines(fault.what());
    for (std::string line; std::getline(lines, line);) {
        const bool is_a_place = line.starts_with("Exception from ") || line.starts_with("Check '");
        if (!line.empty() && !is_a_place) cause += (cause.empty() ? "" : " ") + line;
    }
    return clean_text(cause.empty() ? fault.what() : cause);
}

ov::CompiledModel compile(const std::filesystem::path& file, const ov::AnyMap& settings) {
    if (const auto plug_in = library_folder() / "libopenvino_intel_cpu_plugin.so"; !std::filesystem::exists(plug_in))
        throw Error("earscore is not installed whole (OpenVINO's plug-in " + plug_in.string() + " is missing)");
    const std::string origin = origin_of(file, settings);
    const std::filesystem::path kept = cache_folder() / file.filename().replace_extension("compiled");
    try {
        std::string bytes = read_file(kept);
        const std::size_t size = bytes.size() - std::min(bytes.size(), checksum_size);
        if (bytes.ends_with(checksum_of(origin, {bytes.data(), size}))) {
            bytes.resize(size);
            std::istringstream stream(std::move(bytes));
            return core().import_model(stream, "CPU", settings);
        }
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): none is kept that can be used
    }
    ov::CompiledModel compiled = core().compile_model(read_network(file), "CPU", settings);
    std::ostringstream stream;
    compiled.export_model(stream);
    try {
        write_files({{kept, stream.str() + checksum_of(origin, stream.view())}}, Existing::replace);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): without a cache it is only slower
    }
    return compiled;
}

}  // namespace earscore
