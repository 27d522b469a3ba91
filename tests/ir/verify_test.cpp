#include "ir/verify.h"

#include <gmock/gmock.h>

#include <functional>

#include "text/parser.h"

namespace satura {
namespace {

using testing::HasSubstr;

// The parser verifies what it reads. The code starts on line 2.
std::string complaint(const std::string& code) {
  try {
    parse_module(
        "fn @f(%i: i32, %x: f32, %v: f32x3, %c: bool, %p: ptr<f32>, %s: (i32, f32), %q: ptr<(i32, f32)>) "
        "{\n" +
        code + "\n}\nfn @g(%x: f32) -> f32 { return %x }");
    return "";
  } catch (const InvalidText& error) {
    return error.what();
  }
}

struct Case {
  std::string wrong, cause, mended;
};

void expect_all(std::initializer_list<Case> cases) {
  for (const auto& [wrong, cause, mended] : cases) {
    EXPECT_THAT(complaint(wrong), HasSubstr(cause)) << wrong;
    EXPECT_EQ(complaint(mended), "") << mended;
  }
}

TEST(Verifier, ChecksArithmetic) {
  expect_all({
      {"%r: i32 = iadd %i, %x", "operand 2 of iadd is f32, not i32", "%r: i32 = iadd %i, %i"},
      {"%r = fadd %v, %x", "operand 2 of fadd is f32, not f32x3", "%r = fadd %v, %v"},
      {"%r = iadd %i", "iadd has 1 operand, not 2", "%r = ineg %i"},
      {"%r: f32 = flt %x, %x", "flt gives bool, not f32", "%r: bool = flt %x, %x"},
      {"%r: f32 = f2f %x", "f2f cannot make f32 from f32", "%r: f16 = f2f %x"},
      {"%r: i64 = bitcast %x", "bitcast", "%r: i16x2 = bitcast %x"},
      {"%r = cross %x, %x", "cross cannot make", "%r = cross %v, %v"},
      {"%r = mat_times_vec f32x3x2(1.0), %v", "mat_times_vec", "%r = mat_times_vec f32x2x3(1.0), %v"},
  });
}

TEST(Verifier, ChecksMoves) {
  expect_all({
      {"%r = swizzle %v.w", "f32x3 has no lane 3", "%r = swizzle %v.z"},
      {"%r = swizzle %x, %i", "lane 1 of f32x2 cannot come from i32", "%r = swizzle %x, %v.y"},
      {"%r: f32x3 = swizzle %v.xy", "2 lanes are given for f32x3", "%r: f32x2 = swizzle %v.xy"},
      {"%r = extract %s, 2", "has no member 2", "%r = extract %s, 1"},
      {"%r = extract %v, 0", "extract needs a matrix, array or struct", "%r = extract f32x2x2(0.0), 0"},
      {"%r = insert %s, %x, 0", "operand 2 of insert is f32, not i32", "%r = insert %s, %x, 1"},
      {"%r: (i32, f32) = construct %i", "construct has 1 operand, not 2",
       "%r: (i32, f32) = construct %i, %x"},
  });
}

TEST(Verifier, ChecksMemoryAndCalls) {
  expect_all({
      {"%r = load %x", "load needs a result type", "%r = load %p"},
      {"%r: i32 = load %p", "load gives f32, not i32", "%r: f32 = load %p"},
      {"store %p, %i", "operand 2 of store is i32, not f32", "store %p, %x"},
      {"store %x, %x", "operand 1 of store is f32, not a pointer", "store %p, 1.0"},
      {"%r = access %q, %i", "must be a constant", "%r = access %q, 1"},
      {"%r = access %q, 1, 0", "has no members", "%r = access %q, 0"},
      {"%r: ptr<Private, f32> = access %q, 1", "storage class", "%r: ptr<f32> = access %q, 1"},
      {"%r: ptr<Input, f32> = variable", "Function storage", "%r: ptr<f32> = variable %x"},
      {"%r = call @g(%i)", "operand 1 of call is i32, not f32", "%r = call @g(%x)"},
      {"%r = call @g()", "call has 0 operands, not 1", "%r = call @g(1.0)"},
      {"return %x", "return gives f32, but the function returns nothing", "return"},
      {"%r: f32 = OpDPdx %x [floating]", "floats, but is not pure", "%r: f32 = OpDPdx %x"},
  });
}

TEST(Verifier, PinnedValuesEndWithTheirRegionAndFloatingOnesWithTheirArguments) {
  expect_all({
      {"if %c { %a = load %p }\nstore %p, %a", "3:1: operand 2 of store is not defined on every path",
       "if %c { %a = fneg %x }\nstore %p, %a"},
      {"if %c {\n%a = load %p\n%b = fneg %a\n} else { store %p, %b }", "its region has closed",
       "%a = load %p\nif %c { %b = fneg %a } else { store %p, %b }"},
      {"loop (%n = 0) { exit }\n%r = ineg %n", "its region has closed",
       "%m = loop (%n = 0) { exit %n }\n%r = ineg %m"},
  });
}

TEST(Verifier, ChecksControlFlow) {
  expect_all({
      {"if %i {}", "the condition of if is i32, not bool", "if %c {}"},
      {"switch %x { case default {} }", "not an integer", "switch %i { case default {} }"},
      {"switch %i { case 1 {} }", "no default", "switch %i { case 1, default {} }"},
      {"switch %i {}", "must begin with a case", "switch %i { case default {} }"},
      {"switch %i { case default {}\ncase default {} }", "two defaults",
       "switch %i { case default {}\ncase 0 {} }"},
      {"switch %i { case 1 {}\ncase 1, default {} }", "case 1 twice",
       "switch %i { case 1 {}\ncase 2, default {} }"},
      {"switch %i { case default { fallthrough } }", "nothing to fall through to",
       "switch %i { case default { fallthrough }\ncase 0 {} }"},
      {"%r = if %c { exit 1 }", "exit gives 0 values for 1 param", "%r = if %c { exit 1 } else { exit 2 }"},
      {"%r = if %c { exit %i } else { exit %x }", "operand 1 of exit is f32, not i32",
       "%r = if %c { exit %i } else { discard }"},
      {"loop (%n = 0) { repeat %x }", "operand 1 of repeat is f32, not i32", "loop (%n = 0) { repeat %i }"},
      {"loop ^l { if %c { repeat ^l } }", "repeat must end the region of its loop",
       "loop ^l { if %c { exit ^l } }"},
      {"return\nstore %p, %x", "3:1: store follows a terminator", "store %p, %x\nreturn"},
      {"loop {}\nstore %p, %x", "unreachable must follow", "loop { exit }\nstore %p, %x"},
  });
}

// What only a faulty pass can make.
TEST(Verifier, NamesTheInstructionThatAPassBroke) {
  constexpr std::string_view kText = R"(fn @f(%c: bool) {
    %d = bnot %c
    block {}
    if %d {}
  })";
  const auto verdict = [&](const std::function<void(Body&)>& damage) -> std::string {
    Module module = parse_module(kText);
    damage(module.functions[FunctionId(0)].body);
    try {
      verify(module, FunctionId(0));
      return "";
    } catch (const InvalidInstruction& error) {
      return format("{}: {}", error.value.index, error.what());
    }
  };
  const auto set_arg = [](Value user, Value arg) {
    return [=](Body& body) { body.set_args(user, std::span(&arg, 1)); };
  };
  EXPECT_EQ(verdict([](Body&) {}), "");
  EXPECT_EQ(verdict(set_arg(Value(1), Value(1))), "1: operand 1 of bnot is not defined before it");
  EXPECT_EQ(verdict(set_arg(Value(5), Value(2))), "5: operand 1 of if is a block, which has no value");
  EXPECT_EQ(verdict([](Body& body) { body.edit(Value(6)).imm = 2; }), "6: exit names no enclosing construct");
  EXPECT_EQ(verdict([](Body& body) { body.edit(Value(3)) = {}; }),
            "4: the region before end has no terminator");
  EXPECT_EQ(verdict([](Body& body) { body.edit(Value(10)) = {}; }),
            "10: the function ends without a terminator");
  EXPECT_EQ(verdict([](Body& body) { body.edit(Value(1)).origin = Origin(99); }),
            "1: bnot has an unknown origin");
}

}  // namespace
}  // namespace satura
