"""Note names as places on the line of fifths, with C at 0, and as pitches."""

import re

LETTERS_BY_FIFTHS = "FCGDAEB"


def spelling_of(letter: str, alteration: int = 0) -> int:
    """The letter may be of either case. `alteration` is in semitones."""
    return LETTERS_BY_FIFTHS.index(letter.upper()) - 1 + 7 * alteration


def parse_spelling(name: str) -> int:
    """Of the name that the text starts with, such as `F#`, `Bbb3` or `Eb7`; or `fs4`, as in files' names."""
    match = re.match(r"([A-Ga-g])([#sb]*)", name)
    if not match:
        raise ValueError(f"not a note name: {name!r}")
    return spelling_of(match[1], sum(-1 if sign == "b" else 1 for sign in match[2]))


def semitones_above_c(spelling: int) -> int:
    """Within the octave of its letter, so that C-flat is -1 and B-sharp 12."""
    alteration, place = divmod(spelling + 1, 7)
    return 7 * (place - 1) % 12 + alteration


def pitch_of(spelling: int, octave: int) -> int:
    """The MIDI number; middle C is in octave 4."""
    return 12 * (octave + 1) + semitones_above_c(spelling)


def pitch_named(name: str) -> int:
    """Of a name with its octave, such as `C#4` or `a-1`."""
    return pitch_of(parse_spelling(name), int(name[1:].lstrip("#sb")))
