#pragma once

// Verovio's time and memory grow faster than a score does, so a long one is engraved a section at a time.

#include <map>
#include <pugixml.hpp>
#include <span>
#include <string>
#include <vector>

#include "engraving/engraver.h"

namespace earscore {

/// Cuts earscore's own MusicXML into sections. Each begins on a page that the one before had begun, so no seam shows.
class Sections {
public:
    /// A section has about `notes` notes and rests. The text must outlive this.
    explicit Sections(const std::string& musicxml, int notes = 5000);

    PageSetup page_setup() const;

    bool are_done() const { return is_done_; }
    /// The next section, as a score of its own.
    std::string next();
    /// Takes the number of bars on each page of that section, and returns how many of the pages stand.
    int keep_pages(std::span<const int> bars_on_pages);

private:
    struct Part {
        std::vector<pugi::xml_node> bars;
        /// What holds at the section's first bar: clefs, key and the like; and the directions that began a line.
        std::map<std::string, pugi::xml_node> attributes, lines;

        void pass(pugi::xml_node bar);
        void restate(pugi::xml_node bar) const;
    };

    const std::string& musicxml_;
    int notes_a_section_;
    pugi::xml_document document_;
    std::vector<Part> parts_;
    std::vector<int> notes_before_{0};  // each bar, and the end
    std::vector<int> ties_into_{0};     // likewise, with slurs, hairpins and endings
    int first_ = 0;
    bool is_done_ = false;
};

}  // namespace earscore
