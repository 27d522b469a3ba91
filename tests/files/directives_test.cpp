// A check that cannot fail would hide every fault behind it.
#include "tests/files/directives.h"

#include <gmock/gmock.h>

#include <stdexcept>

namespace satura::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view kOutput = R"(fn @f(%x: i32) -> i32 {
  %top = ushr %x, 24
  %low = iand %top, -15
  return %low
}

fn @g(%x: f32) -> f32 {
  %y = fmul %x, 1.5
  return %y
}
)";

std::string failures(const std::string& text) {
  return failed_checks(Directives("// run: simplify\n" + text).runs.at(0).checks, kOutput);
}

TEST(Checks, MatchInOrder) {
  EXPECT_EQ(failures("// check: ushr\n// check:   iand   %top"), "");
  EXPECT_EQ(failures("// check: iand\n// check: ushr"),
            "line 3: `ushr` does not follow `%low = iand %top, -15`\n");
  EXPECT_NE(failures("// check: ushr\n// check: ushr"), "");
}

TEST(Checks, NextLooksAtOneLine) {
  EXPECT_EQ(failures("// check: ushr\n// check-next: iand"), "");
  EXPECT_NE(failures("// check: ushr\n// check-next: return"), "");
}

TEST(Checks, NotAndCountSeeAllLines) {
  EXPECT_EQ(failures("// check-not: imul\n// check-count: 2 return"), "");
  EXPECT_EQ(failures("// check: return\n// check-not: ushr"), "line 3: `ushr` is on 1 lines, not 0\n");
  EXPECT_NE(failures("// check-count: 1 return"), "");
}

TEST(Checks, NeverMatchPartOfAWord) {
  for (const std::string pattern : {"%to", "shr", "%x, 2", "%x, 1", "5", "15"}) {
    EXPECT_NE(failures("// check: " + pattern), "") << pattern;
  }
}

TEST(Checks, WildcardStandsForAnythingOnTheLine) {
  EXPECT_EQ(failures("// check: %l... = iand ..., -15"), "");
  EXPECT_EQ(failures("// check: ...shr"), "");
  EXPECT_NE(failures("// check: ushr ... iand"), "");
}

TEST(Checks, NeverMatchThemselvesInEmbeddedSource) {
  const std::string source = "// run: none\n// check: OpFMul\n";
  EXPECT_NE(failed_checks(Directives(source).runs[0].checks, "OpSource \"" + source + "\""), "");
}

TEST(Checks, InsideAFunctionSeeOnlyThatFunction) {
  EXPECT_EQ(failures("fn @g() {\n  // check-not: ushr\n}\n// check: ushr"), "");
  EXPECT_EQ(failures("fn @g() { return }  // check-not: ushr\n// check: ushr"), "");
  EXPECT_NE(failures("fn @g() {\n  // check: ushr\n}"), "");
  EXPECT_THAT(failures("fn @gone() {\n  // check-not: ushr\n}"), HasSubstr("no function @gone"));
}

TEST(Directives, EachRunOwnsTheChecksAfterIt) {
  const Directives directives(
      "; target: spv1.0\r\n; run: none\r\n; check: a\r\n; run: simplify saturate\r\nOpNop ; check: b\r\n");
  EXPECT_EQ(directives.setting("target"), "spv1.0");
  ASSERT_EQ(directives.runs.size(), 2);
  EXPECT_FALSE(directives.runs[1].includes(Level::none));
  EXPECT_TRUE(directives.runs[1].includes(Level::saturate));
  EXPECT_EQ(directives.runs[1].checks.at(0).pattern, "b");
}

TEST(Directives, MistakesAreErrors) {
  for (const char* text :
       {"\n// check: a", "\n// run: fast", "// run: none\n// check-no: a",
        "// run: none\n// check:", "// run: none\n// CHECK: a", "// run: none\n// check-count: a"}) {
    EXPECT_THAT([&] { Directives{text}; }, ThrowsMessage<std::runtime_error>(HasSubstr("line 2: "))) << text;
  }
}

}  // namespace
}  // namespace satura::test
