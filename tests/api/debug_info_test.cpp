#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "satura/optimizer.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;
using Line = std::vector<std::string>;

// Each instruction as its words, from the opcode on, and with its result last. An extended one starts with
// its name.
std::vector<Line> optimized_lines(const fs::path& file, const std::vector<std::string>& flags) {
  const Result result = optimize(compile_glsl(file, kDefaultEnvironment, flags));
  EXPECT_EQ(result.status, Status::optimized) << result.message;
  EXPECT_EQ(validation_errors(result.words), "");
  std::vector<Line> lines;
  std::istringstream text(disassemble(result.words));
  for (std::string row; std::getline(text, row);) {
    std::istringstream words(row);
    Line line(std::istream_iterator<std::string>(words), {});
    if (line.size() > 2 && line[1] == "=") {
      line.push_back(line[0]);
      line.erase(line.begin(), line.begin() + (line[2].starts_with("OpExtInst") && line.size() > 6 ? 5 : 2));
    }
    if (!line.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

// The opcodes inside functions, and the decorations that bind something.
Line code_and_bindings(const std::vector<Line>& lines) {
  Line code;
  bool is_inside = false;
  for (const Line& line : lines) {
    is_inside |= line[0] == "OpFunction";
    if (is_inside && !line[0].starts_with("Debug") && line[0] != "OpLine") code.push_back(line[0]);
    if (line[0] == "OpDecorate" && line.size() == 4 && (line[2] == "Binding" || line[2] == "Location"))
      code.push_back(line[2] + line[3]);
  }
  return code;
}

std::vector<fs::path> shaders() {
  std::vector<fs::path> paths(fs::directory_iterator(source_dir() / "tests/files/cases"), {});
  std::ranges::sort(paths);
  paths.push_back(source_dir() / "examples/lighting.frag");
  paths.push_back(source_dir() / "tests/api/stepping.frag");
  return paths;
}

class DebugInfo : public testing::Test {
 protected:
  void SetUp() override {
    if (khronos_tools_year() < 2025)
      GTEST_SKIP() << "this glslang writes debug information that is not valid";
  }
};

TEST_F(DebugInfo, ChangesNeitherCodeNorBindings) {
  for (const fs::path& file : shaders()) {
    const Line plain = code_and_bindings(optimized_lines(file, {}));
    for (const char* flag : {"-g", "-gVS"})
      EXPECT_EQ(code_and_bindings(optimized_lines(file, {flag})), plain) << file << flag;
  }
}

TEST_F(DebugInfo, ShowsVariablesAndTheCallsThatWereInlined) {
  const std::vector<Line> lines = optimized_lines(source_dir() / "tests/api/stepping.frag", {"-gVS"});
  std::map<std::string, Line> by_id;
  for (const Line& line : lines) by_id[line.back()] = line;
  const auto name_of = [&](const std::string& id) { return by_id[by_id[id][1]][1]; };

  std::vector<Line> values, stacks;
  Line printed;
  for (const Line& line : lines) {
    if (line[0] == "DebugValue") values.push_back({name_of(line[1]), by_id[line[2]][0]});
    if (line[0] == "DebugValue" && line.size() > 5) values.back().push_back(line[4]);
    if (line[0] == "1") printed.push_back(by_id[line[1]][1]);
    if (line[0] != "DebugScope") continue;
    Line& stack = stacks.emplace_back(Line{name_of(line[1])});
    for (Line at = line.size() > 3 ? by_id[line[2]] : Line(); !at.empty();
         at = at.size() > 4 ? by_id[at[3]] : Line())
      stack.push_back(at[1]);
  }
  EXPECT_THAT(values, IsSupersetOf({Line{"\"squared\"", "OpFMul"}, Line{"\"height\"", "OpPhi"},
                                    Line{"\"i\"", "OpPhi"}, Line{"\"ramp\"", "Sin", "%uint_0"},
                                    Line{"\"ramp\"", "OpConstant", "%uint_1"}}));
  EXPECT_THAT(stacks, Contains(Line{"\"square\"", "%uint_15", "%uint_22"}));
  EXPECT_THAT(stacks, Contains(Line{"\"square\"", "%uint_15", "%uint_23"}));
  EXPECT_THAT(printed, ElementsAre("\"before\"", "\"after"));
}

// The module is invalid, but in a way that only the validator sees.
TEST(DebugInstruction, StaysIfItGivesAValue) {
  const Result result = optimize(assemble(R"(
    OpCapability Shader
    OpCapability Linkage
    %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    OpMemoryModel Logical GLSL450
    OpDecorate %f LinkageAttributes "f" Export
    %float = OpTypeFloat 32
    %signature = OpTypeFunction %float
    %f = OpFunction %float None %signature
    %entry = OpLabel
    %none = OpExtInst %float %debug DebugInfoNone
    %twice = OpFAdd %float %none %none
    OpReturnValue %twice
    OpFunctionEnd)",
                                          "spv1.6"));
  ASSERT_EQ(result.status, Status::optimized) << result.message;
  EXPECT_THAT(disassemble(result.words), testing::ContainsRegex("OpExtInst %float .* DebugInfoNone"));
}

}  // namespace
}  // namespace satura::test
