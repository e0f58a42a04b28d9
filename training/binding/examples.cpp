// The library's features, augmentation, decoders and metrics, for training.

#include "arrays.h"

NB_MODULE(_examples, module) {
    earscore::binding::bind_music(module);
    earscore::binding::bind_hearing(module);
    earscore::binding::bind_players(module);
    earscore::binding::bind_rhythm(module);
}
