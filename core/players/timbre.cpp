#include "players/timbre.h"

#include <algorithm>

namespace earscore {
namespace {

/// A run of programs, up to the next run's first.
struct ProgramRun {
    int first = 0;
    Timbre timbre = Timbre::other;
};

constexpr auto program_runs = [] {
    using enum Timbre;
    return std::to_array<ProgramRun>(
        {{0, piano},  {4, struck}, {16, organ},       {24, guitar},   {32, bass_guitar}, {40, violin},
         {41, viola}, {42, cello}, {43, double_bass}, {44, other},    {45, struck},      {48, other},
         {52, voice}, {55, other}, {56, trumpet},     {57, trombone}, {58, tuba},        {59, trumpet},
         {60, horn},  {61, other}, {64, saxophone},   {68, oboe},     {70, bassoon},     {71, clarinet},
         {72, flute}, {80, other}, {104, guitar},     {108, struck},  {109, other},      {110, violin},
         {111, oboe}, {112, other}});
}();

constexpr std::array<int, timbre_count> usual_programs{
    0, 4, 19, 24, bass_guitar_program, 40, 41, 42, 43, voice_program, 56, 60, 57, 58, 65, 68, 70, 71, 73, 48};

constexpr std::array first_of_family{Timbre::piano,   Timbre::guitar,    Timbre::violin, Timbre::voice,
                                     Timbre::trumpet, Timbre::saxophone, Timbre::flute,  Timbre::other};

// The usual pitches up to which a saxophone is a baritone, a tenor or an alto.
constexpr std::array saxophone_sizes{50, 61, 74};
constexpr int baritone_saxophone = 67;

}  // namespace

Timbre timbre_of(int program) {
    return std::prev(std::ranges::upper_bound(program_runs, std::max(0, program), {}, &ProgramRun::first))->timbre;
}

int program_of(Timbre timbre, int usual_pitch) {
    if (timbre != Timbre::saxophone) return usual_programs.at(static_cast<std::size_t>(timbre));
    return baritone_saxophone -
           static_cast<int>(std::ranges::lower_bound(saxophone_sizes, usual_pitch) - saxophone_sizes.begin());
}

int usual_pitch_of(int program) {
    constexpr std::array<int, timbre_count> pitches{60, 60, 60, 57, 38, 74, 63, 51, 41, 65,
                                                    71, 60, 54, 41, 0,  73, 50, 67, 78, 60};
    constexpr std::array saxophones{72, 65, 59, 51};  // from the soprano down
    if (timbre_of(program) == Timbre::saxophone) return saxophones.at(program - baritone_saxophone + 3);
    return pitches.at(static_cast<std::size_t>(timbre_of(program)));
}

bool is_one_family(Timbre timbre, Timbre other) {
    return std::ranges::upper_bound(first_of_family, timbre) == std::ranges::upper_bound(first_of_family, other);
}

}  // namespace earscore
