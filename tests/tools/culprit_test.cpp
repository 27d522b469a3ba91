// The flags of docs/troubleshooting.md, on IR text and a rule that is wrong.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Culprit : public testing::Test {
 protected:
  Culprit() {
    write_text(rules_, "wrong: ixor(a, 5) => a\n");
    write_text(input_,
               "\xef\xbb\xbf"
               "fn\t@f(%x: i32, %y: f32) -> (i32, f32) {\r\n"
               "  %a = udiv %x, 8\r\n  %b = ixor %a, 5\r\n  %c = umod %b, 1024\r\n"
               "  %z = fadd %y, 0.0\r\n  return %c, %z\r\n}\r\n");
  }

  Finished optimize(std::vector<std::string> flags) {
    flags.insert(flags.begin(), {binary_dir() / "satura-opt", input_, "-o", output_});
    return run_program(flags);
  }

  ScratchDir scratch_;
  std::string rules_ = scratch_ / "my.rules", input_ = scratch_ / "in.ir", output_ = scratch_ / "out.spv";
};

TEST_F(Culprit, IrTextIsOptimizedWithItsOwnFloatFreedoms) {
  const Finished finished = optimize({"-O", "--check"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(finished.err, "");
  EXPECT_THAT(disassemble(read_words(output_)), HasSubstr("OpShiftRightLogical"));
  EXPECT_THAT(disassemble(read_words(output_)), HasSubstr("OpFAdd"));

  write_text(input_, "fn @f() {\n  nonsense\n}");
  EXPECT_THAT(optimize({"-O"}).err, testing::StartsWith("error: " + input_ + ":2:"));
}

TEST_F(Culprit, CheckWritesNothingIfTheOutputDiffers) {
  const Finished finished = optimize({"--rules", rules_, "--check"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("--check: the output is different: "));
  EXPECT_FALSE(std::filesystem::exists(output_));
}

TEST_F(Culprit, CheckWarnsIfItCannotTell) {
  write_text(input_, "fn @f() {\n  unreachable\n}");
  const Finished finished = optimize({"-O", "--check"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, HasSubstr("warning: --check cannot tell"));
}

TEST_F(Culprit, TheLimitFindsItAndDisablingCuresIt) {
  EXPECT_EQ(optimize({"--rules", rules_, "--check", "--rewrite-limit", "1"}).status, 0);
  EXPECT_EQ(optimize({"--rules", rules_, "--check", "--rewrite-limit", "2"}).status, 1);
  EXPECT_EQ(optimize({"--rules", rules_, "--rewrite-limit=2"}).err,
            "warning: rewrite 2, the last within the limit, is wrong\n");
  EXPECT_THAT(optimize({"-O", "--rewrite-limit=1000"}).err, HasSubstr("the limit was not reached: "));
  EXPECT_EQ(optimize({"--rules", rules_, "--check", "--disable-rule", "wrong"}).status, 0);
  EXPECT_THAT(optimize({"--disable-rule", "wrong"}).err, HasSubstr("error: there is no rule \"wrong\""));
  EXPECT_THAT(optimize({"--rewrite-limit", "-1"}).err, HasSubstr("takes a number"));
}

TEST_F(Culprit, GeneratorsObeyBothFlags) {
  write_words(input_, compile_glsl(source_dir() / "examples/lighting.frag"));
  const auto explain = [&](const char* flag) {
    return run_program({binary_dir() / "satura", "explain", flag, input_}).out;
  };
  EXPECT_THAT(explain("-O"), HasSubstr("pull_scale"));
  EXPECT_THAT(explain("--disable-rule=pull_scale"), Not(HasSubstr("pull_scale")));
  EXPECT_THAT(explain("--rewrite-limit=0"), HasSubstr("Expressions changed: 0,"));
}

TEST_F(Culprit, CheckComparesWithTheSameSpecialization) {
  write_words(input_, compile_glsl(source_dir() / "tests/api/features.comp"));
  const Finished finished = optimize({"-O", "--freeze-spec-const", "--strip-debug", "--check"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_EQ(finished.err, "");
}

}  // namespace
}  // namespace satura::test
