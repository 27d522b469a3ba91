#include <gmock/gmock.h>

#include "support/bits.h"
#include "tests/support/tools.h"
#include "text/parser.h"
#include "text/printer.h"
#include "text/spelling.h"

namespace satura {
namespace {

using testing::HasSubstr;

std::string reprint(std::string_view text) { return print_module(parse_module(text)); }

std::string error_of(std::string_view text) {
  try {
    parse_module(text, "f.ir");
    return "no error";
  } catch (const InvalidText& error) {
    return error.what();
  }
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

constexpr std::string_view kControlFlow = R"(fn @walk(%n: i32, %c: bool) -> (i32, f32) [DontInline] {
  %count: i32, %sum: f32 [relaxed] = loop ^0 (%i: i32 = 0, %s: f32 = 0.5) [OpLoopMerge Unroll] {
    %done = ule %n, %i
    if %done [DontFlatten] {
      exit ^0 %i, %s
    }
    %step: i16 = switch %i {
      case 1, -2 {
        fallthrough i16(7)
      }
      case 3, default (%from: i16 = 0) {
        exit %from
      }
    }
    block ^1 {
      if %c {
        exit ^1
      } else {
        discard
      }
      unreachable
    }
    %wide: i32 = u2u %step
    %next = iadd %i, %wide [nuw]
    repeat %next, 2.0
  }
  return %count, %sum
}
)";

constexpr std::string_view kWholeModule = R"(spirv 1.4
generator 0x80001
capabilities Shader PhysicalStorageBufferAddresses
OpExtension "a \"b\"\n\\\xc3\xa9"
OpMemoryModel Logical GLSL450
entry Fragment @main "main" (@data) [OpExecutionMode OriginUpperLeft]

type $Next = forward ptr<PhysicalStorageBuffer, $Node>
type $Node = struct {s32, $Next} [OpMemberName 1 "next", OpMemberDecorate 0 Offset 0]
type $Image = OpTypeImage f32 2D 0 0 0 1 Unknown
global @0 = OpExtInstImport "GLSL.std.450"
global @file = OpString "a.frag"
global @n: i32 = OpSpecConstant 2 [kept, OpDecorate SpecId 0]
global @m: i32 = OpSpecConstantOp OpIAdd @n 1
type $Row = array<f32, @m>
const @table: array<f32x2, s32(2)> = {(1.0, 2.0), undef}
var @data: ptr<Private, s32> = -3 [OpName "data block"]

fn @main() {
  line OpLine @file 3 1
  %next = call @other($Next(null), 1.0)
  %field = access %next, 0 [nonuniform, in_bounds]
  %x: s32 = load %field [ordered, OpLoad Volatile|Aligned 4]
  line none
  %row: ptr<$Row> = variable
  %det: f32 = OpExtInst @0 Determinant f32x2x2(1.0, 0.0, 0.0, 1.0)
  %y: s32 = OpGroupNonUniformIAdd 3 Reduce %x:s32
  %z: f32 = OpDPdx %det [effect unknown]
  %q = sdiv %x, 3 [floating]
  OpTerminateInvocation
}

fn @other(%0: $Next, %1: f32 [relaxed]) -> $Next
)";

TEST(Text, PrintsWhatItParsed) {
  EXPECT_EQ(reprint(kControlFlow), kControlFlow);
  EXPECT_EQ(reprint(kWholeModule), kWholeModule);
}

TEST(Text, BareLiteralsTakeTheTypeOfTheirPlace) {
  const Module module = parse_module(R"(
    fn @f(%h: f16x2, %b: i8, %p: ptr<i64>, %c: boolx2) -> f64 {
      %0 = fadd %h, 1
      %1 = ishl %b, 2
      store %p, -1
      %2 = select %c, 0.5, %h
      %3 = swizzle %b, 4
      %4: i16 = iadd 5, 6
      return 7
    })");
  std::vector<std::string> constants;
  for (const Global global : module.globals.keys()) {
    const TypeInfo& type = module.types[module.globals[global].type];
    constants.push_back(format("{}x{} {:#x}", type.bits, type.lanes, module.globals[global].lanes.back()));
  }
  EXPECT_THAT(constants,
              testing::ElementsAre("16x2 0x3c00", "32x1 0x2", "64x1 0xffffffffffffffff", "16x2 0x3800",
                                   "8x1 0x4", "16x1 0x5", "16x1 0x6", "64x1 0x401c000000000000"));
}

TEST(Text, ConstantsShowTheirTypeOnlyWhereItIsNotImplied) {
  constexpr std::string_view kText = R"(fn @f(%v: f32x16, %b: i8) {
  %0 = iadd i16(1), 2
  %1 = ishl %b, i8(1)
  %2 = swizzle %v.pex, -0.0, f32(0x7fc00001), f32x2(1.0, inf).y
  %3: i32 = bitcast f16x2(1.5)
  %4 = iand %3, 0xffff0
  %5 = fmul f32(undef), 1e-40
}
)";
  EXPECT_EQ(reprint(kText), kText);
}

TEST(Text, EveryHalfAndManyWiderFloatsReadBack) {
  for (uint64_t i = 0; i <= 0xffff; ++i) {
    for (const uint32_t bits : {16, 32, 64}) {
      if (bits != 16 && i % 16 != 0) continue;
      const uint64_t lane = bits == 16 ? i : hash_mix(i, bits) & low_mask(bits);
      const std::string spelled = text::lane_text(lane, Sort::floating, bits);
      ASSERT_EQ(text::parse_lane(spelled, Sort::floating, bits), lane) << spelled;
    }
  }
}

TEST(Text, ObviousTerminatorsAndTypesAreImplied) {
  const std::string text = print_function(parse_module(R"(
    fn @f(%c: bool) -> i32 {
      %r = if %c { exit 1 }
      else { exit 2 }
      loop { if %c { return %r } }
    })"),
                                          FunctionId(0));
  EXPECT_THAT(text, HasSubstr("%r: i32 = if %c {"));
  EXPECT_THAT(text, HasSubstr("  }\n  unreachable\n}"));
}

TEST(Text, ValuesCanBeNamedByIndex) {
  const Module module = parse_module("fn @f(%x: i32) -> i32 {\n %y = iadd %x, 1\n return %y\n}");
  EXPECT_THAT(print_function(module, FunctionId(0), Naming::by_index),
              HasSubstr("%2 = iadd %0, 1 [OpName \"y\"]"));
}

TEST(Text, TheWayAFileWasSavedDoesNotMatter) {
  const std::string clean(kControlFlow);
  for (const std::string& variant :
       {replace_all(clean, "\n", "\r\n"), replace_all(clean, "\n", "\r"), "\xef\xbb\xbf" + clean,
        replace_all(clean, " ", "\t"), replace_all(clean, "\n", "  // é\n\n"), replace_all(clean, ", ", " ,"),
        clean.substr(0, clean.size() - 1), "// About.\nsatura 1\n" + clean}) {
    EXPECT_EQ(reprint(variant), clean);
  }
}

TEST(Text, MistakesAreNamedWithTheirPlace) {
  const std::pair<std::string, std::string> cases[] = {
      {"satura 2", "1:8: this release reads IR text up to version 1, not 2"},
      {"\xff\xfe"
       "f",
       "1:1: the file is UTF-16"},
      {"\xef\xbb\xbf\r\n\r\n  func", "3:3: expected a declaration such as `fn`, not `func`"},
      {"OpSourceExtension \"é\" ?", "1:23: unexpected `?`"},
      {"fn\xc2\xa0@f() {}", "1:3: unexpected byte 0xc2"},
      {"OpExtension \"a\n\"", "1:13: the string has no closing quote"},
      {R"(OpExtension "a\q")", "1:15: an escape is"},
      {"fn @f() {\n  return\n", "1:9: `{` is never closed"},
      {"fn @f( {\n}", "1:6: `(` is never closed"},
      {"fn @f() {}\nfn @f() {}", "2:4: @f is defined twice"},
      {"fn @f(%x: i33) {}", "1:11: unknown type `i33`"},
      {"fn @f(%x: f32x17) {}", "1:11: a vector has 2 to 16 lanes"},
      {"fn @f(%x) {}", "1:9: expected `:` and a type"},
      {"fn @f() {\n  %a = iadd %b, 1\n}", "2:13: %b is not defined"},
      {"fn @f(%a: i32) {\n  %a = ineg %a\n}", "2:3: %a is defined twice"},
      {"fn @f() {\n  %a = frob 1\n}", "2:8: unknown instruction `frob`"},
      {"fn @f(%b: i8) {\n  %a = iadd %b, 256\n}", "2:17: `256` is not a value of i8"},
      {"fn @f(%b: i8) {\n  %a = iadd %b, 1.5\n}", "2:17: `1.5` is not a value of i8"},
      {"fn @f(%h: f16) {\n  %a = fadd %h, 1e9\n}", "2:17: `1e9` is not a value of f16"},
      {"fn @f(%v: f32x3) {\n  %a = fadd %v, (1.0, 2.0)\n}", "2:18: 2 numbers cannot make f32x3"},
      {"fn @f() {\n  %a = u2f 1\n}", "2:8: state the type that u2f gives"},
      {"fn @f() {\n  %a = ineg 1 [quick]\n}", "2:16: `quick` is not an attribute here"},
      {"fn @f() {\n  %a = ineg 1 2\n}", "2:15: expected the end of the line, not `2`"},
      {"fn @f(%v: f32x2) {\n  %a = swizzle %v.r\n}", "2:16: `r` is not a lane"},
      {"fn @f() {\n  block { exit ^b }\n}", "2:16: no enclosing construct is called ^b"},
      {"fn @f() {\n  OpControlBarrier 2 2\n}", "2:23: expected another operand of OpControlBarrier"},
      {"fn @f() {\n  OpBranch 1\n}", "2:3: OpBranch cannot be carried"},
      {"type $T = struct {f32} [OpMemberName 1 \"x\"]", "1:6: $T has no member 1"},
      {"const @c: array<i32, 2> = {1}", "1:27: the type has 2 members, not 1"},
      {"var @v: ptr<Privat, i32>", "1:13: expected an enumerant of StorageClass, not `Privat`"},
      {"type $T = " + replace_all(std::string(100000, '.'), ".", "ptr<"), "1:143: the type nests too deeply"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_THAT(error_of(text), testing::StartsWith("f.ir:" + message));
}

TEST(Text, RecursionIsRefused) { EXPECT_THAT(error_of("fn @f() { call @f() }"), HasSubstr("calls itself")); }

TEST(Text, DeepNestingNeedsNoStack) {
  constexpr size_t kDepth = 20'000;
  const std::string text = "fn @f() {\n" + replace_all(std::string(kDepth, '.'), ".", "block {\n") +
                           replace_all(std::string(kDepth + 1, '.'), ".", "}\n");
  EXPECT_EQ(parse_module(reprint(text)).functions[FunctionId(0)].body.size(), 3 * kDepth + 1);
}

// Whatever is left after losing any piece either parses and prints, or is refused with a place.
TEST(Text, DamagedTextIsParsedOrRefused) {
  size_t refused = 0;
  for (const std::string_view whole : {kControlFlow, kWholeModule}) {
    for (size_t at = 0; at < whole.size(); ++at) {
      for (const size_t length : {1, 3, 7, 20, 10'000}) {
        const std::string text = std::string(whole).erase(at, length);
        if (error_of(text) != "no error") {
          ++refused;
          continue;
        }
        const std::string printed = reprint(text);
        ASSERT_EQ(reprint(printed), printed) << text;
      }
    }
  }
  EXPECT_GT(refused, kWholeModule.size());
}

TEST(Text, TheManualsWholeExamplesParse) {
  const std::string manual = test::read_text(test::source_dir() / "docs/ir.md");
  size_t count = 0;
  for (const char* start : {"```\nfn ", "```\nspirv "}) {
    for (size_t at = manual.find(start); at != std::string::npos; at = manual.find(start, at + 1), ++count) {
      EXPECT_EQ(error_of(manual.substr(at + 4, manual.find("```", at + 4) - at - 4)), "no error");
    }
  }
  EXPECT_GE(count, 2);
}

}  // namespace
}  // namespace satura
