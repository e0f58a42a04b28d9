#include "posix/folders.h"

#include <algorithm>
#include <array>

#include "text/ascii.h"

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

bool has_music_extension(const fs::path& path) { return has_audio_extension(path) || has_midi_extension(path); }

FolderListing list_folder(const fs::path& folder, const fs::path& except) {
    FolderListing listing;
    for (std::vector waiting{folder}; !waiting.empty();) {
        const fs::path current = waiting.back();
        waiting.pop_back();
        std::error_code error;
        for (fs::directory_iterator entry(current, error), end; !error && entry != end; entry.increment(error)) {
            const fs::path& path = entry->path();
            std::error_code absent;
            if (path.filename().string().starts_with('.')) continue;
            if (!entry->is_directory(absent)) {
                listing.files.push_back(path);
            } else if (!entry->is_symlink(absent) && !fs::equivalent(path, except, absent) &&
                       !(fs::exists(path / dataset_file, absent) && fs::exists(path / "labels", absent))) {
                waiting.push_back(path);
            }
        }
        if (!error) continue;
        listing.unreadable.push_back({current, "cannot be read (" + error.message() + ")"});
        if (current == folder) throw Error(listing.unreadable.back().cause);
    }
    std::ranges::sort(listing.files);
    std::ranges::sort(listing.unreadable, {}, &UnreadableFolder::path);
    return listing;
}

std::vector<fs::path> files_under(const fs::path& folder) {
    FolderListing listing = list_folder(folder);
    if (listing.unreadable.empty()) return std::move(listing.files);
    const UnreadableFolder& first = listing.unreadable.front();
    throw Error(first.path.lexically_relative(folder).string() + ": " + first.cause);
}

std::vector<fs::path> music_under(const fs::path& folder) {
    std::vector<fs::path> files = files_under(folder);
    std::erase_if(files, [](const fs::path& file) { return !has_music_extension(file); });
    if (files.empty()) throw no_music();
    return files;
}

fs::path true_path(const fs::path& path) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : resolved;
}

}  // namespace earscore
