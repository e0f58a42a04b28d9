#include "explanation/probe.h"
#include "text/ascii.h"

namespace earscore {

Aspect parse_aspect(std::string_view text) {
    std::string name = lower_case(text);
    std::ranges::replace(name, '-', '_');
    if (name == "metre" || name == "meter") return Aspect::time_signature;
    for (int aspect = 0; aspect < aspect_count; ++aspect) {
        if (name == aspect_names.at(aspect) || name == std::string(aspect_names.at(aspect)) + "s")
            return static_cast<Aspect>(aspect);
    }
    throw Error("\"" + std::string(text) + "\" is not hand, key, metre, value or beat");
}

const std::vector<Format>& explanation_formats() {
    static const std::vector all{Format::json, Format::tsv, Format::svg, Format::pdf, Format::png};
    return all;
}

std::string to_bytes(const Explanation& explanation, Format format) {
    if (parse_format(to_string(format), explanation_formats()) == Format::json) return explanation.json;
    return format == Format::tsv ? explanation.tsv : convert_picture(explanation.svg, format);
}

Analysis parse_analysis(std::string_view text) {
    constexpr auto names = std::to_array<std::string_view>({"robustness", "influence", "omission"});
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) throw Error("\"" + std::string(text) + "\" is not robustness, influence or omission");
    return static_cast<Analysis>(found - names.begin());
}

Explanation explain(Analysis analysis, const std::vector<Transcription>& pieces, const Models& models,
                    const ExplainOptions& options) {
    if (analysis == Analysis::robustness) return explain_robustness(pieces, models, options);
    if (pieces.size() != 1) throw Error("influence and omission take one piece");
    return (analysis == Analysis::influence ? explain_influence : explain_omission)(pieces.front(), models, options);
}

}  // namespace earscore
