#include <fmt/format.h>

#include <cmath>

#include "alignment/score_sound.h"
#include "audio/audio_reader.h"
#include "drawing/picture.h"
#include "earscore/alignment.h"
#include "json/json_layout.h"
#include "numeric/quantile.h"
#include "pipeline/input_kind.h"
#include "text/table_cell.h"
#include "wav/wav.h"

namespace earscore {
namespace {

bool is_in_a_passage(const AlignedNote& note, const Alignment& alignment) {
    return std::ranges::any_of(alignment.passages, [&](const Passage& passage) {
        return note.score_onset >= passage.score_from && note.score_onset <= passage.score_to;
    });
}

std::string to_tsv(const Alignment& alignment) {
    std::string table = "onset\toffset\tpitch\tscore_onset\tscore_duration\tpart\tvelocity\tconfidence\tid\n";
    for (const AlignedNote& note : alignment.notes) {
        const auto& played = note.played;
        table += fmt::format("{}\t{}\t{:.10g}\t{:.6g}\t{}\t{}\t{}\n",
                             played ? fmt::format("{:.4f}\t{:.4f}", played->onset, played->offset) : "\t", note.pitch,
                             note.score_onset, note.score_duration, note.part,
                             played ? fmt::format("{}\t{:.3f}", played->velocity, played->confidence) : "\t0",
                             table_cell(note.id));
    }
    return table;
}

Json json_of(const Note& note) {
    return {{"onset", to_microseconds(note.onset)},
            {"offset", to_microseconds(note.offset)},
            {"pitch", note.pitch},
            {"velocity", note.velocity},
            {"confidence", to_thousandths(note.confidence)}};
}

Json json_of(const AlignedNote& note) {
    Json json = note.played ? json_of(*note.played) : Json{{"onset", nullptr}, {"offset", nullptr}};
    json.update({{"pitch", note.pitch},
                 {"score_onset", to_microseconds(note.score_onset)},
                 {"score_duration", to_microseconds(note.score_duration)},
                 {"part", note.part}});
    if (!note.id.empty()) json["id"] = note.id;
    return json;
}

std::string to_json(const Alignment& alignment) {
    Json json{{"alignment_format", 1},
              {"confidence", to_thousandths(alignment.confidence)},
              {"transposition", alignment.transposition}};
    if (alignment.tuning) json["tuning_cents"] = std::round(*alignment.tuning * 10) / 10;
    for (const char* list : {"passages", "notes", "repeated", "missed", "added", "beats", "bars", "tempo"})
        json[list] = Json::array();
    for (const Passage& passage : alignment.passages) {
        json["passages"].push_back({{"from", to_microseconds(passage.from)},
                                    {"to", to_microseconds(passage.to)},
                                    {"score_from", to_microseconds(passage.score_from)},
                                    {"score_to", to_microseconds(passage.score_to)},
                                    {"confidence", to_thousandths(passage.confidence)}});
    }
    for (const AlignedNote& note : alignment.notes) {
        json["notes"].push_back(json_of(note));
        if (!note.played && is_in_a_passage(note, alignment)) json["missed"].push_back(json_of(note));
    }
    for (const AlignedNote& note : alignment.repeated) json["repeated"].push_back(json_of(note));
    for (const Note& note : alignment.added) json["added"].push_back(json_of(note));
    for (const AlignedBeat& beat : alignment.beats) {
        const double time = to_microseconds(beat.time);
        json["beats"].push_back({{"time", time},
                                 {"downbeat", beat.number == 1},
                                 {"bar", beat.bar},
                                 {"beat", beat.number},
                                 {"score_onset", to_microseconds(beat.score_onset)}});
        if (beat.number == 1) json["bars"].push_back({{"time", time}, {"bar", beat.bar}});
        if (beat.tempo > 0)
            json["tempo"].push_back({{"time", time}, {"beats_a_minute", std::round(10 * beat.tempo) / 10}});
    }
    return laid_out(json);
}

/// Each beat as "BAR.BEAT", from its time to the next's.
std::string to_labels(const Alignment& alignment) {
    std::string labels;
    for (const AlignedBeat& beat : alignment.beats)
        labels += fmt::format("{:.6f}\t{:.6f}\t{}.{}\n", beat.time, beat.time + (beat.tempo > 0 ? 60 / beat.tempo : 0),
                              beat.bar, beat.number);
    return labels;
}

void draw_path(Picture& picture, const Alignment& alignment, Seconds length) {
    const Axes axes{picture.add_row(460, 50), {0, 0}, {length, alignment.notes.back().score_onset + 1}};
    axes.draw_scale(picture, "Quarters from the start of the score");
    for (const auto* notes : {&alignment.notes, &alignment.repeated}) {
        for (const AlignedNote& note : *notes) {
            if (!note.played) continue;
            picture.fill({axes.x(note.played->onset) - 1.5, axes.y(note.score_onset) - 1.5, 3, 3},
                         blend(colours::orange, colours::blue, 2.5 * note.played->confidence - 1));
        }
    }
    axes.draw_times(picture);
}

void draw_tempo(Picture& picture, const Alignment& alignment, Seconds length) {
    std::vector<double> tempi{0};
    for (const AlignedBeat& beat : alignment.beats) tempi.push_back(beat.tempo);
    const Axes axes{picture.add_row(200, 60), {0, 0}, {length, 1.3 * quantile(tempi, 0.95) + 1}};
    axes.draw_scale(picture, "Beats a minute");
    std::vector<Point> curve;
    for (const AlignedBeat& beat : alignment.beats) {
        if (beat.tempo > 0)
            curve.push_back({axes.x(beat.time + 30 / beat.tempo), axes.y(std::min(beat.tempo, axes.most.y))});
        if (beat.tempo == 0) picture.line(std::exchange(curve, {}), colours::blue, 1.5);
    }
    axes.draw_times(picture);
}

std::string to_picture(const Alignment& alignment) {
    Picture picture(alignment.title, "Where each note of the score is played. Blue is sure, and orange is not.");
    const Seconds length = alignment.passages.back().to + 2;
    draw_path(picture, alignment, length);
    draw_tempo(picture, alignment, length);
    return picture.svg();
}

/// Each side is scaled to a like peak.
std::string to_check_track(const Alignment& alignment) {
    const Performance score = performance_of(alignment);
    const auto sound_of = [&](Performance performance) {
        std::vector<float> sound;
        performance.notes = sustained_notes(performance);
        sound_score(performance, performance.notes.back().offset + 1, alignment.tuning.value_or(0),
                    [&](std::span<const float> block) { sound.insert(sound.end(), block.begin(), block.end()); });
        return sound;
    };
    std::vector<std::int16_t> samples;
    const auto mix = [&](const std::vector<float>& sound, std::size_t channel) {
        const float peak = std::abs(std::ranges::max(sound, {}, [](float sample) { return std::abs(sample); }));
        samples.resize(std::max(samples.size(), 2 * sound.size()));
        for (std::size_t i = 0; i < sound.size(); ++i)
            samples[2 * i + channel] = to_16_bits(0.8F * sound[i] / (peak + 1e-9F));
    };
    if (is_stream(alignment.recording)) throw Error("a check track needs the recording as a file");
    if (kind_of(alignment.recording) == InputKind::audio) {
        mix(read_audio(alignment.recording, hearing_rate), 0);
    } else {
        mix(sound_of(read_performance(alignment.recording)), 0);
    }
    mix(sound_of(score), 1);
    return to_wav(samples, hearing_rate, 2);
}

}  // namespace

const std::vector<Format>& alignment_formats() {
    using enum Format;
    static const std::vector all{tsv, json, mid, txt, svg, pdf, png, wav};
    return all;
}

std::string to_bytes(const Alignment& alignment, Format format) {
    switch (parse_format(to_string(format), alignment_formats())) {
        case Format::tsv: return to_tsv(alignment);
        case Format::json: return to_json(alignment);
        case Format::mid: return to_midi(performance_of(alignment));
        case Format::txt: return to_labels(alignment);
        case Format::wav: return to_check_track(alignment);
        default: return convert_picture(to_picture(alignment), format);
    }
}

}  // namespace earscore
