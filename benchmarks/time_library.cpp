// time-library SHORT TASK ARGUMENTS: prints the seconds that the library takes for one of the tasks in interfaces.py,
// once the recording SHORT has had the models and modules loaded.

#include <chrono>
#include <iostream>
#include <map>

#include "earscore/alignment.h"
#include "earscore/editing.h"
#include "earscore/evaluation.h"
#include "earscore/explanation.h"
#include "earscore/learning.h"
#include "earscore/review.h"
#include "earscore/settings.h"

namespace earscore {
namespace {

using Words = std::vector<std::string>;

/// The input, the format, and perhaps an option's name and value.
void write(const Words& words, const Models& models) {
    Settings settings;
    if (words.size() > 2) set_option(settings, words.at(2), words.at(3));
    const Transcription take = transcribe(words.at(0), models, settings.transcribe);
    Outputs(take, settings.output).bytes(parse_format(words.at(1), Outputs::formats()));
}

/// The analysis, the input, the draws, and any perturbations.
void analyse(const Words& words, const Models& models) {
    const Explanation explanation =
        explain(parse_analysis(words.at(0)), {transcribe(words.at(1), models)}, models,
                {.draws = std::stoi(words.at(2)), .only = {words.begin() + 3, words.end()}});
    for (const Format format : explanation_formats()) to_bytes(explanation, format);
}

/// The recording and the score.
void write_alignment(const Words& words, const Models& models) {
    const Alignment alignment = align(words.at(0), words.at(1), models);
    for (const Format format : alignment_formats()) to_bytes(alignment, format);
}

double seconds_of(const std::string& warm_up, const std::string& task, const Words& words) {
    const Models models;
    const std::map<std::string, std::function<void()>> tasks{
        {"transcribe", [&] { write(words, models); }},
        {"align", [&] { write_alignment(words, models); }},
        {"edit", [&] { apply(transcribe(words.at(0), models), parse_edit(words.at(1)), models); }},
        {"review", [&] { to_bytes(review({words.at(0)}, words.at(1), models, {.engrave = true}), Format::pdf); }},
        {"evaluate", [&] { evaluate(words.at(0), words.at(1)); }},
        {"bar", [&] { explain_bar(transcribe(words.at(0), models), 1, models); }},
        {"explain", [&] { analyse(words, models); }},
        {"train", [&] { train_hearing(words.at(0), words.at(1), {.minutes = std::stod(words.at(2))}); }},
        {"dataset", [&] { make_dataset(words.at(0), words.at(1), models, {.force = true}); }}};
    write({warm_up, "pdf"}, models);
    const auto began = std::chrono::steady_clock::now();
    tasks.at(task)();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

}  // namespace
}  // namespace earscore

int main(int argc, char** argv) {
    if (argc < 4) return 2;
    std::cout << earscore::seconds_of(argv[1], argv[2], {argv + 3, argv + argc}) << '\n';
}
