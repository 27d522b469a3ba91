// `satura check --prove` and `satura batch --prove`.
#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/tools.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Commands : public testing::Test {
 protected:
  std::string shader(const std::string& name, const std::string& code) {
    write_text(scratch_ / "a.comp",
               "#version 460\nlayout(binding = 0) buffer Data { uint u, v; float x; };\nvoid main() {\n" +
                   code + "\n}\n");
    fs::create_directories(fs::path(scratch_ / name).parent_path());
    write_words(scratch_ / name, compile_glsl(scratch_ / "a.comp", kDefaultEnvironment, {"-g"}));
    return scratch_ / name;
  }

  static Finished satura(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), binary_dir() / "satura");
    return run_program(arguments);
  }

  ScratchDir scratch_;
};

TEST_F(Commands, CheckHasThreeVerdicts) {
  const std::string original = shader("a/one.spv", "u = v * 3u + v;"),
                    reals = shader("a/two.spv", "x = x * 3.0 + x;");
  const Finished proved = satura({"check", "--prove", original, shader("b/one.spv", "u = v << 2;")});
  EXPECT_EQ(proved.status, 0);
  EXPECT_EQ(proved.out, "proved: every result agrees on bits\n");
  EXPECT_THAT(satura({"check", "--prove", reals, reals}).out,
              StartsWith("proved: floats with freedoms agree over the reals"));

  const Finished different = satura({"check", "--prove", reals, shader("b/two.spv", "x = x * 5.0;")});
  EXPECT_EQ(different.status, 1);
  EXPECT_THAT(different.out, StartsWith("different: "));

  // Right, but the loops do not keep step.
  const Finished open =
      satura({"check", "--prove",
              shader("sum.spv", "uint s = 0; for (uint i = 0; i < (v & 0xfu); ++i) s += 2u; u = s;"),
              shader("product.spv", "u = (v & 0xfu) * 2u;")});
  EXPECT_EQ(open.status, 3);
  EXPECT_THAT(open.out, AllOf(StartsWith("no proof: "), HasSubstr("a.comp:4"),
                              HasSubstr("\nthe test: no difference found")));

  const Finished folders = satura({"check", "--prove", scratch_ / "a", scratch_ / "b"});
  EXPECT_EQ(folders.status, 1);
  EXPECT_THAT(folders.out, HasSubstr("2 modules: 1 proved, 1 different, 0 without a proof"));
  EXPECT_EQ(satura({"check", "--prove", original, original, original, original}).status, 2);
}

TEST_F(Commands, BatchWritesNothingForADifference) {
  shader("in/right.spv", "x = x * 2.0 * 3.0;");
  shader("in/wrong.spv", "u = v / 3u;");
  write_text(scratch_ / "wrong.rules", "wrong: udiv(a, 3) => a >> 2\n");
  const Finished run = satura({"batch", scratch_ / "in", "-o", scratch_ / "out", "-O", "--prove", "--rules",
                               scratch_ / "wrong.rules", "--report", scratch_ / "report.json"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.out, StartsWith("1 optimized, 0 unchanged, 1 failed; 1 proved;"));
  EXPECT_THAT(run.err, HasSubstr("wrong.spv: --prove: the output is different"));
  EXPECT_TRUE(fs::exists(scratch_ / "out/right.spv"));
  EXPECT_FALSE(fs::exists(scratch_ / "out/wrong.spv"));
  EXPECT_THAT(read_text(scratch_ / "report.json"),
              AllOf(HasSubstr(R"("proof": "proved")"), HasSubstr(R"("proof": "the output is different")")));
}

TEST_F(Commands, BatchWarnsOfWhatItCannotProve) {
  shader("in/rare.spv", "u = u * u * 0x9e3779b1u + 7u < 5u ? 1u : v;");
  // Wrong on so few inputs that the test finds none.
  write_text(scratch_ / "wrong.rules", "wrong: ult(iadd(a, 7), 5) => a + 7 < 4\n");
  const Finished run = satura({"batch", scratch_ / "in", "-o", scratch_ / "out", "-O", "--prove", "--rules",
                               scratch_ / "wrong.rules"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("; 0 proved;"));
  EXPECT_THAT(run.err, AllOf(HasSubstr("rare.spv: no proof: exact simplification: "),
                             HasSubstr("the test found no difference")));
  EXPECT_TRUE(fs::exists(scratch_ / "out/rare.spv"));
}

}  // namespace
}  // namespace satura::test
