// Each case is some code, code that may stand in for it, and near misses that may not.
#include <gmock/gmock.h>

#include "api/write.h"
#include "refine/proof.h"
#include "spirv/reader.h"
#include "support/format.h"
#include "text/parser.h"

namespace satura::test {
namespace {

// The code gets floats %x, %y, %z, integers %i, %j, and a truth %c. It stores to %f or to %n.
constexpr std::string_view kModule = R"(
spirv 1.5
capabilities Shader Float16 GroupNonUniform GroupNonUniformArithmetic ShaderNonUniform
OpMemoryModel Logical GLSL450
entry Fragment @main "main" (@in, @ids, @f, @n, @same, @a, @b, @only, @image, @images) [OpExecutionMode OriginUpperLeft]
type $Words = array<i32> [OpDecorate ArrayStride 4]
type $Data = struct {i32, i32, $Words} [OpDecorate Block, OpMemberDecorate 0 Offset 0, OpMemberDecorate 1 Offset 4, OpMemberDecorate 2 Offset 8]
type $Image = OpTypeImage f32 2D 0 0 0 1 Unknown
type $Texture = OpTypeSampledImage $Image
var @in: ptr<Input, f32x3> [OpDecorate Location 0]
var @ids: ptr<Input, i32x3> [OpDecorate Location 1, OpDecorate Flat]
var @f: ptr<Output, f32> [OpDecorate Location 0]
var @n: ptr<Output, i32> [OpDecorate Location 1]
var @same: ptr<Output, f32> [OpDecorate Location 2, OpDecorate Invariant]
var @a: ptr<StorageBuffer, $Data> [OpDecorate DescriptorSet 0, OpDecorate Binding 0]
var @b: ptr<StorageBuffer, $Data> [OpDecorate DescriptorSet 0, OpDecorate Binding 1]
var @only: ptr<StorageBuffer, $Data> [OpDecorate DescriptorSet 0, OpDecorate Binding 2, OpDecorate Restrict]
var @image: ptr<UniformConstant, $Texture> [OpDecorate DescriptorSet 0, OpDecorate Binding 3]
var @images: ptr<UniformConstant, array<$Texture, 4>> [OpDecorate DescriptorSet 0, OpDecorate Binding 4]
fn @main() {
  %table: ptr<array<i32, 4>> = variable
  %floats = load @in
  %x = swizzle %floats.x
  %y = swizzle %floats.y
  %z = swizzle %floats.z
  %ints = load @ids
  %i = swizzle %ints.x
  %j = swizzle %ints.y
  %k = swizzle %ints.z
  %c = ult %k, 2
  %a0 = access @a, 0
  %a1 = access @a, 1
  %b0 = access @b, 0
  %only0 = access @only, 0
)";

// A semicolon ends a line, `~` gives every float freedom, and `^^` relaxed precision as well.
Module module_of(std::string_view code) {
  std::string text(kModule);
  for (size_t at = 0; at < code.size(); ++at) {
    const bool is_relaxed = code.substr(at, 2) == "^^";
    text += is_relaxed        ? "[fast, relaxed]"
            : code[at] == '~' ? "[fast]"
            : code[at] == ';' ? "\n"
                              : code.substr(at, 1);
    at += is_relaxed ? 1 : 0;
  }
  Module module = parse_module(text + "\n}\n", "case");
  return read_spirv(write_spirv(module, Unused::keep));
}

refine::Proof prove(std::string_view original, std::string_view changed) {
  return refine::prove_refinement(module_of(original), module_of(changed));
}

void expect(std::string_view original, std::initializer_list<std::string_view> right,
            std::initializer_list<std::string_view> wrong) {
  SCOPED_TRACE(original);
  EXPECT_EQ(prove(original, original).obstacle, "");
  for (const std::string_view code : right) EXPECT_EQ(prove(original, code).obstacle, "") << code;
  for (const std::string_view code : wrong) {
    const refine::Proof proof = prove(original, code);
    EXPECT_FALSE(proof.is_proved) << code;
    EXPECT_NE(proof.obstacle, "") << code;
  }
}

TEST(NearMisses, Integers) {
  expect("%p = imul %i, %j; %q = imul %i, 3; %r = iadd %p, %q; store @n, %r",
         {"%p = iadd %j, 3; %r = imul %p, %i; store @n, %r"},
         {"%p = iadd %j, 4; %r = imul %p, %i; store @n, %r", ""});
  expect("%r = umod %i, 8; store @n, %r", {"%r = iand %i, 7; store @n, %r"},
         {"%r = srem %i, 8; store @n, %r"});
  expect("%r = sdiv %i, 4; store @n, %r", {}, {"%r = sshr %i, 2; store @n, %r"});
  // No sample would show these.
  expect("store @n, %i", {}, {"%t = ieq %j, 0x1234abcd; %r = select %t, 0, %i; store @n, %r"});
  expect("%m = iand %j, 31; %r = ishl %i, %m; store @n, %r", {}, {"%r = ishl %i, %j; store @n, %r"});
}

TEST(NearMisses, FloatsWithFreedomsAreReals) {
  expect("%p = fmul %x, 0.1 ~; %r = fmul %p, 3.0 ~; store @f, %r", {"%r = fmul %x, 0.3 ~; store @f, %r"},
         {"%r = fmul %x, 0.30001 ~; store @f, %r"});
  expect("%r = fmul %x, 0.3 ~; store @f, %r", {}, {"%r = fmul %x, 0.30000004 ~; store @f, %r"});
  expect("%r = fadd %x, 1e-20 ~; store @f, %r", {}, {"%r = fadd %x, 1.05e-20 ~; store @f, %r"});
  expect("%p = fdiv %x, %y ~; %r = fdiv %p, %z ~; store @f, %r",
         {"%p = fmul %y, %z ~; %r = fdiv %x, %p ~; store @f, %r"},
         {"%p = fdiv %y, %z ~; %r = fdiv %x, %p ~; store @f, %r"});
  expect("%l = length %floats ~; %t = flt %l, 0.3 ~; %n = select %t, 1, 0; store @n, %n",
         {"%d = dot %floats, %floats ~; %t = flt %d, 0.09 ~; %n = select %t, 1, 0; store @n, %n"},
         {"%d = dot %floats, %floats ~; %t = fle %d, 0.09 ~; %n = select %t, 1, 0; store @n, %n",
          "%d = dot %floats, %floats ~; %t = flt %d, 0.3 ~; %n = select %t, 1, 0; store @n, %n"});
  expect("%s = fsin %x ~; %r = fmin %s, 1.0 ~; store @f, %r", {"%r = fsin %x ~; store @f, %r"}, {});
  expect("%s = fmul %x, 0.001 ~; %r = fmin %s, 1000.0 ~; store @f, %r", {},
         {"%r = fmul %x, 0.001 ~; store @f, %r"});
  expect("%r = fround_even %x ~; store @f, %r", {}, {"%r = fround %x ~; store @f, %r"});
  EXPECT_TRUE(prove("%r = fadd %x, %y ~; store @f, %r", "%r = fadd %y, %x ~; store @f, %r").is_over_reals);
  EXPECT_FALSE(prove("%r = fadd %x, %y [precise]; store @f, %r", "%r = fadd %y, %x [precise]; store @f, %r")
                   .is_over_reals);
}

TEST(NearMisses, ADomainMayOnlyGrow) {
  const std::string_view square = "%r = fmul %x, %x ~; store @f, %r",
                         power = "%r = fpow %x, 2.0 ~; store @f, %r";
  expect(power, {square}, {});
  expect(square, {}, {power});
  const std::string_view half = "%r = fmul %x, 0.5 ~; store @f, %r";
  const std::string_view cancelled =
      "%p = fmul %x, %y ~; %q = fadd %y, %y ~; %r = fdiv %p, %q ~; store @f, %r";
  expect(cancelled, {half}, {});
  expect(half, {}, {cancelled});
  expect("%p = fmul %x, %x ~; %r = fsqrt %p ~; store @f, %r", {}, {"%r = fmul %x, 1.0 ~; store @f, %r"});
  expect("%m = fabs %x ~; %p = fpow %m, %y ~; %t = flt 0.0, %p ~; %n = select %t, 1, 0; store @n, %n", {},
         {"store @n, 1"});
  // Undefined on paper, but not in practice.
  expect("%r = fsmoothstep 1.0, 0.0, %x ~; store @f, %r", {},
         {"%r = fsmoothstep 1.0, 0.5, %x ~; store @f, %r"});
  expect("%p = fmul f32(undef), 0.0 ~; %r = fadd %p, %x ~; store @f, %r", {},
         {"%r = fadd %x, 1.0 ~; store @f, %r"});
}

TEST(NearMisses, ExactFloatsKeepTheirBits) {
  expect("%p = fadd %x, %y [precise]; %r = fadd %p, %z [precise]; store @f, %r",
         {"%p = fadd %y, %x [precise]; %r = fadd %z, %p [precise]; store @f, %r"},
         {"%p = fadd %y, %z [precise]; %r = fadd %x, %p [precise]; store @f, %r",
          "%p = fadd %x, %y ~; %r = fadd %p, %z ~; store @f, %r"});
  expect("%r = fadd %x, %y ~; store @f, %r", {"%r = fadd %x, %y [precise]; store @f, %r"}, {});
  expect("%r = fmul %x, 1.0 [precise]; store @f, %r", {"store @f, %x"}, {});
  expect("store @f, %x", {},
         {"%r = fmul %x, 1.0 ~; store @f, %r", "%r = fmul %x, 1.0 [precise]; store @f, %r"});
  expect("%t = flt %x, %y ~; %n = select %t, 1, 0; store @n, %n",
         {"%t = fleu %y, %x ~; %n = select %t, 0, 1; store @n, %n"},
         {"%t = fle %y, %x ~; %n = select %t, 0, 1; store @n, %n",
          "%t = fltu %x, %y ~; %n = select %t, 1, 0; store @n, %n"});
  expect("store @f, -0.0", {}, {"store @f, 0.0"});
  expect("%t = fneu %x, %x ~; %n = select %t, 1, 0; store @n, %n",
         {"%t = isnan %x ~; %n = select %t, 1, 0; store @n, %n"}, {"store @n, 0"});
  expect("%p = fadd %x, %y ~; %r = fadd %p, %z ~; store @same, %r", {},
         {"%p = fadd %y, %z ~; %r = fadd %x, %p ~; store @same, %r"});
}

TEST(NearMisses, PrecisionMayOnlyRise) {
  const std::string_view full = "%p = fsub %x, %y ~; %r = fmul %p, %z ~; store @f, %r";
  const std::string_view mixed = "%p = fsub %x, %y ~; %r = fmul %p, %z ^^; store @f, %r";
  const std::string_view relaxed = "%p = fsub %x, %y ^^; %r = fmul %p, %z ^^; store @f, %r";
  expect(relaxed, {mixed, full}, {});
  expect(mixed, {full}, {relaxed});
  expect(full, {}, {mixed});
  expect("%p = fmul %x, %y ^^; %q = fmul %x, %y ~; %r = fdiv %q, %z ~; %s = fadd %p, %r ~; store @f, %s", {},
         {"%p = fmul %x, %y ^^; %r = fdiv %p, %z ~; %s = fadd %p, %r ~; store @f, %s"});
  expect("%p = fmul %x, %x ^^; %s = fadd %p, 1e-8 ^^; %r = fmax %s, 1e-8 ~; store @f, %r", {},
         {"%p = fmul %x, %x ^^; %s = fadd %p, 1e-8 ^^; store @f, %s"});
  expect("%r = fmul %x, %y ~; store @f, %r", {},
         {"%p = fmul %x, %y ~; %h: f16 = f2f %p ~; %r: f32 = f2f %h ~; store @f, %r"});
}

TEST(NearMisses, BranchesAndUndefinedValues) {
  expect("%r = if %c { exit %i } else { exit %j }; store @n, %r",
         {"%d = ule 2, %k; %r = select %d, %j, %i; store @n, %r"},
         {"%d = ult 2, %k; %r = select %d, %j, %i; store @n, %r"});
  expect("%r = switch %i {; case 1 { exit %j }; case 2 { exit %k }; case default { exit 7 }; }; store @n, %r",
         {"%p = ieq %i, 2; %q = ieq %i, 1; %s = select %q, %j, 7; %r = select %p, %k, %s; store @n, %r"},
         {"%p = ieq %i, 3; %q = ieq %i, 1; %s = select %q, %j, 7; %r = select %p, %k, %s; store @n, %r"});
  expect("if %c { store @n, %i }", {"store @n, %i"}, {});
  expect(
      "store @n, %i", {},
      {"if %c { store @n, %i }", "if %c { unreachable }; store @n, %i", "if %c { discard }; store @n, %i"});
  expect("%p = access %table, %i; store %p, %j; %q = access %table, %k; %r = load %q; store @n, %r",
         {"store @n, %j"}, {"store @n, %i"});
}

TEST(NearMisses, UndefinedBehaviourKeepsItsGuard) {
  const std::string_view unguarded = "%q = udiv %i, %j; %r = select %c, %q, 0; store @n, %r";
  const std::string_view guarded = "%r = if %c {; %q = udiv %i, %j; exit %q; } else { exit 0 }; store @n, %r";
  expect(unguarded, {guarded}, {});
  expect(guarded, {}, {unguarded});
  expect("if %c {; %r = load %a1; store @n, %r; }", {}, {"%r = load %a1; if %c { store @n, %r }"});
  expect("store @n, 1", {},
         {"%p = access @a, 2, %i [guarded]; store @n, 1", "%p = access %table, %i [guarded]; store @n, 1"});
  expect("%r = iadd %i, %j; store @n, %r", {}, {"%r = iadd %i, %j [nsw]; store @n, %r"});
}

TEST(NearMisses, Memory) {
  expect("store %a0, 1; store %a1, %j; store %a0, %i; %r = load %a1; store @n, %r",
         {"store %a0, %i; store %a1, %j; store @n, %j"},
         {"store %a0, 1; store %a1, %j; store @n, %j", "store %a1, %j; store @n, %j"});
  expect("store %a0, %i; store %b0, %j; %r = load %a0; store @n, %r", {},
         {"store %a0, %i; store %b0, %j; store @n, %i"});
  expect("store %a0, %i; store %only0, %j; %r = load %a0; store @n, %r",
         {"store %a0, %i; store %only0, %j; store @n, %i"}, {});
  expect("%p = access @a, 2, %i; %q = access @a, 2, %j; store %p, 1; store %q, 2", {},
         {"%p = access @a, 2, %i; %q = access @a, 2, %j; store %q, 2; store %p, 1"});
  expect("if %c { store %a0, %i } else { store %a0, %j }", {"%r = select %c, %i, %j; store %a0, %r"}, {});
  expect("%r = load %a0; if %c { store %a0, %i }", {},
         {"%r = load %a0; %s = select %c, %i, %r; store %a0, %s"});
  expect("store %a0, 1; OpMemoryBarrier 1 72; store %a0, 2", {},
         {"OpMemoryBarrier 1 72; store %a0, 2", "store %a0, 1; store %a0, 2"});
  expect("%p = load %a0; %s: i32 = OpAtomicIAdd %b0 1 0 1; %q = load %a0; %r = iadd %p, %q; store @n, %r", {},
         {"%p = load %a0; %s: i32 = OpAtomicIAdd %b0 1 0 1; %r = iadd %p, %p; store @n, %r"});
  expect("store %a0, i32(undef)", {"store %a0, %i", ""}, {"store %a1, %i"});
  expect("", {}, {"store %a0, i32(undef)"});
  expect("%p = load %a0 [ordered, OpLoad Volatile]", {}, {""});
  expect("store %a0, 1; if %c { discard }", {}, {"if %c { discard }; store %a0, 1"});
}

TEST(NearMisses, OtherInvocations) {
  const std::string_view outside = "%d: f32 = OpDPdx %x; if %c { store @f, %d }",
                         inside = "if %c {; %d: f32 = OpDPdx %x; store @f, %d; }";
  expect(inside, {outside}, {});
  expect(outside, {}, {inside});
  expect("%s = fsin %x ~; if %c {; %d: f32 = OpDPdx %s; store @f, %d; }", {},
         {"if %c {; %s = fsin %x [fast, guarded]; %d: f32 = OpDPdx %s; store @f, %d; }"});
  expect("%s = select %c, %x, %y; %d: f32 = OpDPdx %s; if %c { store @f, %d }", {},
         {"%d: f32 = OpDPdx %x; if %c { store @f, %d }"});

  const std::string_view of_all = "%s: i32 = OpGroupNonUniformIAdd 3 Reduce %i; if %c { store @n, %s }";
  const std::string_view of_some = "if %c {; %s: i32 = OpGroupNonUniformIAdd 3 Reduce %i; store @n, %s; }";
  expect(of_all, {}, {of_some});
  expect(of_some, {}, {of_all});
  expect("%r = select %c, %i, %j; %s: i32 = OpGroupNonUniformIAdd 3 Reduce %r; if %c { store @n, %s }", {},
         {of_all});

  const auto sample = [](std::string_view attribute) {
    return format(
        "%p = access @images, %i {0}; %t = load %p {0}; %uv = swizzle %floats.xy; %v: f32x4 = "
        "OpImageSampleImplicitLod %t %uv; %r = swizzle %v.x; store @f, %r",
        attribute);
  };
  expect(sample("[nonuniform]"), {}, {sample("")});
  expect(sample(""), {sample("[nonuniform]")}, {});
}

std::string loop(std::string_view first, std::string_view test, std::string_view step) {
  return format(
      "%r = loop ^l (%t = 0, %sum = {}) {{; %more = {}; if %more {{ }} else {{ exit ^l %sum }}; {}; %next = "
      "iadd %t, 1; repeat %next, %added; }}; store @n, %r",
      first, test, step);
}

TEST(NearMisses, Loops) {
  expect(loop("%i", "ult %t, 3", "%added = iadd %sum, %j"),
         {"%p = imul %j, 3; %r = iadd %i, %p; store @n, %r"},
         {"%p = imul %j, 4; %r = iadd %i, %p; store @n, %r"});
  expect(loop("0", "ult %t, %i", "%p = imul %t, 2; %added = iadd %sum, %p"),
         {loop("0", "ult %t, %i", "%p = iadd %sum, %t; %added = iadd %p, %t")},
         {loop("1", "ult %t, %i", "%p = imul %t, 2; %added = iadd %sum, %p"),
          loop("0", "ule %t, %i", "%p = imul %t, 2; %added = iadd %sum, %p"),
          loop("0", "ult %t, %i",
               "%late = ieq %t, 100000; %m = select %late, 3, 2; %p = imul %t, %m; %added = iadd %sum, %p"),
          "store @n, 0"});
  expect(loop("0", "ult %t, %i", "%added = udiv %sum, 3") + "; store @n, 1", {"store @n, 1"}, {});
  expect("store @n, 1", {}, {loop("0", "ine %t, %i", "%added = iadd %sum, 1") + "; store @n, 1"});
  // The first trip may not happen.
  expect(loop("0", "ult %t, %i", "%p = udiv %k, %j; %added = iadd %sum, %p"), {},
         {"%p = udiv %k, %j; " + loop("0", "ult %t, %i", "%added = iadd %sum, %p")});
  expect(loop("0", "ule %t, %i", "%p = udiv %k, %j; %added = iadd %sum, %p"),
         {"%p = udiv %k, %j; " + loop("0", "ule %t, %i", "%added = iadd %sum, %p")}, {});
  expect(loop("0", "ult %t, %i", "%p = load %a0; store %b0, %t; %added = iadd %sum, %p") + "; %q = load %a0",
         {}, {"%p = load %a0; " + loop("0", "ult %t, %i", "store %b0, %t; %added = iadd %sum, %p")});
  expect("loop { OpMemoryBarrier 1 72 }", {}, {"loop { }"});
}

TEST(NearMisses, ACounterIsNotNegativeOnlyIfItCannotWrap) {
  const std::string_view division = "%p = sdiv %t, 4; %added = iadd %sum, %p",
                         shift = "%p = ushr %t, 2; %added = iadd %sum, %p";
  expect(loop("0", "slt %t, %i", division), {loop("0", "slt %t, %i", shift)}, {});
  expect(loop("0", "sle %t, %i", division), {}, {loop("0", "sle %t, %i", shift)});
}

TEST(Budget, EndsAProofWithoutAVerdict) {
  const Module module = module_of("%r = iadd %i, %j; store @n, %r");
  const refine::Proof whole = refine::prove_refinement(module, module);
  ASSERT_TRUE(whole.is_proved);
  EXPECT_EQ(refine::prove_refinement(module, module).steps, whole.steps);
  EXPECT_EQ(refine::prove_refinement(module, module, whole.steps / 2).obstacle, "the proof ran out of steps");
}

}  // namespace
}  // namespace satura::test
