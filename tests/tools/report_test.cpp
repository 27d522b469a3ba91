// What the page shows is tested in a browser, by `make pages`.
#include <gmock/gmock.h>

#include <filesystem>

#include "satura/optimizer.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Report : public testing::Test {
 protected:
  Report() {
    std::filesystem::create_directory(scratch_ / "in");
    std::filesystem::create_directory(scratch_ / "other");
    for (const char* name : {"in/a.spv", "in/<b>\xff.spv"}) write_words(scratch_ / name, example_);
  }

  Finished batch(std::vector<std::string> flags) {
    flags.insert(flags.begin(), {binary_dir() / "satura", "batch", scratch_ / "in", "-o", scratch_ / "out"});
    return run_program(flags);
  }

  std::string json_without_spaces() {
    std::string text = read_text(json_);
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
    return text;
  }

  std::vector<uint32_t> example_ = compile_glsl(source_dir() / "examples/lighting.frag");
  ScratchDir scratch_;
  std::string json_ = scratch_ / "report.json", page_ = scratch_ / "report.html";
};

TEST_F(Report, ComparesWithTheInputs) {
  ASSERT_EQ(batch({"--report", json_, "--report", page_}).status, 0);
  const std::string totals = R"("bytes":{"baseline":)" + std::to_string(8 * example_.size()) +
                             R"(,"output":)" + std::to_string(8 * optimize(example_).words.size());
  EXPECT_THAT(json_without_spaces(), HasSubstr(totals));
  EXPECT_THAT(json_without_spaces(), HasSubstr(R"("helped":2,"hurt":0,"same":0)"));
  EXPECT_THAT(read_text(page_), HasSubstr("&lt;b&gt;"));
  EXPECT_THAT(read_text(page_), Not(HasSubstr("<b>")));
}

TEST_F(Report, ComparesWithABaselineAndNamesWhatItLacks) {
  write_words(scratch_ / "other/a.spv", optimize(example_).words);
  write_text(scratch_ / "in/bad.spv", "text");
  const Finished finished = batch({"-O0", "--report", json_, "--baseline", scratch_ / "other"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("warning: not compared: " + scratch_ / "other/<b>"));
  EXPECT_THAT(json_without_spaces(), HasSubstr(R"("helped":0,"hurt":1,"same":0)"));
  EXPECT_THAT(json_without_spaces(), HasSubstr(R"("name":"bad.spv","status":"failed")"));
}

TEST_F(Report, RefusesBadFlagsBeforeAnyWork) {
  EXPECT_THAT(batch({"--report", scratch_ / "report.txt"}).err, HasSubstr("ends in .html or .json"));
  EXPECT_THAT(batch({"--report", json_, "--baseline", scratch_ / "none"}).err,
              HasSubstr("none: it is not a folder"));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "out"));
}

}  // namespace
}  // namespace satura::test
