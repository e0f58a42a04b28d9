#pragma once

#include <map>
#include <memory>
#include <string>

#include "json/json_fields.h"
#include "server/shown_score.h"

namespace earscore {

/// One system of the page's score.
struct ShownLine {
    Score score;
    std::string musicxml;
    std::string digest;
};

/// By their first bar and the one after their last.
using ShownLines = std::map<std::pair<int, int>, std::shared_ptr<const ShownLine>>;

/// Breaks the score into lines as `asked` (see ScoreDesk::answer), and takes from `before` those that have not changed.
ShownLines show_lines(const Transcription& piece, const ShownScore& shown, const Json& asked, const ShownLines& before);

/// For the answer, whose `bars` give the times. Only lines that the page lacks have their MusicXML.
Json describe_lines(const ShownLines& lines, const Json& bars, const Json& asked);

}  // namespace earscore
