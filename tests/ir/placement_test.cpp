// Plants the faults that placement could make, and expects its verifier to find them.
#include <gmock/gmock.h>

#include <algorithm>

#include "analysis/guards.h"
#include "ir/cloner.h"
#include "passes/place/verify.h"
#include "support/error.h"
#include "text/parser.h"

namespace satura {
namespace {

using testing::HasSubstr;

Module parse(const std::string& code) {
  return parse_module(
      "type $Image = OpTypeImage f32 2D 0 0 0 1 Unknown\n"
      "var @image: ptr<UniformConstant, $Image>\n"
      "fn @f(%c: bool, %i: i32, %x: f32, %p: ptr<array<i32, 4>>, %q: ptr<f32>) {\n" +
      code + "\n}");
}

Value first_of(const Body& body, Op op) {
  for (const Value value : body.values()) {
    if (body[value].op == op) return value;
  }
  throw std::invalid_argument("the test has no such op");
}

template <class Check>
std::string complaint_of(Check check) {
  try {
    check();
    return "";
  } catch (const InternalError& error) {
    return error.what();
  }
}

// Moves the first `moved` to before the first `slot`.
std::string complaint_after_moving(const std::string& code, Op moved, Op slot) {
  Module module = parse(code);
  const Body& old = module.functions[FunctionId(0)].body;
  Placed placed;
  Cloner cloner(old, placed.body);
  const auto copy = [&](Value value) {
    cloner.copy(value);
    placed.sources.add(value);
  };
  for (const Value value : old.values()) {
    if (value == first_of(old, slot)) copy(first_of(old, moved));
    if (value != first_of(old, moved)) copy(value);
  }
  const Liveness live = find_needed(module, old, Unused::keep);
  return complaint_of([&] {
    verify_motion(module, {old, live, RegionTree(old), find_guards(module, old)}, placed, Motion::hoist);
  });
}

std::string complaint_as_written(const std::string& code) {
  const Module module = parse(code);
  return complaint_of([&] { verify_placed(module, module.functions[FunctionId(0)].body); });
}

TEST(PlacementVerifier, KeepsWhatTrapsUnderItsGuard) {
  EXPECT_THAT(complaint_after_moving("if %c { %r = udiv 7, %i }", Op::udiv, Op::if_),
              HasSubstr("has left its guard"));
  EXPECT_EQ(complaint_after_moving("if %c { %r = udiv %i, 7 [floating] }", Op::udiv, Op::if_), "");
  EXPECT_THAT(complaint_after_moving("if %c { discard }\n%r = udiv 7, %i", Op::udiv, Op::if_),
              HasSubstr("has left its guard"));
  EXPECT_THAT(complaint_after_moving("OpDemoteToHelperInvocation\n%r = udiv 7, %i", Op::udiv, Op::carried),
              HasSubstr("has left its guard"));
}

TEST(PlacementVerifier, KeepsAnAccessChainWithItsUser) {
  const auto code = [](const std::string& index) {
    return "if %c {\n%e = access %p, " + index + "\nstore %e, 1\n}";
  };
  EXPECT_THAT(complaint_after_moving(code("%i"), Op::access, Op::if_),
              HasSubstr("has left the guard of its user"));
  EXPECT_THAT(complaint_after_moving(code("4"), Op::access, Op::if_),
              HasSubstr("has left the guard of its user"));
  EXPECT_EQ(complaint_after_moving(code("3"), Op::access, Op::if_), "");
}

TEST(PlacementVerifier, LetsOnlyWhatTheFirstTripReachesLeaveALoop) {
  const auto code = [](const std::string& first) {
    return "loop ^l (%n = " + first +
           ") {\n%done = ule 9, %n\nif %done { exit ^l }\n%r = udiv 7, %i\n"
           "%next = iadd %n, 1\nrepeat %next\n}";
  };
  EXPECT_EQ(complaint_after_moving(code("0"), Op::udiv, Op::loop), "");
  EXPECT_THAT(complaint_after_moving(code("%i"), Op::udiv, Op::loop), HasSubstr("has left its guard"));
}

TEST(PlacementVerifier, KeepsEffectsInOrder) {
  EXPECT_THAT(complaint_after_moving("store %q, %x\n%y = load %q", Op::load, Op::store),
              HasSubstr("has moved"));
}

TEST(PlacementVerifier, KeepsWhatADerivativeReadsOutOfBranches) {
  const auto code = [](const std::string& user) { return "%s = fsin %x\nif %c { %d: f32 = " + user + " }"; };
  EXPECT_THAT(complaint_after_moving(code("OpDPdx %s"), Op::fsin, Op::carried),
              HasSubstr("a derivative reads it"));
  EXPECT_EQ(complaint_after_moving(code("OpGroupNonUniformBroadcastFirst 3 %s"), Op::fsin, Op::carried), "");
}

TEST(PlacementVerifier, WantsOperandsToDominate) {
  EXPECT_THAT(complaint_as_written("if %c { %s = fsin %x }\nstore %q, %s"), HasSubstr("does not dominate"));
  EXPECT_EQ(complaint_as_written("%s = fsin %x\nif %c { store %q, %s }"), "");
}

TEST(PlacementVerifier, WantsImagesInTheBlockOfTheirUser) {
  const std::string load = "%h = load @image [floating]\n", branch = "if %c { store %q, %x }\n";
  const std::string use = "%n: i32 = OpImageQueryLevels %h\n";
  EXPECT_THAT(complaint_as_written(load + branch + use), HasSubstr("from another block"));
  EXPECT_EQ(complaint_as_written(branch + load + use), "");
}

}  // namespace
}  // namespace satura
