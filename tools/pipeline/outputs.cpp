#include <algorithm>
#include <array>
#include <map>

#include "arranging/arrange.h"
#include "earscore/error.h"
#include "earscore/formats.h"
#include "earscore/settings.h"
#include "pipeline/summary.h"
#include "text/ascii.h"

namespace earscore {
namespace {

/// "violin-ii". A part's name is the user's text, so only its letters and digits go into a file's.
std::string file_name_of(std::string_view part) {
    constexpr std::size_t longest = 40;
    std::string name;
    for (const unsigned char letter : lower_case(part)) {
        if (name.size() >= longest && (letter & 0xC0U) != 0x80) break;
        if (std::isalnum(letter) != 0 || letter >= 0x80) {
            name += static_cast<char>(letter);
        } else if (!name.ends_with('-')) {
            name += '-';
        }
    }
    return trimmed(name, "-").empty() ? "part" : std::string(trimmed(name, "-"));
}

}  // namespace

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

std::string Outputs::midi() const {
    const NotationOptions options = styled(options_.notation, transcription_.style);
    if (!rewrites_notes(options)) return to_midi(transcription_, options_.timing);
    check_complete(transcription_);
    return to_midi(arrange(transcription_, options), options_.timing);
}

std::vector<OutputFile> Outputs::files(const std::filesystem::path& path, Format format) {
    std::vector<OutputFile> files{{path, bytes(format)}};
    const bool is_a_score =
        format == Format::musicxml || format == Format::mxl || format == Format::pdf || format == Format::svg;
    if (!is_a_score || !styled(options_.notation, transcription_.style).parts || score().parts.size() < 2) return files;
    std::map<std::string, int> taken;
    for (std::size_t index = 0; index < score().parts.size(); ++index) {
        std::string name = file_name_of(score().parts[index].name);
        while (++taken[name] > 1) name += "-" + std::to_string(taken[name]);
        OutputOptions own = options_;
        own.notation.part = std::to_string(index + 1);
        files.push_back({path.parent_path() / (path.stem().string() + "-" + name + path.extension().string()),
                         Outputs(transcription_, own).bytes(format)});
    }
    return files;
}

std::string Outputs::bytes(Format format) {
    switch (format) {
        case Format::musicxml: return musicxml();
        case Format::mxl: return to_mxl(musicxml());
        case Format::pdf: return to_pdf(musicxml());
        case Format::svg: return to_svg(musicxml());
        case Format::mid: return midi();
        case Format::json: return to_json(transcription_);
        case Format::tsv: return to_tsv(transcription_);
        case Format::txt: return to_mirex(transcription_);
        case Format::npy: return to_npy(transcription_);
        case Format::png: return convert_picture(to_piano_roll(transcription_), format);
        default: throw Error("a transcription cannot be written as " + to_string(format));
    }
}

std::string Outputs::summary() { return summary_of(transcription_, options_.notation); }

}  // namespace earscore
