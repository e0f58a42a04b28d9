#include "midi/midi_lyrics.h"

#include <algorithm>
#include <map>

#include "text/ascii.h"

namespace earscore {

std::vector<Syllable> lyrics_of(const std::vector<MidiText>& texts,
                                const std::function<Seconds(std::int64_t tick)>& time_at) {
    constexpr std::string_view breaks = " /\\";  // of words, lines and verses
    const bool is_karaoke = std::ranges::any_of(
        texts, [](const MidiText& text) { return text.text.starts_with("@K") || text.text.starts_with("@L"); });
    std::map<std::pair<bool, int>, std::vector<const MidiText*>> tracks;
    for (const MidiText& text : texts) {
        if (text.text.empty()) continue;
        if (text.is_lyric || (is_karaoke && !text.text.starts_with('@')))
            tracks[{text.is_lyric, text.track}].push_back(&text);
    }
    if (tracks.empty()) return {};
    const auto& sung =
        std::ranges::max_element(tracks, {}, [](const auto& track) { return track.second.size(); })->second;
    // Some files put spaces between words; the others put hyphens within them.
    const bool has_spaces =
        5 * std::ranges::count_if(
                sung, [&](const MidiText* text) { return trimmed(text->text, breaks).size() < text->text.size(); }) >
        std::ssize(sung);
    std::vector<Syllable> lyrics;
    for (const MidiText* event : sung) {
        const std::string_view text = event->text;
        if (!lyrics.empty() && text.find_first_of(breaks) == 0) lyrics.back().goes_on = false;
        const std::string_view word = trimmed(text, breaks);
        if (trimmed(word, "-_").empty()) continue;
        lyrics.push_back({time_at(event->tick), std::string(trimmed(word, "-_")),
                          word.ends_with('-') || (has_spaces && breaks.find(text.back()) == std::string_view::npos)});
    }
    if (!lyrics.empty()) lyrics.back().goes_on = false;
    return lyrics;
}

}  // namespace earscore
