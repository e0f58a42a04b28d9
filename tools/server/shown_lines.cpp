#include "server/shown_lines.h"

#include <cmath>
#include <set>

#include "collection/digest.h"
#include "earscore/settings.h"
#include "engraving/engraver.h"
#include "notation/line_breaks.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"

namespace earscore {
namespace {

int width_in(const Json& asked) { return whole_number_in(asked, "width", 40, 400, 110); }

/// The bars that begin where the page's lines do, and the end.
std::set<int> former_breaks(const Json& asked, const BeatGrid& grid, const std::vector<BarSpan>& spans) {
    constexpr double same_place = 0.3;  // beats
    std::set<int> breaks;
    for (const double time : asked.value("lines", std::vector<double>())) {
        const double position =
            std::clamp<double>(grid.position_at(time), spans.front().first_beat, spans.back().end_beat());
        const int bar = bar_at(spans, nearest(position));
        if (std::abs(position - spans[bar].first_beat) < same_place) breaks.insert({0, bar, count(spans)});
    }
    return breaks;
}

/// After an edit of a note, that saves the page asking for them.
void engrave_if_few(Json& lines, int width) {
    constexpr int most_lines = 2;
    const auto is_new = [](const Json& line) { return line.contains("musicxml"); };
    if (std::ranges::count_if(lines, is_new) > most_lines) return;
    for (Json& line : lines) {
        if (is_new(line)) line["svg"] = engrave_line(line["musicxml"], width);
    }
}

std::shared_ptr<const ShownLine> write_line(Score score) {
    std::string musicxml = to_musicxml(score, NoteIds::with);
    std::string digest = digest_of(musicxml);
    return std::make_shared<const ShownLine>(ShownLine{std::move(score), std::move(musicxml), std::move(digest)});
}

}  // namespace

ShownLines show_lines(const Transcription& piece, const ShownScore& shown, const Json& asked,
                      const ShownLines& before) {
    const int bars_a_line = styled({}, piece.style).bars_a_line;
    const std::vector<int> breaks =
        bars_a_line > 0
            ? even_breaks(shown.score.parts.front(), bars_a_line)
            : break_into_lines(shown.score, width_in(asked), former_breaks(asked, piece.grid, bars_of(piece)));
    ShownLines lines;
    for (int i = 1; i < count(breaks); ++i) {
        const int first = breaks[i - 1];
        const int end = breaks[i];
        std::shared_ptr<const ShownLine>& line = lines[{first, end}];
        if (before.contains({first, end})) line = before.at({first, end});
        // A line shows a little of the bar on each side.
        if (line && (end + 1 <= shown.changed.first || first - 1 >= shown.changed.second)) continue;
        if (Score own = line_of(shown.score, first, end); !line || line->score != own)
            line = write_line(std::move(own));
    }
    return lines;
}

Json describe_lines(const ShownLines& lines, const Json& bars, const Json& asked) {
    const std::set<std::string> had = asked.value("have", std::set<std::string>());
    Json described = Json::array();
    for (const auto& [extent, line] : lines) {
        const auto [first, end] = extent;
        described.push_back(
            {{"start", bars[first]["start"]}, {"first_bar", first}, {"bars", end - first}, {"digest", line->digest}});
        if (!had.contains(line->digest)) described.back()["musicxml"] = line->musicxml;
    }
    engrave_if_few(described, width_in(asked));
    return described;
}

}  // namespace earscore
