#pragma once

// The engraving module, which holds Verovio, librsvg and cairo.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/paper.h"

namespace earscore {

/// What a score says about its pages.
struct PageSetup {
    PaperSize paper = size_of(Paper::a4);
    double staff_size = PageLayout().staff_size;
    bool has_line_breaks = false;
    bool is_own = false;  ///< earscore wrote it, so its head has no more than these:
    std::string title;
    std::string composer;
};

/// An SVG drawing for each page.
struct Engraving {
    PaperSize paper;
    std::vector<std::string> pages;
};

/// That of the pages of `to_svg_pages`.
PaperSize paper_of(const std::string& musicxml);
std::string to_pdf(const Engraving& engraving);
/// The pages one below the other.
std::string to_svg(const Engraving& engraving);

/// Rows of grey shades as a PNG in a data: URI.
std::string image_uri(std::span<const unsigned char> shades, int columns);

/// One system as SVG, from the MusicXML of `line_of` in notation/line_breaks.h. `width` is in staff spaces.
std::string engrave_line(const std::string& musicxml, int width);

// Its entry points.
extern "C" {
/// Adds an SVG document for each page. The music is `scale` times smaller than usual; that is raised if a system
/// would not fit.
void earscore_engrave(const std::string& musicxml, const PageSetup& setup, bool keep_ids, double& scale,
                      std::vector<std::string>& pages);
void earscore_engrave_line(const std::string& musicxml, int width, std::string& svg);
/// A page for each drawing: on `paper` if it is music, else of the drawing's own size.
void earscore_draw_pdf(const std::vector<std::string>& drawings, std::optional<PaperSize> paper, std::string& pdf);
void earscore_draw_png(const std::string& drawing, std::string& png);
void earscore_encode_image(std::span<const unsigned char> shades, int columns, std::string& uri);
}

}  // namespace earscore
