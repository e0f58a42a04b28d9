#include <regex>

#include "engraving/sections.h"
#include "pieces.h"

namespace earscore {
namespace {

/// Bars of 3/4 in D major, with the pedal down throughout. The last note of each is tied on, if `is_tied` says so.
std::string waltz(int bars, const std::function<bool(int bar)>& is_tied) {
    Transcription piece{.title = "Waltz", .keys = {{0, {2}}}};
    for (int beat = 0; beat < 3 * bars; ++beat) {
        piece.grid.beats.push_back({0.5 * beat, beat % 3 == 0, {3, 4}});
        if (beat > 0 && piece.notes.back().end() > beat) continue;
        const int value = beat % 3 == 2 && is_tied(beat / 3) ? 2 : 1;
        piece.performance.notes.push_back({0.5 * beat, 0.5 * (beat + value), 66, 64, 1, 0, beat});
        piece.notes.push_back({.id = beat, .spelling = 6, .rhythm = {beat, value}});
    }
    for (int bar = 0; bar < bars; bar += 10) piece.performance.pedal.push_back({1.5 * bar, 1.5 * (bar + 10) - 0.01});
    return to_musicxml(notate(piece));
}

int occurrences(const std::string& text, const std::string& pattern) {
    const std::regex expression(pattern);
    return static_cast<int>(std::distance(std::sregex_iterator(text.begin(), text.end(), expression), {}));
}

TEST(Sections, ALaterOneRestatesWhatHoldsAndBeginsOnAnUntiedPage) {
    const std::string musicxml = waltz(40, [](int bar) { return bar == 7; });
    Sections sections(musicxml, 40);
    EXPECT_EQ(occurrences(sections.next(), "<measure "), 10);
    EXPECT_EQ(sections.keep_pages(std::array{3, 3, 2, 2}), 2);
    pugi::xml_document second;
    second.load_string(sections.next().c_str());
    const pugi::xml_node bar = second.select_node("//measure").node();
    EXPECT_EQ(bar.attribute("number").as_int(), 7);
    for (const char* standing : {"attributes/key[fifths=2]", "attributes/time[beats=3][@print-object='no']",
                                 "attributes/clef[@number=2][sign='F']", "direction//pedal[@type='start']"})
        EXPECT_EQ(bar.select_nodes(standing).size(), 1U) << standing;
}

TEST(Engraving, ALongScoreHasEachNoteOnceOnPagesThatAreNumberedThrough) {
    const std::vector<std::string> pages = to_svg_pages(waltz(2000, [](int) { return false; }));
    int heads = 0;
    for (const std::string& page : pages) heads += occurrences(page, R"(class="notehead")");
    EXPECT_EQ(heads, 6000);
    EXPECT_EQ(occurrences(pages.back(), "– " + std::to_string(pages.size()) + " –"), 1);
    EXPECT_EQ(std::ranges::count_if(pages, [](const std::string& page) { return page.find("Waltz") < page.size(); }),
              1);
}

}  // namespace
}  // namespace earscore
