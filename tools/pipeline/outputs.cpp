#include <algorithm>
#include <array>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "pipeline/summary.h"
#include "text/ascii.h"

namespace earscore {

std::string to_string(Format format) {
    constexpr std::array names{"musicxml", "mxl", "pdf", "svg", "mid", "json", "tsv", "txt", "npy", "png", "wav"};
    return names.at(static_cast<std::size_t>(format));
}

Format parse_format(std::string_view extension, const std::vector<Format>& allowed) {
    std::string name = lower_case(extension.substr(std::min(extension.size(), extension.find_first_not_of(". "))));
    name = name == "midi" ? "mid" : name == "xml" ? "musicxml" : name;
    std::string names;
    for (const Format format : allowed) {
        if (to_string(format) == name) return format;
        names += (names.empty() ? "" : format == allowed.back() ? " or " : ", ") + to_string(format);
    }
    throw Error("the format must be " + names);
}

const std::vector<Format>& Outputs::formats() {
    using enum Format;
    static const std::vector all{musicxml, mxl, pdf, svg, mid, json, tsv, txt, npy, png};
    return all;
}

const Score& Outputs::score() {
    if (!score_) score_ = notate(transcription_, options_.notation);
    return *score_;
}

const std::string& Outputs::musicxml() {
    if (!musicxml_) musicxml_ = to_musicxml(score());
    return *musicxml_;
}

std::string Outputs::bytes(Format format) {
    switch (format) {
        case Format::musicxml: return musicxml();
        case Format::mxl: return to_mxl(musicxml());
        case Format::pdf: return to_pdf(musicxml());
        case Format::svg: return to_svg(musicxml());
        case Format::mid: return to_midi(transcription_, options_.timing);
        case Format::json: return to_json(transcription_);
        case Format::tsv: return to_tsv(transcription_);
        case Format::txt: return to_mirex(transcription_);
        case Format::npy: return to_npy(transcription_);
        case Format::png: return convert_picture(to_piano_roll(transcription_), format);
        default: throw Error("a transcription cannot be written as " + to_string(format));
    }
}

std::string Outputs::summary() { return summary_of(transcription_); }

}  // namespace earscore
