// Rules trust the analyses, so their transfer functions are checked too.
#include <gtest/gtest.h>

#include "eval/evaluate.h"
#include "prove/bit_vector.h"
#include "prove/solver.h"
#include "prove/symbolic.h"
#include "rules/rule_set.h"
#include "support/format.h"
#include "tests/prove/loose_facts.h"

namespace satura::test {
namespace {

using Facts = IntegerFacts<BitVector>;
using Transfer = IntegerTransfer<BitVector>;

std::vector<Op> arithmetic_ops() {
  std::vector<Op> ops;
  for (auto op = static_cast<size_t>(Op::iadd); op < kOpCount; ++op) ops.push_back(static_cast<Op>(op));
  return ops;
}

// The solver tries every value with all the facts that admit it.
class IntegerFactsProof : public testing::Test {
 protected:
  // The facts of a new operand.
  Facts add_operand(uint32_t bits) {
    const auto fresh = [&] { return BitVector{theory_.fresh(context_.bv_sort(bits))}; };
    const BitVector value = fresh();
    Facts facts{fresh(), fresh(), fresh(), fresh(), fresh(), fresh()};
    operands_.push_back(
        {&types_[types_.numeric(Sort::integer, bits)], {{value.term, context_.bool_val(false)}}});
    given_ = given_ && facts.admits(value);
    return facts;
  }

  z3::check_result can_exclude(const Facts& facts, const z3::expr& value) {
    return Solver(context_, 600).on_bits(given_ && !facts.admits({value})).result;
  }

  z3::check_result can_mislead(Op transfer, Op op, uint32_t operand_bits, uint32_t bits) {
    operands_.clear();
    given_ = context_.bool_val(true);
    std::vector<Facts> facts;
    while (facts.size() < info(op).arity) facts.push_back(add_operand(operand_bits));
    const SymbolicResult result =
        evaluate_symbolic(theory_, op, types_[types_.numeric(Sort::integer, bits)], operands_, {});
    given_ = given_ && !result.traps && !result.lanes[0].is_poison;
    return can_exclude(Transfer::loose_result(transfer, bits, facts), result.lanes[0].value);
  }

  z3::context context_;
  Theory theory_{context_, false};
  Types types_;
  std::vector<SymbolicOperand> operands_;
  z3::expr given_ = context_.bool_val(true);
};

TEST_F(IntegerFactsProof, EachOpAdmitsItsResult) {
  for (const Op op : arithmetic_ops()) {
    if (!Transfer::covers(op)) continue;
    const bool resizes = op == Op::u2u || op == Op::s2s || op == Op::bit_count;
    EXPECT_EQ(can_mislead(op, op, 8, resizes ? 16 : 8), z3::unsat) << info(op).name;
    EXPECT_TRUE(!resizes || can_mislead(op, op, 16, 8) == z3::unsat) << info(op).name;
  }
}

TEST_F(IntegerFactsProof, TighteningAndJoiningLoseNoValue) {
  const Facts first = add_operand(8), second = add_operand(8);
  EXPECT_EQ(can_exclude(Transfer::tightened(first), operands_[0].lanes[0].value), z3::unsat);
  for (const SymbolicOperand& operand : operands_) {
    EXPECT_EQ(can_exclude(Transfer::either(first, second), operand.lanes[0].value), z3::unsat);
  }
}

TEST_F(IntegerFactsProof, RefutesAWrongTransfer) {
  EXPECT_EQ(can_mislead(Op::ushr, Op::sshr, 8, 8), z3::sat);
}

TEST(FloatFacts, AdmitTheResultOfEachUnaryOpOnEveryHalf) {
  Module module = module_for_instances();
  const TypeInfo& half = module.types[module.types.numeric(Sort::floating, 16)];
  for (const Op op : arithmetic_ops()) {
    if (op < Op::fadd || op > Op::fatanh || info(op).arity != 1) continue;
    for (uint64_t word = 0; word <= 0xffff; ++word) {
      const Evaluation result = evaluate(module, op, half, std::array{Datum{&half, std::span(&word, 1)}});
      const FloatFacts facts =
          float_transfer(op, 16, std::array{FloatFacts::exactly(decode_float(word, 16))}, false);
      if (result.outcome <= Outcome::approximate && !facts.admits(decode_float(result.lanes[0], 16))) {
        FAIL() << info(op).name << " of " << decode_float(word, 16);
      }
    }
  }
}

// Every op at every width and shape, through the analysis that the rules ask.
TEST(ValueFacts, AdmitTheResultOfEachOpOnSamples) {
  constexpr int kSamples = 1000;
  Module module = module_for_instances();
  Sampler sampler;
  std::mt19937_64 random;
  for (const Op op : arithmetic_ops()) {
    const std::string call =
        format("{}({})", info(op).name, std::string_view("a, b, c, d").substr(0, 3 * info(op).arity - 2));
    RuleSet rules;
    rules.load("op.rules", format("r: {0} => {0}", call));
    const RuleTables tables = rules.tables();
    const std::vector<Instance> instances = instances_of(module, tables, tables.rules[0], 2);
    ASSERT_FALSE(instances.empty()) << call;
    for (int i = 0; i < kSamples; ++i) {
      const Instance& instance = instances[random() % instances.size()];
      const Assignment sample = sampler.draw(module, instance);
      const Trial trial = run_trial(module, instance, sample);
      ValueFacts facts(module, instance.body);
      for (const auto& [param, cells] : sample) assume_loosely(facts, param, cells, random);
      for (const Cell& cell : trial.fires ? trial.values[instance.pattern] : Cells()) {
        const bool is_admitted =
            cell.sort == Sort::boolean ||
            (cell.sort == Sort::integer
                 ? facts.integer(instance.pattern, LaneMap(), 1).admits(Word(cell.bits, cell.width))
                 : facts.floating(instance.pattern, LaneMap(), 1)
                       .admits(decode_float(cell.bits, cell.width)));
        ASSERT_TRUE(is_admitted) << call << " gives " << describe(cell) << " of "
                                 << describe(sample.begin()->second[0]);
      }
    }
  }
}

}  // namespace
}  // namespace satura::test
