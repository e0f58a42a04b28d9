#include <unistd.h>

#include <cstdio>
#include <list>
#include <memory>
#include <random>

#include "earscore/error.h"
#include "earscore/formats.h"

namespace earscore {
namespace {

/// A file written out under a hidden name beside its target, and removed unless it is published.
class Draft {
public:
    explicit Draft(const std::filesystem::path& target)
        : target_(target), path_(target.parent_path() / (".earscore-" + std::to_string(std::random_device()()))) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() { unlink(path_.c_str()); }

    void write(const std::string& bytes) const {
        const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path_.c_str(), "wbx"), std::fclose);
        check(file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
              std::fflush(file.get()) == 0 && fdatasync(fileno(file.get())) == 0);
    }

    void publish() const { check(std::rename(path_.c_str(), target_.c_str()) == 0); }

private:
    void check(bool succeeded) const {
        if (!succeeded)
            throw Error("cannot write " + target_.string() + " (" + std::generic_category().message(errno) + ")");
    }

    std::filesystem::path target_, path_;
};

}  // namespace

void write_files(const std::vector<OutputFile>& files, Existing existing) {
    std::list<Draft> drafts;
    for (const OutputFile& file : files) {
        if (existing == Existing::keep && std::filesystem::exists(file.path))
            throw Error(file.path.string() + " exists");
        drafts.emplace_back(file.path).write(file.bytes);
    }
    for (const Draft& draft : drafts) draft.publish();
}

}  // namespace earscore
