#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

/// Under EARSCORE_NO_SKIPS=1, as in CI, a test that is skipped fails the run.
int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const int status = RUN_ALL_TESTS();
    const char* no_skips = std::getenv("EARSCORE_NO_SKIPS");
    if (no_skips == nullptr || std::string_view(no_skips) != "1" ||
        testing::UnitTest::GetInstance()->skipped_test_count() == 0)
        return status;
    std::fputs("A test was skipped, which EARSCORE_NO_SKIPS forbids.\n", stderr);
    return EXIT_FAILURE;
}
