#include "server/score_desk.h"

#include <fmt/format.h>

#include <cmath>
#include <future>
#include <set>

#include "earscore/settings.h"
#include "earscore/transcribe.h"
#include "editing/bar_ranges.h"
#include "engraving/engraver.h"
#include "json/edit_reader.h"
#include "json/json_fields.h"
#include "json/json_writer.h"
#include "model/changes.h"
#include "model/names.h"
#include "notation/line_breaks.h"
#include "numeric/rounding.h"
#include "pipeline/summary.h"
#include "server/shown_score.h"

namespace earscore {
namespace {

/// A key that is held down sends one move after another, which are made as one.
std::vector<Edit> edits_in(const Json& asked) {
    std::vector<Edit> edits;
    for (const Json& item : asked.value("edits", Json::array())) {
        const Edit edit = read_edit(item);
        const auto* move = std::get_if<MoveNotes>(&edit);
        auto* before = edits.empty() ? nullptr : std::get_if<MoveNotes>(&edits.back());
        if (move && before && move->notes == before->notes && move->seconds == 0 && before->seconds == 0) {
            before->semitones += move->semitones;
            before->beats = before->beats + move->beats;
        } else {
            edits.push_back(edit);
        }
    }
    return edits;
}

/// A finger on a key comes a little off the chord that it means.
void snap_to_chords(std::vector<Tap>& taps, const std::vector<Note>& notes) {
    constexpr Seconds reach = 0.07;
    Seconds before = -1;
    for (Tap& tap : taps) {
        const auto distance = [&](const Note& note) { return std::abs(note.onset - tap.time); };
        const Note near = std::ranges::min(notes, {}, distance);
        if (distance(near) < reach && near.onset > before + reach) tap.time = near.onset;
        before = tap.time;
    }
}

Json describe_bars(const Transcription& piece, const std::vector<BarSpan>& spans) {
    const std::vector<int> doubtful = doubtful_bars(piece);
    Json bars = Json::array();
    for (int number = first_bar_number(piece, spans); const BarSpan& bar : spans) {
        const Seconds time = time_in(bar, piece.grid);
        const StandingHints hints = in_force(piece.hints, time);
        bars.push_back({{"number", number},
                        {"start", to_microseconds(piece.grid.time_at(bar.first_beat))},
                        {"end", to_microseconds(piece.grid.time_at(bar.end_beat()))},
                        {"time_signature", to_string(bar.signature)},
                        {"tempo", in_force(piece.tempi, time).tempo},
                        {"key", to_string(key_at(piece.keys, time))},
                        {"doubtful", std::ranges::binary_search(doubtful, number++)},
                        {"shortest", hints.shortest ? to_string(Fraction(4) / *hints.shortest) : ""},
                        {"swing", !hints.swing   ? ""
                                  : *hints.swing ? "on"
                                                 : "off"}});
    }
    return bars;
}

/// For each note: when it begins and ends as written, on the beats that were played, and its value in quarters.
std::string describe_written(const Transcription& piece, const std::vector<BarSpan>& spans) {
    std::string text = "[";
    for (int index = 0; index < count(piece.notes); ++index) {
        const WrittenNote& note = piece.notes[index];
        const Note& played = piece.performance.notes[index];
        const bool has_value = note.rhythm.value > 0;
        fmt::format_to(std::back_inserter(text), R"([{:.3f},{:.3f},"{}"],)",
                       has_value ? piece.grid.time_at(note.rhythm.onset.to_double()) : played.onset,
                       has_value ? piece.grid.time_at(note.end().to_double()) : played.offset,
                       to_string(quarters_at(spans, note.end()) - quarters_at(spans, note.rhythm.onset)));
    }
    text.back() = ']';
    return text;
}

/// The bars that begin where the page's lines do, and the end.
std::set<int> former_breaks(const Json& asked, const BeatGrid& grid, const std::vector<BarSpan>& spans) {
    constexpr double same_place = 0.3;  // beats
    std::set<int> breaks;
    for (const double time : asked.value("lines", std::vector<double>())) {
        const double position =
            std::clamp<double>(grid.position_at(time), spans.front().first_beat, spans.back().end_beat());
        const int bar = bar_at(spans, nearest(position));
        if (std::abs(position - spans[bar].first_beat) < same_place) breaks.insert({0, bar, count(spans)});
    }
    return breaks;
}

/// After an edit of a note, that saves the page asking for them.
void engrave_if_few(Json& lines, int width) {
    constexpr int most_lines = 2;
    const auto is_new = [](const Json& line) { return line.contains("musicxml"); };
    if (std::ranges::count_if(lines, is_new) > most_lines) return;
    for (Json& line : lines) {
        if (is_new(line)) line["svg"] = engrave_line(line["musicxml"], width);
    }
}

std::shared_ptr<const ScoreDesk::Line> write_line(Score score) {
    std::string musicxml = to_musicxml(score, NoteIds::with);
    std::string digest = fmt::format("{:016x}", std::hash<std::string>()(musicxml));
    return std::make_shared<const ScoreDesk::Line>(
        ScoreDesk::Line{std::move(score), std::move(musicxml), std::move(digest)});
}

}  // namespace

std::string ScoreDesk::answer(std::string_view request) {
    const std::size_t line_end = std::min(request.find('\n'), request.size());
    const Json asked = parse_json(request.substr(0, line_end));
    const std::string_view text = request.substr(std::min(line_end + 1, request.size()));
    const std::shared_ptr<const Memory> last = recall(text);
    auto next = std::make_shared<Memory>();
    Transcription& piece = next->transcription = last ? last->transcription : complete(from_json(text), models_);

    Json view = Json::object();
    const NoteId newest = std::ranges::max(piece.notes, {}, &WrittenNote::id).id;
    for (Edit& edit : edits_in(asked)) {
        if (auto* hints = std::get_if<Hints>(&edit)) snap_to_chords(hints->taps, piece.performance.notes);
        if (const auto* move = std::get_if<MoveBarLines>(&edit)) {
            const BarSpan bar = numbered_bar(piece, move->bar);
            view["cursor"] = piece.grid.time_at((move->bar == 0 ? bar.end_beat() : bar.first_beat) + move->beats);
        }
        piece = apply(std::move(piece), edit, models_);
    }
    view["added"] = Json::array();
    for (const WrittenNote& note : piece.notes) {
        if (note.id > newest) view["added"].push_back(note.id);
    }

    const std::vector<BarSpan> spans = bars_of(piece);
    std::string written;
    std::future<void> writing = std::async(std::launch::async, [&] {
        next->text = to_bare_json(piece);
        written = describe_written(piece, spans);
    });
    ShownScore shown = last ? show_score(piece, last->transcription, last->score) : show_score(piece);
    const Score& score = next->score = std::move(shown.score);
    const std::pair<int, int> changed = shown.changed;
    view["summary"] = summary_of(piece);
    view["bars"] = describe_bars(piece, spans);
    const int width = whole_number_in(asked, "width", 40, 400, 110);
    const int bars_a_line = styled({}, piece.style).bars_a_line;
    const std::vector<int> breaks = bars_a_line > 0
                                        ? even_breaks(score.parts.front(), bars_a_line)
                                        : break_into_lines(score, width, former_breaks(asked, piece.grid, spans));
    const std::set<std::string> had = asked.value("have", std::set<std::string>());
    for (int i = 1; i < count(breaks); ++i) {
        const int first = breaks[i - 1];
        const int end = breaks[i];
        std::shared_ptr<const Line>& kept = next->lines[{first, end}];
        if (last && last->lines.contains({first, end})) kept = last->lines.at({first, end});
        // A line shows a little of the bar on each side.
        if (!kept || (end + 1 > changed.first && first - 1 < changed.second)) {
            if (Score own = line_of(score, first, end); !kept || kept->score != own) kept = write_line(std::move(own));
        }
        const Line& line = *kept;
        view["lines"].push_back({{"start", view["bars"][first]["start"]},
                                 {"first_bar", first},
                                 {"bars", breaks[i] - first},
                                 {"digest", line.digest}});
        if (!had.contains(line.digest)) view["lines"].back()["musicxml"] = line.musicxml;
    }
    engrave_if_few(view["lines"], width);
    writing.get();
    std::string answer = view.dump();
    answer.insert(1, R"("written":)" + written + ",");
    answer.append("\n").append(next->text);
    remember(std::move(next));
    return answer;
}

std::shared_ptr<const ScoreDesk::Memory> ScoreDesk::recall(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(memories_, [&](const auto& memory) { return memory->text == text; });
    return found == memories_.end() ? nullptr : *found;
}

void ScoreDesk::remember(std::shared_ptr<const Memory> memory) {
    constexpr std::size_t most_text =
        3'000'000;  // bytes: two undos of a ten-minute piece, in about ten times as much memory
    constexpr std::size_t most_memories = 8;
    const std::scoped_lock lock(mutex_);
    memories_.push_front(std::move(memory));
    memories_.resize(std::min(
        {memories_.size(), most_memories, std::max<std::size_t>(1, most_text / memories_.front()->text.size())}));
}

}  // namespace earscore
