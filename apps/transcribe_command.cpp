#include <fmt/format.h>

#include <algorithm>

#include "formats/input_kind.h"
#include "jobs.h"
#include "terminal.h"

namespace earscore::cli {
namespace {

constexpr double hearing_share = 0.8;  // of the progress bar

std::string summary(const Transcription& transcription, const Score& score, const Job& job) {
    const std::vector<Bar>& bars = score.parts.front().bars;
    const Bar& opening = bars[bars.front().number == 0 ? 1 : 0];
    const int tempo = std::ranges::find(bars.front().marks, Mark::Kind::tempo, &Mark::kind)->number;
    std::string line = fmt::format("{}: {}, {}, {} beats a minute, {} bar{} ->", job.input.string(),
                                   to_string(transcription.keys.front().key), to_string(opening.signature), tempo,
                                   bars.back().number, bars.back().number == 1 ? "" : "s");
    for (const Target& target : job.targets)
        line += (&target == job.targets.data() ? " " : ", ") + target.path.string();
    return line;
}

std::vector<OutputFile> render(const Transcription& transcription, const Score& score, const Job& job,
                               MidiTiming timing) {
    std::string musicxml;
    const auto xml = [&]() -> const std::string& {
        return musicxml.empty() ? musicxml = to_musicxml(score) : musicxml;
    };
    const auto bytes = [&](Format format) {
        switch (format) {
            case Format::mxl: return to_mxl(xml());
            case Format::pdf: return to_pdf(xml());
            case Format::svg: return to_svg(xml());
            case Format::mid: return to_midi(transcription, timing);
            case Format::json: return to_json(transcription);
            case Format::tsv: return to_tsv(transcription);
            default: return xml();
        }
    };
    std::vector<OutputFile> files;
    for (const Target& target : job.targets) files.push_back({target.path, bytes(target.format)});
    return files;
}

void carry_out(const Job& job, const TranscribeArguments& arguments, TranscribeOptions options, const Models& models) {
    if (!job.targets.empty()) kind_of(job.input);  // an input that cannot be read is the first thing to know
    if (!job.obstacle.empty()) throw Error(job.obstacle);
    ProgressBar bar(job.input.filename());
    std::vector<std::string> remarks;
    options.remark = [&](const std::string& remark) { remarks.push_back(job.input.string() + ": " + remark); };
    if (!arguments.quiet) options.progress = [&](double share) { bar.show("listening", hearing_share * share); };
    Transcription transcription = transcribe(job.input, models, options);
    if (arguments.title) transcription.title = *arguments.title;

    if (!arguments.quiet) bar.show("writing", (1 + hearing_share) / 2);
    const Score score = notate(transcription, arguments.notation);
    const std::vector<OutputFile> files =
        render(transcription, score, job, arguments.quantize ? MidiTiming::written : MidiTiming::performed);
    std::error_code reported_on_writing;
    for (const OutputFile& file : files)
        std::filesystem::create_directories(file.path.parent_path(), reported_on_writing);
    write_files(files, arguments.force ? Existing::replace : Existing::keep);

    bar.wipe();
    for (const std::string& remark : remarks) complain(remark);
    if (const double cents = transcription.tuning.value_or(0); std::abs(cents) > 35) {
        complain(fmt::format("{}: tuned {:+.0f} cents from A = 440 Hz, so the score may be a semitone out",
                             job.input.string(), cents));
    }
    if (!arguments.quiet) say(summary(transcription, score, job));
}

}  // namespace

int run(const TranscribeArguments& arguments) {
    TranscribeOptions options = arguments.options;
    if (options.from >= options.to) throw WrongCall("--from must come before --to");
    if (const Hints& hints = options.hints;
        hints.pickup && hints.time_signature && *hints.pickup >= hints.time_signature->beats()) {
        throw WrongCall("--pickup must be shorter than a bar");
    }
    const std::vector<Job> jobs = plan_jobs(arguments);
    try {
        if (!arguments.taps.empty()) options.hints.taps = read_taps(arguments.taps);
    } catch (const Error& error) {
        throw Error(arguments.taps + ": " + error.what());
    }
    const Models models = arguments.models.empty() ? Models() : Models(arguments.models);

    int status = 0;
    for (const Job& job : jobs) {
        try {
            carry_out(job, arguments, options, models);
        } catch (const std::exception& error) {
            complain(job.input.string() + ": " + error.what());
            status = failed_input;
        }
    }
    return status;
}

}  // namespace earscore::cli
