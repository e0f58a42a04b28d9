#pragma once

// Where Verovio has put the notes and bars of a tagged score on one of its pages, in that page's own units.

#include <map>
#include <string>

#include "drawing/picture.h"

namespace earscore {

struct NotePlace {
    Point head;  ///< its middle
    double staff_top = 0;
    double staff_bottom = 0;
};

struct BarPlace {
    Box box;           ///< from the top line of its first staff to the bottom line of its last
    double space = 0;  ///< between two lines of a staff
};

struct EngravedPlaces {
    std::map<int, NotePlace> notes;  ///< by their tags' numbers: see following/tagged_score.h
    std::map<int, BarPlace> bars;
};

EngravedPlaces places_on(const std::string& page);

}  // namespace earscore
