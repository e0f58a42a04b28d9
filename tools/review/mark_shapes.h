#pragma once

// The sign for each kind of finding, as SVG. Each has a shape of its own, so a page can be read without its colours.

#include "drawing/picture.h"
#include "earscore/review.h"

namespace earscore {

Colour colour_of(Finding::Kind kind);

/// The sign, round its middle. `space` is that between two lines of a staff.
std::string mark_shape(Finding::Kind kind, Point middle, double space);

/// Words in the bold letters of the marks.
std::string mark_words(std::string_view words, Point baseline, Lettering lettering);

/// What each sign means, in a row that begins at `start`.
std::string mark_legend(Point start, double space);

}  // namespace earscore
