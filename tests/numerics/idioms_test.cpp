// No level of optimization changes what an idiom gives on its critical inputs.
#include "tests/numerics/idioms.h"

#include <gtest/gtest.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <stdexcept>

#include "check/interpreter.h"
#include "ir/spirv_names.h"
#include "satura/optimizer.h"
#include "spirv/edit/operand_walk.h"
#include "spirv/reader.h"
#include "support/error.h"
#include "support/format.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using check::Relaxed;

using Results = std::map<size_t, float>;  // The elements of `r` that were written.

Results results_of(const Module& module, const CriticalInputs& critical, Relaxed relaxed) {
  const check::Program program(module, check::Placement::as_written);
  const check::Inputs inputs = idiom_inputs(critical);
  check::DrawnMemory drawn;
  const check::Trace trace =
      check::interpret(program, program.starts().begin()->second, inputs, drawn, {.relaxed = relaxed})
          .front();
  EXPECT_EQ(trace.ending, check::Ending::finished) << trace.cause;
  Results results;
  for (const check::Event& event : trace.events) {
    for (const auto& [address, cell] : event.writes.after) {
      const std::string place = trace.objects.describe(address, sizeof(float));
      // An open result, such as normalize(0), has IEEE's bits. An undefined one, such as sqrt(-1), has none.
      const bool has_bits = cell.certainty != Certainty::undefined;
      results[std::stoul(place.substr(place.rfind('[') + 1))] =
          has_bits ? std::bit_cast<float>(static_cast<uint32_t>(cell.bits)) : NAN;
    }
  }
  return results;
}

// A device may compute a mediump value in 32 bits or in 16.
std::vector<Relaxed> treatments_of(const Idiom& idiom) {
  if (idiom.precision == IdiomPrecision::half) return {Relaxed::in_full, Relaxed::cut};
  return {Relaxed::in_full};
}

bool agrees(const Idiom& idiom, float found, float wanted) {
  if (idiom.precision == IdiomPrecision::exact)
    return std::bit_cast<uint32_t>(found) == std::bit_cast<uint32_t>(wanted);
  if (std::isinf(wanted)) return found == wanted;
  // Four digits are more than 16 bits hold.
  const float tolerance = idiom.precision == IdiomPrecision::half ? 1e-2f : 1e-4f;
  return std::fabs(found - wanted) <=
         tolerance * std::max(std::fabs(wanted), idiom.is_fragment ? 1.0f : 0.0f);
}

std::vector<uint32_t> optimized(std::span<const uint32_t> words, Level level) {
  Result result = optimize(words, {.level = level});
  if (result.status != Status::optimized) fail<std::runtime_error>("not optimized: {}", result.message);
  return std::move(result.words);
}

const std::vector<uint32_t>& words_of(const std::string& name) {
  const auto idiom = std::ranges::find(idioms(), name, &Idiom::name);
  if (idiom == idioms().end()) fail<std::runtime_error>("there is no idiom {}", name);
  return idiom->words;
}

TEST(Idioms, AreManyAndComeInBothForms) {
  EXPECT_GE(idioms().size(), 2 * 130);
  EXPECT_EQ(2 * std::ranges::count(idioms(), true, &Idiom::is_fragment), std::ssize(idioms()));
}

TEST(Idioms, GiveNumbersAsWritten) {
  for (const Idiom& idiom : idioms()) {
    const Module module = read_spirv(idiom.words);
    for (size_t line = 0; line < idiom.critical.size(); ++line) {
      SCOPED_TRACE(format("{}, inputs {}", idiom.name, line + 1));
      const CriticalInputs& critical = idiom.critical[line];
      for (const Relaxed relaxed : treatments_of(idiom)) {
        const Results results = results_of(module, critical, relaxed);
        EXPECT_GE(results.size(), std::max<size_t>(critical.r.size(), 1));
        for (const auto& [i, value] : results) {
          const bool is_right =
              i < critical.r.size() ? agrees(idiom, value, critical.r[i]) : !std::isnan(value);
          EXPECT_TRUE(is_right) << format("r[{}] is {}", i, value);
        }
      }
    }
  }
}

class OptimizedIdioms : public testing::TestWithParam<Level> {};

TEST_P(OptimizedIdioms, KeepTheirResults) {
  for (const Idiom& idiom : idioms()) {
    SCOPED_TRACE(idiom.name);
    const Module before = read_spirv(idiom.words);
    const Module after = read_spirv(optimized(idiom.words, GetParam()));
    for (size_t line = 0; line < idiom.critical.size(); ++line) {
      for (const Relaxed relaxed : treatments_of(idiom)) {
        const Results wanted = results_of(before, idiom.critical[line], relaxed);
        const Results found = results_of(after, idiom.critical[line], relaxed);
        EXPECT_EQ(found.size(), wanted.size());
        for (const auto& [i, value] : wanted) {
          const float now = found.contains(i) ? found.at(i) : NAN;
          if (agrees(idiom, now, value)) continue;
          ADD_FAILURE() << format("inputs {}{}: r[{}] was {} and is {}", line + 1,
                                  relaxed == Relaxed::cut ? ", at 16 bits" : "", i, value, now);
        }
      }
    }
  }
}

std::vector<RawInstruction> all_of(const RawModule& module, uint32_t opcode) {
  std::vector<RawInstruction> found = module.instructions;
  std::erase_if(found, [&](const RawInstruction& inst) { return inst.opcode() != opcode; });
  return found;
}

bool is_extended(const RawInstruction& inst, uint32_t number) {
  return inst.opcode() == spv::OpExtInst && inst[4] == number;
}

// Drivers compute FMix as a + (b - a) * t, which the interpreter need not do.
TEST_P(OptimizedIdioms, WeightsThatAreWrittenOutFormNoMix) {
  for (const char* name : {"fog_weights_to_mix.comp", "fog_weights_to_mix.frag"}) {
    const RawModule module(optimized(words_of(name), GetParam()));
    for (const RawInstruction& inst : module.instructions)
      EXPECT_FALSE(is_extended(inst, GLSLstd450FMix)) << name;
  }
}

// The order of a dot product's lanes is the driver's choice.
TEST_P(OptimizedIdioms, AGuardIsAddedLast) {
  for (const char* name : {"guard_into_dot.comp", "guard_into_dot.frag"}) {
    const RawModule module(optimized(words_of(name), GetParam()));
    const OperandWalk walk(module);
    const auto is_guard = [&](uint32_t id) {
      const RawInstruction inst = walk.definition(id);
      return inst.opcode() == spv::OpConstant && std::fabs(std::bit_cast<float>(inst[3])) == 1e-9f;
    };
    const std::vector<RawInstruction> divisions = all_of(module, spv::OpFDiv);
    ASSERT_EQ(divisions.size(), 1) << name;
    const RawInstruction divisor = walk.definition(divisions[0][4]);
    const bool is_sum = divisor.opcode() == spv::OpFAdd || divisor.opcode() == spv::OpFSub;
    EXPECT_TRUE(is_sum ? is_guard(divisor[3]) || is_guard(divisor[4])
                       : is_extended(divisor, GLSLstd450Fma) && is_guard(divisor[7]))
        << name;
  }
}

// GPUs flush them to 0, which the interpreter need not do.
TEST_P(OptimizedIdioms, NoThresholdBecomesADenormal) {
  for (const char* name : {"zero_length_guard.comp", "zero_length_guard.frag"}) {
    const RawModule module(optimized(words_of(name), GetParam()));
    const OperandWalk walk(module);
    for (const RawInstruction& constant : all_of(module, spv::OpConstant)) {
      if (walk.definition(constant[1]).opcode() != spv::OpTypeFloat) continue;
      EXPECT_NE(std::fpclassify(std::bit_cast<float>(constant[3])), FP_SUBNORMAL) << name;
    }
  }
}

// Spells out a chain of matrix products, with "m0" for a block's first member: "((m0 m1) vector)".
std::string product_text(const OperandWalk& walk, uint32_t id) {
  const RawInstruction inst = walk.definition(id);
  switch (inst.opcode()) {
    case spv::OpMatrixTimesMatrix:
    case spv::OpMatrixTimesVector:
      return format("({} {})", product_text(walk, inst[3]), product_text(walk, inst[4]));
    case spv::OpLoad: return format("m{}", walk.definition(walk.definition(inst[3])[4])[3]);
    case spv::OpCompositeConstruct: return "vector";
    default: return format("opcode {}", inst.opcode());
  }
}

// Position is the only vector that these shaders store.
std::string position_text(std::span<const uint32_t> words) {
  const RawModule module(words);
  const OperandWalk walk(module);
  std::string text;
  for (const RawInstruction& store : all_of(module, spv::OpStore)) {
    if (walk.type_of(store[2]).opcode() == spv::OpTypeVector) text += product_text(walk, store[2]);
  }
  return text;
}

TEST_P(OptimizedIdioms, ADepthPassAndAColourPassComputePositionAsWritten) {
  const std::filesystem::path file = source_dir() / "tests/numerics/idioms/depth_prepass.vert";
  static const std::vector<uint32_t> depth = compile_glsl(file, "vulkan1.1");
  static const std::vector<uint32_t> colour = compile_glsl(file, "vulkan1.1", {"-DCOLOUR"});
  const std::string as_written = "(((m0 m1) m2) vector)";
  ASSERT_EQ(position_text(depth), as_written);
  EXPECT_EQ(position_text(optimized(depth, GetParam())), as_written);
  EXPECT_EQ(position_text(optimized(colour, GetParam())), as_written);
}

std::string level_name(const testing::TestParamInfo<Level>& level) {
  return std::array{"O1", "O", "Os", "O3"}[level.index];
}

INSTANTIATE_TEST_SUITE_P(Levels, OptimizedIdioms,
                         testing::Values(Level::simplify, Level::saturate, Level::size, Level::thorough),
                         level_name);

}  // namespace
}  // namespace satura::test
