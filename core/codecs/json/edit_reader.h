#pragma once

#include "earscore/editing.h"
#include "json/json_layout.h"

namespace earscore {

/// `parse_edit`, for JSON that has been parsed.
Edit read_edit(const Json& json);

}  // namespace earscore
