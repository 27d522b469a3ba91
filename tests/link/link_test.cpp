#include "satura/link.h"

#include <gmock/gmock.h>

#include <set>

#include "check/pipelines.h"
#include "ir/spirv_names.h"
#include "ir/varyings.h"
#include "satura/satura.h"
#include "spirv/reader.h"
#include "support/format.h"
#include "tests/support/pipelines.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

check::Comparison compare(const Modules& original, const Modules& changed) {
  std::vector<Module> before, after;
  for (const std::vector<uint32_t>& words : original) before.push_back(read_spirv(words));
  for (const std::vector<uint32_t>& words : changed) after.push_back(read_spirv(words));
  return check::compare_pipelines(before, after, {.placement = check::Placement::as_written});
}

// Also checks that they are valid, and compute the same.
Modules linked(const Modules& modules, const Options& options = {}) {
  Modules outputs = modules_of(link_modules(modules, options));
  for (const std::vector<uint32_t>& words : outputs) EXPECT_EQ(validation_errors(words), "");
  if (options.specialize.empty()) {
    const check::Comparison comparison = compare(modules, outputs);
    EXPECT_EQ(comparison.difference, "");
    EXPECT_GT(comparison.conclusive_runs, 0U) << comparison.last_obstacle;
  }
  return outputs;
}

// Of each stage but the last, such as "2 4".
std::string count_locations(const Modules& modules) {
  std::string counts;
  for (size_t i = 0; i + 1 < modules.size(); ++i) {
    const Module module = read_spirv(modules[i]);
    std::set<uint32_t> locations;
    for (const Varying& output :
         StageInterface(module, module.entry_points[0], spv::StorageClassOutput).varyings) {
      if (!output.slot.is_built_in())
        locations.insert({output.slot.location(), output.slot_of(output.lanes - 1).location()});
    }
    counts += (i == 0 ? "" : " ") + std::to_string(locations.size());
  }
  return counts;
}

constexpr std::string_view kHeader =
    "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n";

// The vertex stage has `a`, and the fragment stage `colour`.
Modules pair_of(std::string_view outputs, std::string_view writes, std::string_view inputs,
                std::string_view reads) {
  return compile_pipeline(
      {{"vert", format("{}layout(location = 0) in vec4 a;\n{}\nvoid main() {{ gl_Position = a; {} }}",
                       kHeader, outputs, writes)},
       {"frag", format("{}layout(location = 0) out vec4 colour;\n{}\nvoid main() {{ {} }}", kHeader, inputs,
                       reads)}});
}

// Two floats, `x` and `y`, which the fragment stage reads.
Modules two_floats(std::string_view writes, std::string_view qualifier_of_y = "") {
  return pair_of(
      "layout(location = 0) out float x; layout(location = 1) out float y;", writes,
      format("layout(location = 0) in float x; layout(location = 1) {} in float y;", qualifier_of_y),
      "colour = vec4(x, y, 0, 1);");
}

VaryingFate fate_of(std::string_view name, const Modules& modules) {
  linked(modules);
  const std::vector<VaryingChange> changes = link_modules(modules).varyings;
  return changes.at(std::ranges::find(changes, name, &VaryingChange::name) - changes.begin()).fate;
}

TEST(Link, LeavesTheLocationsThatEachPipelineStates) {
  for (const auto& file : std::filesystem::directory_iterator(source_dir() / "tests/link/pipelines")) {
    const std::string text = read_text(file);
    const size_t line = text.find("// Locations: ");
    if (line == std::string::npos) continue;
    SCOPED_TRACE(file.path());
    const Modules modules = compile_pipeline(file.path().stem());
    EXPECT_EQ("// Locations: " + count_locations(linked(modules)),
              text.substr(line, text.find('\n', line) - line));
    linked(modules, {.level = Level::size, .keep_locations = true});
  }
}

TEST(Link, TakesAnyOrderAndDebugInformation) {
  const Modules modules = compile_pipeline("five_stages", {"-g"});
  const Modules backwards = modules_of(link_modules({modules.rbegin(), modules.rend()}));
  EXPECT_EQ(linked(modules), Modules(backwards.rbegin(), backwards.rend()));
  if (khronos_tools_year() >= 2026) {
    EXPECT_EQ(count_locations(linked(compile_pipeline("aggregates", {"-gV"}))), "7");
  }
}

TEST(Link, RemovesAcrossAllStages) {
  const Modules outputs = linked(compile_pipeline("five_stages"));
  // The first stage's position too, which no later one reads.
  EXPECT_THAT(disassemble(outputs[0]), Not(HasSubstr(" Exp ")));
  EXPECT_THAT(disassemble(outputs[1]), HasSubstr("%read_back"));
  EXPECT_THAT(disassemble(outputs[4]), Not(HasSubstr("OpSelect")));
}

TEST(Link, ReportsEachLane) {
  const std::vector<VaryingChange> changes = link_modules(compile_pipeline("packs")).varyings;
  EXPECT_THAT(changes, Contains(VaryingChange{0, 1, "unused", 1, 0, 4, VaryingFate::unused}));
  EXPECT_THAT(changes, Contains(VaryingChange{0, 1, "tint", 2, 0, 1, VaryingFate::constant}));
  EXPECT_THAT(changes, Contains(VaryingChange{0, 1, "tint", 2, 1, 1, VaryingFate::kept, 0, 3}));
  EXPECT_THAT(changes, Contains(VaryingChange{0, 1, "tint", 2, 2, 1, VaryingFate::unused}));
  EXPECT_THAT(changes, Contains(VaryingChange{0, 1, "same_uv", 4, 0, 2, VaryingFate::kept, 1, 0}));
  EXPECT_THAT(changes, Contains(VaryingChange{0, 1, "uv", 3, 0, 2, VaryingFate::repeated, 1, 0}));
  for (const VaryingChange& change :
       link_modules(compile_pipeline("packs"), {.keep_locations = true}).varyings) {
    if (change.fate == VaryingFate::kept) {
      EXPECT_EQ(std::pair(change.new_location, change.new_component),
                std::pair(change.location, change.component));
    }
  }
}

TEST(Link, FindsOnlyTrueConstantsAndRepeats) {
  EXPECT_EQ(fate_of("y", two_floats("x = a.x; if (a.y > 0) y = 2;")), VaryingFate::constant);
  EXPECT_EQ(fate_of("y", two_floats("x = a.x; y = 2; if (a.y > 0) y = 3;")), VaryingFate::kept);
  EXPECT_EQ(fate_of("y", two_floats("x = a.x; y = uintBitsToFloat(0x7f800000);")), VaryingFate::kept);
  EXPECT_EQ(fate_of("y", two_floats("x = a.x; y = a.x;")), VaryingFate::repeated);
  EXPECT_EQ(fate_of("y", two_floats("x = a.x; y = a.y;")), VaryingFate::kept);
  EXPECT_EQ(fate_of("y", two_floats("x = a.x; y = a.x; if (a.y > 0) x = a.z;")), VaryingFate::kept);
  for (const char* qualifier : {"flat", "noperspective", "centroid", "mediump"})
    EXPECT_EQ(fate_of("y", two_floats("x = a.x; y = a.x;", qualifier)), VaryingFate::kept) << qualifier;
  // The last trip may write one of them alone.
  EXPECT_EQ(
      fate_of("y",
              two_floats("for (int i = 0; i < gl_VertexIndex; ++i) { x = i; if (i > a.x) break; y = i; }")),
      VaryingFate::kept);
}

TEST(Link, GoesOnAfterSpecializing) {
  const Modules modules = pair_of(
      "layout(location = 1) in vec2 coordinates; layout(binding = 0) uniform U { vec2 scale; }; "
      "layout(location = 0) out vec2 uv;",
      "uv = coordinates * scale;",
      "layout(constant_id = 4) const bool kMapped = true; layout(location = 0) in vec2 uv;",
      "colour = kMapped ? uv.xyxy : vec4(1);");
  EXPECT_THAT(disassemble(linked(modules)[0]), AllOf(HasSubstr("%coordinates"), HasSubstr("Binding")));
  Options options{.specialize = {{4, "false"}}};
  EXPECT_THAT(disassemble(linked(modules, options)[0]),
              AllOf(Not(HasSubstr("%coordinates")), Not(HasSubstr("Binding"))));
  EXPECT_TRUE(link_modules(modules, options).stages[0].warnings.empty());
  options.specialize[0].id = 5;
  EXPECT_THAT(link_modules(modules, options).stages[0].warnings, Contains(HasSubstr("no stage has")));
}

TEST(Link, PacksEachWidthApart) {
  constexpr std::string_view kVaryings =
      "layout(location = 0) flat {0} f16vec2 h; layout(location = 1) flat {0} float16_t k; layout(location = "
      "2) flat {0} float f;"
      "layout(location = 3) flat {0} dvec4 d; layout(location = 5) flat {0} dvec3 e; layout(location = 7) "
      "flat {0} double g;";
  const Modules modules =
      pair_of(format(kVaryings, "out"),
              "h = f16vec2(a); k = float16_t(a.z); f = a.w; d = a; e = 2 * a.xyz; g = -a.x;",
              format(kVaryings, "in"), "colour = vec4(h * k, f, g) + vec4(d) + vec4(e, 1);");
  EXPECT_EQ(count_locations(linked(modules)), "6");
}

TEST(Link, DoesNotTakeApartWhatCanOnlyBeStored) {
  const std::string header(kHeader);
  const Modules modules =
      compile_pipeline({{"vert", header + "layout(location = 0) in vec4 a; layout(location = 0) out f16vec4 "
                                          "gone; layout(location = 1) out f16vec2 h;"
                                          "void main() { gone = f16vec4(a); h = f16vec2(a.xy); }"},
                        {"frag", header + "layout(location = 1) in f16vec2 h; layout(location = 0) out float "
                                          "c; void main() { c = vec2(h).y; }"}});
  ASSERT_THAT(disassemble(modules[1]), Not(HasSubstr("Capability Float16")));
  EXPECT_EQ(count_locations(linked(modules)), "1");
}

TEST(Link, LeavesAPreservedInterface) {
  EXPECT_EQ(count_locations(linked(compile_pipeline("packs"), {.preserve_interface = true})), "8");
}

TEST(Link, NamesBothSidesOfAMismatch) {
  const auto complaint = [](std::string_view input, std::string_view read) {
    const LinkResult result =
        link_modules(pair_of("layout(location = 2) out vec2 uv;", "uv = a.xy;", input, read));
    EXPECT_EQ(result.ok(), result.message.empty());
    return result.message;
  };
  EXPECT_EQ(complaint("layout(location = 2) in vec3 n;", "colour.x = n.x;"),
            "the stages do not match at location 2: the fragment stage #2 reads f32x3 `n`, but the vertex "
            "stage #1 writes f32x2 `uv`");
  EXPECT_THAT(complaint("layout(location = 2) flat in ivec2 n;", ""), HasSubstr("reads s32x2"));
  EXPECT_THAT(complaint("layout(location = 2, component = 1) in float n;", "colour.x = n;"),
              HasSubstr("from location 2"));
  EXPECT_THAT(complaint("layout(location = 3) in float n;", "colour.x = n;"),
              HasSubstr("writes nothing there"));
  EXPECT_EQ(complaint("layout(location = 3) in float n;", "colour.x = 1;"), "");
  EXPECT_EQ(complaint("layout(location = 2) in float n;", "colour.x = n;"), "");
}

TEST(Link, RefusesWhatIsNoPipeline) {
  const Modules five = compile_pipeline("five_stages");
  EXPECT_THAT(link_modules({five[0], five[2]}).message,
              HasSubstr("evaluation stage #2 cannot follow the vertex stage #1"));
  EXPECT_THAT(link_modules({five[0], five[0]}).message, HasSubstr("cannot follow"));
  EXPECT_THAT(link_modules({compile_glsl(source_dir() / "tests/api/variants.comp")}).message,
              HasSubstr("no stage of a graphics"));
  EXPECT_THAT(link_modules({five[0], {1, 2, 3}}).message, testing::StartsWith("#2: "));
  EXPECT_EQ(link_modules({}).status, Status::invalid_options);
}

TEST(Link, OptimizesApartWhatItCannotLayOut) {
  constexpr std::string_view kArray =
      "layout(constant_id = 0) const int n = 2; layout(location = 0) {} vec4 v[n];";
  const Modules modules = pair_of(format(kArray, "out"), "v[0] = a;", format(kArray, "in"), "colour = v[0];");
  const LinkResult result = link_modules(modules);
  ASSERT_EQ(result.status, Status::unchanged);
  EXPECT_THAT(result.message, HasSubstr("no fixed size"));
  EXPECT_EQ(result.stages[0].words, optimize(modules[0]).words);
  EXPECT_EQ(count_locations(linked(modules, {.specialize = {{0, "3"}}})), "1");
}

TEST(Link, HasTheSameCallInC) {
  const Modules modules = compile_pipeline("packs");
  const std::array<satura_stage, 2> stages = {
      {{modules[0].data(), modules[0].size(), "first"}, {modules[1].data(), modules[1].size()}}};
  const char* flag = "-O";
  satura_linked* result = satura_link(stages.data(), 2, &flag, 1);
  EXPECT_EQ(satura_result_status(satura_linked_result(result)), SATURA_OPTIMIZED);
  EXPECT_EQ(satura_result_word_count(satura_linked_stage(result, 1)), linked(modules)[1].size());
  EXPECT_EQ(satura_result_words(satura_linked_stage(result, 2)), nullptr);
  EXPECT_STREQ(satura_linked_varying(result, 1)->name, "unused");
  EXPECT_EQ(satura_linked_varying(result, 99), nullptr);
  satura_linked_destroy(result);
  EXPECT_EQ(satura_result_status(satura_linked_stage(nullptr, 0)), SATURA_OUT_OF_MEMORY);
}

TEST(ComparePipelines, SeesWhatALinkerCouldBreak) {
  const Modules original = two_floats("x = a.x; y = a.y;");
  EXPECT_THAT(compare(original, two_floats("x = a.y; y = a.x;")).difference,
              HasSubstr("the fragment stage, seed"));
  EXPECT_THAT(compare(original, two_floats("x = a.x;")).difference, HasSubstr("undefined"));
  EXPECT_THAT(compare(original, two_floats("x = a.x; y = a.y; gl_Position.x = 0;")).difference,
              HasSubstr("the vertex stage"));
  for (const char* qualifier : {"flat", "noperspective", "centroid", "sample"})
    EXPECT_NE(compare(original, two_floats("x = a.x; y = a.y;", qualifier)).difference, "") << qualifier;

  const auto capturing = [](int offset, const char* value) {
    return pair_of(
        format("layout(location = 0, xfb_buffer = 0, xfb_stride = 8, xfb_offset = {}) out float t;", offset),
        format("t = {};", value), "", "colour = vec4(1);");
  };
  EXPECT_THAT(compare(capturing(0, "a.x"), capturing(4, "a.x")).difference, HasSubstr("transform feedback"));
  EXPECT_THAT(compare(capturing(0, "a.x"), capturing(0, "a.y")).difference, HasSubstr("the vertex stage"));

  // Each stage of a longer pipeline, unlinked among linked ones.
  for (const char* name : {"five_stages", "mesh"}) {
    const Modules modules = compile_pipeline(name), outputs = linked(modules);
    for (size_t i = 0; i < modules.size(); ++i) {
      Modules mixed = outputs;
      mixed[i] = modules[i];
      EXPECT_NE(compare(modules, mixed).difference, "") << name << i;
    }
  }
}

}  // namespace
}  // namespace satura::test
