// What web/site/worker.js calls.

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <fstream>

#include "server/front_desk.h"
#include "text/unicode.h"

namespace earscore {
namespace {

using emscripten::val;

const std::filesystem::path body_file = "/tmp/request";

std::string whole_body() {
    std::string body(std::filesystem::file_size(body_file), '\0');
    std::ifstream(body_file, std::ios::binary).read(body.data(), std::ssize(body));
    return body;
}

/// The request's body is in `body_file`, and its options are a JSON object. `send` is given the answer's bytes, in one
/// or more parts, each valid until it returns. The result is the cause of a refusal, or empty.
std::string answer(const std::string& path, const std::string& options, const val& send) {
    static const Models models;
    static FrontDesk desk(models);
    const auto send_text = [&](const std::string& text) {
        send(emscripten::typed_memory_view(text.size(), reinterpret_cast<const unsigned char*>(text.data())));
        return true;
    };
    try {
        const auto named = parse_json(options).get<std::map<std::string, std::string>>();
        const Query query(named.begin(), named.end());
        if (path == "transcribe") {
            answer_transcribe(body_file, settings_for(body_file, query), models, send_text);
        } else {
            send_text(desk.answer(path, query, whole_body()).value().body);
        }
        return "";
    } catch (const std::exception& error) {
        return clean_text(error.what());
    }
}

}  // namespace

EMSCRIPTEN_BINDINGS(earscore) { emscripten::function("answer", answer); }

}  // namespace earscore
