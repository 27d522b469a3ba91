#include <gmock/gmock.h>

#include <filesystem>

#include "satura/optimizer.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;
using testing::StartsWith;
using Arguments = std::vector<std::string>;
using Words = std::vector<uint32_t>;

constexpr std::string_view kOldOutput = "the previous output";

const Words& example() {
  static const Words words = compile_glsl(source_dir() / "examples/lighting.frag");
  return words;
}

class CommandLine : public testing::Test {
 protected:
  CommandLine() {
    write_words(in_, example());
    write_text(out_, kOldOutput);
  }

  static Finished run(const std::string& tool, Arguments arguments,
                      const std::string& path = SATURA_VALIDATOR_DIR) {
    arguments.insert(arguments.begin(), {"env", "PATH=" + path, binary_dir() / tool});
    return run_program(arguments);
  }
  static Finished opt(const Arguments& arguments) { return run("satura-opt", arguments); }

  // For redirections. The script finds the tool, the input and the output in $0, $1 and $2.
  Finished shell(const std::string& script) const {
    return run_program({"sh", "-c", script, binary_dir() / "satura-opt", in_, out_});
  }

  void expect_optimized(const Finished& finished, const std::string& file,
                        Level level = Level::saturate) const {
    EXPECT_EQ(finished.status, 0);
    EXPECT_EQ(finished.out + finished.err, "");
    EXPECT_TRUE(read_words(file) == optimize(example(), {level}).words);
  }

  void expect_error(const Finished& finished, const std::string& start) const {
    EXPECT_EQ(finished.status, 1);
    EXPECT_THAT(finished.err, StartsWith("error: " + start));
    EXPECT_EQ(finished.out, "");
    EXPECT_EQ(read_text(out_), kOldOutput);
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch_.path()), {}), 2) << "a file was left behind";
  }

  ScratchDir scratch_;
  std::string in_ = scratch_ / "in {é}.spv", out_ = scratch_ / "out.spv";
};

TEST_F(CommandLine, ChoosesTheLevel) {
  expect_optimized(opt({in_, "-o", out_}), out_, Level::copy);
  EXPECT_EQ(read_text(out_), read_text(in_));
  expect_optimized(opt({"-O0", in_, "-o", out_}), out_, Level::none);
  expect_optimized(opt({"-O", in_, "-o", out_}), out_);
  expect_optimized(opt({"-o", out_, in_, "-O1"}), out_, Level::simplify);
  expect_optimized(opt({"-O", "-O0", "-o", out_, in_}), out_, Level::none);
}

TEST_F(CommandLine, RefusesBadArguments) {
  expect_error(opt({in_}), "-o is required");
  expect_error(opt({in_, "-o", out_, "--fast"}), "unknown flag --fast");
  expect_error(opt({in_, "-o", out_, "-O2"}), "unknown level -O2");
  expect_error(opt({in_, in_, "-o", out_}), "unexpected argument " + in_);
}

TEST_F(CommandLine, AnswersVersionAndHelp) {
  for (const std::string tool : {"satura-opt", "satura"}) {
    EXPECT_EQ(run(tool, {"--version"}).out, tool + " " + version() + "\n");
    const Finished help = run(tool, {"--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Usage: " + tool));
  }
}

TEST_F(CommandLine, BadInputLeavesTheOutputAlone) {
  const std::string whole = read_text(in_);
  const std::pair<std::string, std::string> cases[] = {
      {"", "not SPIR-V"},
      {"#version 450\n", "not SPIR-V: it is GLSL source; run glslang"},
      {"; SPIR-V", "not SPIR-V: it is assembly text; run spirv-as"},
      {whole.substr(0, 8), "the module is cut short"},
      {whole.substr(0, whole.size() - 1), "the module is cut short"},
      {whole.substr(0, whole.size() - 4), "word "},
  };
  for (const auto& [bytes, cause] : cases) {
    write_text(in_, bytes);
    expect_error(opt({in_, "-o", out_}), in_ + ": " + cause);
  }
}

TEST_F(CommandLine, NamesTheFileThatCannotBeUsed) {
  const std::string missing = scratch_ / "no/such.spv";
  const std::string folder = scratch_.path();
  expect_error(opt({missing, "-o", out_}), missing + ": cannot read: No such file");
  expect_error(opt({folder, "-o", out_}), folder + ": cannot read: Is a directory");
  expect_error(opt({"-O", in_, "-o", missing}), missing + ": cannot write: No such file");
  expect_error(opt({"-O", in_, "-o", folder}), folder + ": cannot write: Is a directory");
  expect_error(shell(R"("$0" -O "$1" -o - >&-)"), "standard output: cannot write");
}

TEST_F(CommandLine, AWriteThatFailsMidwayLeavesTheOutputAlone) {
  expect_error(shell(R"(ulimit -f 1; "$0" -O "$1" -o "$2")"), out_ + ": cannot write: File too large");
}

TEST_F(CommandLine, AFullDeviceIsReported) {
  expect_error(opt({in_, "-o", "/dev/full"}), "/dev/full: cannot write: No space left on device");
}

TEST_F(CommandLine, RunningOutOfMemoryLeavesTheOutputAlone) {
#ifdef SATURA_IS_SANITIZED
  GTEST_SKIP() << "a sanitizer cannot start under a cap on memory";
#endif
  // OpNop takes a word in the file, and many more once it is decoded.
  Words words = example();
  words.insert(words.begin() + 5, 4'000'000, 0x10000);
  write_words(in_, words);
  expect_error(shell(R"(ulimit -v 100000; exec "$0" -O "$1" -o "$2")"), in_ + ": out of memory");
}

TEST_F(CommandLine, WarnsOfAModuleThatItPassesThrough) {
  Words newer = example();
  newer.push_back(1 << 16 | 0xfff0);
  write_words(in_, newer);
  const Finished finished = opt({"-O", in_, "-o", out_});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, StartsWith("warning: " + in_ + ": left unchanged: "));
  EXPECT_THAT(finished.err, HasSubstr("opcode 65520"));
  EXPECT_TRUE(read_words(out_) == newer);
}

TEST_F(CommandLine, ReplacesItsInputAndKeepsTheMode) {
  fs::permissions(in_, fs::perms{0640});
  expect_optimized(opt({"-O", in_, "-o", in_}), in_);
  EXPECT_EQ(fs::status(in_).permissions(), fs::perms{0640});
}

TEST_F(CommandLine, WritesThroughLinks) {
  const std::string link = scratch_ / "link";
  fs::create_symlink("dangling", link);
  fs::create_symlink("new.spv", scratch_ / "dangling");
  for (int round = 0; round < 2; ++round)
    expect_optimized(opt({"-O", in_, "-o", link}), scratch_ / "new.spv");
  EXPECT_TRUE(fs::is_symlink(link));

  fs::create_symlink("loop", scratch_ / "loop");
  EXPECT_THAT(opt({"-O", in_, "-o", scratch_ / "loop"}).err, HasSubstr("cannot write: Too many levels"));
}

TEST_F(CommandLine, WorksInPipes) {
  for (const char* script :
       {R"(cat "$1" | "$0" -O -o - | cat >"$2")", R"("$0" -O - -o /dev/stdout <"$1" >"$2")",
        R"(mkfifo "$2.pipe"; cat "$2.pipe" >"$2" & "$0" -O "$1" -o "$2.pipe"; wait)"}) {
    write_text(out_, kOldOutput);
    expect_optimized(shell(script), out_);
  }
  EXPECT_TRUE(fs::is_fifo(out_ + ".pipe"));
}

TEST_F(CommandLine, ValidateAddsTheKhronosChecks) {
  // Only spirv-val asks for the capability.
  write_words(in_, assemble(R"(OpCapability Shader
                               OpCapability Linkage
                               OpMemoryModel Logical GLSL450
                               %long = OpTypeInt 64 0)"));
  const Finished refused = opt({"-O", "--validate", in_, "-o", out_});
  expect_error(refused, in_ + ": spirv-val: ");
  EXPECT_THAT(refused.err, HasSubstr("Int64"));

  write_words(in_, example());
  expect_error(run("satura-opt", {"-O", "--validate", in_, "-o", out_}, scratch_.path()),
               in_ + ": cannot run spirv-val");
  expect_optimized(opt({"-O", "--validate", in_, "-o", out_}), out_);
}

TEST_F(CommandLine, PrintShowsTextThatItReadsBack) {
  const Finished printed = run("satura", {"print", in_});
  EXPECT_EQ(printed.status, 0);
  EXPECT_THAT(printed.out, HasSubstr("call @shade("));
  write_text(in_, printed.out);
  EXPECT_EQ(run("satura", {"print", in_}).out, printed.out);

  write_text(in_, "fn @f() -> i32 {\n  %x = iadd 2, 3\n  return %x\n}");
  EXPECT_THAT(run("satura", {"print", in_}).out, HasSubstr("iadd 2, 3"));
  EXPECT_THAT(run("satura", {"print", "-O1", in_}).out, HasSubstr("return 5"));
}

TEST_F(CommandLine, PrintNamesMistakes) {
  expect_error(run("satura", {"print", "--validate", in_}), "--validate is for satura-opt");
  write_text(in_, "\nfn @f() { frob }");
  expect_error(run("satura", {"print", in_}), in_ + ":2:11: unknown instruction");
  write_words(in_, Words{1, 2, 3});
  expect_error(run("satura", {"print", in_}), in_ + ": not SPIR-V");
  expect_error(run("satura", {"show", in_}), "unexpected argument show");
  expect_error(run("satura", {}), "A subcommand is required");
}

TEST_F(CommandLine, TheLibraryExampleWorks) { expect_optimized(run("optimize_file", {in_, out_}), out_); }

}  // namespace
}  // namespace satura::test
