#include "earscore/settings.h"

#include <algorithm>
#include <array>

#include "model/style_options.h"
#include "text/ascii.h"
#include "text/numbers.h"
#include "text/unicode.h"

namespace earscore {
namespace {

using Text = std::string_view;

constexpr Text style_group = "Style";

bool parse_switch(Text text) {
    const std::string word = lower_case(text);
    if (word != "true" && word != "false") throw Error("\"" + std::string(text) + "\" is not true or false");
    return word == "true";
}

template <int most>
int parse_up_to(Text text) {
    return parse_count(text, most);
}

double parse_share(Text text) {
    const std::optional<double> share = to_number(text);
    if (!share || *share < 0 || *share > 1) throw Error("\"" + std::string(text) + "\" is not a number from 0 to 1");
    return *share;
}

template <auto member, auto parse>
void set_hint(Settings& settings, Text text) {
    settings.transcribe.hints.*member = parse(text);
}

template <auto member, auto parse>
void set_hearing(Settings& settings, Text text) {
    settings.transcribe.hearing.*member = parse(text);
}

template <auto member, auto parse>
void set_notation(Settings& settings, Text text) {
    settings.output.notation.*member = parse(text);
}

template <auto member, auto parse>
void set(Settings& settings, Text text) {
    settings.transcribe.*member = parse(text);
}

constexpr auto options = std::to_array<Option>({
    {"title", "TEXT", "Options", "The title (default: the file's name)", set<&TranscribeOptions::title, clean_text>},
    {"quantize", "", "Options", "Give MIDI output the score's times, not the performed ones",
     [](Settings& settings, Text text) {
         settings.output.timing = parse_switch(text) ? MidiTiming::written : MidiTiming::performed;
     }},
    {"chord-symbols", "", style_group, "Write chord symbols above the staff",
     set_notation<&NotationOptions::chord_symbols, parse_switch>},
    {"arrangement", "KIND", style_group, "as-played, lead-sheet, or easy for a second-year pianist",
     set_notation<&NotationOptions::arrangement, parse_arrangement>},
    {"transpose", "INTERVAL", style_group, "Semitones, such as -2; or M2, -m3, P5",
     [](Settings& settings, Text text) { set_transposition(settings.output.notation, text); }},
    {"transpose-to", "KEY", style_group, "The tonic to begin in: Bb, f#",
     set_notation<&NotationOptions::transpose_to, parse_tonic>},
    {"composer", "TEXT", style_group, "Printed under the title", set_notation<&NotationOptions::composer, clean_text>},
    {"paper", "SIZE", style_group, "A4 (the default) or letter",
     [](Settings& settings, Text text) { settings.output.notation.layout.paper = parse_paper(text); }},
    {"staff-size", "MM", style_group, "A staff's height, from 4 to 9.5 (default: 6.4)",
     [](Settings& settings, Text text) { settings.output.notation.layout.staff_size = parse_staff_size(text); }},
    {"bars-a-line", "N", style_group, "So many bars on each line (default: as many as fit)",
     set_notation<&NotationOptions::bars_a_line, parse_up_to<32>>},
    {"without", "LIST", style_group, "Leave out marks: pedal,dynamics,staccato,slurs,repeats...",
     set_notation<&NotationOptions::without, parse_mark_kinds>},
    {"fingering", "", style_group, "Write a keyboard's fingering",
     set_notation<&NotationOptions::fingering, parse_switch>},
    {"tablature", "", style_group, "Write tablature under a guitar or a bass",
     set_notation<&NotationOptions::tablature, parse_switch>},
    {"tuning", "STRINGS", style_group, "For tablature: \"E2 A2 D3 G3 B3 E4\", DADGAD, drop-d",
     set_notation<&NotationOptions::tuning, parse_tuning>},
    {"capo", "FRET", style_group, "For tablature", set_notation<&NotationOptions::capo, parse_up_to<12>>},
    {"part", "NAME", style_group, "Write only this player's part: a name, or a number from 1",
     set_notation<&NotationOptions::part, clean_text>},
    {"parts", "", style_group, "Also write each player's part, as NAME-violin.pdf and so on",
     set_notation<&NotationOptions::parts, parse_switch>},
    {"time-signature", "3/4", "Hints", "The metre: 3/4, 6/8, C, cut",
     set_hint<&Hints::time_signature, parse_time_signature>},
    {"tempo", "BPM", "Hints", "Roughly, in the signature's beats a minute", set_hint<&Hints::tempo, parse_tempo>},
    {"key", "KEY", "Hints", "Bb, f#m, \"E flat major\"", set_hint<&Hints::key, parse_key>},
    {"pickup", "BEATS", "Hints", "From the first note to the first bar line: 0, 1, 1/2",
     set_hint<&Hints::pickup, parse_beats>},
    {"shortest", "16", "Hints", "The shortest note value: 4, 8, 16, 32, 64",
     set_hint<&Hints::shortest, parse_note_value>},
    {"tuplets", "LIST", "Hints", "Those allowed: none, 3, 3,5 or all", set_hint<&Hints::tuplets, parse_tuplets>},
    {"swing", "on|off", "Hints", "Write long-short pairs as even eighths under \"Swing\", or as they sound",
     set_hint<&Hints::swing, parse_swing>},
    {"split", "PITCH", "Hints", "Give the right hand this pitch and all above: C4, 60",
     set_hint<&Hints::split, parse_pitch>},
    {"instrument", "NAME", "Hints", "Listen and write for violin, flute, guitar, voice...",
     set_hint<&Hints::instrument, parse_instrument>},
    {"instruments", "LIST", "Hints", "Who plays in a recording: violin,violin,viola,cello (default: as heard)",
     set<&TranscribeOptions::instruments, parse_instruments>},
    {"bars", "12-20", "Hints", "The bars in which the other hints hold; 12- is from there on",
     set_hint<&Hints::bars, parse_bars>},
    {"reference-pitch", "HZ", "Hints", "The A that a recording was tuned to: 415",
     set_hint<&Hints::reference_pitch, parse_reference_pitch>},
    {"from", "TIME", "Hints", "Start here: 90 or 1:30", set<&TranscribeOptions::from, parse_time>},
    {"to", "TIME", "Hints", "Stop here", set<&TranscribeOptions::to, parse_time>},
    {"sensitivity", "SHARE", "Recordings", "From 0 to 1: higher finds more quiet notes (default: 0.5)",
     set_hearing<&HearingOptions::sensitivity, parse_share>},
    {"lowest", "PITCH", "Recordings", "Leave out notes below this: E2, 40",
     set_hearing<&HearingOptions::lowest_pitch, parse_pitch>},
    {"highest", "PITCH", "Recordings", "Leave out notes above this",
     set_hearing<&HearingOptions::highest_pitch, parse_pitch>},
    {"min-length", "SECONDS", "Recordings", "Leave out notes that sound for less",
     set_hearing<&HearingOptions::shortest_note, parse_time>},
    {"pitch-bends", "", "Options", "Hear a recording as one line, and keep its vibrato and slides as pitch bends",
     set<&TranscribeOptions::pitch_bends, parse_switch>},
});

}  // namespace

std::span<const Option> transcription_options() { return options; }

void set_option(Settings& settings, std::string_view name, std::string_view text) {
    const auto option = std::ranges::find(options, name, &Option::name);
    if (option == options.end()) throw Error("\"" + std::string(name) + "\" is not an option");
    try {
        option->set(settings, text);
        if (option->group == style_group) settings.transcribe.style[std::string(name)] = clean_text(text);
    } catch (const Error& error) {
        throw Error(std::string(name) + ": " + error.what());
    }
}

NotationOptions styled(const NotationOptions& given, const ScoreStyle& style) {
    Settings settings{.output = {given}};
    for (const auto& [name, text] : style) {
        set_option(settings, name, text);
        if (!settings.transcribe.style.contains(name)) throw Error("\"" + name + "\" is not an option of the style");
    }
    return settings.output.notation;
}

void check_settings(const Settings& settings) {
    const TranscribeOptions& given = settings.transcribe;
    if (given.from >= given.to) throw Error("\"from\" must come before \"to\"");
    if (given.hearing.lowest_pitch > given.hearing.highest_pitch)
        throw Error("\"lowest\" must not be above \"highest\"");
    if (!given.instruments.empty() && (given.hints.instrument || given.pitch_bends))
        throw Error("\"instruments\" cannot be given with \"instrument\" or \"pitch-bends\", which hear one player");
    check_hints(given.hints);
}

void check_hints(const Hints& hints) {
    if (hints.time_signature && !hints.time_signature->is_valid())
        throw Error(to_string(*hints.time_signature) + " is not a time signature");
    if (hints.pickup && hints.time_signature && *hints.pickup >= hints.time_signature->beats())
        throw Error("the pickup must be shorter than a bar");
    if (hints.tempo && !(*hints.tempo >= 10 && *hints.tempo <= 500))
        throw Error("the tempo must be from 10 to 500 beats a minute");
    if (hints.key && std::abs(hints.key->fifths) > 7) throw Error("a key has at most seven sharps or flats");
    if (hints.reference_pitch && !(*hints.reference_pitch >= 300 && *hints.reference_pitch <= 600))
        throw Error("the reference pitch must be from 300 to 600 Hz");
    if (!hints.bars) return;
    if (hints.instrument) throw Error("an instrument holds for the whole piece, so it cannot be given with \"bars\"");
    if (hints.pickup && hints.bars->first > 1) throw Error("a pickup comes before bar 1, so \"bars\" must begin there");
    if (!(hints.moves_beats() || hints.key || hints.shortest || hints.tuplets || hints.split || hints.swing))
        throw Error(
            "\"bars\" says where a hint holds, but there is none; to write only a part of the piece, use \"from\" and "
            "\"to\"");
}

}  // namespace earscore
