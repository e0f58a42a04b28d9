#include "tonality/harmonic_analysis.h"

#include <functional>
#include <span>

#include "model/changes.h"
#include "model/harmony.h"
#include "tonality/chord_model.h"

namespace earscore {
namespace {

constexpr int context_bars = 3;  // on either side of the open ones: they are listened to, and not changed

constexpr int highest_bass = 57;  // under a chord whose lowest note is higher, nobody plays a bass
constexpr int bass_leap = 5;      // a root this little above the first bass note takes its place
constexpr int bass_beats = 4;     // if it comes so soon

// Places on the line of fifths.
constexpr int flattest_plain_root = -6;  // G flat
constexpr int flattest_plain_tone = -8;  // F flat
constexpr int sharpest_plain_root = 10;  // A sharp

/// The pitch that a chord stands on, unless that is its root or it has none. A bass that only alternates with the root
/// makes no inversion.
std::optional<int> inverted_bass(std::span<const BeatSound> sounds, int root) {
    const int bass = std::min(sounds.front().lowest_sounding, sounds.front().lowest_struck);
    const auto stands_on_root = [&](const BeatSound& sound) {
        return sound.lowest_struck % 12 == root && sound.lowest_struck <= bass + bass_leap;
    };
    if (bass > highest_bass || bass % 12 == root ||
        std::ranges::any_of(sounds.first(std::min(bass_beats, count(sounds))), stands_on_root))
        return std::nullopt;
    return bass;
}

Harmony name_chord(int chord, std::span<const BeatSound> sounds, Key key) {
    const int root = chord / learnt_chord_kinds;
    const ChordKind& kind = chord_kinds()[chord % learnt_chord_kinds];
    Harmony harmony{spell_root(root, kind, key), &kind};
    const bool has_inversions = (kind.has(3) || kind.has(4)) && !kind.has(8) && !kind.has(9);
    if (const auto bass = inverted_bass(sounds, root); bass && has_inversions && kind.has(modulo(*bass - root, 12)))
        harmony.bass = nearest_spelling(*bass, harmony.root - (kind.has(3) ? 2 : 0));
    return harmony;
}

/// For each beat of some bars. A chord lasts through silence; a label is empty if nothing has been heard yet.
std::vector<std::string> labels_by_beat(const Transcription& transcription, const std::vector<BarSpan>& bars) {
    const BeatGrid& grid = transcription.grid;
    const std::vector<BeatSound> sounds = sounds_by_beat(transcription.performance, grid, bars);
    const std::vector<int> path = likeliest_chords(chord_features(sounds, grid, bars, transcription.keys));
    std::vector<std::string> labels;
    for (int from = 0, to = 0; from < count(path); from = to) {
        while (to < count(path) && path[to] == path[from]) ++to;
        const auto heard = std::find_if_not(&sounds[from], sounds.data() + to, std::mem_fn(&BeatSound::is_silent));
        std::string label = labels.empty() ? "" : labels.back();
        if (heard != sounds.data() + to) {
            const Key key = key_at(transcription.keys, grid.time_at(bars.front().first_beat + from));
            label = label_of(name_chord(path[from], {heard, sounds.data() + to}, key));
        }
        labels.resize(to, label);
    }
    // The tune's own pickup has no harmony.
    const auto first_bar = std::span(sounds).first(bars.front().beats);
    const bool opens = transcription.notes.front().rhythm.onset > bars.front().first_beat;
    if (opens && count(bars) > 1 && std::ranges::count(first_bar, 0, &BeatSound::notes_under_top) == count(first_bar))
        std::fill_n(labels.begin(), first_bar.size(), "N");
    return labels;
}

}  // namespace

int spell_root(int root, const ChordKind& kind, Key key) {
    const int lean = !kind.has(3) ? 0 : kind.has(6) ? 5 : 3;
    const int spelling = nearest_spelling(root, key.fifths + lean);
    // The key's own chords keep their names. Others avoid the likes of C flat minor.
    const int flattest_tone = spelling - (kind.has(3) ? 3 : 0);
    if (flattest_tone >= key.fifths - 1 && spelling <= key.fifths + 5) return spelling;
    if (spelling < flattest_plain_root || flattest_tone < flattest_plain_tone) return spelling + 12;
    return spelling > sharpest_plain_root ? spelling - 12 : spelling;
}

std::vector<ChordChange> decide_chords(const Transcription& transcription, const std::vector<BarSpan>& bars,
                                       const std::vector<bool>& open) {
    const int origin = static_cast<int>(first_onset(transcription).floor());
    std::vector<BarSpan> beats;
    for (int beat = origin; beat < bars.back().end_beat(); ++beat) beats.push_back({beat, 1});
    std::vector<ChordChange> symbols = by_bar(transcription.chords, transcription.grid, beats);
    for (int from = 0, to = 0; from < count(bars); from = std::max(to, from + 1)) {
        if (!open[from]) continue;
        // Open bars whose contexts meet are heard together.
        for (int bar = to = from; bar < std::min(count(bars), to + 2 * context_bars); ++bar)
            to = open[bar] ? bar + 1 : to;
        const std::vector heard(bars.begin() + std::max(0, from - context_bars),
                                bars.begin() + std::min(count(bars), to + context_bars));
        const std::vector<std::string> labels = labels_by_beat(transcription, heard);
        for (int bar = from; bar < to; ++bar) {
            for (int beat = std::max(origin, bars[bar].first_beat); open[bar] && beat < bars[bar].end_beat(); ++beat) {
                ChordChange& symbol = symbols[beat - origin];
                const std::string& label = labels[beat - heard.front().first_beat];
                if (symbol.locked) continue;
                symbol.label = !label.empty() ? label : beat > origin ? symbols[beat - origin - 1].label : "N";
            }
        }
    }
    const Seconds start = symbols.front().time;
    symbols = changes_among(std::move(symbols));
    symbols.front().time = start;
    return symbols;
}

}  // namespace earscore
