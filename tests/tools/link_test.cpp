#include <gmock/gmock.h>

#include <filesystem>

#include "tests/support/pipelines.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

class LinkTool : public testing::Test {
 protected:
  LinkTool() {
    fs::create_directories(in_);
    write_words(vertex_, modules()[0]);
    write_words(fragment_, modules()[1]);
  }

  static const Modules& modules() {
    static const Modules kModules = compile_pipeline("packs");
    return kModules;
  }

  static Finished satura(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), binary_dir() / "satura");
    return run_program(arguments);
  }

  Finished batch(std::string_view list) const {
    write_text(list_, list);
    return satura({"batch", in_, "-o", out_, "--pipelines", list_, "--report", report_});
  }

  std::string json_without_spaces() const {
    std::string text = read_text(report_);
    std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\n'; });
    return text;
  }

  ScratchDir scratch_;
  fs::path in_ = scratch_ / "in", out_ = scratch_ / "new/out";
  std::string vertex_ = in_ / "a.vert.spv", fragment_ = in_ / "a.frag.spv";
  std::string list_ = scratch_ / "list.json", report_ = scratch_ / "report.json";
};

constexpr std::string_view kList = R"({"pipelines": [
  {"name": "lit", "specialize": {},
   "stages": [{"input": "a.vert.spv", "output": "lit/v.spv"},
              {"input": "./a.frag.spv", "output": "lit\\f.spv"}]}
]})";

TEST_F(LinkTool, WritesPrintsAndChecks) {
  const Finished finished = satura({"link", fragment_, vertex_, "-o", out_, "--check", "--report", report_});
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(finished.err, "");
  EXPECT_THAT(finished.out, ContainsRegex("1.xyzw +unused +removed: never read"));
  EXPECT_THAT(finished.out, ContainsRegex("2.y +tint +moved to 0.w"));
  EXPECT_EQ(read_words(out_ / "a.vert.spv"), modules_of(link_modules(modules()))[0]);
  EXPECT_THAT(json_without_spaces(),
              HasSubstr(R"("writer":"a.vert.spv","reader":"a.frag.spv","name":"unused","location":1,)"
                        R"("component":0,"component_count":4,"fate":"unused","new_location":null)"));
  EXPECT_EQ(satura({"check", vertex_, fragment_, out_}).status, 0);
  EXPECT_EQ(satura({"check", vertex_, fragment_, out_ / "a.frag.spv", out_ / "a.vert.spv"}).status, 0);
  EXPECT_EQ(satura({"check", vertex_, fragment_, out_ / "a.frag.spv", vertex_}).status, 1);
  EXPECT_EQ(satura({"check", vertex_, fragment_, vertex_}).status, 2);
}

TEST_F(LinkTool, WritesAllOutputsOrNone) {
  fs::create_directories(out_ / "a.frag.spv");
  write_text(out_ / "a.vert.spv", "old");
  EXPECT_THAT(satura({"link", vertex_, fragment_, "-o", out_}).err, HasSubstr("a.frag.spv: cannot write"));
  EXPECT_EQ(read_text(out_ / "a.vert.spv"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(out_), {}), 2);

  write_words(fragment_, compile_pipeline("aggregates")[1]);
  EXPECT_THAT(satura({"link", vertex_, fragment_, "-o", scratch_ / "none"}).err,
              AllOf(HasSubstr("do not match at location"), HasSubstr(vertex_), HasSubstr(fragment_)));
  EXPECT_FALSE(fs::exists(scratch_ / "none"));
}

TEST_F(LinkTool, ReplacesNoInputAndNoOtherOutput) {
  EXPECT_THAT(satura({"link", vertex_, fragment_, "-o", in_}).err, HasSubstr("it would replace an input"));
  fs::copy(fragment_, scratch_ / "a.vert.spv");
  EXPECT_THAT(satura({"link", vertex_, scratch_ / "a.vert.spv", "-o", out_}).err, HasSubstr("two outputs"));
}

TEST_F(LinkTool, BatchLinksTheListedAndOptimizesTheRest) {
  fs::copy(fragment_, in_ / "alone.spv");
  const Finished finished = batch("\xef\xbb\xbf// As an editor saves it.\r\n" + std::string(kList));
  EXPECT_THAT(finished.out, StartsWith("3 optimized, 0 unchanged, 0 failed")) << finished.err;
  EXPECT_EQ(read_words(out_ / "lit/f.spv"), modules_of(link_modules(modules()))[1]);
  EXPECT_EQ(read_words(out_ / "alone.spv"), optimize(modules()[1]).words);
  EXPECT_FALSE(fs::exists(out_ / "a.vert.spv"));
  EXPECT_THAT(json_without_spaces(),
              HasSubstr(R"("pipelines":[{"name":"lit","stages":["lit/v.spv","lit/f.spv"])"));
  EXPECT_THAT(batch(kList).out, HasSubstr("3 needed no writing"));
}

TEST_F(LinkTool, BatchPlacesAMistakeInTheList) {
  const auto complaint = [&](std::string_view from, std::string_view to) {
    std::string list(kList);
    const Finished finished = batch(list.replace(list.find(from), from.size(), to));
    EXPECT_EQ(finished.status, 1);
    EXPECT_FALSE(fs::exists(out_ / "lit"));
    return finished.err;
  };
  EXPECT_THAT(complaint("{},", "{}"), HasSubstr("list.json:3: syntax error"));
  EXPECT_THAT(complaint("name", "nmae"), HasSubstr("list.json:2: /pipelines/0/nmae: unknown key"));
  EXPECT_THAT(complaint("{}", R"({"x": 1})"), HasSubstr("list.json:2: /pipelines/0/specialize/x: "));
  EXPECT_THAT(complaint("{}", R"({"1": 1, "1": 2})"),
              HasSubstr("list.json:2: /pipelines/0/specialize/1: it is given twice"));
  EXPECT_THAT(complaint("./a.frag", "b.frag"), AllOf(HasSubstr("list.json:4: "), HasSubstr("no such file")));
  EXPECT_THAT(complaint("lit/v", "../v"), HasSubstr("list.json:3: /pipelines/0/stages/0/output: "));
  EXPECT_THAT(complaint("lit/v", "lit/f"),
              AllOf(HasSubstr("list.json:4: "), HasSubstr("same file as the output")));
  EXPECT_THAT(complaint("./a.frag", "a.vert"), AllOf(HasSubstr("list.json:2: "), HasSubstr("cannot follow")));
}

TEST_F(LinkTool, BatchSpecializesEachPipeline) {
  write_words(fragment_,
              compile_pipeline({{"frag",
                                 "#version 460\nlayout(constant_id = 3) const bool kFog = true;"
                                 "layout(location = 7) in float fog; layout(location = 0) out float c;"
                                 "void main() { c = kFog ? fog : 1; }"}})[0]);
  std::string list(kList);
  ASSERT_EQ(batch(list.replace(list.find("{}"), 2, R"({"3": false})")).err, "");
  EXPECT_THAT(disassemble(read_words(out_ / "lit/v.spv")), testing::Not(HasSubstr("Location")));
}

TEST_F(LinkTool, BatchOptimizesEqualInputsOnceAndWritesOnlyChanges) {
  const auto run = [&] { return satura({"batch", in_, "-o", out_, "--time-report", "--report", report_}); };
  fs::copy(vertex_, in_ / "copy.spv");
  const Finished first = run();
  EXPECT_THAT(first.out, HasSubstr("1 repeated another input"));
  EXPECT_EQ(std::ranges::count(first.err, '\n'), 2) << first.err;
  EXPECT_THAT(json_without_spaces(), HasSubstr(R"("equal_outputs":[["a.vert.spv","copy.spv"]])"));
  EXPECT_THAT(json_without_spaces(),
              HasSubstr(run_program({"sha256sum", out_ / "copy.spv"}).out.substr(0, 64)));

  const fs::file_time_type long_ago = fs::last_write_time(vertex_) - std::chrono::hours(1);
  std::string damaged = read_text(out_ / "a.vert.spv");
  ++damaged.back();
  write_text(out_ / "a.vert.spv", damaged);
  for (const auto& file : fs::directory_iterator(out_)) fs::last_write_time(file, long_ago);
  EXPECT_THAT(run().out, HasSubstr("2 needed no writing"));
  EXPECT_EQ(fs::last_write_time(out_ / "copy.spv"), long_ago);
  EXPECT_EQ(read_text(out_ / "a.vert.spv"), read_text(out_ / "copy.spv"));
}

TEST_F(LinkTool, BatchReportsWhatAShaderNoLongerUses) {
  write_words(fragment_,
              compile_pipeline(
                  {{"frag",
                    "#version 460\nlayout(set = 1, binding = 2) uniform sampler2D gone;"
                    "layout(location = 3) in vec2 uv; layout(location = 4) in float kept;"
                    "layout(location = 0) out float c; void main() { texture(gone, uv); c = kept; }"}})[0]);
  ASSERT_EQ(satura({"batch", in_, "-o", out_, "--preserve-bindings", "--report", report_}).err, "");
  EXPECT_THAT(json_without_spaces(),
              HasSubstr(R"("unused_bindings":[{"set":1,"binding":2,"name":"gone"}],)"
                        R"("unused_inputs":[{"location":3,"component":0,"name":"uv"}])"));
}

TEST_F(LinkTool, EachCommandShowsItsOwnFlags) {
  EXPECT_THAT(satura({"batch", "--help"}).out,
              AllOf(HasSubstr("--pipelines"), HasSubstr("--exact"), testing::Not(HasSubstr("--effort"))));
  EXPECT_THAT(satura({"link", "-h"}).out, HasSubstr("--keep-locations"));
  EXPECT_THAT(satura({"check", "--help"}).out,
              AllOf(HasSubstr("--effort"), testing::Not(HasSubstr("--exact"))));
}

}  // namespace
}  // namespace satura::test
