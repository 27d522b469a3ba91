// What no command may do: lose an input, skip work in silence, or send control characters to a terminal.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>

#include "satura/optimizer.h"
#include "support/printable.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<uint32_t>;

const Words& example() {
  static const Words words = compile_glsl(source_dir() / "examples/lighting.frag", "vulkan1.1", {"-g"});
  return words;
}

class Safety : public testing::Test {
 protected:
  Safety() { put("in/x.spv"); }

  void put(const std::string& name, const Words& words = example()) const {
    fs::create_directories(fs::path(scratch_ / name).parent_path());
    write_words(scratch_ / name, words);
  }
  bool is_intact(const std::string& name) const { return read_words(scratch_ / name) == example(); }
  bool exists(const std::string& name) const { return fs::exists(scratch_ / name); }

  // In the scratch folder, with the tools on the PATH.
  Finished shell(const std::string& script) const {
    return run_program(
        {"sh", "-c", R"(cd "$0" && PATH="$1:$PATH" && )" + script, scratch_.path(), binary_dir()});
  }

  void expect_refusal(const std::string& script, const std::string& cause) const {
    const Finished finished = shell(script);
    EXPECT_EQ(finished.status, 1) << script;
    EXPECT_THAT(finished.err, HasSubstr(cause)) << script;
  }

  ScratchDir scratch_;
};

TEST_F(Safety, NoOutputReplacesAnInputUnderAnyName) {
  const std::string rules = "mine: iadd(a, 0) => a\n", code = "fn @f() {\n  return\n}\n";
  write_text(scratch_ / "my.json", rules);
  write_text(scratch_ / "flags.cfg", "-O");
  write_text(scratch_ / "f.ir", code);
  fs::create_symlink("in/x.spv", scratch_ / "soft.html");
  fs::create_hard_link(scratch_ / "in/x.spv", scratch_ / "hard.html");
  for (const char* script :
       {"satura explain in/x.spv --html in/../in/x.spv", "satura explain in/x.spv --html soft.html",
        "satura explain in/x.spv --html hard.html", "satura explain --html in/x.spv <in/x.spv",
        "satura explain in/x.spv --rules my.json --html my.json", "satura-opt f.ir -o f.ir",
        "satura-opt --rules my.json in/x.spv -o my.json",
        "satura-opt -Oconfig=flags.cfg in/x.spv -o flags.cfg", "satura batch in -o out --report soft.html",
        "satura batch in -o out --rules my.json --report my.json"}) {
    expect_refusal(script, "it would replace an input");
  }
  EXPECT_TRUE(is_intact("in/x.spv"));
  EXPECT_EQ(read_text(scratch_ / "my.json") + read_text(scratch_ / "f.ir"), rules + code);
  EXPECT_EQ(read_text(scratch_ / "flags.cfg"), "-O");

  EXPECT_EQ(shell("satura-opt -O in/x.spv -o in/x.spv").status, 0) << "in place is what was asked for";
  EXPECT_FALSE(is_intact("in/x.spv"));
}

TEST_F(Safety, AnEmptyOrSecondOutputIsRefused) {
  for (const char* script :
       {"cd in; satura batch . -o ''", "satura explain in/x.spv --html ''", "satura-opt in/x.spv -o ''",
        "satura batch in -o out --report r.json --baseline ''"})
    expect_refusal(script, "the path is empty");
  expect_refusal("satura-opt -o in/x.spv -o out.spv <in/x.spv", "-o is given twice");
  EXPECT_TRUE(is_intact("in/x.spv"));
}

TEST_F(Safety, BatchReplacesNoInputUnlessItRunsInPlace) {
  put("in/in/x.spv");
  expect_refusal("satura batch in -o .", "./in/x.spv: it would replace an input: in/x.spv");
  EXPECT_TRUE(exists("x.spv")) << "the other module gets its output";
  expect_refusal("satura batch in -o in/in", "holds modules that may be inputs");
  expect_refusal("mkdir out; ln -s ../in/x.spv out/x.spv; satura batch in -o out",
                 "it would replace an input");
  expect_refusal("cp -r in peer; satura batch in -o peer --baseline peer --report r.json",
                 "it would replace an input: peer/x.spv");
  for (const char* name : {"in/x.spv", "in/in/x.spv", "peer/x.spv"}) EXPECT_TRUE(is_intact(name)) << name;

  fs::create_symlink("x.spv", scratch_ / "in/y.spv");
  EXPECT_THAT(shell("satura batch in -o ./in/").err,
              HasSubstr("y.spv: left out: it is the same file as x.spv"));
  EXPECT_TRUE(read_words(scratch_ / "in/y.spv") == optimize(example()).words);
}

TEST_F(Safety, BatchNamesEachModuleThatItLeavesOut) {
  for (const char* name : {"in/SKY.SPV", "in/blur.bin", "common/y.spv"}) put(name);
  write_text(scratch_ / "in/notes.txt", "no module");
  fs::create_directory_symlink("../common", scratch_ / "in/linked");
  const Finished finished = shell("satura batch in -o in/out/ && rm in/x.spv && satura batch in -o in/out");
  EXPECT_EQ(finished.status, 0);
  EXPECT_TRUE(exists("in/out/SKY.SPV"));
  EXPECT_THAT(finished.err,
              AllOf(HasSubstr("in/blur.bin: left out"), HasSubstr("in/linked: left out"),
                    HasSubstr("in/out/x.spv: left out"), Not(HasSubstr("notes")), Not(HasSubstr("SKY"))));
}

TEST_F(Safety, CheckNamesEachModuleThatItLeavesOut) {
  for (const char* name : {"a/SKY.SPV", "a/blur.bin", "b/SKY.SPV"}) put(name);
  ASSERT_EQ(mkfifo((scratch_ / "a/pipe.spv").c_str(), 0600), 0);
  const Finished finished = shell("timeout 600 satura check a b");
  EXPECT_THAT(finished.out, HasSubstr("SKY.SPV: "));
  EXPECT_THAT(finished.err, AllOf(HasSubstr("a/blur.bin: left out"), HasSubstr("a/pipe.spv: left out")));
}

TEST_F(Safety, BatchDoesNotWaitOnANamedPipe) {
  put("in/y.spv");
  fs::create_directory(scratch_ / "out");
  for (const char* name : {"in/pipe.spv", "out/y.spv"}) ASSERT_EQ(mkfifo((scratch_ / name).c_str(), 0600), 0);
  const Finished finished = shell("timeout 600 satura batch in -o out");
  EXPECT_EQ(finished.status, 1);
  EXPECT_EQ(finished.err,
            "error: in/pipe.spv: it is not a regular file\nerror: out/y.spv: it is not a regular file\n");
  EXPECT_TRUE(exists("out/x.spv"));
}

TEST_F(Safety, WorkThatMustBeDoneFailsOnAModuleThatCannotBeRead) {
  Words newer = example();
  newer[1] = 0x10700;
  put("new/x.spv", newer);
  for (const std::string flag : {"--specialize 0=7", "--freeze-spec-const", "--legalize-hlsl", "--out-of-ssa",
                                 "--trim-capabilities"}) {
    expect_refusal("satura-opt new/x.spv -o out.spv " + flag, "error: cannot ");
    expect_refusal("satura batch new -o out " + flag, "error: new/x.spv: cannot ");
  }
  EXPECT_FALSE(exists("out.spv") || exists("out/x.spv"));
  EXPECT_THAT(shell("satura-opt new/x.spv -o out.spv -O --exact --option lower_idiv").err,
              HasSubstr("left unchanged"));
  EXPECT_TRUE(exists("out.spv"));

  const PreparedModule prepared(newer);
  const std::array<std::byte, 4> value{};
  EXPECT_EQ(prepared.specialize(std::array{SpecializationEntry{.size = 4}}, value).status,
            Status::invalid_options);
  EXPECT_EQ(prepared.specialize({}, {}).status, Status::unchanged);

  expect_refusal("satura print in/x.spv >f.ir; satura print --specialize 0=1 f.ir", "cannot set or freeze");
}

TEST_F(Safety, AFlagThatOnlyForbidsTurnsNothingOn) {
  const Words stripped = optimize(example(), {.level = Level::copy, .strip_debug = true}).words;
  for (const std::string flag :
       {"--exact", "--invariant-position", "--disable-rule fmul_one", "--rewrite-limit 0"}) {
    ASSERT_EQ(shell("satura-opt in/x.spv -o a.spv " + flag).status, 0);
    ASSERT_EQ(shell("satura-opt --strip-debug in/x.spv -o b.spv " + flag).status, 0);
    EXPECT_TRUE(is_intact("a.spv")) << flag;
    EXPECT_TRUE(read_words(scratch_ / "b.spv") == stripped) << flag;
  }
  ASSERT_EQ(shell("satura batch in -o out --exact").status, 0);
  EXPECT_TRUE(read_words(scratch_ / "out/x.spv") == optimize(example(), {.exactness = Exactness::all}).words);
}

TEST_F(Safety, NamesReachATerminalWithoutControlCharacters) {
  write_text(scratch_ / "a.frag", R"(#version 450
    layout(location = 0) in vec3 light;
    layout(location = 0) out float result;
    void main() { result = length(light) < 0.3 ? 1.0 : 0.0; })");
  std::string text = disassemble(compile_glsl(scratch_ / "a.frag", "vulkan1.1", {"-g"}));
  text.insert(text.find("\"light\"") + 3, "\x1b[2K\n");
  text.insert(text.find("a.frag\""), "\x07");
  put("odd.spv", assemble(text, "vulkan1.1"));
  EXPECT_THAT(shell("satura explain odd.spv").out,
              AllOf(HasSubstr("li\\x1b[2K\\nght"), HasSubstr("\\x07a.frag")));

  write_text(scratch_ / "in/\x1b[2K.spv", "no module");
  write_text(scratch_ / "\x1b.py", "r = [(('fadd', a, b), b), (('\x1b', a), a)]");
  write_text(scratch_ / "bad.rules", "r: \x1b[2K");
  for (const char* script :
       {"satura batch in -o out", "satura-opt in/?[[]* -o out.spv", "satura check odd.spv in/?[[]*",
        "satura-opt --stats --rules ?.py in/x.spv -o out.spv", "satura prove ?.py",
        "satura print --rules bad.rules odd.spv", "satura-opt --?.py ?.py ?.py"}) {
    const Finished finished = shell(script);
    EXPECT_THAT(finished.out + finished.err, Not(HasSubstr("\x1b"))) << script;
    EXPECT_NE(finished.err, "") << script;
  }
}

TEST(Printable, EscapesOnlyWhatATerminalCouldObey) {
  EXPECT_EQ(printable("C:\\a \"b\" é 光"), "C:\\a \"b\" é 光");
  EXPECT_EQ(printable("a\r\n\x7f"), "a\\r\\n\\x7f");
  EXPECT_EQ(printable("\xc2\x9b|\x9b|\xe2\x80"), "\\x9b|\\x9b|\\xe2\\x80");
  EXPECT_EQ(printable_lines("a\t\b\n"), "a\t\\x08\n");
}

}  // namespace
}  // namespace satura::test
