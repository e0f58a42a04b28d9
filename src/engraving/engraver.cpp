#include "engraving/engraver.h"

#include "earscore/formats.h"
#include "platform/module.h"

namespace earscore {
namespace {

std::string engrave(const char* entry_point, const std::string& musicxml) {
    std::string bytes;
    module_function<decltype(earscore_engrave_pdf)>("engraving", entry_point)(musicxml, bytes);
    return bytes;
}

}  // namespace

std::string to_svg(const std::string& musicxml) { return engrave("earscore_engrave_svg", musicxml); }

std::string to_pdf(const std::string& musicxml) { return engrave("earscore_engrave_pdf", musicxml); }

}  // namespace earscore
