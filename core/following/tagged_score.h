#pragma once

// Someone's MusicXML with a name on each note and bar, by which its engraving can be marked; and the signs in it that
// leave a player some freedom.

#include <string>
#include <string_view>
#include <vector>

namespace earscore {

struct NoteFreedom {
    enum class Strokes {
        one,
        neighbours,  ///< a trill, a mordent or a turn
        repeated,    ///< a tremolo, on one chord or between two
        slide,       ///< a glissando to the next note
    };

    Strokes strokes = Strokes::one;
    bool is_optional = false;  ///< a cue note, one that is not printed, or one at which a tie ends
    bool is_small = false;     ///< optional only as a cue note: notation programs also write small notes so
};

struct BarFreedom {
    bool has_free_time = false;  ///< a fermata, a breath, or words such as "rit."
    bool opens_section = false;  ///< after a double bar line or a repeat sign, or under a new tempo
};

struct TaggedScore {
    std::string musicxml;            ///< partwise, uncompressed and in UTF-8
    std::string with_cues;           ///< the same, with cue notes as plain notes
    std::vector<NoteFreedom> notes;  ///< for each <note>
    std::vector<BarFreedom> bars;
};

/// Takes what `read_musicxml` does, and throws as it does.
TaggedScore tag_score(std::string_view bytes);

// The ids of the notes and bars, each counted from 0.
inline std::string note_tag(int note) { return "note-" + std::to_string(note); }
inline std::string bar_tag(int bar) { return "bar-" + std::to_string(bar); }
inline int tagged_number(const std::string& tag) { return std::stoi(tag.substr(tag.find('-') + 1)); }

}  // namespace earscore
