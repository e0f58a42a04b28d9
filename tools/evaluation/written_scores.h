#pragma once

// Figures on how the notes that both sides have are written.

#include <vector>

#include "earscore/evaluation.h"
#include "evaluation/annotation.h"

namespace earscore {

struct NotePair {
    const AnnotatedNote* truth;
    const AnnotatedNote* written;
};

/// Hand, key, time signature and spelling, each as the share of notes that have it right.
void add_label_figures(const std::vector<NotePair>& pairs, std::vector<Figure>& figures);

/// Onset intervals, values and bar lines.
void add_rhythm_figures(std::vector<NotePair> pairs, std::vector<Figure>& figures);

}  // namespace earscore
