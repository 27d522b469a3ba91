// Each case is a shader with a blank in it, which is filled in two ways.
#include <gmock/gmock.h>

#include <map>
#include <string>

#include "check/compare.h"
#include "satura/optimizer.h"
#include "spirv/reader.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Shaders : public testing::Test {
 protected:
  // A filling with a `|` in it has a part for each blank.
  std::vector<uint32_t> compile(std::string_view filling, std::string_view environment = "vulkan1.2") {
    std::string text = "#version 460\n" + source_;
    for (size_t blank = text.find('$'); blank != std::string::npos; blank = text.find('$')) {
      const std::string_view part = filling.substr(0, filling.find('|'));
      text.replace(blank, 1, part);
      filling.remove_prefix(std::min(filling.size(), part.size() + 1));
    }
    std::vector<uint32_t>& words = compiled_[{text, environment}];
    if (!words.empty()) return words;
    write_text(scratch_ / ("shader." + stage_), text);
    return words = compile_glsl(scratch_ / ("shader." + stage_), environment);
  }

  void use(std::string stage, std::string source) {
    stage_ = std::move(stage);
    source_ = std::move(source);
  }

  static std::string difference(const std::vector<uint32_t>& original, const std::vector<uint32_t>& changed) {
    const check::Comparison comparison = check::compare_modules(
        read_spirv(original), read_spirv(changed), {.runs = 32, .placement = check::Placement::as_written});
    if (comparison.difference.empty() && comparison.conclusive_runs == 0)
      ADD_FAILURE() << comparison.last_obstacle;
    return comparison.difference;
  }
  std::string difference(std::string_view original, std::string_view changed) {
    return difference(compile(original), compile(changed));
  }

 private:
  ScratchDir scratch_;
  std::string stage_, source_;
  std::map<std::pair<std::string, std::string_view>, std::vector<uint32_t>> compiled_;
};

TEST_F(Shaders, MatrixLayoutsAndStridesAreCompared) {
  use("comp", R"(layout(binding = 0, $) buffer Data { mat4 m; vec4 v; float a[4]; };
                 void main() { v = m * v * a[1]; })");
  EXPECT_EQ(difference("std430, row_major", "std430, column_major"),
            "the layout of Data.m is column-major with stride 16, not row-major with stride 16");
  EXPECT_EQ(difference("std430", "std140"), "the layout of Data.a is array stride 16, not array stride 4");
}

TEST_F(Shaders, TheLayoutOfWhatIsNotUsedMayChange) {
  use("comp", R"(layout(binding = 0, $) buffer Data { vec4 v; mat4 m; float a[4]; };
                 void main() { v *= 2; })");
  EXPECT_EQ(difference("std430, row_major", "std140, column_major"), "");
}

TEST_F(Shaders, MemoryIsBytesWhateverItsTypes) {
  use("comp", R"(#extension GL_EXT_shader_explicit_arithmetic_types : require
                 layout(binding = 0) buffer Data { uint i; $ };
                 void main() { $ })");
  const std::string rows = "layout(row_major) mat4 m; vec4 r;|r = m[i & 3];";
  EXPECT_EQ(
      difference(rows, "vec4 m[4]; vec4 r;|uint k = i & 3; r = vec4(m[0][k], m[1][k], m[2][k], m[3][k]);"),
      "");
  EXPECT_THAT(difference(rows, "vec4 m[4]; vec4 r;|r = m[i & 3];"),
              AllOf(HasSubstr("Data.r."), HasSubstr("\n  Data.m[")));

  const std::string whole = "uint a, b;|b = a; a = 0x11223344;";
  EXPECT_EQ(difference(whole,
                       "uint16_t a0, a1; float b;|b = uintBitsToFloat(a0 + (uint(a1) << 16)); a0 = 0x3344us; "
                       "a1 = 0x1122us;"),
            "");
  EXPECT_THAT(
      difference(whole,
                 "uint16_t a0, a1; float b;|b = uintBitsToFloat(a0 + (uint(a1) << 16)); a0 = 0x3344us;"),
      HasSubstr("Data.a is "));
  EXPECT_THAT(difference("float a; float r;|r = a;", "layout(offset = 12) float r; float a;|r = a;"),
              HasSubstr("Data.r is "));
}

TEST_F(Shaders, StridesCountBehindPointersAndInLengths) {
  use("comp", R"(#extension GL_EXT_buffer_reference : require
                 layout(buffer_reference, $) buffer Ref { float a[]; };
                 layout(binding = 0, $) buffer Data { Ref p; int r; float rest[]; };
                 void main() { p.a[1] = 2; r = rest.length(); })");
  EXPECT_THAT(difference("std430|std430", "std140|std430"), HasSubstr(").a["));
  EXPECT_NE(difference("std430|std430", "std430|std140"), "");
}

TEST_F(Shaders, TheWorkgroupSizeIsComparedHoweverItIsGiven) {
  use("comp", R"(layout($) in;
                 layout(binding = 0) buffer Data { uint a[]; };
                 void main() { a[gl_GlobalInvocationID.x] += 1u; })");
  // The first environment has LocalSize and the built-in constant, and the second LocalSizeId.
  for (const std::string_view environment : {"vulkan1.1", "vulkan1.3"}) {
    const auto from = [&](std::string_view original, std::string_view changed) {
      return difference(compile(original, "vulkan1.1"), compile(changed, environment));
    };
    EXPECT_EQ(from("local_size_x = 64", "local_size_x = 64"), "");
    EXPECT_EQ(from("local_size_x = 64", "local_size_x = 1"),
              "entry point main: the workgroup size is 1 x 1 x 1, not 64 x 1 x 1");
    EXPECT_THAT(from("local_size_x = 64", "local_size_x = 8, local_size_y = 8"), HasSubstr("8 x 8 x 1"));
    EXPECT_EQ(from("local_size_x_id = 3", "local_size_x_id = 3"), "");
    EXPECT_THAT(from("local_size_x_id = 3", "local_size_x = 1"), HasSubstr("\n  constant 3 = "));
    EXPECT_THAT(from("local_size_x_id = 3", "local_size_x_id = 4"), HasSubstr("workgroup size"));
  }
}

TEST_F(Shaders, ExecutionModesAreCompared) {
  use("frag", "$\nlayout(location = 0) out float r; void main() { r = 1; }");
  EXPECT_THAT(difference("layout(early_fragment_tests) in;", ""), HasSubstr("EarlyFragmentTests is missing"));
  EXPECT_THAT(difference("", "layout(early_fragment_tests) in;"), HasSubstr("EarlyFragmentTests is new"));
  use("geom",
      "layout(points) in; layout(points, max_vertices = $) out; void main() { gl_Position = vec4(1); "
      "EmitVertex(); }");
  EXPECT_THAT(difference("3", "2"), HasSubstr("OutputVertices is 2, not 3"));
}

TEST_F(Shaders, InterpolationIsCompared) {
  use("frag", R"(layout(location = 0) $ in float x;
                 layout(location = 1) in Block { $ float y; } b[2];
                 layout(location = 3) $ in float unused;
                 layout(location = 0) out float r;
                 void main() { r = x + b[1].y; })");
  EXPECT_THAT(difference("flat", ""), HasSubstr("of x is the default, not Flat"));
  EXPECT_THAT(difference("|centroid", "|noperspective"), HasSubstr("of b.y is NoPerspective, not Centroid"));
  EXPECT_EQ(difference("||flat", ""), "");
  EXPECT_THAT(difference("||sample", ""), HasSubstr("sample shading is off, not on"));
}

TEST_F(Shaders, OutputsKeepTheirTypesAndGuarantees) {
  use("vert", "$\nvoid main() { gl_Position = vec4(1); $ }");
  EXPECT_THAT(difference("invariant gl_Position;", ""),
              HasSubstr("Invariant of gl_PerVertex.gl_Position is absent"));
  EXPECT_EQ(difference("", "invariant gl_Position;"), "");
  EXPECT_THAT(difference("layout(location = 0) out int o;|o = 1;", "layout(location = 0) out uint o;|o = 1;"),
              HasSubstr("the type of o"));
  EXPECT_THAT(difference("layout(location = 0) out int o;", ""),
              HasSubstr("o (Output location 0) is missing"));
  EXPECT_THAT(difference("", "layout(location = 0) out int o;|o = 1;"), HasSubstr("is new"));
}

TEST_F(Shaders, DescriptorsKeepTheirKindsAndFormats) {
  use("comp", "layout(binding = 0, $ picture; void main() { imageStore(picture, $(0), vec4(1)); }");
  const std::string plain = "rgba8) uniform image2D|ivec2";
  EXPECT_EQ(difference(plain, "rgba16f) uniform image2D|ivec2"),
            "the format of picture is Rgba16f, not Rgba8");
  EXPECT_THAT(difference(plain, "rgba8) uniform image1DArray|ivec2"), HasSubstr("the type of picture"));
  EXPECT_THAT(difference("rgba8) coherent uniform image2D|ivec2", plain),
              HasSubstr("Coherent of picture is absent"));

  use("comp", R"(layout(binding = 0) $ In { vec4 v; };
                 layout(binding = 1) buffer Out { vec4 r; };
                 void main() { r = v; })");
  EXPECT_EQ(difference("uniform", "buffer"), "the type of In is storage buffer, not uniform buffer");
  EXPECT_EQ(difference(compile("buffer", "vulkan1.0"), compile("buffer")), "");
}

TEST_F(Shaders, WhatNeedsItsGuardMayNotLeaveIt) {
  use("comp", R"(#extension GL_EXT_buffer_reference : require
                 layout(buffer_reference) buffer Ref { int v; };
                 layout(binding = 0) buffer Data { uint i, n; int r, d; float x; Ref p; int sized[4]; int rest[]; };
                 layout(binding = 1) buffer Many { int v; } many[4];
                 void main() { $ })");
  const auto hoisting = [&](const std::string& guard, const std::string& value) {
    return difference("if (" + guard + ") r = " + value + ";",
                      "int t = " + value + "; if (" + guard + ") r = t;");
  };
  EXPECT_THAT(hoisting("i < 4", "sized[i]"), HasSubstr("is out of bounds in Data"));
  EXPECT_THAT(hoisting("i < 4", "many[i].v"), HasSubstr("is out of bounds in many"));
  EXPECT_THAT(hoisting("i < n", "rest[i]"), HasSubstr("it accesses Data.rest"));
  EXPECT_THAT(hoisting("n > 100", "rest[100]"), HasSubstr("it accesses Data.rest[100]"));
  EXPECT_THAT(hoisting("i < rest.length()", "rest[i]"), HasSubstr("it accesses Data.rest"));
  EXPECT_THAT(hoisting("n != 0", "p.v"), HasSubstr("it accesses (Ref at "));
  EXPECT_THAT(hoisting("d != 70000", "5 / (d - 70000)"), HasSubstr("sdiv has an operand out of its range"));
  EXPECT_THAT(hoisting("abs(x) < 1e9", "int(x)"), HasSubstr("f2s has an operand out of its range"));

  EXPECT_EQ(hoisting("i < n", "sized[i & 3]"), "");
  EXPECT_EQ(
      difference("d = rest[7]; if (n > 2) r = rest[5];", "d = rest[7]; int t = rest[5]; if (n > 2) r = t;"),
      "");
  EXPECT_EQ(difference("if (rest.length() > 5) { if (n > 2) r = rest[5]; }",
                       "if (rest.length() > 5) { int t = rest[5]; if (n > 2) r = t; }"),
            "");
  EXPECT_EQ(difference("int t = rest[i]; if (i < n) r = t;", "if (i < n) r = rest[i];"), "");
}

TEST_F(Shaders, ASumThatMayNotWrapKeepsItsGuardOrLosesItsPromise) {
  const auto module =
      [](const std::string& decoration, const std::string& before, const std::string& inside) {
        return assemble(R"(OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint Fragment %main "main" %in %out
      OpExecutionMode %main OriginUpperLeft
      OpDecorate %in Location 0
      OpDecorate %in Flat
      OpDecorate %out Location 0
      )" + decoration + R"(
      %void = OpTypeVoid
      %bool = OpTypeBool
      %int = OpTypeInt 32 1
      %one = OpConstant %int 1
      %limit = OpConstant %int 1000
      %ptr_in = OpTypePointer Input %int
      %ptr_out = OpTypePointer Output %int
      %in = OpVariable %ptr_in Input
      %out = OpVariable %ptr_out Output
      %signature = OpTypeFunction %void
      %main = OpFunction %void None %signature
      %start = OpLabel
      %x = OpLoad %int %in
      )" + before + R"(
      %is_small = OpSLessThan %bool %x %limit
      OpSelectionMerge %end None
      OpBranchConditional %is_small %then %end
      %then = OpLabel
      )" + inside + R"(
      OpStore %out %sum
      OpBranch %end
      %end = OpLabel
      OpReturn
      OpFunctionEnd)");
      };
  const std::string promise = "OpDecorate %sum NoSignedWrap", sum = "%sum = OpIAdd %int %x %one";
  const std::vector<uint32_t> guarded = module(promise, "", sum);
  EXPECT_THAT(difference(guarded, module(promise, sum, "")), HasSubstr("iadd wraps"));
  EXPECT_EQ(difference(guarded, module("", sum, "")), "");
}

TEST_F(Shaders, PlacesGoByNamesOrElseByBindingsAndOffsets) {
  use("comp", R"(struct Light { vec3 colour; float power; };
                 layout(set = 1, binding = 2) buffer Scene { uint count; Light lights[]; } scene;
                 void main() { scene.lights[2].colour.y = $; })");
  const std::vector<uint32_t> one = compile("1"), two = compile("2");
  EXPECT_THAT(difference(one, two), HasSubstr("scene.lights[2].colour.y is 2"));
  const Options strips{.level = Level::none, .strip_debug = true};
  EXPECT_THAT(difference(optimize(one, strips).words, two), HasSubstr("binding 1.2[+16][2][+0].y is 2"));
}

TEST_F(Shaders, AWorkgroupVariableMayBeRenamed) {
  use("comp", R"(layout(binding = 0) buffer Data { uint r; };
                 #define T $
                 shared uint T[4];
                 void main() { T[1] = r; barrier(); r = T[2]; })");
  EXPECT_EQ(difference("tile", "cache"), "");
}

}  // namespace
}  // namespace satura::test
