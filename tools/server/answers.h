#pragma once

// What the page asks for, apart from how it is asked. The page keeps the work, so each request brings all that it
// needs.

#include <map>
#include <mutex>

#include "earscore/settings.h"
#include "json/json_layout.h"
#include "midi/keyboard_take.h"

namespace earscore {

using Query = std::multimap<std::string, std::string>;

/// Calls `send` with a line of JSON for each step: "heard" with new notes and "progress", any "remark", and at last
/// "transcription" or "error". It stops once `send` returns false.
void answer_transcribe(const std::filesystem::path& upload, const Settings& settings, const Models& models,
                       const std::function<bool(const std::string& line)>& send);

std::string answer_export(std::string_view transcription, Format format, const Query& query, const Models& models);
std::string answer_explain(std::string_view transcription, int bar, const Models& models);

/// From a JSON list of [seconds, status, first, second].
std::vector<KeyboardMessage> keyboard_messages_in(std::string_view text);
/// From 32-bit floats.
std::vector<float> samples_in(std::string_view bytes);

/// The query's names are those of `transcription_options`. Throws `Error` for any other.
Settings settings_for(const std::filesystem::path& upload, const Query& query);

/// Hears a microphone while it is recorded. There is one at a time: a new take ends the one before.
class LiveEar {
public:
    explicit LiveEar(const Models& models) : models_(models) {}

    /// Takes 32-bit samples at the hearing rate, and returns the notes that have begun or ended.
    std::string hear(const std::string& take, std::string_view samples);

private:
    const Models& models_;
    std::mutex mutex_;
    std::string take_;
    Json news_;
    std::optional<Listener> listener_;
};

}  // namespace earscore
