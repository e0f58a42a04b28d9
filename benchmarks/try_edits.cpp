// try-edits EDITS FILE...: makes so many random edits of each piece, one on top of the other. For each it prints a line
// of TSV: the piece, the edit, its seconds (or "refused"), and the promises that it broke.

#include <fmt/format.h>

#include <chrono>

#include "edit_checks.h"

int main(int count, char** arguments) try {
    using namespace earscore;
    using Clock = std::chrono::steady_clock;
    if (count < 3) throw Error("usage: try-edits EDITS FILE...");
    const Models models;
    for (int file = 2; file < count; ++file) {
        Random random(std::hash<std::string>()(std::filesystem::path(arguments[file]).filename()));
        Transcription piece = transcribe(arguments[file], models);
        for (int left = std::stoi(arguments[1]); left > 0; --left) {
            const DrawnEdit edit = draw_edit(piece, random);
            try {
                const Clock::time_point start = Clock::now();
                Transcription edited = apply(piece, parse_edit(edit.json), models);
                const std::chrono::duration<double> taken = Clock::now() - start;
                fmt::print("{}\t{}\t{}\t{}\n", arguments[file], edit.json, taken.count(),
                           fmt::join(broken_promises(piece, edit, edited), "; "));
                piece = std::move(edited);
            } catch (const Error& error) {
                fmt::print("{}\t{}\trefused\t{}\n", arguments[file], edit.json, error.what());
            }
        }
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
