#pragma once

#include "earscore/score.h"
#include "musicxml/xml_element.h"

namespace earscore {

/// What the events of one voice in one bar share.
struct VoiceContext {
    std::int64_t divisions = 1;  ///< of a quarter
    int staff = 1;
    int voice = 1;
    int* heads = nullptr;  ///< counts the note heads written so far, if they are to have ids
};

void write_voice(XmlElement measure, const Voice& voice, const VoiceContext& context);

/// MusicXML's name for a plain value in quarters.
std::string value_name(Fraction value);

}  // namespace earscore
