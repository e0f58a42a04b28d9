#include "midi/midi_roster.h"

#include <algorithm>
#include <regex>
#include <set>

#include "model/instruments.h"
#include "numeric/indices.h"
#include "text/ascii.h"

namespace earscore {
namespace {

constexpr int choir = 52;

/// Sequencers name tracks that nobody has named; and a hand is not a player.
bool names_a_player(const std::string& name) {
    constexpr std::size_t longest = 100;
    static const std::regex placeholder(
        "((midi|new|inst|instrument|track|trk|staff|part|ch|chan|channel|untitled|unnamed|spur|spår|piste|pista|"
        "traccia)|"
        "[-_.#: 0-9])*|(piano[-, ]*)?(right|left|rh|lh)( hand)?");
    return name.size() <= longest && !std::regex_match(lower_case(name), placeholder);
}

std::string name_of_track(const MidiEvents& midi, int track) {
    for (const std::string& name : {midi.track_names[track], midi.instrument_names[track]}) {
        if (names_a_player(name)) return name;
    }
    return "";
}

/// Files from recording software have no program changes, and only their tracks' names say who plays.
int program_of(const MidiSource& source, const std::string& name, bool has_singers) {
    if (source.states_program) return source.program;
    return has_singers && clef_of_singer(name) ? choir : program_named(name).value_or(0);
}

}  // namespace

Roster::Roster(const MidiEvents& midi, const std::vector<MidiNote>& notes) {
    std::vector<MidiSource> sources;  // by track and channel, and then in the order heard
    for (const MidiNote& note : notes) {
        if (indices_.try_emplace(note.source).second) sources.push_back(note.source);
    }
    const auto place_of = [](const MidiSource& source) { return std::pair(source.track, source.channel); };
    std::ranges::stable_sort(sources, {}, place_of);
    // A lone "Bass" may be a pianist's left hand.
    const bool has_singers = std::ranges::any_of(midi.track_names, [](const std::string& name) {
        return clef_of_singer(name).value_or(Clef::bass) != Clef::bass;
    });
    std::map<std::string_view, int> keyboards;
    std::map<std::pair<int, int>, std::vector<int>> parts_by_place;
    for (const MidiSource& source : sources) {
        const int program = program_of(source, name_of_track(midi, source.track), has_singers);
        const InstrumentStyle style = style_of(program);
        std::vector<int>& earlier = parts_by_place[place_of(source)];
        const auto same =
            std::ranges::find_if(earlier, [&](int part) { return is_one_instrument(parts_[part].program, program); });
        const int index = style.staves == 2       ? keyboards.try_emplace(style.name, count(parts_)).first->second
                          : same != earlier.end() ? *same
                                                  : count(parts_);
        if (index == count(parts_)) parts_.push_back({program});
        if (is_a_technique(parts_[index].program)) parts_[index].program = program;
        earlier.push_back(indices_[source] = index);
    }
    name_parts(midi);
}

/// A part has the name that its tracks agree on. A track that changes its instrument names only the first, and one
/// with several players at once none. What a keyboard's only track is called is mostly the piece's title.
void Roster::name_parts(const MidiEvents& midi) {
    if (parts_.size() == 1 && style_of(parts_.front().program).staves == 2) return;
    std::map<int, std::map<int, int>> first_parts;  // by track and channel
    for (const auto& [source, part] : indices_) {
        int& first = first_parts[source.track].try_emplace(source.channel, part).first->second;
        first = std::min(first, part);
    }
    std::vector<std::set<std::string>> names(parts_.size());
    for (const auto& [track, channels] : first_parts) {
        const int part = channels.begin()->second;
        if (std::ranges::all_of(channels, [&](const auto& channel) { return channel.second == part; }))
            names[part].insert(name_of_track(midi, track));
    }
    for (int part = 0; part < count(parts_); ++part) {
        if (names[part].size() == 1) parts_[part].name = *names[part].begin();
    }
}

std::vector<int> Roster::parts_on(int channel) const {
    std::set<int> found;
    for (const auto& [source, part] : indices_) {
        if (source.channel == channel) found.insert(part);
    }
    for (int part = 0; found.empty() && part < count(parts_); ++part) {
        if (parts_.size() == 1 || style_of(parts_[part].program).has_pedal()) found.insert(part);
    }
    return {found.begin(), found.end()};
}

}  // namespace earscore
