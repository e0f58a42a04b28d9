#pragma once

#include "alignment/evidence.h"

namespace earscore {

Evidence read_evidence(const std::filesystem::path& recording, const Models& models, const AlignOptions& options);

}  // namespace earscore
