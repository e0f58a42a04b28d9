#pragma once

#include "earscore/score.h"
#include "musicxml/xml_element.h"

namespace earscore {

/// "P1" for the first.
std::string part_id(int part);

/// All that comes before the parts: the title, the composer, the page and the list of parts.
void write_header(XmlElement root, const Score& score);

}  // namespace earscore
