#pragma once

// What earscore knows of a file that it wrote: FOLDER/NAME has its record in FOLDER/.earscore/NAME.record.
// Rows are only ever added, and each before the file that it describes appears. So wherever a run is killed, the file
// that is there has its row, and is recognised by its digest.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "collection/digest.h"

namespace earscore {

/// One writing of an output.
struct Making {
    std::string output;  ///< its digest
    std::string input;   ///< its digest, or the text of its stamp
    std::string recipe;
    // Either of these still finds the input after the outputs' folder has moved, with it or without.
    std::string relative_path;  ///< from the output's folder
    std::string absolute_path;  ///< as a digest, so that a shared folder does not give it away

    bool is_from_same_path(const Making& other) const {
        return relative_path == other.relative_path || absolute_path == other.absolute_path;
    }
};

class Record {
public:
    /// Reads it. One that is missing or damaged knows less, and throws nothing.
    explicit Record(std::filesystem::path output);

    bool exists() const { return exists_; }
    /// The latest comes last.
    const std::vector<Making>& makings() const { return makings_; }
    /// Those that gave the bytes that the output has now: none if it has been changed since.
    std::vector<Making> true_makings();

    /// With the paths of an input filled in.
    Making making_from(const std::filesystem::path& input) const;
    std::filesystem::path input_path(const Making& making) const;

    /// A file's digest, if one is noted under its stamp. Noting is only for speed, so it may fail in silence.
    std::string noted_digest(const Stamp& stamp) const;
    void note(const Stamp& stamp, const std::string& digest);

    /// It is on the disk when this returns. Throws `Error` if it cannot be written.
    void add(const Making& making);
    /// Puts a making into an extended attribute of the output, where the file system has them. This is all that a run
    /// on one file leaves, so that it makes no hidden folder.
    void attach(const Making& making) const;
    void remove() const;

    /// While it lasts, no other thread, process or machine holds one for the same output, if the file system has locks.
    class Lock {
    public:
        explicit Lock(const std::filesystem::path& output);
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock();

    private:
        int file_;
    };

private:
    void read_rows(const std::string& text);

    std::filesystem::path output_;
    bool exists_ = false;
    std::vector<Making> makings_;
    std::map<std::string, std::string> digests_;  // by stamp
};

/// A file as it is at one moment. It is read only if no record has its digest.
class FileContent {
public:
    explicit FileContent(std::filesystem::path path) : path_(std::move(path)), stamp_(stamp_of(path_)) {}

    const Stamp& stamp() const { return stamp_; }
    /// Notes it in the record too. It is empty for a pipe. Throws `Error` if the file cannot be read.
    const std::string& digest(Record& record);
    bool gave(const Making& making, Record& record);

private:
    std::filesystem::path path_;
    Stamp stamp_;
    std::string digest_;
};

}  // namespace earscore
