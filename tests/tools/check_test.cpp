// Each case is a shader with a blank in it. Filled one way it must survive -O, and another way must be
// caught.
#include <gmock/gmock.h>

#include <filesystem>

#include "satura/optimizer.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class Check : public testing::Test {
 protected:
  std::vector<uint32_t> compile(const std::string& stage, std::string source, const std::string& filling,
                                const std::vector<std::string>& flags = {}) {
    source.replace(source.find('?'), 1, filling);
    write_text(scratch_ / ("shader." + stage), "#version 460\n" + source);
    return compile_glsl(scratch_ / ("shader." + stage), kDefaultEnvironment, flags);
  }

  Finished check_files() { return run_program({binary_dir() / "satura", "check", first_, second_}); }

  Finished check(const std::vector<uint32_t>& original, const std::vector<uint32_t>& changed) {
    write_words(first_, original);
    write_words(second_, changed);
    return check_files();
  }

  Finished check_texts(const std::string& original, const std::string& changed) {
    write_text(first_, original);
    write_text(second_, changed);
    return check_files();
  }

  // Returns the difference as it is shown.
  std::string catches(const std::string& stage, const std::string& source, const std::string& right,
                      const std::string& wrong) {
    const std::vector<uint32_t> original = compile(stage, source, right);
    for (const Level level : {Level::saturate, Level::size}) {
      const Finished same = check(original, optimize(original, {level}).words);
      EXPECT_EQ(same.status, 0) << same.out << same.err;
    }
    const Finished different = check(original, compile(stage, source, wrong));
    EXPECT_EQ(different.status, 1) << different.out << different.err;
    return different.out;
  }

  ScratchDir scratch_;
  std::string first_ = scratch_ / "first", second_ = scratch_ / "second";
};

TEST_F(Check, CatchesADroppedBarrier) {
  EXPECT_THAT(catches("comp", R"(
    layout(local_size_x = 8) in;
    layout(binding = 0) buffer Data { uint data[]; };
    shared uint tile[8];
    void main() { uint i = gl_LocalInvocationIndex; tile[i] = data[i]; ? data[i] = tile[7 - i]; })",
                      "barrier();", ""),
              HasSubstr("OpControlBarrier"));
}

TEST_F(Check, CatchesMergedVolatileLoads) {
  EXPECT_THAT(catches("comp", R"(
    layout(binding = 0) buffer Data { volatile uint flag; uint result; };
    void main() { uint first = flag; result = first + ?; })",
                      "flag", "first"),
              HasSubstr("an ordered load of Data.flag"));
}

TEST_F(Check, CatchesAGuardThatIsAbsorbedBeforeItsDifferenceCancels) {
  EXPECT_THAT(catches("comp", R"(
    layout(binding = 0) buffer Data { float n, a, r; };
    void main() { r = 1.0 / (?); })",
                      "1.0 - n * n + a * a", "1.0 + a * a - n * n"),
              HasSubstr("; the reference is "));
}

constexpr const char* kSubgroups = R"(
  #extension GL_KHR_shader_subgroup_arithmetic : require
  layout(local_size_x = 8) in;
  layout(binding = 0) buffer Data { uint limit; uint data[]; };
  void main() { uint i = gl_LocalInvocationIndex, x = data[i]; ? })";

TEST_F(Check, CatchesASubgroupOperationHoistedOutOfABranch) {
  EXPECT_THAT(catches("comp", kSubgroups, "if (x > 2) data[i] = subgroupAdd(x);",
                      "uint sum = subgroupAdd(x); if (x > 2) data[i] = sum;"),
              HasSubstr("invocation"));
}

TEST_F(Check, CatchesASubgroupOperationMovedOutOfALoop) {
  catches("comp", kSubgroups,
          "for (uint k = 0; ; ++k) if (k >= (x & 3)) { data[i] = subgroupAdd(x); break; }",
          "for (uint k = 0; ; ++k) if (k >= (x & 3)) break; data[i] = subgroupAdd(x);");
}

TEST_F(Check, LetsASubgroupOperationLeaveABranchThatAllTakeAlike) {
  EXPECT_EQ(check(compile("comp", kSubgroups, "if (limit > 2) data[i] = subgroupAdd(x);"),
                  compile("comp", kSubgroups, "uint sum = subgroupAdd(x); if (limit > 2) data[i] = sum;"))
                .status,
            0);
}

TEST_F(Check, CatchesASampleSunkIntoABranch) {
  EXPECT_THAT(catches("frag", R"(
    layout(binding = 0) uniform sampler2D image;
    layout(location = 0) in vec2 uv;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(0); ? })",
                      "vec4 texel = texture(image, uv); if (uv.x > 0.5) colour = texel;",
                      "if (uv.x > 0.5) colour = texture(image, uv);"),
              HasSubstr("without the rest of its quad"));
}

TEST_F(Check, CatchesAChangedRayTracingShader) {
  const std::string source = R"(
    #extension GL_EXT_ray_tracing : require
    layout(binding = 0) uniform accelerationStructureEXT scene;
    layout(binding = 1, rgba8) uniform image2D picture;
    layout(location = 0) rayPayloadEXT vec4 payload;
    void main() {
      vec3 direction = normalize(vec3(vec2(gl_LaunchIDEXT.xy) * 0.5, 1));
      float far = 100;
      payload = vec4(0);
      ?
      traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0.01, direction, far, 0);
      imageStore(picture, ivec2(gl_LaunchIDEXT.xy), payload);
    })";
  EXPECT_THAT(catches("rgen", source, "", "far = 10;"), HasSubstr("OpTraceRayKHR"));
  EXPECT_THAT(catches("rgen", source, "", "payload.w = 1;"), HasSubstr("payload"));
}

TEST_F(Check, CatchesAChangedMeshShader) {
  const std::string source = R"(
    #extension GL_EXT_mesh_shader : require
    layout(local_size_x = 1) in;
    layout(triangles, max_vertices = 3, max_primitives = 1) out;
    layout(binding = 0) uniform View { mat4 view; };
    void main() {
      SetMeshOutputsEXT(3, 1);
      for (int i = 0; i < 3; ++i) gl_MeshVerticesEXT[i].gl_Position = view * vec4(i, i & 1, 0, 1);
      gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
      ?
    })";
  catches("mesh", source, "", "gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 2, 1);");
  EXPECT_THAT(catches("mesh", source, "", "gl_MeshVerticesEXT[2].gl_Position.z = 0;"),
              HasSubstr("gl_MeshVerticesEXT[2].gl_Position.z"));
}

TEST_F(Check, KnowsMembersByTheirOffsets) {
  const std::string source = R"(
    layout(binding = 0) uniform Block { ? };
    layout(location = 0) out float result;
    void main() { result = used; })";
  catches("frag", source, "float unused; float used;", "float used; float unused;");
  EXPECT_EQ(check(compile("frag", source, "float unused; float used;"),
                  compile("frag", source, "layout(offset = 4) float used;"))
                .status,
            0);
}

TEST_F(Check, SeesThroughAHashThatBothComputeAlike) {
  catches("frag", R"(
    layout(location = 0) in float x;
    layout(location = 0) out float result;
    void main() { result = fract(sin(fract(sin(x * 12.9) * 43758.5) * 78.2) * 43758.5) * ?; })",
          "0.5", "0.52");
}

TEST_F(Check, SeesPastTheSignOfAZero) {
  catches("frag", R"(
    layout(location = 0) in float x;
    layout(location = 0) out float result;
    void main() { result = sign(min(abs(x), 0.0)) + x * ?; })",
          "0.5", "0.52");
}

TEST_F(Check, ReachesPastAMagicNumber) {
  EXPECT_THAT(catches("comp", R"(
    layout(binding = 0) buffer Data { uint mode, a, r; };
    void main() {
      if (mode != 0x1234abcdu) return;
      r = ?; r ^= r >> 3; r *= a;
    })",
                      "a * 3u + 7u", "0u"),
              AllOf(HasSubstr("Data.r is "), HasSubstr("\n  Data.mode = 305441741 (0x1234abcd)")));
}

// No square ends in 3, but it takes a proof to know that.
constexpr const char* kOutOfReach = R"(layout(binding = 0) buffer Data { uint a, r; };
  void main() {
    ?
    if ((a * a & 3u) != 3u) return;
    r = a * 3u + 7u;
    r ^= r >> 3;
  })";

TEST_F(Check, CannotTellIfItReachesTooLittleAndNamesTheLines) {
  const std::vector<uint32_t> module = compile("comp", kOutOfReach, "", {"-g"});
  const Finished finished = check(module, module);
  EXPECT_EQ(finished.status, 3);
  EXPECT_THAT(finished.out, AllOf(StartsWith("cannot tell: "), HasSubstr("shader.comp:6-")));

  const Finished warned = run_program({binary_dir() / "satura-opt", "-O0", "--check", first_, "-o", second_});
  EXPECT_EQ(warned.status, 0);
  EXPECT_THAT(warned.err, HasSubstr("warning: --check cannot tell"));
}

TEST_F(Check, SaysWhatLittleItMissed) {
  std::string much;
  for (int i = 0; i < 30; ++i) much += "r = r * a + 1u; ";
  const std::vector<uint32_t> module = compile("comp", kOutOfReach, much);
  const Finished finished = check(module, module);
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.out,
              AllOf(HasSubstr("which reached 9"), HasSubstr(" in main)"), HasSubstr("not a proof")));
  EXPECT_THAT(run_program({binary_dir() / "satura-opt", "-O0", "--check", first_, "-o", second_}).err,
              HasSubstr("warning: --check found no difference, but the runs missed "));
}

TEST_F(Check, TakesTwoFolders) {
  const std::string source = "layout(binding = 0) buffer Data { uint r; };\nvoid main() { r = ?; }";
  const std::vector<uint32_t> one = compile("comp", source, "1"), two = compile("comp", source, "2");
  const auto put = [&](const std::string& folder, const std::string& name,
                       const std::vector<uint32_t>& words) {
    std::filesystem::create_directories((std::filesystem::path(folder) / name).parent_path());
    write_words(std::filesystem::path(folder) / name, words);
  };
  for (const std::string& folder : {first_, second_}) put(folder, "deep/same.spv", one);
  put(second_, "extra.spv", one);
  const Finished same = check_files();
  EXPECT_EQ(same.status, 0);
  EXPECT_THAT(same.out, AllOf(StartsWith("deep/same.spv: no difference"),
                              HasSubstr("\n1 module: 1 with no difference")));
  EXPECT_THAT(same.err, HasSubstr("extra.spv has no original"));

  put(first_, "broken.spv", one);
  put(second_, "broken.spv", {one.begin(), one.end() - 1});
  const Finished broken = check_files();
  EXPECT_EQ(broken.status, 2);
  EXPECT_THAT(broken.err, HasSubstr("broken.spv"));

  put(first_, "extra.spv", two);
  put(first_, "lost.spv", one);
  const Finished different = check_files();
  EXPECT_EQ(different.status, 1);
  EXPECT_THAT(
      different.out,
      AllOf(HasSubstr("\nextra.spv: different: "), HasSubstr("\nlost.spv: different: it is missing"),
            HasSubstr(
                "4 modules: 1 with no difference found, 2 different, 0 without a verdict, 1 unreadable")));

  EXPECT_EQ(run_program({binary_dir() / "satura", "check", first_, first_ + "/lost.spv"}).status, 2);
  std::filesystem::create_directory(scratch_ / "empty");
  EXPECT_EQ(run_program({binary_dir() / "satura", "check", scratch_ / "empty", second_}).status, 2);
}

TEST_F(Check, ShowsNamesWithoutControlCharacters) {
  const auto with_odd_name = [&](const std::string& value) {
    std::string text = disassemble(
        compile("comp", "layout(binding = 0) buffer Data { uint odd; };\nvoid main() { odd = ?; }", value));
    return assemble(text.replace(text.find("\"odd\""), 5, "\"o\x1b[2Kdd\""));
  };
  EXPECT_THAT(check(with_odd_name("1"), with_odd_name("2")).out, HasSubstr(R"(Data.o\x1b[2Kdd is 2)"));
}

TEST_F(Check, LetsAnUnusedCoherentBufferGo) {
  catches("comp", R"(
    #extension GL_EXT_buffer_reference : require
    layout(binding = 0) coherent buffer Unused { uint flag; };
    layout(binding = 1) buffer Out { uint result; };
    layout(buffer_reference) buffer Ref { uint a, b; };
    layout(push_constant) uniform Push { Ref p; };
    void main() { result = p.?; })",
          "a", "b");
}

TEST_F(Check, ShowsTheInputsAndBothValues) {
  const Finished finished = check_texts("fn @f(%x: i32) -> i32 {\n%y = sdiv %x, 4\nreturn %y\n}",
                                        "fn @f(%x: i32) -> i32 {\n%y = sshr %x, 2\nreturn %y\n}");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.out, testing::ContainsRegex("result is -.*, not .*\n  argument 0 = -"));
}

TEST_F(Check, TellsDoubtAndTroubleFromADifference) {
  const std::string endless = "fn @f() {\nloop {}\n}";
  const Finished doubt = check_texts(endless, endless);
  EXPECT_EQ(doubt.status, 3);
  EXPECT_THAT(doubt.out, HasSubstr("does not finish"));

  const Finished trouble = check_texts(endless, "fn @f() {\n%x = nonsense\n}");
  EXPECT_EQ(trouble.status, 2);
  EXPECT_THAT(trouble.err, StartsWith("error: " + second_ + ":2:"));
  EXPECT_EQ(run_program({binary_dir() / "satura", "check", first_}).status, 2);
}

}  // namespace
}  // namespace satura::test
