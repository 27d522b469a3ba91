#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/bits.h"
#include "support/format.h"
#include "tests/support/run_once.h"
#include "text/parser.h"

namespace satura::check {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

test::NamedRun run(std::string_view text, const std::vector<uint64_t>& arguments, Inputs inputs = {},
                   Placement placement = Placement::floating) {
  for (size_t i = 0; i < arguments.size(); ++i) inputs.given[format("argument {}", i)] = arguments[i];
  return test::run_once(parse_module(text), inputs, 100'000, placement);
}

// The result of the first function, or why there is none.
std::string result_of(std::string_view text, const std::vector<uint64_t>& arguments = {},
                      const Inputs& inputs = {}, Placement placement = Placement::floating) {
  const test::NamedRun trace = run(text, arguments, inputs, placement);
  if (trace.ending != Ending::finished)
    return trace.ending == Ending::out_of_steps ? "out of steps" : trace.cause;
  std::string result;
  for (const auto& [place, cell] : trace.events.back().writes) {
    if (!place.starts_with("result")) continue;
    result += result.empty() ? "" : " ";
    result += cell.certainty == Certainty::undefined ? "undefined" : std::to_string(cell.bits);
  }
  return result;
}

TEST(Interpreter, LoopParamsTakeTheirValuesAllAtOnce) {
  const auto* text = R"(
    fn @fibonacci(%n: i32) -> (i32, i32) {
      %x, %y = loop ^l (%i = 0, %a = 0, %b = 1) {
        %done = ieq %i, %n
        if %done { exit ^l %a, %b }
        %sum = iadd %a, %b
        %next = iadd %i, 1
        repeat %next, %b, %sum
      }
      return %x, %y
    })";
  EXPECT_EQ(result_of(text, {0}), "0 1");
  EXPECT_EQ(result_of(text, {10}), "55 89");
  EXPECT_EQ(result_of(text, {1'000'000}), "out of steps");
}

TEST(Interpreter, SwitchesFallThroughAndExitsLeaveSeveralLevels) {
  const auto* text = R"(
    fn @f(%x: i32) -> i32 {
      %r = block ^out {
        %k = switch %x {
          case 1, 2 { fallthrough 10 }
          case default (%base = 20) {
            %big = ult 100, %x
            if %big { exit ^out 7 }
            %more = iadd %base, %x
            fallthrough %more
          }
          case 3 (%last = 30) { exit %last }
          case 4 { return 99 }
        }
        %twice = imul %k, 2
        exit %twice
      }
      return %r
    })";
  std::vector<std::string> results;
  for (const uint64_t x : {0, 1, 2, 3, 4, 101}) results.push_back(result_of(text, {x}));
  EXPECT_THAT(results, ElementsAre("40", "22", "24", "60", "99", "7"));
}

TEST(Interpreter, AFloatingValueIsThereWhereverItsOperandsAre) {
  EXPECT_EQ(result_of(R"(
    fn @f(%x: i32) -> i32 {
      if false { %y = iadd %x, 1 }
      return %y
    })",
                      {4}),
            "5");
}

TEST(Interpreter, CallsShareMemoryAndGetFreshVariables) {
  EXPECT_EQ(result_of(R"(
    var @count: ptr<Private, i32>
    fn @f() -> (i32, i32, i32) {
      store @count, 5
      %pair: ptr<array<i32x2, 2>> = variable array<i32x2, 2>(null)
      %a = call @bump(%pair)
      %b = call @bump(%pair)
      %whole = load %pair
      %second = extract %whole, 1
      %lane = swizzle %second.y
      %count = load @count
      return %b, %lane, %count
    }
    fn @bump(%pair: ptr<array<i32x2, 2>>) -> i32 {
      %own: ptr<i32> = variable 1
      %old = load %own
      store %own, 100
      %count = load @count
      %more = iadd %count, %old
      store @count, %more
      %cell = access %pair, 1, 1
      store %cell, %count
      return %old
    })"),
            "1 6 7");
}

TEST(Interpreter, AggregatesAreValues) {
  EXPECT_EQ(result_of(R"(
    const @table: array<i16x2, 2> = {(1, 2), (3, 4)}
    fn @f(%x: i8) -> (i8, array<i16x2, 2>) {
      %changed = insert @table, i16x2(8, 9), 0
      %second = extract @table, 0
      %both = insert %changed, %second, 1
      return %x, %both
    })",
                      {0x1ff}),
            "255 8 9 1 2");
}

TEST(Interpreter, UndefinedValuesSpreadLaneByLaneUnlessSelectHidesThem) {
  EXPECT_EQ(result_of(R"(
    fn @f() -> (i32x2, i32, bool, i32) {
      %shifted = ishl i32x2(1, 1), i32x2(3, 32)
      %zero = iand %shifted, 0
      %bad = swizzle %shifted.y
      %hidden = select false, %bad, 5
      %test = ieq %bad, 0
      %both = band %test, false
      %local: ptr<i32> = variable
      %unwritten = load %local
      return %zero, %hidden, %both, %unwritten
    })"),
            "0 undefined 5 undefined undefined");
}

TEST(Interpreter, BrokenWrapPromisesGiveUndefinedValues) {
  const auto* text = R"(
    fn @f(%a: i8, %b: i8) -> (i8, i8, i8, i8) {
      %s = iadd %a, %b [nsw]
      %u = iadd %a, %b [nuw]
      %p = imul %a, %b [nsw]
      %d = isub %a, %b [nuw]
      return %s, %u, %p, %d
    })";
  EXPECT_EQ(result_of(text, {100, 28}), "undefined 128 undefined 72");
  EXPECT_EQ(result_of(text, {2, 255}), "1 undefined 254 undefined");
}

TEST(Interpreter, FindsUndefinedBehaviour) {
  const auto* text = R"(
    fn @f(%way: i32, %x: i32) {
      %table: ptr<array<i32, 4>> = variable
      %cell = access %table, %x
      switch %way {
        case 0 { %q = udiv 1, %x }
        case 1 { store %cell, 1 }
        case 2 { if bool(undef) { return } }
        case 3 { unreachable }
        case default {}
      }
    })";
  EXPECT_THAT(result_of(text, {0, 0}), HasSubstr("udiv"));
  EXPECT_EQ(result_of(text, {1, 3}), "");
  EXPECT_EQ(result_of(text, {1, 4}), "the address of a store is undefined");
  EXPECT_EQ(result_of(text, {1, low_mask(32)}), "the address of a store is undefined");
  EXPECT_EQ(result_of(text, {2, 1}), "the condition of an if is undefined");
  EXPECT_EQ(result_of(text, {3, 1}), "unreachable is reached");
  EXPECT_EQ(result_of(text, {4, 0}), "");
}

TEST(Interpreter, SpecializationConstantsAreInputsAndSetLengths) {
  const auto* text = R"(
    global @n: i32 = OpSpecConstant 2 [OpDecorate SpecId 7]
    global @more: i32 = OpSpecConstantOp OpIAdd @n 1
    fn @f(%i: i32) -> i32 {
      %table: ptr<array<i32, @more>> = variable
      %cell = access %table, %i
      store %cell, @more
      %back = load %cell
      return %back
    })";
  EXPECT_EQ(result_of(text, {9}, {.given = {{"constant 7", 9}}}), "10");
  EXPECT_EQ(result_of(text, {10}, {.given = {{"constant 7", 9}}}), "the address of a store is undefined");
}

TEST(Interpreter, EventsCarryTheWritesThatTheyPublish) {
  const test::NamedRun trace = run(R"(
    type $Data = struct {array<i32>} [OpDecorate Block]
    var @data: ptr<StorageBuffer, $Data> [OpDecorate DescriptorSet 1, OpDecorate Binding 2]
    var @color: ptr<Output, i32> [OpDecorate Location 0]
    fn @f(%i: i32) {
      %cell = access @data, 0, %i
      store %cell, 7
      OpMemoryBarrier 1 72
      store @color, 1
      discard
    })",
                                   {1000});
  ASSERT_EQ(trace.events.size(), 2);
  EXPECT_EQ(trace.events[0].what, "OpMemoryBarrier");
  EXPECT_EQ(trace.events[0].operands.at(1).bits, 72);
  EXPECT_EQ(trace.events[0].written_to("data[+0][1000]").bits, 7);
  EXPECT_EQ(trace.events[1].what, "a discard");
  EXPECT_TRUE(trace.events[1].writes.empty());
}

TEST(Interpreter, AsWrittenAnUnusedIndexOrSumCanBeUndefinedBehaviour) {
  const auto* text = R"(
    fn @f(%guard: bool, %i: i32, %n: i8) {
      %table: ptr<array<i32, 4>> = variable
      if %guard {
        %cell = access %table, %i
        %sum = iadd %n, 1 [nsw]
      }
    })";
  const auto as_written = [&](const std::vector<uint64_t>& arguments) {
    return result_of(text, arguments, {}, Placement::as_written);
  };
  EXPECT_EQ(as_written({1, 3, 126}), "");
  EXPECT_EQ(as_written({1, 4, 126}), "the index 4 is out of bounds in table");
  EXPECT_EQ(as_written({1, 3, 127}), "iadd wraps, though it is marked not to");
  EXPECT_EQ(as_written({0, 4, 127}), "");
  EXPECT_EQ(result_of(text, {1, 4, 127}), "");
}

TEST(Interpreter, ACopyOfAnAggregateDoesNotChangeWithItsSource) {
  EXPECT_EQ(result_of(R"(
    fn @f() -> (i32, i32, i32, i32) {
      %table: ptr<array<array<i32, 300>, 2>> = variable array<array<i32, 300>, 2>(null)
      %row = access %table, 1
      %cell = access %row, 299
      store %cell, 5
      %old = load %row
      store %cell, 6
      %changed = insert %old, 7, 299
      %a = extract %old, 299
      %b = load %cell
      %c = extract %changed, 299
      %d = extract %changed, 298
      return %a, %b, %c, %d
    })"),
            "5 6 7 0");
}

TEST(Interpreter, PassingAnAggregateByValueTakesNoStepForEachMember) {
  const auto steps = [](size_t length) {
    return run(format(R"(
      fn @f() {{
        %table: ptr<array<i32, {0}>> = variable
        %whole = load %table
        %changed = call @set_first(%whole)
        store %table, %changed
      }}
      fn @set_first(%table: array<i32, {0}>) -> array<i32, {0}> {{
        %changed = insert %table, 1, 0
        return %changed
      }})",
                      length),
               {})
        .steps;
  };
  EXPECT_EQ(steps(100'000), steps(10));
}

TEST(Interpreter, DeepNestingNeedsNoStack) {
  std::string text = "fn @f() -> i32 {\n%r = block ^out {\n";
  for (int i = 0; i < 1000; ++i) text += "if true {\n";
  text += "exit ^out 3\n";
  for (int i = 0; i < 1000; ++i) text += "}\n";
  EXPECT_EQ(result_of(text + "exit 4\n}\nreturn %r\n}"), "3");
}

}  // namespace
}  // namespace satura::check
