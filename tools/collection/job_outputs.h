#pragma once

#include "collection/record.h"
#include "earscore/collection.h"

namespace earscore {

/// Decides which of a job's outputs are to be written, and writes them with their records.
class JobOutputs {
public:
    /// The job must outlive this, and its input must not have been read yet.
    JobOutputs(const Job& job, const std::string& recipe);

    void add(const std::vector<Target>& targets);

    std::vector<Target> due();

    /// Writes those of the files that are still due, and returns them. While they were made, another worker may have
    /// written one, or the user saved a file of that name.
    std::vector<Target> publish(std::vector<OutputFile> files);

    /// Names the outputs that were kept though they are not as the job would make them, and fails the outcome unless
    /// they are only the user's edits of what is done.
    void explain_kept(Outcome& outcome) const;

private:
    enum class Standing {
        missing,
        done,
        out_of_date,
        clash,    // made from another input
        edited,   // done, and changed since
        changed,  // not done, and changed since it was written
        foreign,
    };

    struct Output {
        Target target;
        Standing standing = Standing::missing;
        std::filesystem::path other_input;  // of a clash
    };

    bool is_in_a_collection() const { return job_.rerun == Rerun::resume || job_.rerun == Rerun::redo; }
    bool is_due(const Output& output) const;
    Standing standing_of(Output& output, Record& record);
    void follow_input(const Making& done, Record& record);
    Making making_of(const OutputFile& file, const std::string& input, const Record& record) const;
    std::vector<Target> publish_recorded(std::vector<OutputFile> files);

    const Job& job_;
    std::string recipe_;
    FileContent input_;
    std::vector<Output> outputs_;
};

}  // namespace earscore
