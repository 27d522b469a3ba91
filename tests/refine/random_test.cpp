// The prover against the interpreter, on random programs.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "api/write.h"
#include "check/compare.h"
#include "ir/verify.h"
#include "refine/proof.h"
#include "satura/optimizer.h"
#include "spirv/reader.h"
#include "tests/support/random_program.h"
#include "tests/support/soak.h"
#include "text/printer.h"

namespace satura::test {
namespace {

constexpr uint64_t kSteps = 10'000'000;

std::vector<uint32_t> random_words(uint64_t seed) {
  Choices choices(seed);
  Module module =
      random_program(choices, seed % 2 == 0 ? Repertoire::portable : Repertoire::everything).module;
  return write_spirv(module, Unused::keep);
}

std::string difference(const Module& original, const Module& changed) {
  return check::compare_modules(original, changed,
                                {.runs = 24, .guided_runs = 24, .placement = check::Placement::as_written})
      .difference;
}

// Changes an op, an operand or an index of the module. The result may be as good, or invalid.
void mutate(Module& module, Choices& choices) {
  Body& body = module.functions[module.entry_points[0].function].body;
  for (int attempt = 0; attempt < 100; ++attempt) {
    const Value value(choices.below(body.size()));
    const Inst inst = body[value];
    if (inst.arg_count == 0) continue;
    if (is_arithmetic(inst.op) && choices.one_in(2)) {
      const auto op = static_cast<Op>(std::min<size_t>(static_cast<size_t>(inst.op) + 1, kOpCount - 1));
      if (info(op).arity != inst.arg_count) continue;
      body.edit(value).op = op;
      return;
    }
    std::vector<Value> args(inst.args().begin(), inst.args().end());
    Value& arg = args[choices.below(args.size())];
    const Value other(choices.below(value.index));
    if (other == arg || body[other].type != body[arg].type) continue;
    arg = other;
    return body.set_args(value, args);
  }
}

TEST(RandomPrograms, MostOutputsAreProved) {
  const uint64_t count = is_soaking() ? 5000 : 60;
  uint64_t proved = 0;
  for (uint64_t seed = first_seed(); seed < first_seed() + count; ++seed) {
    const std::vector<uint32_t> input = random_words(seed);
    const Module original = read_spirv(input), changed = read_spirv(optimize(input).words);
    const refine::Proof proof = refine::prove_refinement(original, changed, kSteps);
    proved += proof.is_proved ? 1 : 0;
    EXPECT_EQ(difference(original, changed), "") << "seed " << seed;
  }
  EXPECT_GT(proved, count / 2);
}

TEST(RandomPrograms, NoMutantThatDiffersIsProved) {
  const uint64_t count = is_soaking() ? 5000 : 60;
  uint64_t different = 0;
  for (uint64_t seed = first_seed(); seed < first_seed() + count; ++seed) {
    // Without dead code, a mutation is likely to matter. Either may be the original.
    const std::vector<uint32_t> words = optimize(random_words(seed), {Level::simplify}).words;
    const Module module = read_spirv(words);
    Choices choices(seed);
    for (int round = 0; round < 4; ++round) {
      Module edited = read_spirv(words);
      mutate(edited, choices);
      std::optional<Module> mutant;
      try {
        verify(edited, edited.entry_points[0].function);
        mutant.emplace(read_spirv(write_spirv(edited, Unused::keep)));
      } catch (const std::runtime_error&) {
        continue;
      }
      const Module &original = round % 2 == 0 ? module : *mutant,
                   &changed = round % 2 == 0 ? *mutant : module;
      const std::string found = difference(original, changed);
      if (found.empty()) continue;
      ++different;
      EXPECT_FALSE(refine::prove_refinement(original, changed, kSteps).is_proved)
          << "seed " << seed << ": " << found << "\n"
          << print_module(original) << print_module(changed);
    }
  }
  EXPECT_GT(different, count / 2);
}

}  // namespace
}  // namespace satura::test
