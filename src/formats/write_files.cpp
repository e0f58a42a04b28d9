#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <list>
#include <random>

#include "earscore/error.h"
#include "earscore/formats.h"
#include "platform/scratch_file.h"

namespace earscore {
namespace {

/// A file written out beside its target. It has no name until it is published, so not even a kill leaves it behind;
/// on a file system that cannot do that, it has a hidden one.
class Draft {
public:
    explicit Draft(const std::filesystem::path& target)
        : target_(target), hidden_(target.parent_path() / (".earscore-" + std::to_string(std::random_device()()))) {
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

    void publish(Existing existing) {
        if (!is_named_) {
            if (link_as(target_)) return;
            check(errno == EEXIST && existing == Existing::replace);
            is_named_ = link_as(hidden_);
            check(is_named_);
        }
        check(std::rename(hidden_.c_str(), target_.c_str()) == 0);
    }

private:
    bool link_as(const std::filesystem::path& name) const {
        const std::string self = "/proc/self/fd/" + std::to_string(file_);
        return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    }

    void check(bool succeeded) const {
        if (!succeeded)
            throw Error("cannot write " + target_.string() + " (" + std::generic_category().message(errno) + ")");
    }

    std::filesystem::path target_, hidden_;
    int file_ = -1;
    bool is_named_ = false;
};

}  // namespace

void write_files(const std::vector<OutputFile>& files, Existing existing) {
    std::list<Draft> drafts;
    for (const OutputFile& file : files) {
        std::error_code reported_on_writing;
        if (existing == Existing::keep && std::filesystem::exists(file.path, reported_on_writing))
            throw Error(file.path.string() + " exists");
        drafts.emplace_back(file.path).write(file.bytes);
    }
    for (Draft& draft : drafts) draft.publish(existing);
}

}  // namespace earscore
