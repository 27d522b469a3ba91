// Properties of random programs. A failure is shrunk, and shown as IR text with the seed that replays it.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>

#include "api/pipeline.h"
#include "api/write.h"
#include "check/compare.h"
#include "ir/spirv_names.h"
#include "ir/verify.h"
#include "spirv/reader.h"
#include "tests/support/property.h"
#include "tests/support/soak.h"
#include "tests/support/tools.h"
#include "text/parser.h"
#include "text/printer.h"

namespace satura::test {
namespace {

struct Setting {
  const char* name;
  Level level;
  bool out_of_ssa = false;
  uint64_t share = 1;  // It runs one in this many of the quick programs.
};
void PrintTo(const Setting& setting, std::ostream* out) {
  *out << setting.name;
}  // NOLINT(readability-identifier-naming)

constexpr std::array kSettings = {Setting{"O0", Level::none},
                                  Setting{"O1", Level::simplify},
                                  Setting{"O", Level::saturate},
                                  Setting{"Os", Level::size, false, 3},
                                  Setting{"O3", Level::thorough, false, 3},
                                  Setting{"OutOfSsa", Level::simplify, true, 2}};

std::string difference(const Module& before, const Module& after,
                       check::Placement placement = check::Placement::floating) {
  const std::string text =
      check::compare_modules(before, after, {.runs = 8, .guided_runs = 4, .placement = placement}).difference;
  return text.empty() ? text : "results differ\n" + text + "\nThe program became:\n" + print_module(after);
}

void optimize(Module& module, const Setting& setting) {
  run_pipeline(module, {.level = setting.level,
                        .verify_each_pass = true,
                        .out_of_ssa = setting.out_of_ssa,
                        .drops_members = true});
}

std::vector<uint32_t> write(Module& module, const Setting& setting) {
  return write_spirv(module, setting.level == Level::none ? Unused::keep : Unused::drop);
}

std::vector<uint32_t> optimize_and_write(Module& module, const Setting& setting) {
  optimize(module, setting);
  return write(module, setting);
}

// For the fuzzers, into the folder that SATURA_SEEDS names.
void keep_as_seed(const std::string& text, Module module) {
  constexpr size_t kLongest = 8000;
  const char* folder = std::getenv("SATURA_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr || text.size() > kLongest) return;
  const std::string name = std::to_string(std::hash<std::string>()(text));
  write_text(std::filesystem::path(folder) / "text" / name, text);
  write_words(std::filesystem::path(folder) / "spirv" / name, write_spirv(module, Unused::keep));
}

bool has_phi(std::span<const uint32_t> words) {
  for (size_t i = 5; i < words.size(); i += words[i] >> spv::WordCountShift) {
    if ((words[i] & spv::OpCodeMask) == spv::OpPhi) return true;
  }
  return false;
}

// Whether an instruction that needs other invocations stands in a continue construct that several branches
// enter. SPIR-V does not promise that they reconverge there, though the interpreter lets them.
bool meets_in_continue_construct(std::span<const uint32_t> words) {
  std::map<uint32_t, uint32_t> entries,
      headers;                 // Both by label: the branches to it, and whose continue target it is.
  std::vector<uint32_t> open;  // The headers of such constructs around the current block.
  uint32_t block = 0;
  for (size_t i = 5; i < words.size(); i += words[i] >> spv::WordCountShift) {
    const std::span<const uint32_t> operands = words.subspan(i + 1, (words[i] >> spv::WordCountShift) - 1);
    const auto branch_to = [&](uint32_t label) {
      ++entries[label];
      if (!open.empty() && open.back() == label) open.pop_back();
    };
    switch (words[i] & spv::OpCodeMask) {
      case spv::OpLabel:
        block = operands[0];
        if (headers.contains(block) && entries[block] > 1) open.push_back(headers[block]);
        break;
      case spv::OpLoopMerge: headers[operands[1]] = block; break;
      case spv::OpBranch: branch_to(operands[0]); break;
      case spv::OpBranchConditional: std::ranges::for_each(operands.subspan(1, 2), branch_to); break;
      case spv::OpControlBarrier:
      case spv::OpGroupNonUniformBroadcastFirst:
      case spv::OpImageSampleImplicitLod:
      case spv::OpDPdx:
        if (!open.empty()) return true;
        break;
      default: break;
    }
  }
  return false;
}

TEST(RandomPrograms, AreValidUseEveryOpAndMostlyRunToTheirEnd) {
  std::set<Op> ops;
  uint32_t runs = 0, conclusive_runs = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Choices choices(seed);
    Module module = random_program(choices).module;
    for (const FunctionId function : module.functions.keys()) {
      ASSERT_NO_THROW(verify(module, function)) << print_module(module);
      const Body& body = module.functions[function].body;
      for (const Value value : body.values()) ops.insert(body[value].op);
    }
    const check::Comparison comparison =
        check::compare_modules(module, module, {.runs = 4, .guided_runs = 0});
    ASSERT_EQ(comparison.difference, "");
    runs += comparison.runs;
    conclusive_runs += comparison.conclusive_runs;
  }
  ops.insert({Op::nop, Op::copy, Op::halt});
  for (size_t op = 0; op < kOpCount; ++op)
    EXPECT_TRUE(ops.contains(static_cast<Op>(op))) << kOpTable[op].name;
  EXPECT_GT(conclusive_runs, runs * 2 / 3);
}

TEST(RandomPrograms, TextParsesBack) {
  check_programs(is_soaking() ? 20'000 : 300, [](const ProgramMaker& make) -> std::string {
    const Module module = make().module;
    const std::string text = print_module(module);
    keep_as_seed(text, make().module);
    const Module parsed = parse_module(text);
    if (print_module(parsed) != text) return "the text changes\n" + print_module(parsed);
    return difference(module, parsed);
  });
}

class AtLevel : public testing::TestWithParam<Setting> {
 protected:
  static uint64_t count(uint64_t quick, uint64_t soaking) {
    return is_soaking() ? soaking : quick / GetParam().share;
  }
};

TEST_P(AtLevel, ResultsSurviveOptimizingWritingAndReading) {
  check_programs(count(500, 100'000), [](const ProgramMaker& make) {
    const Module original = make().module;
    Module module = make().module;
    optimize(module, GetParam());
    const std::vector<uint32_t> words = write(module, GetParam());
    if (GetParam().out_of_ssa && has_phi(words)) return std::string("a phi is left");
    if (meets_in_continue_construct(words))
      return "it needs its neighbours in a continue construct\n" + disassemble(words);
    std::string text = difference(original, read_spirv(words));
    if (text.empty()) return text;
    Module unwritten = make().module;
    optimize(unwritten, GetParam());
    const std::string earlier = difference(original, unwritten);
    return earlier.empty() ? "written, " + text : "optimized, " + earlier;
  });
}

// What the writer makes of a program has other shapes than the program, and is what a second tool would see.
// Here both modules are SPIR-V, so each instruction runs where it stands.
TEST_P(AtLevel, ResultsSurviveASecondRound) {
  check_programs(count(150, 20'000), [](const ProgramMaker& make) {
    Module module = make().module;
    const std::vector<uint32_t> words = write(module, kSettings[0]);
    Module again = read_spirv(words);
    return difference(read_spirv(words), read_spirv(optimize_and_write(again, GetParam())),
                      check::Placement::as_written);
  });
}

TEST_P(AtLevel, OutputIsValid) {
  check_programs(count(100, 5'000), [](const ProgramMaker& make) -> std::string {
    RandomProgram program = make();
    const std::vector<uint32_t> words = optimize_and_write(program.module, GetParam());
    const std::string errors = validation_errors(words, program.environment);
    return errors.empty() ? errors : "the output is invalid\n" + errors;
  });
}

INSTANTIATE_TEST_SUITE_P(RandomPrograms, AtLevel, testing::ValuesIn(kSettings),
                         [](const auto& level) { return level.param.name; });

// The comparison and the shrinking must be able to fail.
TEST(RandomPrograms, APlantedFaultIsFoundAndShrunk) {
  const auto swapping_subtraction = [](const ProgramMaker& make) {
    Module module = make().module;
    for (Function& function : module.functions) {
      for (const Value value : function.body.values()) {
        const Inst& inst = function.body[value];
        if (inst.op == Op::isub) function.body.set_args(value, std::array{inst.arg(1), inst.arg(0)});
      }
    }
    return difference(make().module, module);
  };
  const std::optional<Failure> failure = find_failure(0, 100, swapping_subtraction);
  ASSERT_TRUE(failure);
  EXPECT_NE(failure->program.find("isub"), std::string::npos);
  EXPECT_LT(std::ranges::count(failure->program, '%'), 100) << failure->program;
}

}  // namespace
}  // namespace satura::test
