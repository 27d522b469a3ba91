// Makes a test of each file in the folders beside this one. docs/testing.md explains them.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>

#include "api/pipeline.h"
#include "api/write.h"
#include "spirv/reader.h"
#include "support/bits.h"
#include "tests/files/test_file.h"
#include "tests/support/compare.h"
#include "tests/support/tools.h"
#include "text/parser.h"
#include "text/printer.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<uint32_t>;

constexpr std::array kLevels = {Level::none, Level::simplify, Level::saturate, Level::size};

class FileTest : public testing::Test {
 public:
  explicit FileTest(const fs::path& path) : file_(path) {}

  void TestBody() override {
    if (file_.needs_newer_tools()) GTEST_SKIP() << "the Khronos tools are too old for it";
    if (file_.is_ir()) return test_ir();
    test_spirv(file_.compile());
  }

 private:
  bool is_run(Level level) const {
    return std::ranges::any_of(file_.directives.runs,
                               [&](const test::Run& run) { return run.includes(level); });
  }

  void check_output(Level level, const std::string& output) const {
    std::string report;
    for (const test::Run& run : file_.directives.runs) {
      if (run.includes(level)) report += failed_checks(run.checks, output);
    }
    EXPECT_TRUE(report.empty()) << report << "\n" << output;
  }

  void compare(const Module& before, const Module& after,
               check::Placement placement = check::Placement::floating) const {
    if (file_.directives.setting("compare").starts_with("no")) return;
    EXPECT_TRUE(computes_the_same(before, after, {.placement = placement})) << print_module(after);
  }

  // Parsing verifies every function, too.
  static Module through_text(const Module& module) {
    const std::string text = print_module(module);
    Module parsed = parse_module(text, "printed text");
    EXPECT_EQ(print_module(parsed), text);
    return parsed;
  }

  void test_ir() const {
    ASSERT_FALSE(file_.directives.runs.empty()) << "it has no `run:` line";
    const Module before = parse_module(file_.text, file_.path.string());
    for (const Level level : kLevels) {
      if (!is_run(level)) continue;
      SCOPED_TRACE(level_name(level));
      Module after = parse_module(file_.text);
      run_pipeline(after,
                   {.level = level, .verify_each_pass = true, .out_of_ssa = file_.has_flag("--out-of-ssa")});
      check_output(level, print_module(after));
      through_text(after);
      compare(before, after);
      if (!file_.has("target")) continue;
      const Words words = write_spirv(after, level == Level::none ? Unused::keep : Unused::drop);
      ASSERT_EQ(file_.complaints(words), "") << disassemble(words);
      compare(before, read_spirv(words));
    }
  }

  void test_spirv(const Words& input) const {
    if (file_.has("error")) {
      EXPECT_NE(file_.complaints(input), "") << "spirv-val accepts it";
      return expect_outcome(input, Status::invalid_input, file_.directives.setting("error"));
    }
    ASSERT_EQ(file_.complaints(input), "") << "the test's own input is not valid";
    if (file_.has("unchanged"))
      return expect_outcome(input, Status::unchanged, file_.directives.setting("unchanged"));

    const Module before = read_spirv(input);
    Module reparsed = through_text(before);
    EXPECT_EQ(file_.complaints(write_spirv(reparsed, Unused::keep)), "") << "after a trip through IR text";
    for (const Level level : kLevels) {
      SCOPED_TRACE(level_name(level));
      test_level(input, before, level);
    }
  }

  void test_level(const Words& input, const Module& before, Level level) const {
    Module verified = read_spirv(input);
    run_pipeline(verified, {.level = level, .verify_each_pass = true});

    const Options options{.level = level,
                          .out_of_ssa = file_.has_flag("--out-of-ssa"),
                          .remove_unused_members = file_.has_flag("--eliminate-dead-members")};
    const Result result = optimize(input, options);
    ASSERT_EQ(result.status, Status::optimized) << result.message;
    ASSERT_EQ(file_.complaints(result.words), "") << disassemble(result.words);
    EXPECT_EQ(result.words[1], input[1]) << "the version changed";
    if (is_run(level)) check_output(level, disassemble(result.words));
    compare(before, read_spirv(result.words), check::Placement::as_written);

    Words swapped = input;
    for (uint32_t& word : swapped) word = byte_swap(word);
    EXPECT_TRUE(optimize(swapped, options).words == result.words)
        << "the other byte order gives another result";
  }

  static void expect_outcome(const Words& input, Status status, const std::string& cause) {
    for (const Level level : kLevels) {
      SCOPED_TRACE(level_name(level));
      const Result result = optimize(input, {level});
      EXPECT_EQ(result.status, status);
      EXPECT_THAT(result.message, testing::HasSubstr(cause));
      EXPECT_TRUE(result.words == (result.ok() ? input : Words()));
    }
  }

  TestFile file_;
};

// A test is called FOLDER.FILE.
size_t register_file_tests() {
  const fs::path root = source_dir() / "tests/files";
  const std::vector<fs::path> files = test_file_paths();
  for (const fs::path& file : files) {
    testing::RegisterTest(fs::relative(file.parent_path(), root).c_str(), file.filename().c_str(), nullptr,
                          nullptr, file.c_str(), 1,
                          [file]() -> testing::Test* { return new FileTest(file); });
  }
  return files.size();
}

const size_t kFileCount = register_file_tests();

TEST(Files, AreFound) { EXPECT_GT(kFileCount, 0); }

}  // namespace
}  // namespace satura::test
