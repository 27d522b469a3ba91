#include <gmock/gmock.h>

#include <filesystem>

#include "api/pipeline.h"
#include "explain/phrasing.h"
#include "explain/recorder.h"
#include "rules/rule_set.h"
#include "simplify/builder.h"
#include "spirv/reader.h"
#include "tests/support/tools.h"
#include "text/parser.h"

namespace satura::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Names = std::vector<std::string_view>;

Names names_in(const Change& change) {
  Names names;
  for (const Link& link : change.chain) names.emplace_back(link.name);
  return names;
}

// Applies each chain of simplifications, and nothing else, to the code as it stood. Without its first step a
// chain must fail.
class Replayer : public Recorder {
 public:
  void end(const Builder& builder, const Inst& root, Value replacement) override {
    const size_t known = changes().size();
    Recorder::end(builder, root, replacement);
    if (changes().size() == known) return;
    const Change& change = changes().back();
    Names names = names_in(change);
    EXPECT_EQ(rebuild(builder, root, names), change.after) << change.before;
    std::erase(names, change.chain.front().name);
    EXPECT_NE(rebuild(builder, root, names), change.after) << change.before;
  }

 private:
  static std::string rebuild(const Builder& first, const Inst& root, const Names& names) {
    Body body;
    for (const Value value : first.body().values()) body.add(first.body()[value], first.body()[value].args());
    Rulebook rules(first.rules().tables());
    for (const Rule* rule : first.rules().history()) {
      if (std::ranges::count(names, rule->name) == 0) rules.refuse(rule->name);
    }
    Builder second(first.module(), body, body.size(), rules);
    for (const Value value : body.values()) second.instruction_set().adopt(value, !body[value].is_pinned());
    // The walk tells the builder what it knows of a loop's counters.
    ValueFacts& known = const_cast<Builder&>(first).facts();
    for (const Value value : body.values()) {
      if (body[value].op == Op::param && first.type_of(value).is_scalar() &&
          first.type_of(value).sort == Sort::integer)
        second.facts().assume(value, known.integer(value, LaneMap(), 1));
    }
    const Value result = second.build(root, root.args());
    return Phrasing(first.module(), body, root, result).after();
  }
};

Explanation explain(Module module, Level level = Level::saturate) {
  Replayer replayer;
  Rulebook rules;
  rules.witness = &replayer;
  run_pipeline(module, {.level = level, .rules = &rules, .on_search = [&](const Search& search) {
                          replayer.note(search);
                        }});
  return replayer.explain(module);
}

TEST(Explain, EachChainReplays) {
  std::vector<std::filesystem::path> files = {source_dir() / "examples/lighting.frag",
                                              source_dir() / "tests/explain/searched.frag"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_dir() / "tests/files")) {
    if (entry.path().extension() != ".ir") continue;
    const std::string text = read_text(entry);
    if (text.find("error:") == std::string::npos && text.find("needs:") == std::string::npos)
      files.push_back(entry);
  }
  size_t searched = 0, simplified = 0, chained = 0;
  for (const std::filesystem::path& file : files) {
    SCOPED_TRACE(file);
    for (const Level level : {Level::saturate, Level::thorough, Level::size}) {
      Module module =
          file.extension() == ".ir" ? parse_module(read_text(file)) : read_spirv(compile_glsl(file));
      for (const Change& change : explain(std::move(module), level).changes) {
        ++(change.is_from_search ? searched : simplified);
        EXPECT_FALSE(change.chain.empty()) << change.before;
        chained += change.chain.size() > 1 ? 1 : 0;
      }
    }
  }
  EXPECT_GE(searched, 30);
  EXPECT_GE(simplified, 30);
  EXPECT_GE(chained, 10);
}

TEST(Explain, NamesEachStepOfASearchInOrderAndNoDeadEnd) {
  RuleSet set;
  set.load("steps.rules", R"(
    explore dead_end: umin(umin(a, b), c) => ~umax(~umin(a, b), ~c)
    explore absorb:   umin(a, umax(a, b)) => a
    explore rotate:   umin(a, umin(b, c)) => umin(umin(a, b), c)
  )");
  Module module = parse_module(R"(fn @f(%p: i32, %q: i32, %r: i32, %s: i32) -> i32 {
    %wide = umax %p, %q
    %x = umin %wide, %r
    %y = umin %x, %s
    %z = umin %y, %p
    return %z
  })");
  Recorder recorder;
  Rulebook rules(set.tables());
  saturate(module, FunctionId(0), rules, {.on_search = [&](const Search& search) { recorder.note(search); }});
  ASSERT_EQ(recorder.changes().size(), 1U);
  const Names names = names_in(recorder.changes()[0]);
  EXPECT_EQ(names.front(), "rotate");
  EXPECT_THAT(names, testing::Contains("absorb"));
  EXPECT_THAT(names, Not(testing::Contains("dead_end")));
}

TEST(Explain, GivesLinesChainsAndObstaclesForBothKindsOfDebugInformation) {
  for (const char* flag : {"-g", "-gVS"}) {
    const Explanation explanation = explain(
        read_spirv(compile_glsl(source_dir() / "tests/explain/obstacles.comp", kDefaultEnvironment, {flag})));
    const std::string text = to_text(explanation);
    EXPECT_THAT(text, testing::ContainsRegex("obstacles.comp:5: [^\n]*;\n  - x \\* 1.0\n  \\+ x\n"));
    EXPECT_THAT(
        text, testing::ContainsRegex("obstacles.comp:6: [^\n]*\n  ! a float operation must stay as written"));
    EXPECT_THAT(text, HasSubstr("a store on line 8 may alias it"));
    EXPECT_THAT(text,
                testing::ContainsRegex(
                    "obstacles.comp:9: [^\n]*\n  ! a float operation stays as written, since its last bits"));
    EXPECT_THAT(text, testing::ContainsRegex("- j / 8\n  \\+ j >> 3\n    by [a-z_]+ \\(exact\\)"));
    EXPECT_THAT(text,
                testing::ContainsRegex("< 0.09[0-9]*\n    by [a-z_]+ \\([a-z]+\\), [a-z_]+ \\(inexact\\)"));
  }
}

TEST(Explain, SpeaksOfTheSourceAndPutsTheLargestSavingFirst) {
  const ScratchDir scratch;
  write_text(scratch / "a.frag", R"(#version 460
layout(binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
  float glow = sin(uv.x) + cos(uv.y);
#line 40
  colour.x = abs(abs(glow));
  colour.y = 1.0 / sqrt(texture(albedo, uv).y);  // <b>
})");
  for (const char* flag : {"-g", "-gVS"}) {
    const Explanation explanation =
        explain(read_spirv(compile_glsl(scratch / "a.frag", kDefaultEnvironment, {flag})));
    const std::string text = to_text(explanation);
    const size_t small = text.find(":40: colour.x = abs(abs(glow));\n  - abs(abs(glow))\n  + abs(glow)\n");
    const size_t large = text.find(":41: colour.y = 1.0 / sqrt(texture(albedo, uv).y);  // <b>\n");
    EXPECT_TRUE(large < small && small != std::string::npos) << text;
    EXPECT_THAT(text, HasSubstr("+ inversesqrt(texture(albedo, ...).y)"));
    EXPECT_THAT(to_html(explanation, ""), Not(HasSubstr("<b>")));
  }
}

TEST(Explain, NamesStayTextOnThePage) {
  const Explanation explanation = explain(parse_module(R"(
    var @a: ptr<Input, f32> [OpName "<script>"]
    fn @f(%v: f32x4, %b: f32) -> f32x4 {
      %a = load @a
      %wide_a = swizzle %a, %a, %a, %a
      %wide_b = swizzle %b, %b, %b, %b
      %t = fmul %v, %wide_a [fast]
      %r = fmul %t, %wide_b [fast]
      return %r
    })"));
  const std::string page = to_html(explanation, "<script>.spv");
  EXPECT_THAT(page, HasSubstr(">&lt;script&gt;</text>"));
  EXPECT_THAT(page, HasSubstr("class=\"extracted\""));
  EXPECT_THAT(page, Not(HasSubstr("<script>")));
}

}  // namespace
}  // namespace satura::test
