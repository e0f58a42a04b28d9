#include "posix/write_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <list>
#include <random>

#include "earscore/error.h"

namespace earscore {
namespace {

/// A file written out beside its target. It has no name until it is published, so not even a kill leaves it behind;
/// on a file system that cannot do that, it has a hidden one.
class Draft {
public:
    Draft(const std::filesystem::path& target, Existing existing)
        : target_(target),
          hidden_(target.parent_path() / (".earscore-" + std::to_string(std::random_device()()))),
          existing_(existing) {
        std::error_code reported_on_opening;
        std::filesystem::create_directories(target.parent_path(), reported_on_opening);
        file_ = open((target.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
        is_named_ = file_ < 0;
        if (is_named_) file_ = open(hidden_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
        check(file_ >= 0);
        // A private file stays private when it is replaced. Only file systems without permissions refuse this.
        if (struct stat earlier{}; stat(target.c_str(), &earlier) == 0) fchmod(file_, earlier.st_mode & 0777U);
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        close(file_);
        if (is_named_) unlink(hidden_.c_str());
    }

    void write(std::string_view bytes) const { check(write_all(file_, bytes) && fdatasync(file_) == 0); }

    void publish() {
        if (!is_named_) {
            if (link_as(target_)) return;
            check(errno == EEXIST && existing_ == Existing::replace);
            is_named_ = link_as(hidden_);
            check(is_named_);
        }
        check(existing_ == Existing::replace ? rename_over() : rename_unless_taken());
    }

private:
    bool rename_over() const { return std::rename(hidden_.c_str(), target_.c_str()) == 0; }

    /// FAT has no links, NFS no exclusive renaming, and some FUSE file systems neither: there an empty file takes the
    /// name first. Each way fails if the name is taken.
    bool rename_unless_taken() const {
        if (renameat2(AT_FDCWD, hidden_.c_str(), AT_FDCWD, target_.c_str(), RENAME_NOREPLACE) == 0) return true;
        if (linkat(AT_FDCWD, hidden_.c_str(), AT_FDCWD, target_.c_str(), 0) == 0) return true;
        const int placeholder = open(target_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
        return placeholder >= 0 && close(placeholder) == 0 && rename_over();
    }

    bool link_as(const std::filesystem::path& name) const {
        const std::string self = "/proc/self/fd/" + std::to_string(file_);
        return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    }

    void check(bool succeeded) const {
        if (!succeeded)
            throw Error("cannot write " + target_.string() + " (" + std::generic_category().message(errno) + ")");
    }

    std::filesystem::path target_, hidden_;
    Existing existing_;
    int file_ = -1;
    bool is_named_ = false;
};

}  // namespace

void write_files(const std::vector<OutputFile>& fresh, const std::vector<OutputFile>& replacing) {
    std::list<Draft> drafts;
    for (const OutputFile& file : fresh) {
        std::error_code reported_on_writing;
        if (std::filesystem::exists(file.path, reported_on_writing)) throw Error(file.path.string() + " exists");
        drafts.emplace_back(file.path, Existing::keep).write(file.bytes);
    }
    for (const OutputFile& file : replacing) drafts.emplace_back(file.path, Existing::replace).write(file.bytes);
    for (Draft& draft : drafts) draft.publish();
}

void write_files(const std::vector<OutputFile>& files, Existing existing) {
    const std::vector<OutputFile> none;
    write_files(existing == Existing::keep ? files : none, existing == Existing::keep ? none : files);
}

bool write_all(int file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(file, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    return true;
}

}  // namespace earscore
