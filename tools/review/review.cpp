#include "earscore/review.h"

#include <future>

#include "align/read_evidence.h"
#include "engraving/engraver.h"
#include "numeric/indices.h"
#include "pipeline/input_kind.h"
#include "posix/parallel.h"
#include "review/marked_pages.h"
#include "review/read_practice_score.h"
#include "review/review_json.h"
#include "review/summary_picture.h"
#include "reviewing/review_take.h"
#include "reviewing/weak_bars.h"
#include "reviewing/wording.h"
#include "text/unicode.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

Evidence read_take(const std::vector<fs::path>& takes, int index, const Models& models, const ReviewOptions& options) {
    AlignOptions hearing{.threads = options.threads};
    if (options.progress) hearing.progress = [&](double share) { options.progress((index + share) / count(takes)); };
    if (options.remark)
        hearing.remark = [&](const std::string& remark) { options.remark(takes[index].string() + ": " + remark); };
    return naming(takes[index], [&] { return read_evidence(Input(takes[index]).path(), models, hearing); });
}

}  // namespace

Review review(const std::vector<fs::path>& takes, const fs::path& score_path, const Models& models,
              const ReviewOptions& options) {
    if (takes.empty()) throw Error("there is no take to review");
    const PracticeScore score = read_practice_score(score_path, models);
    const bool engraves_meanwhile = options.engrave && thread_count(options.threads) > 1;
    auto pages = std::async(engraves_meanwhile ? std::launch::async : std::launch::deferred,
                            [&] { return to_svg_pages(score.musicxml); });
    Review review{.title = score.title, .musicxml = score.musicxml};
    for (const PracticeBar& bar : score.bars) review.bars.push_back(bar.number);
    for (int index = 0; index < count(takes); ++index) {
        std::optional<TakeReview> take = review_take(score, read_take(takes, index, models, options));
        if (!take) throw Error(score_path.string() + ": is not the piece that is played in " + takes[index].string());
        take->name = clean_text(takes[index].filename().string());
        review.takes.push_back(std::move(*take));
    }
    review.passages = weak_passages(review.takes, count(review.bars));
    review.trends = bar_trends(review.takes, count(review.bars));
    if (options.engrave) review.pages = naming(score_path, [&] { return pages.get(); });
    return review;
}

const std::vector<Format>& review_formats() {
    using enum Format;
    static const std::vector all{pdf, svg, json, txt};
    return all;
}

std::string to_bytes(const Review& review, Format format) {
    if (parse_format(to_string(format), review_formats()) == Format::txt) return in_words(review);
    if (format == Format::json) return laid_out(review_json(review));
    Engraving engraving{paper_of(review.musicxml), marked_pages(review)};
    engraving.pages.push_back(summary_picture(review).svg_page(1.0 * engraving.paper.height / engraving.paper.width));
    return format == Format::pdf ? to_pdf(engraving) : to_svg(engraving);
}

}  // namespace earscore
