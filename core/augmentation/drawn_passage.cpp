#include "augmentation/drawn_passage.h"

namespace earscore {

Performance DrawnPassage::of(const Performance& piece, Seconds length, Seconds earlier) const {
    Performance part = excerpt(piece, start - earlier, start + length * speed);
    for (Note& note : part.notes) {
        note.onset = (note.onset - start) / speed;
        note.offset = (note.offset - start) / speed;
        note.pitch += transposition;
    }
    std::erase_if(part.notes, [](const Note& note) {
        return note.pitch < lowest_piano_key || note.pitch >= lowest_piano_key + piano_keys;
    });
    for (Pedal& span : part.pedal) span = {(span.down - start) / speed, (span.up - start) / speed};
    return part;
}

DrawnPassage draw_passage(const Performance& piece, Seconds length, Random& random) {
    const Seconds start = random.uniform(piece.notes.front().onset - length / 2, piece.notes.back().onset);
    return {start, random.log_uniform(0.75, 1.2), random.between(-5, 5)};
}

}  // namespace earscore
