#include "notation/parts.h"

#include <algorithm>
#include <array>

#include "earscore/error.h"
#include "numeric/indices.h"
#include "text/ascii.h"

namespace earscore {
namespace {

constexpr auto abbreviations =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"soprano saxophone", "S. Sax."},
                                                                  {"alto saxophone", "A. Sax."},
                                                                  {"tenor saxophone", "T. Sax."},
                                                                  {"baritone saxophone", "Bar. Sax."},
                                                                  {"bass guitar", "Bass"},
                                                                  {"electric guitar", "El. Gtr."},
                                                                  {"electric piano", "El. Pno."},
                                                                  {"double bass", "Db."},
                                                                  {"english horn", "E. Hn."},
                                                                  {"violin", "Vln."},
                                                                  {"viola", "Vla."},
                                                                  {"cello", "Vc."},
                                                                  {"violoncello", "Vc."},
                                                                  {"piano", "Pno."},
                                                                  {"guitar", "Gtr."},
                                                                  {"flute", "Fl."},
                                                                  {"oboe", "Ob."},
                                                                  {"clarinet", "Cl."},
                                                                  {"bassoon", "Bsn."},
                                                                  {"horn", "Hn."},
                                                                  {"trumpet", "Tpt."},
                                                                  {"trombone", "Tbn."},
                                                                  {"tuba", "Tba."},
                                                                  {"soprano", "S."},
                                                                  {"alto", "A."},
                                                                  {"tenor", "T."},
                                                                  {"bass", "B."},
                                                                  {"voice", "Vo."},
                                                                  {"strings", "Str."}});

bool is_silent(const Bar& bar) {
    return std::ranges::all_of(bar.staves, [](const StaffBar& staff) {
        return staff.voices.size() == 1 && staff.voices[0].front().value == 0;
    });
}

bool carries_on(const Bar& before, const Bar& bar) {
    return bar.marks.empty() && bar.signature == before.signature && bar.key == before.key &&
           bar.ending == before.ending && !bar.repeat_begins && !before.repeat_ends &&
           std::ranges::equal(bar.staves, before.staves, {}, &StaffBar::clef, &StaffBar::clef);
}

}  // namespace

std::string short_name_of(std::string_view name) {
    const std::string lower = lower_case(name);
    for (const auto& [whole, brief] : abbreviations) {
        const std::string_view rest = name.substr(std::min(name.size(), whole.size()));
        if (lower.starts_with(whole) && (rest.empty() || rest.starts_with(' ')))
            return std::string(brief) + std::string(rest);
    }
    // Otherwise its first word up to the second vowel, and a number that it ends with.
    const std::size_t word = std::min(name.size(), name.find(' '));
    const std::size_t cut =
        lower.find_first_of("aeiouy", lower.find_first_not_of("aeiouy", lower.find_first_of("aeiouy")));
    const std::string_view last = name.substr(name.rfind(' ') + 1);
    const bool is_numbered = word < name.size() && last.find_first_not_of("0123456789IV") == std::string_view::npos;
    return std::string(name.substr(0, std::min(word, cut))) + (cut < word ? "." : "") +
           (is_numbered ? " " + std::string(last) : "");
}

int part_index(const Score& score, std::string_view name) {
    const std::string wanted = lower_case(trimmed(name, " "));
    for (int index = 0; index < count(score.parts); ++index) {
        if (wanted == std::to_string(index + 1)) return index;
    }
    std::string names;
    for (int index = 0; index < count(score.parts); ++index) {
        if (wanted == lower_case(score.parts[index].name)) return index;
        names += (index == 0 ? "" : ", ") + score.parts[index].name;
    }
    throw Error("there is no part \"" + std::string(name) + "\": the score has " + names);
}

void keep_only_part(Score& score, int index) {
    ScorePart part = score.parts.at(index);
    for (int bar = 0; index > 0 && bar < count(part.bars); ++bar) {
        for (const Mark& mark : score.parts.front().bars[bar].marks) {
            if (mark.kind == Mark::Kind::tempo || mark.kind == Mark::Kind::swing)
                part.bars[bar].marks.insert(part.bars[bar].marks.begin(), mark);
        }
    }
    score.parts = {std::move(part)};
}

void join_silent_bars(ScorePart& part) {
    std::vector<Bar>& bars = part.bars;
    for (int first = 0, last = 0; first < count(bars); first = std::max(last, first + 1)) {
        for (last = first;
             last < count(bars) && is_silent(bars[last]) && (last == first || carries_on(bars[last - 1], bars[last]));)
            ++last;
        if (last - first > 1) bars[first].rest_bars = last - first;
    }
}

}  // namespace earscore
