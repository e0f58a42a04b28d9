#pragma once

// How a played note is written.

#include <initializer_list>
#include <optional>

#include "earscore/fraction.h"
#include "earscore/performance.h"

namespace earscore {

/// On an instrument with one staff, every note is `right`.
enum class Hand { right, left };

enum class Role {
    principal,
    grace,     ///< written small, before the principal note at its onset
    ornament,  ///< played as part of a trill or mordent, and written as its sign
};

enum class Ornament { none, trill, mordent, inverted_mordent };

/// A note's place in the score, in the grid's beats.
struct NoteRhythm {
    Fraction onset;
    Fraction value;  ///< 0 unless the note is principal
    Role role = Role::principal;
    Ornament ornament = Ornament::none;

    bool operator==(const NoteRhythm&) const = default;
};

struct Staff {
    int part = 0;
    Hand hand = Hand::right;

    auto operator<=>(const Staff&) const = default;
};

inline constexpr int voices_a_staff = 4;

/// What is decided about a note.
enum class NoteField {
    hand,
    voice,
    spelling,
    role,  ///< and its ornament
    onset,
    value,
    fermata,
    marks,  ///< the dynamic and the tempo mark of its bar
};

/// A set of those.
class NoteFields {
public:
    constexpr NoteFields() = default;
    constexpr NoteFields(std::initializer_list<NoteField> fields) {
        for (const NoteField field : fields) bits_ |= 1U << static_cast<unsigned>(field);
    }
    static constexpr NoteFields all() {
        using enum NoteField;
        return {hand, voice, spelling, role, onset, value, fermata, marks};
    }

    constexpr bool empty() const { return bits_ == 0; }
    constexpr bool has(NoteField field) const { return has_any({field}); }
    constexpr bool has_any(NoteFields fields) const { return (bits_ & fields.bits_) != 0; }
    constexpr void add(NoteFields fields) { bits_ |= fields.bits_; }
    constexpr void remove(NoteFields fields) { bits_ &= ~fields.bits_; }
    bool operator==(const NoteFields&) const = default;

private:
    unsigned bits_ = 0;
};

struct WrittenNote {
    NoteId id = no_id;  ///< that of the played note that it stands for
    Staff staff;
    int voice = 0;     ///< within its staff: the even ones have their stems up
    int spelling = 0;  ///< see key.h
    NoteRhythm rhythm;
    bool fermata = false;
    std::optional<bool> melody;  ///< whether it is the tune's: decided once, when an arrangement first needs that
    NoteFields locked;           ///< set by the user, and never inferred again
    NoteFields undecided;        ///< left for `complete` to infer

    Fraction end() const { return rhythm.onset + rhythm.value; }
    /// Has these fields inferred again, but for those that are locked.
    void reopen(NoteFields fields) {
        fields.remove(locked);
        undecided.add(fields);
    }
    void lock(NoteFields fields) {
        locked.add(fields);
        undecided.remove(fields);
    }
    bool operator==(const WrittenNote&) const = default;
};

/// A sign that reaches from one note to another.
struct Spanner {
    enum class Kind { slur, crescendo, diminuendo };

    Kind kind = Kind::slur;
    NoteId first = no_id;
    NoteId last = no_id;

    bool operator==(const Spanner&) const = default;
};

}  // namespace earscore
