#pragma once

// What the user knows about the music. Hints are obeyed, not weighed; the rest is inferred around them.

#include <optional>
#include <string_view>
#include <vector>

#include "earscore/fraction.h"
#include "earscore/key.h"
#include "earscore/metre.h"

namespace earscore {

struct Tap {
    Seconds time = 0;
    bool downbeat = false;
};

/// Bars by their printed numbers. Without `last`, it runs up to the user's next change of the same kind.
struct BarRange {
    int first = 1;
    std::optional<int> last;
};

struct Hints {
    std::optional<TimeSignature> time_signature;
    std::optional<double> tempo;     ///< roughly, in the signature's beats a minute: picks the metrical level
    std::optional<Fraction> pickup;  ///< beats from the first note to the first bar line; 0 for none
    std::vector<Tap> taps;           ///< every beat, or every downbeat, of the stretch that they cover
    std::optional<Key> key;
    std::optional<Fraction> shortest;         ///< the shortest note value, in quarters
    std::optional<std::vector<int>> tuplets;  ///< those allowed, out of 3, 5, 7 and 9
    std::optional<int> split;                 ///< the lowest pitch of the right hand, throughout
    std::optional<int> instrument;            ///< General MIDI program to write everything for
    std::optional<bool> swing;                ///< whether long-short pairs are written as even eighths
    /// Where the hints hold, in the score as it is without them. Taps hold in their own stretch.
    std::optional<BarRange> bars;
    std::optional<double> reference_pitch;  ///< Hz, of the A that a recording's instruments were tuned to

    bool moves_beats() const { return time_signature || tempo || pickup || !taps.empty(); }
};

// Each of these reads a hint as people type it, and throws `Error` with an example if it cannot.

/// "3/4", "6/8", "C", "cut".
TimeSignature parse_time_signature(std::string_view text);
/// "96", "72.5 bpm": from 10 to 500.
double parse_tempo(std::string_view text);
/// "Bb", "B♭ major", "f#m", "c sharp minor", or a number of fifths such as "-2".
Key parse_key(std::string_view text);
/// "16", "1/16", "16th", "eighth", "quaver". In quarters.
Fraction parse_note_value(std::string_view text);
/// "1", "1/2", "1.5".
Fraction parse_beats(std::string_view text);
/// "none", "all", "3", "3,5".
std::vector<int> parse_tuplets(std::string_view text);
/// "90", "90.5", "1:30", "1:02:03".
Seconds parse_time(std::string_view text);
/// "C4", "Bb2", or a MIDI number.
int parse_pitch(std::string_view text);
/// "415", "442 Hz": from 300 to 600.
double parse_reference_pitch(std::string_view text);
/// "12-20", "12", or "12-" for "from here on".
BarRange parse_bars(std::string_view text);
/// "on", "off".
bool parse_swing(std::string_view text);
/// "violin", "Alto sax". Returns the General MIDI program.
int parse_instrument(std::string_view text);
/// "violin,violin,viola,cello": a program for each player.
std::vector<int> parse_instruments(std::string_view text);

}  // namespace earscore
