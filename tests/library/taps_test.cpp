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
             "time,bar,beat\n1.0,1,1\n1.5,1,2\n2.0,1,3\n2.5,2,1\n3.0,2,2\n",
             "Measure;Beat;Time (s)\n1;1;1\n1;2;1,5\n1;3;2\n2;1;2,5\n2;2;3\n",
             "Air in 3/4 time\nLabel Time (s) Tempo\n1.1 1.0 120\n1.2 1.5 120\n1.3 2.0 119\n2.1 2.5 90\n2.2 3.0 99\n",
             "label,time\ndb,1.0\nb,1.5\nb,2.0\ndb,2.5\nb,3.0\n",
             "time_signature,beat_time,is_downbeat\n3/4,1.0,yes\n3/4,1.5,no\n3/4,2.0,no\n3/4,2.5,yes\n3/4,3.0,no\n",
             "time,bar\n1.0,1\n1.5,1\n2.0,1\n2.5,2\n3.0,2\n",
             "time,Zählzeit\n1.0,1\n1.5,2\n2.0,3\n2.5,1\n3.0,2\n",
             "1.1\t1.0\n1.2\t1.5\n1.3\t2.0\n2.1\t2.5\n2.2\t3.0\n",
             "1;1,1\n1,5;1,2\n2;1,3\n2,5;2,1\n3;2,2\n",
             "1.0\t1.1\t1\n1.5\t1.6\t2\n2.0\t2.1\t3\n2.5\t2.6\t1\n3.0\t3.1\t2\n",
             "1.0\t1.5\t1.1\n1.5\t2.0\t1.2\n2.0\t2.5\t1.3\n2.5\t3.0\t2.1\n3.0\t3.5\t2.2\n",
             "1.0e+00 1.0e+00\n1.5e+00 0.0e+00\n2.0e+00 0.0e+00\n2.5e+00 1.0e+00\n3.0e+00 0.0e+00\n",
             "\"time\" \"label\"\n\"1\" 1.0 db\n\"2\" 1.5 b\n\"3\" 2.0 b\n\"4\" 2.5 db\n\"5\" 3.0 b\n",
             "In time,,\nby ear,,\n1,1.0,db\n2,1.5,b\n3,2.0,b\n4,2.5,db\n5,3.0,b\n",
             ",time,label\n0,1.0,db\n1,1.5,b\n2,2.0,b\n3,2.5,db\n4,3.0,b\n",
         })
        EXPECT_EQ(read_as(text), "1* 1.5 2 2.5* 3 ") << text;
}

TEST(Taps, TheNumbersOfTheRowsAreNeitherTimesNorLabels) {
    for (const char* text : {",0\n0,1.0\n1,1.5\n2,2.0\n", "1\t1,0\n2\t1,5\n3\t2,0\n", "1.0 1\n1.5 2\n2.0 3\n"})
        EXPECT_EQ(read_as(text), "1 1.5 2 ") << text;
    EXPECT_EQ(read_as("1.000\t1.1\n2.000\t1.2\n3.000\t2.1\n"), "1* 2 3* ");
}

TEST(Taps, AColumnThatTheHeaderNamesOtherwiseMarksNoDownbeat) {
    for (const char* text : {"time,track\n1.0,1\n1.5,1\n2.0,1\n", "time,confidence\n1.0,0.4\n1.5,1\n2.0,0.1\n",
                             "tempo,start,end\n99.1,1.0,1.1\n120.5,1.5,1.6\n120.1,2.0,2.1\n"})
        EXPECT_EQ(read_as(text), "1 1.5 2 ") << text;
}

TEST(Taps, TheNumbersOfTheBarsGiveTheDownbeats) {
    EXPECT_EQ(read_as("bar,time\n1,1.0\n2,2.5\n3,4.0\n"), "1* 2.5* 4* ");
    EXPECT_EQ(read_as("0 1.0\n1 1.5\n1 2.0\n2 2.5\n"), "1 1.5* 2 2.5* ");
}

TEST(Taps, ColumnsThatCouldBeReadInTwoWaysAreRefused) {
    for (const char* text : {
             "1\t1\t1.0\n1\t2\t1.5\n1\t3\t2.0\n2\t1\t2.5\n",  // bar, beat and time
             "1.0 1 1\n1.5 1 2\n2.0 1 3\n2.5 2 1\n",
             "44100,1.0\n66150,1.5\n88200,2.0\n",
             "0.5 0.35\n1.0 0.94\n1.5 1.42\n",
             "1.0 1.4 440\n1.5 1.9 392\n2.0 2.4 523\n",
         })
        EXPECT_TRUE(read_as(text).starts_with("which column holds the times")) << text << read_as(text);
    EXPECT_EQ(read_as("1.0 0\n1.5 1\n2.0 2\n2.5 0\n"), "column 2 counts from 0; give each downbeat a 1");
}

TEST(Taps, ARowThatIsNoTimeIsNamed) {
    EXPECT_EQ(read_as("NaN db\n1.5 b\n2.0 b\n"), "line 1: \"NaN\" is not a number");
    EXPECT_EQ(read_as("label,time\n1.1,\n1.2,\n2.1,\n"), "line 2: \"\" is not a number");
    EXPECT_EQ(read_as("label,time\ndb,1.O\nb,1.5\nb,2.0\n"), "line 2: \"1.O\" is not a number");
    EXPECT_EQ(read_as("1.0,db\n1.5,b\nTotal: 2 beats\n"), "line 3: \"Total: 2 beats\" is not a number");
    EXPECT_EQ(read_as("1.O db\n1.5 b\n2.0 b\n"), "line 1: \"1.O\" is not a number");
}

}  // namespace
}  // namespace earscore
