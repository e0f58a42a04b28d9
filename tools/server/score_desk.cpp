#include "server/score_desk.h"

#include <fmt/format.h>

#include <cmath>
#include <future>

#include "collection/digest.h"
#include "earscore/transcribe.h"
#include "editing/bar_ranges.h"
#include "json/edit_reader.h"
#include "json/json_fields.h"
#include "json/json_writer.h"
#include "model/changes.h"
#include "model/instruments.h"
#include "model/names.h"
#include "numeric/indices.h"
#include "numeric/rounding.h"
#include "pipeline/summary.h"
#include "posix/parallel.h"
#include "server/text_difference.h"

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

void describe_players(const Performance& performance, Json& view) {
    for (const Part& part : performance.parts) {
        const std::string instrument(style_of(part.program).name);
        view["players"].push_back({{"name", part.name.empty() ? instrument : part.name},
                                   {"instrument", instrument},
                                   {"staves", style_of(part.program).staves}});
    }
    for (const InstrumentStyle& style : known_instruments()) view["instruments"].push_back(style.name);
}

/// For each note: when it begins and ends as written, on the beats that were played, and its value in quarters.
std::string describe_written(const Transcription& piece, const std::vector<BarSpan>& spans) {
    std::string text = "[";
    for (int index = 0; index < count(piece.notes); ++index) {
        const WrittenNote& note = piece.notes[index];
        const Note& played = piece.performance.notes[index];
        const bool has_value = note.rhythm.value > 0;
        fmt::format_to(std::back_inserter(text), R"([{}e-3,{}e-3,"{}"],)",
                       nearest(1000 * (has_value ? piece.grid.time_at(note.rhythm.onset.to_double()) : played.onset)),
                       nearest(1000 * (has_value ? piece.grid.time_at(note.end().to_double()) : played.offset)),
                       to_string(quarters_at(spans, note.end()) - quarters_at(spans, note.rhythm.onset)));
    }
    text.back() = ']';
    return text;
}

/// Returns what the page must know of them: the notes that were "added", and where the "cursor" has gone.
Json make_edits(const Json& asked, Transcription& piece, const Models& models) {
    Json view{{"added", Json::array()}};
    const NoteId newest = std::ranges::max_element(piece.notes, {}, &WrittenNote::id)->id;
    for (Edit& edit : edits_in(asked)) {
        if (auto* hints = std::get_if<Hints>(&edit)) snap_to_chords(hints->taps, piece.performance.notes);
        if (const auto* move = std::get_if<MoveBarLines>(&edit)) {
            const BarSpan bar = numbered_bar(piece, move->bar);
            view["cursor"] = piece.grid.time_at((move->bar == 0 ? bar.end_beat() : bar.first_beat) + move->beats);
        }
        piece = apply(std::move(piece), edit, models);
    }
    for (const WrittenNote& note : piece.notes) {
        if (note.id > newest) view["added"].push_back(note.id);
    }
    return view;
}

}  // namespace

std::string ScoreDesk::answer(std::string_view request) {
    const std::size_t line_end = std::min(request.find('\n'), request.size());
    const Json asked = parse_json(request.substr(0, line_end));
    const std::string_view sent = request.substr(std::min(line_end + 1, request.size()));
    const std::shared_ptr<const Memory> last = recall(asked.value("digest", digest_of(sent)));
    if (!last && asked.contains("digest")) return "{}";
    const std::string_view text = last ? last->text : sent;
    auto next = std::make_shared<Memory>();
    Transcription& piece = next->transcription = last ? last->transcription : complete(from_json(text), models_);
    Json view = make_edits(asked, piece, models_);

    const std::vector<BarSpan> spans = bars_of(piece);
    std::future<Json> step = std::async(thread_count(0) > 1 ? std::launch::async : std::launch::deferred, [&] {
        next->text = to_bare_json(piece);
        next->digest = digest_of(next->text);
        return Json{{"forward", text_difference(text, next->text)}, {"back", text_difference(next->text, text)}};
    });
    ShownScore shown = last ? show_score(piece, last->transcription, last->score) : show_score(piece);
    next->lines = show_lines(piece, shown, asked, last ? last->lines : ShownLines());
    next->score = std::move(shown.score);
    view["summary"] = summary_of(piece);
    describe_players(piece.performance, view);
    Json bars = describe_bars(piece, spans);
    view["lines"] = describe_lines(next->lines, bars, asked);
    view["bars"] = std::move(bars);
    const std::string written = describe_written(piece, spans);
    view["step"] = step.get();
    view["digest"] = next->digest;
    remember(std::move(next));
    return view.dump().insert(1, R"("written":)" + written + ",");
}

std::shared_ptr<const ScoreDesk::Memory> ScoreDesk::recall(const std::string& digest) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(memories_, digest, &Memory::digest);
    return found == memories_.end() ? nullptr : *found;
}

void ScoreDesk::remember(std::shared_ptr<const Memory> memory) {
    constexpr std::size_t most_notes_kept = 18'000;  // two undos of a ten-minute piece, in about 30 MB
    constexpr std::size_t most_memories = 8;
    const std::size_t room =
        std::clamp<std::size_t>(most_notes_kept / memory->transcription.notes.size(), 1, most_memories);
    const std::scoped_lock lock(mutex_);
    memories_.push_front(std::move(memory));
    memories_.resize(std::min(memories_.size(), room));
}

}  // namespace earscore
