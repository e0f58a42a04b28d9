#include "collection/record.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <fstream>
#include <sstream>

#include "earscore/error.h"
#include "posix/folders.h"
#include "posix/write_files.h"
#include "text/unicode.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

constexpr const char* attribute = "user.earscore.made";

fs::path record_path(const fs::path& output) {
    const std::string name = output.filename().string() + ".record";
    return output.parent_path() / ".earscore" / (name.size() <= NAME_MAX ? name : digest_of(name) + ".record");
}

/// A row opens with its line break and closes with a dot, so one that a crash cut off is known, and harms no other.
std::string row_of(const Making& making) {
    return fmt::format("\nmade\t{}\t{}\t{}\t{}\t{}\t.", making.output, making.input, making.recipe,
                       making.relative_path, making.absolute_path);
}

Error cannot_write(const fs::path& output) {
    return Error{"cannot write the record of " + output.string() + " (" + std::generic_category().message(errno) + ")"};
}

int open_record(const fs::path& output) {
    const fs::path path = record_path(output);
    std::error_code reported_on_opening;
    fs::create_directories(path.parent_path(), reported_on_opening);
    const int file = open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0 && reported_on_opening) errno = reported_on_opening.value();
    if (file < 0) throw cannot_write(output);
    return file;
}

}  // namespace

Record::Record(fs::path output) : output_(std::move(output)) {
    const std::ifstream file(record_path(output_), std::ios::binary);
    exists_ = file.is_open();
    std::ostringstream text;
    if (exists_) text << file.rdbuf();
    read_rows(text.str());
    std::array<char, 2 * PATH_MAX> attached{};
    if (const ssize_t size = getxattr(output_.c_str(), attribute, attached.data(), attached.size()); size > 0)
        read_rows({attached.data(), static_cast<std::size_t>(size)});
}

void Record::read_rows(const std::string& text) {
    std::vector<std::string> cells{""};
    for (const char letter : text + '\n') {
        if (letter == '\t') {
            cells.emplace_back();
        } else if (letter != '\n') {
            cells.back() += letter;
        } else {
            if (cells.size() == 7 && cells.front() == "made" && cells.back() == ".")
                makings_.push_back({cells[1], cells[2], cells[3], cells[4], cells[5]});
            if (cells.size() == 4 && cells.front() == "seen" && cells.back() == ".") digests_[cells[1]] = cells[2];
            cells = {""};
        }
    }
}

std::vector<Making> Record::true_makings() {
    if (makings_.empty()) return {};
    const std::string digest = naming(output_, [&] { return FileContent(output_).digest(*this); });
    std::vector<Making> found;
    std::ranges::copy_if(makings_, std::back_inserter(found),
                         [&](const Making& making) { return making.output == digest; });
    return found;
}

Making Record::making_from(const fs::path& input) const {
    // An input that is a link stays the same input when it is pointed at another file.
    const fs::path path = true_path(input.parent_path() / ".") / input.filename();
    return {.relative_path = clean_text(path.lexically_proximate(true_path(output_.parent_path() / ".")).string()),
            .absolute_path = digest_of(path.string())};
}

fs::path Record::input_path(const Making& making) const {
    return (true_path(output_.parent_path() / ".") / making.relative_path).lexically_normal();
}

std::string Record::noted_digest(const Stamp& stamp) const {
    const auto noted = digests_.find(stamp.text);
    return noted == digests_.end() ? "" : noted->second;
}

void Record::note(const Stamp& stamp, const std::string& digest) {
    if (!exists_ || !stamp.is_settled || !digests_.try_emplace(stamp.text, digest).second) return;
    const int file = open(record_path(output_).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0) return;
    // NFS appends safely only under a lock. If another has it, or the caller does, the note can wait.
    if (flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        write_all(file, fmt::format("\nseen\t{}\t{}\t.", stamp.text, digest));
    close(file);
}

void Record::add(const Making& making) {
    const int file = open_record(output_);
    const bool is_written = write_all(file, row_of(making)) && fdatasync(file) == 0;
    const Error failure = cannot_write(output_);
    close(file);
    if (!is_written) throw Error(failure);
    exists_ = true;
    makings_.push_back(making);
}

void Record::attach(const Making& making) const {
    const std::string row = row_of(making);
    setxattr(output_.c_str(), attribute, row.data(), row.size(), 0);
}

void Record::remove() const {
    std::error_code harmless;
    fs::remove(record_path(output_), harmless);
}

Record::Lock::Lock(const fs::path& output) : file_(open_record(output)) {
    while (flock(file_, LOCK_EX) != 0 && errno == EINTR) {
    }
}

Record::Lock::~Lock() { close(file_); }

const std::string& FileContent::digest(Record& record) {
    if (stamp_.text.empty()) return digest_;
    if (digest_.empty()) digest_ = record.noted_digest(stamp_);
    if (digest_.empty()) digest_ = digest_of_file(path_);
    record.note(stamp_, digest_);
    return digest_;
}

bool FileContent::gave(const Making& making, Record& record) {
    return !stamp_.text.empty() && (making.input == stamp_.text || making.input == digest(record));
}

}  // namespace earscore
