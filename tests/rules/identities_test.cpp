// What a branch decides and where lanes go are finite questions that no rule can put. Every case is tried.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <map>

#include "eval/evaluate.h"
#include "passes/walk/assumptions.h"
#include "support/bits.h"

namespace satura::test {
namespace {

using Words = std::vector<uint64_t>;
constexpr uint64_t kUndefined = ~uint64_t{0};

// Builds without rules, and evaluates what it has built.
struct Scratch {
  Value param(Type type) { return builder.append({.op = Op::param, .type = type, .imm = body.size()}); }

  Words value_of(Value value) {  // NOLINT(misc-no-recursion): three levels at most.
    const Inst& inst = body[value];
    const TypeInfo& type = module.types[inst.type];
    if (inst.op == Op::param) return inputs.at(value);
    if (inst.op == Op::undef) return {Words(type.lanes, kUndefined)};
    if (inst.op == Op::constant) {
      const auto& lanes = module.globals[inst.global()].lanes;
      return {lanes.begin(), lanes.end()};
    }
    std::vector<Words> args;
    for (const Value arg : inst.args()) args.push_back(value_of(arg));
    Words result;
    std::vector<Datum> data;
    for (size_t i = 0; i < args.size(); ++i) {
      if (inst.op == Op::swizzle) result.push_back(args[i].at(inst.lanes()[i]));
      data.push_back({&builder.type_of(inst.arg(i)), args[i]});
    }
    if (inst.op == Op::swizzle) return result;
    const Lanes lanes = evaluate(module, inst.op, type, data).lanes;
    return {lanes.begin(), lanes.begin() + type.lanes};
  }

  Module module;
  Body body;
  std::vector<uint32_t> no_buckets = std::vector<uint32_t>(builtin_rules().bucket_starts.size());
  Rulebook rules{{.bucket_starts = no_buckets}};
  Builder builder{module, body, 0, rules};
  std::map<Value, Words> inputs;
};

// A comparison sees only how values are ordered. `points` has a value in each gap that `bounds` leave, on
// each scale.
void check_comparisons(Sort sort, const Words& bounds, const Words& points) {
  Scratch s;
  const Type type = s.module.types.numeric(sort, 32);
  const Value x = s.param(type), y = s.param(type);
  std::vector<Value> others = {y}, tests;
  for (const uint64_t bound : bounds) others.push_back(s.builder.constant(type, {&bound, 1}));
  for (size_t i = 0; i < kOpCount; ++i) {
    const auto op = static_cast<Op>(i);
    if (!has(op, kCompares) || info(op).operand_shapes[0].sort != sort) continue;
    for (const Value other : others) {
      tests.push_back(s.builder.build({.op = op, .type = s.module.types.boolean()}, {x, other}));
      tests.push_back(s.builder.build({.op = op, .type = s.module.types.boolean()}, {other, x}));
    }
  }
  std::map<Value, std::vector<bool>> truths;
  for (const Value test : tests) {
    truths[test].clear();
    for (size_t i = 0; i < points.size() * points.size(); ++i) {
      s.inputs = {{x, {points[i % points.size()]}}, {y, {points[i / points.size()]}}};
      truths[test].push_back(s.value_of(test)[0] != 0);
    }
  }

  size_t decided = 0;
  for (const auto& [fact, holds] : truths) {
    for (const bool truth : {false, true}) {
      Assumptions assumptions(s.builder);
      assumptions.assume(fact, truth);
      for (const auto& [asked, answers] : truths) {
        const Value constant = assumptions.constant_for(asked);
        if (!constant) continue;
        ++decided;
        const bool answer = s.value_of(constant)[0] != 0;
        for (size_t i = 0; i < holds.size(); ++i) {
          ASSERT_TRUE(holds[i] != truth || answers[i] == answer)
              << info(s.body[fact].op).name << " decides " << info(s.body[asked].op).name << " wrongly at "
              << i;
        }
      }
    }
  }
  EXPECT_GT(decided, 10 * truths.size());
}

TEST(Identities, ABranchOnIntegersDecidesOnlyWhatFollows) {
  check_comparisons(
      Sort::integer, {0, 5, 6, 9, 0x7fffffff, 0x80000000, 0xfffffff0, 0xffffffff},
      {0, 2, 5, 6, 7, 9, 100, 0x7fffffff, 0x80000000, 0x90000000, 0xfffffff0, 0xfffffff5, 0xffffffff});
}

TEST(Identities, ABranchOnFloatsDecidesOnlyWhatFollows) {
  const auto words = [](std::initializer_list<double> numbers) {
    Words encoded;
    for (const double number : numbers) encoded.push_back(encode_float(number, 32));
    return encoded;
  };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  check_comparisons(Sort::floating, words({-kInfinity, -1, -0.0, 0, 2, kInfinity, std::nan("")}),
                    words({-kInfinity, -5, -1, -0.5, -0.0, 0, 1, 2, 3, kInfinity, std::nan("")}));
}

TEST(Identities, AJoinedConditionDecidesOnlyWhatFollows) {
  Scratch s;
  const Type type = s.module.types.boolean();
  const Value a = s.param(type), b = s.param(type);
  const std::array<Value, 4> leaves = {a, b, s.builder.constant(type, Words{0}),
                                       s.builder.constant(type, Words{1})};
  std::vector<Value> conditions = {s.builder.build({.op = Op::bnot, .type = type}, {a})};
  for (const Value first : leaves) {
    for (const Op op : {Op::band, Op::bor})
      conditions.push_back(s.builder.build({.op = op, .type = type}, {a, first}));
    for (const Value second : leaves)
      conditions.push_back(s.builder.build({.op = Op::select, .type = type}, {a, first, second}));
  }
  size_t decided = 0;
  for (const Value condition : conditions) {
    for (uint64_t bits = 0; bits < 4; ++bits) {
      s.inputs = {{a, {bits & 1}}, {b, {bits >> 1}}};
      Assumptions assumptions(s.builder);
      assumptions.assume(condition, s.value_of(condition)[0] != 0);
      for (const Value input : {a, b}) {
        const Value constant = assumptions.constant_for(input);
        decided += constant ? 1 : 0;
        EXPECT_EQ(s.value_of(constant ? constant : input), s.inputs[input]);
      }
    }
  }
  EXPECT_GT(decided, 30U);
}

// Every lane holds another number, so one evaluation shows where each has gone.
class Moves : public testing::Test, protected Scratch {
 protected:
  Moves() {
    const Value u = param(vector), v = param(vector), s = param(scalar);
    inputs = {{u, {1, 2, 3}}, {v, {4, 5, 6}}, {s, {7}}};
    const Value hole = builder.undef(scalar);
    vectors = {u,
               v,
               builder.constant(vector, Words{8, 9, 10}),
               builder.undef(vector),
               builder.build({Op::swizzle, {}, vector, 0x012}, {u, v, s}),
               builder.build({Op::swizzle, {}, vector}, {s, hole, s})};
    scalars = {s, hole, builder.constant(scalar, Words{11}), builder.swizzle(v, LaneMap(2), 1)};
  }

  void expect_refines(Value built, const Words& wanted) {
    const Words found = value_of(built);
    ASSERT_EQ(found.size(), wanted.size());
    for (size_t i = 0; i < wanted.size(); ++i)
      EXPECT_TRUE(wanted[i] == kUndefined || found[i] == wanted[i]) << i;
  }

  Type scalar = module.types.numeric(Sort::integer, 32), vector = module.types.with_lanes(scalar, 3);
  std::vector<Value> vectors, scalars;
};

TEST_F(Moves, EverySwizzleKeepsItsDefinedLanes) {
  std::vector<std::pair<Value, uint32_t>> lanes;
  lanes.reserve(scalars.size() + 3 * vectors.size());
  for (const Value source : scalars) lanes.emplace_back(source, 0);
  for (const Value source : vectors) lanes.insert(lanes.end(), {{source, 0}, {source, 1}, {source, 2}});
  for (size_t count = 1, total = lanes.size(); count <= 3; ++count, total *= lanes.size()) {
    for (size_t number = 0; number < total; ++number) {
      std::vector<Value> sources;
      LaneMap map;
      Words wanted;
      for (size_t i = 0, rest = number; i < count; ++i, rest /= lanes.size()) {
        const auto [source, lane] = lanes[rest % lanes.size()];
        sources.push_back(source);
        map.set(i, lane);
        wanted.push_back(value_of(source)[lane]);
      }
      expect_refines(
          builder.build({Op::swizzle, {}, module.types.with_lanes(scalar, count), map.bits()}, sources),
          wanted);
    }
  }
}

TEST_F(Moves, AConstantConditionSelectsItsLanes) {
  const Type truths = module.types.numeric(Sort::boolean, 1, 3);
  for (uint64_t mask = 0; mask < 8; ++mask) {
    const Words chosen = {mask & 1, mask >> 1 & 1, mask >> 2};
    for (const Value a : vectors) {
      for (const Value b : vectors) {
        Words wanted;
        for (size_t i = 0; i < 3; ++i) wanted.push_back(value_of(chosen[i] != 0 ? a : b)[i]);
        expect_refines(
            builder.build({.op = Op::select, .type = vector}, {builder.constant(truths, chosen), a, b}),
            wanted);
      }
    }
  }
}

TEST_F(Moves, AConstantIndexReadsAndWritesItsLane) {
  for (uint64_t lane = 0; lane < 3; ++lane) {
    const Value index = builder.constant(scalar, {&lane, 1});
    for (const Value whole : vectors) {
      expect_refines(builder.build({.op = Op::extract_lane, .type = scalar}, {whole, index}),
                     {value_of(whole)[lane]});
      for (const Value part : scalars) {
        Words wanted = value_of(whole);
        wanted[lane] = value_of(part)[0];
        expect_refines(builder.build({.op = Op::insert_lane, .type = vector}, {whole, part, index}), wanted);
      }
    }
  }
}

}  // namespace
}  // namespace satura::test
