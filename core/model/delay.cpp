#include "model/delay.h"

namespace earscore {

void delay(Performance& performance, Seconds time) {
    for (Note& note : performance.notes) {
        note.onset += time;
        note.offset += time;
    }
    for (Pedal& span : performance.pedal) span = {span.down + time, span.up + time, span.part};
}

}  // namespace earscore
