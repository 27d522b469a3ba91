#include <gmock/gmock.h>

#include <filesystem>

#include "satura/optimizer.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;
using testing::StartsWith;

class Batch : public testing::Test {
 protected:
  Batch() {
    fs::create_directories(in_ / "deep er/é");
    for (const char* name : kNames) write_words(in_ / name, example());
    write_text(in_ / "notes.txt", "not a module");
  }

  static const std::vector<uint32_t>& example() {
    static const std::vector<uint32_t> words = compile_glsl(source_dir() / "examples/lighting.frag");
    return words;
  }

  static Finished batch(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {binary_dir() / "satura", "batch"});
    return run_program(arguments);
  }

  static void expect_outputs(const fs::path& folder, Level level = Level::saturate) {
    for (const char* name : kNames)
      EXPECT_TRUE(read_words(folder / name) == optimize(example(), {level}).words) << name;
  }

  static constexpr std::array kNames = {"a.spv", "deep er/b.frag.spv", "deep er/é/c.spv"};
  ScratchDir scratch_;
  fs::path in_ = scratch_ / "in", out_ = scratch_ / "new/out";
};

TEST_F(Batch, GivesTheBytesOfSingleRunsOnAnyNumberOfThreads) {
  for (const char* threads : {"1", "3"}) {
    fs::remove_all(out_);
    const Finished finished = batch({in_, "-o", out_, "-j", threads, "-Os"});
    EXPECT_EQ(finished.status, 0);
    EXPECT_THAT(finished.out, StartsWith("3 optimized, 0 unchanged, 0 failed; "));
    EXPECT_EQ(finished.err, "") << "there is no terminal to draw on";
    expect_outputs(out_, Level::size);
    EXPECT_FALSE(fs::exists(out_ / "notes.txt"));
  }
}

TEST_F(Batch, ReportsABadFileAndGoesOn) {
  write_text(in_ / "bad.spv", "12345678901234567890");
  const Finished finished = batch({in_, "-o", out_});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, StartsWith("error: " + (in_ / "bad.spv").string() + ": "));
  EXPECT_THAT(finished.out, StartsWith("3 optimized, 0 unchanged, 1 failed; "));
  EXPECT_FALSE(fs::exists(out_ / "bad.spv"));
  expect_outputs(out_);
}

TEST_F(Batch, DoesNotReadItsOwnOutputsOrFollowCycles) {
  fs::create_directory_symlink(in_, in_ / "again");
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(batch({in_, "-o", in_ / "out"}).out, StartsWith("3 optimized"));
  EXPECT_EQ(batch({in_ / "deep er", "-o", in_ / "deep er"}).status, 0);
  EXPECT_TRUE(read_words(in_ / kNames[1]) == optimize(example()).words);
}

TEST_F(Batch, NamesWhatItCannotUse) {
  EXPECT_THAT(batch({scratch_ / "none", "-o", out_}).err, HasSubstr("none: cannot read the folder"));
  fs::create_directory(scratch_ / "empty");
  EXPECT_THAT(batch({scratch_ / "empty", "-o", out_}).err, HasSubstr("holds no .spv file"));
  EXPECT_THAT(batch({in_, "-o", in_ / "notes.txt"}).err, HasSubstr("cannot create its folder"));
  const Finished finished = batch({in_, "-o", out_, "--option", "no_such"});
  EXPECT_EQ(std::ranges::count(finished.err, '\n'), 1) << finished.err;
  EXPECT_EQ(finished.status, 1);
}

}  // namespace
}  // namespace satura::test
