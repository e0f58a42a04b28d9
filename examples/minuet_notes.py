"""Christian Petzold, Minuet in G (BWV Anh. 114), first strain: what the example files are played from."""

from collections.abc import Iterator

# NOTE:EIGHTHS, or NOTE for one eighth.
OPENING = "D5:2 G4 A4 B4 C5 D5:2 G4:2 G4:2 E5:2 C5 D5 E5 F#5 G5:2 G4:2 G4:2 C5:2 D5 C5 B4 A4 B4:2 C5 B4 A4 G4"
RIGHT_HAND = f"{OPENING} F#4:2 G4 A4 B4 G4 A4:6 {OPENING} A4:2 B4 A4 G4 F#4 G4:6"
LEFT_HAND = (
    "G3+B3+D4:4 A3:2 B3:6 C4:6 B3:6 A3:6 G3:6 D4:2 B3:2 G3:2 D4:2 D3 C4 B3 A3 "
    "B3:4 A3:2 G3:2 B3:2 G3:2 C4:6 B3:2 C4 B3 A3 G3 A3:4 F#3:2 G3:4 B3:2 C4:2 D4:2 D3:2 G3:4 G2:2"
)


def written_notes() -> Iterator[tuple[int, float, str, float]]:
    """The hand (0 for the right), the onset in quarters, the name, and the value in quarters."""
    for hand, line in enumerate((RIGHT_HAND, LEFT_HAND)):
        position = 0.0
        for chord, _, eighths in (token.partition(":") for token in line.split()):
            value = int(eighths or 1) / 2
            for name in chord.split("+"):
                yield hand, position, name, value
            position += value
