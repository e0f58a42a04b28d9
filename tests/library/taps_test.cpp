#include <fmt/format.h>
#include <gtest/gtest.h>

#include "earscore/error.h"
#include "earscore/formats.h"

namespace earscore {
namespace {

/// The times, with a star on each downbeat; or the cause of the refusal.
std::string read_as(std::string_view text) {
    std::string shown;
    try {
        for (const Tap& tap : parse_taps(text)) shown += fmt::format("{}{} ", tap.time, tap.downbeat ? "*" : "");
    } catch (const Error& error) {
        return error.what();
    }
    return shown;
}

TEST(Taps, TablesAsTheyAreSavedAndTypedReadLikeACleanOne) {
    for (const char* text : {
             "1.0 db\n1.5 b\n2.0 b\n2.5 db\n3 b\n",
             "1.0\tdb\n1.5\n2.0\n2.5\tdb\n3\n",
             "1.0,db\n1.5\n2.0\n2.5,db\n3\n",
             "1.0 db,3/4\n1.5 b\n2.0 b\n2.5 db,2/4\n3 b\n",
             "4.1.2027\n1.0 db\n1.5 b\n2.0 b\n2.5 db\n3 b\n",
             "1;db\n1,5\n2\n2,5;db\n3\n",
             "1,0 1\n1,5 2\n2,0 3\n2,5 1\n3,0 2\n",
             "1,1\n\"1,5\",2\n2,3\n\"2,5\",1\n3,2\n",
             "\"1,0\",\"db\"\n\"1,5\",\"b\"\n\"2,0\",\"b\"\n\"2,5\",\"db\"\n\"3,0\",\"b\"\n,\n",
             "sep=;\r\ntime;label\r\n1,0;db\r\n1,5;b\r\n2,0;b\r\n2,5;db\r\n3,0;b\r\n;\r\n",
             "Two bars, take 1.5; slow\n1,0 db\n1,5 b\n2,0 b\n2,5 db\n3,0 b\n# 5 taps; even, I think\n",
             "1.0\u00A0db\n1.5\u00A0b\n2.0 b\n2.5 db\n3.0 b\n",
             "0:01.0 db\n0:01.5 b\n0:02.0 b\n0:02.5 db\n0:03 b\n",
             "1.0 s\tdb\n1.5 s\tb\n2.0 s\tb\n2.5 s\tdb\n3.0 s\tb\n",
             "1.0\t1.0\tdb\n\\\t100.0\t2000.0\n1.5\t1.5\tb\n2.0\t2.0\tb\n2.5\t2.5\tdb\n3.0\t3.0\tb\n",
             "1,1.0,db\n2,1.5,b\n3,2.0,b\n4,2.5,db\n5,3.0,b\n",
             "1 1.0\n2 1.5\n3 2.0\n1 2.5\n2 3.0\n",
             "beat,seconds\n1,1.0\n2,1.5\n3,2.0\n1,2.5\n2,3.0\n",
             ",time,label\n0,1.0,db\n1,1.5,b\n2,2.0,b\n3,2.5,db\n4,3.0,b\n",
         })
        EXPECT_EQ(read_as(text), "1* 1.5 2 2.5* 3 ") << text;
}

TEST(Taps, TheNumbersOfTheRowsAreNeitherTimesNorLabels) {
    for (const char* text : {",0\n0,1.0\n1,1.5\n2,2.0\n", "1\t1,0\n2\t1,5\n3\t2,0\n", "1.0 1\n1.5 2\n2.0 3\n"})
        EXPECT_EQ(read_as(text), "1 1.5 2 ") << text;
    EXPECT_EQ(read_as("1.000\t1.1\n2.000\t1.2\n3.000\t2.1\n"), "1* 2 3* ");
}

TEST(Taps, ARowThatIsNoTimeIsNamed) {
    EXPECT_EQ(read_as("1.0,db\n1.5,b\nTotal: 2 beats\n"), "line 3: \"Total: 2 beats\" is not a number");
    EXPECT_EQ(read_as("1.O db\n1.5 b\n2.0 b\n"), "line 1: \"1.O\" is not a number");
}

}  // namespace
}  // namespace earscore
