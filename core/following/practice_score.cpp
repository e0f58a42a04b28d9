#include "following/practice_score.h"

#include <cmath>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "alignment/marked_tempo.h"
#include "earscore/error.h"
#include "musicxml/printed_score.h"
#include "numeric/indices.h"

namespace earscore {
namespace {

constexpr double place_slack = 0.012;  // quarters: files round their tuplets, each voice in its own way
constexpr int ornament_reach = 2;      // semitones to a neighbour
constexpr int most_staves = 64;        // in a `StaffSet`; further ones count as the last

/// Which staves each note belongs to.
class StaffNumbers {
public:
    explicit StaffNumbers(const UnfoldedScore& score) {
        std::map<std::pair<int, int>, std::map<int, int>> notes;  // by part and voice, then by staff
        for (const ScoreNote& note : score.notes) {
            ++notes[{note.part, note.voice}][note.staff];
            bits_[{note.part, note.staff}] = 0;
        }
        int number = 0;
        for (auto& [staff, bit] : bits_) bit = StaffSet{1} << std::min(number++, most_staves - 1);
        for (const auto& [voice, staves] : notes) {
            const int staff = std::ranges::max_element(staves, {}, [](auto entry) { return entry.second; })->first;
            with_voices_ |= homes_[voice] = bits_.at({voice.first, staff});
        }
    }

    /// A voice that strays onto the other staff may be meant for either hand.
    StaffSet of(const ScoreNote& note) const {
        const StaffSet printed = bits_.at({note.part, note.staff});
        return (printed & with_voices_) == 0 ? printed : printed | homes_.at({note.part, note.voice});
    }

    std::vector<Hands> hands(const std::vector<Part>& parts) const {
        std::vector<Hands> all{{~StaffSet{0}, ""}};
        std::map<int, std::vector<StaffSet>> by_part;
        for (const auto& [staff, bit] : bits_) by_part[staff.first].push_back(bit);
        for (const auto& [part, staves] : by_part) {
            StaffSet whole = 0;
            for (const StaffSet staff : staves) whole |= staff;
            if (by_part.size() > 1)
                all.push_back(
                    {whole, parts[part].name.empty() ? "part " + std::to_string(part + 1) : parts[part].name});
            if (staves.size() < 2) continue;
            all.push_back({staves.front(), "right hand"});
            all.push_back({whole & ~staves.front(), "left hand"});
        }
        return all;
    }

private:
    std::map<std::pair<int, int>, StaffSet> bits_, homes_;
    StaffSet with_voices_ = 0;
};

PitchSet pitches_between(int one, int other) {
    PitchSet pitches;
    for (int pitch = std::max(0, std::min(one, other)); pitch <= std::min(127, std::max(one, other)); ++pitch)
        pitches.set(pitch);
    return pitches;
}

/// `notes` begins with the note in question.
PitchSet ornament_of(std::span<const ScoreNote> notes, NoteFreedom::Strokes strokes) {
    const ScoreNote& note = notes.front();
    switch (strokes) {
        case NoteFreedom::Strokes::one: return {};
        case NoteFreedom::Strokes::neighbours:
            return pitches_between(note.pitch - ornament_reach, note.pitch + ornament_reach);
        default: break;
    }
    PitchSet pitches = pitches_between(note.pitch, note.pitch);
    for (const ScoreNote& later : notes) {
        if (later.onset > note.onset + note.length + place_slack) break;
        if (later.onset < note.onset + place_slack || later.part != note.part || later.voice != note.voice) continue;
        pitches |= pitches_between(strokes == NoteFreedom::Strokes::slide ? note.pitch : later.pitch, later.pitch);
    }
    return pitches;
}

/// A moment, at one of the times that it is played.
struct Playing {
    double onset = 0;
    std::pair<int, double> place;  // the printed bar, and quarters into it
    int moment = 0;
};

/// Writes the repeats out. Each bar then has one sign, at its start, whose `part` is the printed bar's index.
UnfoldedScore unfold_with_bar_signs(PrintedScore printed) {
    for (int bar = 0; bar < count(printed.bars); ++bar) printed.bars[bar].signs = {{.part = bar}};
    return unfold(printed);
}

std::vector<Playing> playings_of(const UnfoldedScore& score) {
    std::set<double> onsets;
    for (const ScoreNote& note : score.notes) onsets.insert(note.onset);
    for (const ScoreBeat& beat : score.beats) onsets.insert(beat.onset);
    std::vector<Playing> playings;
    std::map<std::pair<int, double>, int> moments;
    for (const double onset : onsets) {
        if (!playings.empty() && onset < playings.back().onset + place_slack) continue;
        const ScoreSign& bar =
            *std::prev(std::ranges::upper_bound(score.signs, onset + place_slack, {}, &ScoreSign::onset));
        const auto known = moments.lower_bound({bar.part, onset - bar.onset - place_slack / 2});
        const bool is_known =
            known != moments.end() && known->first < std::pair(bar.part, onset - bar.onset + place_slack / 2);
        playings.push_back({onset, is_known ? known->first : std::pair(bar.part, onset - bar.onset)});
        moments[playings.back().place] = 0;
    }
    int number = 0;
    for (auto& [place, moment] : moments) moment = ++number;
    for (Playing& playing : playings) playing.moment = moments.at(playing.place);
    return playings;
}

double beat_at(const std::vector<ScoreBeat>& beats, double onset) {
    if (beats.empty()) return 1;
    const ScoreBeat& beat = *std::prev(
        std::ranges::upper_bound(beats.begin() + 1, beats.end(), onset + place_slack, {}, &ScoreBeat::onset));
    const double beyond = std::abs(onset - beat.onset) < place_slack ? 0 : onset - beat.onset;
    const double number = beat.number + beyond / beat.signature.beat_length().to_double();
    return number < 1 ? number + beat.signature.beats() : number;  // a pickup that is shorter than a beat
}

void link_moments(const std::vector<Playing>& playings, const UnfoldedScore& unfolded, std::vector<Moment>& moments) {
    const Curve clock = clock_of(unfolded);
    if (clock(playings.back().onset) > longest_input) throw too_long();
    Playing before{.onset = playings.front().onset};
    for (const Playing& playing : playings) {
        Moment& moment = moments[playing.moment];
        moment.bar = playing.place.first;
        moment.beat = beat_at(unfolded.beats, playing.onset);
        moment.opens_bar = playing.place.second < place_slack;
        std::vector<Link>& next = moments[before.moment].next;
        if (std::ranges::count(next, playing.moment, &Link::to) == 0)
            next.push_back({playing.moment, playing.onset - before.onset, clock(playing.onset) - clock(before.onset)});
        before = playing;
    }
}

void add_notes(const std::vector<Playing>& playings, const UnfoldedScore& unfolded, const TaggedScore& tagged,
               PracticeScore& score) {
    const StaffNumbers staves(unfolded);
    score.hands = staves.hands(unfolded.parts);
    for (int index = 0; index < count(unfolded.notes); ++index) {
        const ScoreNote& note = unfolded.notes[index];
        const int element = tagged_number(note.id);
        const NoteFreedom freedom = tagged.notes.at(element);
        const DueNote due{note.pitch,       note.spelling.value_or(0),
                          element,          note.length,
                          staves.of(note),  freedom.is_optional,
                          freedom.is_small, ornament_of(std::span(unfolded.notes).subspan(index), freedom.strokes)};
        const auto own = std::prev(std::ranges::upper_bound(playings, note.onset, {}, &Playing::onset));
        Moment& moment = score.moments[own->moment];
        moment.is_rolled |= note.articulation.arpeggio;
        if (std::ranges::count(moment.notes, element, &DueNote::element) == 0) moment.notes.push_back(due);
        for (auto under = own;
             due.ornament.any() && under != playings.end() && under->onset < note.onset + note.length - place_slack;
             ++under)
            score.moments[under->moment].decoration |= due.ornament;
        if (note.length > 0) continue;
        moment.decoration.set(note.pitch);
        for (auto before = own; before-- != playings.begin();) {
            score.moments[before->moment].decoration.set(note.pitch);
            if (!score.moments[before->moment].notes.empty()) break;
        }
    }
}

std::vector<PracticeBar> bars_of(const PrintedScore& printed, const TaggedScore& tagged) {
    std::vector<PracticeBar> bars;
    int fifths = 0;
    for (const PrintedBar& bar : printed.bars) {
        for (const ScoreSign& sign : bar.signs) fifths = sign.kind == ScoreSign::Kind::key ? sign.key.fifths : fifths;
        bars.push_back({bar.number.empty() ? std::to_string(bars.size() + 1) : bar.number,
                        bar.signature.beat_length().to_double(), fifths, tagged.bars.at(bars.size())});
    }
    return bars;
}

}  // namespace

PracticeScore practice_score_of(std::string_view bytes) {
    TaggedScore tagged = tag_score(bytes);
    const PrintedScore printed = read_musicxml(tagged.with_cues);
    const UnfoldedScore unfolded = unfold_with_bar_signs(printed);
    if (unfolded.notes.empty()) throw Error("the score has no pitched notes");
    const std::vector<Playing> playings = playings_of(unfolded);
    PracticeScore score{printed.title, std::move(tagged.musicxml), bars_of(printed, tagged)};
    score.moments.resize(std::ranges::max(playings, {}, &Playing::moment).moment + 1);
    link_moments(playings, unfolded, score.moments);
    add_notes(playings, unfolded, tagged, score);
    return score;
}

std::vector<Link> route(const PracticeScore& score, int from, int to, int most) {
    std::map<int, std::pair<int, Link>> reached{{from, {}}};  // from where, and by which link
    std::vector<int> frontier{from};
    for (int length = 0; length < most && !frontier.empty() && !reached.contains(to); ++length) {
        for (const int moment : std::exchange(frontier, {})) {
            for (const Link& link : score.moments[moment].next) {
                if (reached.try_emplace(link.to, moment, link).second) frontier.push_back(link.to);
            }
        }
    }
    std::vector<Link> links;
    for (int at = to; at != from && reached.contains(at); at = reached[at].first) links.push_back(reached[at].second);
    std::ranges::reverse(links);
    return links;
}

}  // namespace earscore
