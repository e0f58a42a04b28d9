"""Harte's names for chords that are given as notes."""

from collections.abc import Collection

ROOTS = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
DEGREES = ("", "/b2", "/2", "/b3", "/3", "/4", "/b5", "/5", "/#5", "/6", "/b7", "/7")
KINDS = {
    (0, 4, 7): "maj",
    (0, 3, 7): "min",
    (0, 3, 6): "dim",
    (0, 4, 8): "aug",
    (0, 2, 7): "sus2",
    (0, 5, 7): "sus4",
    (0, 4, 7, 10): "7",
    (0, 4, 7, 11): "maj7",
    (0, 3, 7, 10): "min7",
    (0, 3, 6, 10): "hdim7",
    (0, 3, 6, 9): "dim7",
    (0, 3, 7, 11): "minmaj7",
    (0, 4, 8, 10): "aug(b7)",
    (0, 5, 7, 10): "sus4(b7)",
}
NO_CHORD, UNNAMED = "N", "X"


def chord_name(pitches: Collection[int]) -> str:
    """Where several notes could be the root, the lowest is."""
    if not pitches:
        return NO_CHORD
    for root in sorted(pitches):
        if kind := KINDS.get(tuple(sorted({(pitch - root) % 12 for pitch in pitches}))):
            return f"{ROOTS[root % 12]}:{kind}{DEGREES[(min(pitches) - root) % 12]}"
    return UNNAMED
