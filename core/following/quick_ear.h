#pragma once

// Hears attacks within about a fifth of a second. The network is made to see 0.72 s each way; here it gets a short
// window that ends at the present. That finds fewer notes than a `Listener` does, but enough to follow a score.

#include <functional>

#include "hearing/filter_bank.h"
#include "hearing/note_decoder.h"

namespace earscore {

class QuickEar {
public:
    /// Told the notes that have newly been struck, if any, and how much sound had been given by then.
    using Report = std::function<void(std::span<const Note> struck, Seconds now)>;

    QuickEar(Models models, Report report);
    QuickEar(const QuickEar&) = delete;
    QuickEar& operator=(const QuickEar&) = delete;

    void push(std::span<const float> samples);

private:
    void hear_window();

    Models models_;
    Report report_;
    FilterBank bank_;
    Spectrogram window_;
    std::vector<float> pending_;
    double samples_heard_ = 0;
    std::vector<Note> struck_;
    NoteDecoder decoder_;
};

}  // namespace earscore
