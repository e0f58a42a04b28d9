#pragma once

// Corrections, as values:
//
//     take = earscore::apply(take, earscore::SetHand{{take.notes[40].id}, earscore::Hand::left}, models);
//     take = earscore::apply(take, earscore::Hints{.time_signature = {{3, 4}}, .bars = {{12, 20}}}, models);
//
// Whatever an edit sets is locked: no later edit infers it again, though one may set it anew. Nothing more than two
// bars from the notes or bars that an edit names is written differently. An edit of bars that names none is one of the
// whole piece. docs/editing.md has each edit's JSON.

#include <string_view>
#include <variant>

#include "earscore/hints.h"
#include "earscore/models.h"
#include "earscore/transcription.h"

namespace earscore {

using NoteIdList = std::vector<NoteId>;

/// Its hand, rhythm and spelling are inferred. Without an offset it lasts a beat.
struct AddNote {
    Seconds onset = 0;
    int pitch = 60;
    std::optional<Seconds> offset;
    std::optional<int> part;  ///< the default is that of the nearest note
};

/// Adds to a note's chord the first third above it, in the key, that the chord lacks.
struct AddThird {
    NoteId beside = no_id;
};

struct DeleteNotes {
    NoteIdList notes;
};

struct MoveNotes {
    NoteIdList notes;
    int semitones = 0;
    Seconds seconds = 0;  ///< in the performance: the written onset is inferred again
    Fraction beats;       ///< in the score: the played note follows
};

struct SetHand {
    NoteIdList notes;
    std::optional<Hand> hand;  ///< the default is each note's other one
};

struct SetVoice {
    NoteIdList notes;
    int voice = 0;
};

/// To another player. A part that loses its last note is removed, and those after it move up.
struct MoveToPart {
    NoteIdList notes;
    int part = 0;
    std::optional<int> new_program;  ///< in place of `part`: General MIDI's, of a part that is added for them
};

/// An edit of the whole part.
struct SetInstrument {
    int part = 0;
    int program = 0;  ///< General MIDI, from 0
};

/// A grace note becomes an ordinary one.
struct SetValue {
    NoteIdList notes;
    Fraction quarters = 1;
};

struct SetSpelling {
    NoteIdList notes;
    std::optional<int> spelling;  ///< the default is each note's next enharmonic one
};

/// Makes notes the tune's; or if they all are, takes them out of it.
struct ToggleMelody {
    NoteIdList notes;
};

/// From the first of the notes to the last. If that spanner is there, it is removed.
struct ToggleSpanner {
    Spanner::Kind kind = Spanner::Kind::slur;
    NoteIdList notes;
};

/// From the beat at `time` up to the next chord symbol.
struct SetChord {
    Seconds time = 0;
    std::string label;  ///< Harte's, or as people type it: "Bbm7/F"
};

/// Takes a hint back, and infers what it had set.
struct ForgetHint {
    enum class Kind { key, shortest, tuplets, split, swing };

    Kind hint = Kind::key;
    std::optional<BarRange> bars;
};

/// Counts twice or half as many beats, under the same time signature. Tapped bars stay, unless all are.
struct ScaleTempo {
    enum class Direction { halve, twice };

    Direction direction = Direction::halve;
    std::optional<BarRange> bars;
};

/// From a bar on, up to the next bar line that the user has set. The bar before grows or shrinks.
struct MoveBarLines {
    int bar = 1;
    int beats = 1;  ///< later; or if negative, earlier
};

/// Says that these bars are played again straight away. If that has been said, it is taken back.
struct ToggleRepeat {
    BarRange bars;
};

struct SetTitle {
    std::string title;
};

/// An empty text gives an option its default again.
struct SetStyle {
    ScoreStyle style;
};

using Edit = std::variant<AddNote, AddThird, DeleteNotes, MoveNotes, SetHand, SetVoice, SetValue, SetSpelling,
                          ToggleMelody, ToggleSpanner, SetChord, Hints, ForgetHint, ScaleTempo, MoveBarLines,
                          ToggleRepeat, SetTitle, SetStyle, MoveToPart, SetInstrument>;

/// Makes the edit, and infers again only what it touches. The transcription is completed first, if it needs that.
/// Throws `Error` if the edit names a note or bar that is not there, or cannot be written.
Transcription apply(Transcription transcription, const Edit& edit, const Models& models);

/// From an object such as {"edit": "hand", "notes": [17], "hand": "left"}. Throws `Error` with the cause.
Edit parse_edit(std::string_view json);

}  // namespace earscore
