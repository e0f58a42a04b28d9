#include "earscore/collection.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <fstream>
#include <future>
#include <set>

#include "collection/recipe.h"
#include "collection/record.h"
#include "posix/read_file.h"

namespace earscore {
namespace {

namespace fs = std::filesystem;

class InAFolder : public testing::Test {
protected:
    void SetUp() override {
        std::string pattern = fs::temp_directory_path() / "earscore-test-XXXXXX";
        folder = mkdtemp(pattern.data());
    }
    void TearDown() override { fs::remove_all(folder); }

    /// A collection of one file.
    Job job() const {
        fs::create_directory(folder / "in");
        fs::copy(EARSCORE_EXAMPLES "/minuet-rendered-midi.mid", folder / "in/take.mid");
        return plan_jobs({folder / "in"}, folder / "out", {Format::tsv, Format::mxl}, false).front();
    }

    fs::path folder;
    const Models models;
};

/// From now on this thread finds no O_TMPFILE, as on NFS or FAT, and none of these system calls.
void lose_abilities(const std::vector<std::uint32_t>& calls) {
    std::vector<sock_filter> filter{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
    const sock_filter refuse = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EOPNOTSUPP);
    for (const std::uint32_t call : calls)
        filter.insert(filter.end(), {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), refuse});
    filter.insert(filter.end(), {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
                                 BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
                                 BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_TMPFILE & ~O_DIRECTORY, 0, 1), refuse,
                                 BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)});
    const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
    ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
    ASSERT_LT(open(".", O_TMPFILE | O_WRONLY, 0600), 0);
}

TEST_F(InAFolder, WithoutUnnamedFilesOneThatAppearsMeanwhileIsKept) {
    for (const std::vector<std::uint32_t>& lacking :
         {std::vector<std::uint32_t>{}, {SYS_renameat2}, {SYS_renameat2, SYS_linkat}}) {
        const fs::path file = folder / std::to_string(lacking.size()) / "a.txt";
        std::async(std::launch::async, [&] {
            lose_abilities(lacking);
            // The first appears after the second has been found missing.
            EXPECT_THROW(write_files({{file, "first"}, {file, "second"}}, Existing::keep), Error);
        }).get();
        EXPECT_EQ(read_file(file), "first");
        EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
    }
}

TEST_F(InAFolder, DigestsStayThoseThatRecordsHold) {
    EXPECT_EQ(digest_of("earscore 0.3"), "e500c411597ad381");
    const std::string bytes(200'003, 'a');
    write_files({{folder / "a", bytes}}, Existing::keep);
    EXPECT_EQ(digest_of_file(folder / "a"), digest_of(bytes));
    EXPECT_NE(digest_of(bytes + '\0'), digest_of(bytes));
}

TEST(Recipe, EveryOptionChangesItAndTheThreadsDoNot) {
    const Models models;
    std::set recipes{recipe_of({}, models)};
    for (const Option& option : transcription_options()) {
        bool changes = false;
        for (const char* text : {"true", "3/4", "0.7", "16", "3", "C4", "Bb", "440", "415", "violin", "easy", "letter",
                                 "7", "pedal", "DADGAD"}) {
            Settings settings;
            try {
                set_option(settings, option.name, text);
            } catch (const Error&) {
                continue;
            }
            changes = recipes.insert(recipe_of(settings, models)).second;
            if (changes) break;
        }
        EXPECT_TRUE(changes) << option.name;
    }
    EXPECT_EQ(recipe_of({.transcribe = {.hearing = {.threads = 7}}}, models), recipe_of({}, models));
}

TEST_F(InAFolder, OfWorkersWithOneJobOneWritesAndNoneFails) {
    const Job same = job();
    std::multiset<Outcome::Status> statuses;
    for (const Outcome& outcome : run_jobs({same, same, same}, models, {.transcribe = {.hearing = {.threads = 3}}}))
        statuses.insert(outcome.status);
    EXPECT_EQ(statuses, (std::multiset{Outcome::written, Outcome::skipped, Outcome::skipped}));
    EXPECT_EQ(run_job(same, models, {}).full_message(), "done before");
}

TEST_F(InAFolder, ARunKilledBetweenTheRecordAndTheOutputIsMadeUpFor) {
    const Job take = job();
    const Settings in_f{.transcribe = {.hints = {.key = Key{-1}}}};
    const fs::path table = folder / "out/take.tsv";
    run_job(take, models, {});
    const std::string before = read_file(table);
    std::ofstream(folder / "out/.earscore/take.tsv.record", std::ios::app) << "\nmade\tcut off";
    run_job(take, models, in_f);
    write_files({{table, before}}, Existing::replace);
    const Outcome outcome = run_job(take, models, in_f);
    EXPECT_EQ(outcome.status, Outcome::written);
    EXPECT_EQ(names_of(outcome.outputs), table);
    EXPECT_NE(read_file(table), before);
}

TEST_F(InAFolder, AFileSavedWhileTheInputIsHeardIsKept) {
    fs::copy(EARSCORE_EXAMPLES "/minuet-rendered-audio.opus", folder / "take.opus");
    const Job take = plan_jobs({folder}, {}, {Format::tsv, Format::json}, true).front();
    const auto save = [&](double) { write_files({{folder / "take.tsv", "mine"}}, Existing::replace); };
    const Outcome outcome = run_job(take, models, {.transcribe = {.to = 5, .progress = save}});
    EXPECT_EQ(outcome.status, Outcome::failed);
    EXPECT_EQ(names_of(outcome.outputs), folder / "take.json");
    EXPECT_EQ(read_file(folder / "take.tsv"), "mine");
}

TEST_F(InAFolder, AFileIsNotReadAgainWhileItsStampIsTheSame) {
    const fs::path input = EARSCORE_EXAMPLES "/minuet-rendered-midi.mid";
    Record record(folder / "a.tsv");
    record.add({});
    record.note({stamp_of(input).text, false}, "too fresh to be sure of");
    record.note({stamp_of(input).text, true}, "noted");
    Record read_again(folder / "a.tsv");
    EXPECT_EQ(FileContent(input).digest(read_again), "noted");
}

}  // namespace
}  // namespace earscore
