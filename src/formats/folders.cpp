#include "formats/folders.h"

#include <algorithm>
#include <array>

#include "earscore/error.h"
#include "formats/text.h"

namespace earscore {

namespace fs = std::filesystem;

bool has_audio_extension(const fs::path& path) {
    constexpr auto extensions = std::to_array<std::string_view>(
        {".3gp",  ".aac", ".ac3",  ".aif", ".aifc", ".aiff", ".amr", ".ape", ".au",  ".avi",  ".caf",
         ".flac", ".m4a", ".m4v",  ".mka", ".mkv",  ".mov",  ".mp2", ".mp3", ".mp4", ".mpeg", ".mpg",
         ".oga",  ".ogg", ".opus", ".w64", ".wav",  ".webm", ".wma", ".wmv", ".wv"});
    return std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
}

bool has_midi_extension(const fs::path& path) {
    constexpr auto extensions = std::to_array<std::string_view>({".kar", ".mid", ".midi", ".rmi", ".smf"});
    return std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
}

std::vector<fs::path> files_under(const fs::path& folder, const fs::path& except) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        std::error_code absent;
        const bool is_folder = entry->is_directory(absent);
        if (entry->path().filename().string().starts_with('.') ||
            (is_folder && fs::equivalent(entry->path(), except, absent))) {
            entry.disable_recursion_pending();
        } else if (!is_folder) {
            files.push_back(entry->path());
        }
    }
    if (error) throw Error("cannot be read (" + error.message() + ")");
    std::ranges::sort(files);
    return files;
}

std::vector<fs::path> music_under(const fs::path& folder, const fs::path& except) {
    std::vector<fs::path> files = files_under(folder, except);
    std::erase_if(files, [](const fs::path& file) { return !has_audio_extension(file) && !has_midi_extension(file); });
    if (files.empty()) throw Error("holds no audio, video or MIDI files");
    return files;
}

fs::path true_path(const fs::path& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : resolved;
}

}  // namespace earscore
