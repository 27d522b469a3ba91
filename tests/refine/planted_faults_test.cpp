// Faults in the passes, in placement and in the writer, planted in the pipeline of a shader that is proved
// without them.
#include <gmock/gmock.h>

#include <functional>

#include "api/pipeline.h"
#include "api/write.h"
#include "ir/spirv_names.h"
#include "passes/lower_exits.h"
#include "refine/stages.h"
#include "spirv/reader.h"
#include "spirv/writer.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kShader = R"(#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) in vec2 uv;
layout(location = 1) flat in ivec2 ids;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D images[4];
layout(binding = 1) buffer Data { int count; int total; float weights[]; };
float falloff(float x) { if (x > 4.0) return 0.0; return 1.0 - x * 0.25; }
void main() {
  float sum = 0.0;
  for (int i = 0; i < count; ++i) sum += falloff(weights[i] * uv.x);
  vec4 texel = texture(images[nonuniformEXT(ids.x)], uv * 2.0 * 0.25);
  precise float depth = uv.x * uv.y + 3.0;
  if (ids.y != 0) total = ids.x / ids.y - count;
  colour = vec4(texel.rgb * sum, depth);
})";

const std::vector<uint32_t>& input() {
  static const std::vector<uint32_t> words = [] {
    const ScratchDir scratch;
    write_text(scratch / "shader.frag", kShader);
    return compile_glsl(scratch / "shader.frag");
  }();
  return words;
}

Body& main_of(Module& module) { return module.functions[module.entry_points[0].function].body; }

Value find(const Body& body, Op op) {
  for (const Value value : body.values()) {
    if (body[value].op == op) return value;
  }
  throw std::logic_error("the shader lacks the op");
}

// The fault strikes as the named stage ends, or for an empty name after placement. No verifier sees it.
std::string obstacle_with(std::string_view where, const std::function<void(Body&)>& fault) {
  std::vector<refine::Stage> stages;
  Module module = read_spirv(input());
  PipelineOptions options;
  options.after_stage = [&](std::string_view name) {
    if (name == where) fault(main_of(module));
    Module copy(module);
    stages.push_back({std::string(name), write_spirv(copy, Unused::drop)});
  };
  run_pipeline(module, options);
  lower_exits(module, main_of(module));
  if (where.empty()) fault(main_of(module));
  stages.push_back({"the rest", write_placed(module, Unused::drop)});
  const Module original = read_spirv(input());
  const refine::Proof proof = refine::prove_stages(original, stages);
  EXPECT_EQ(refine::prove_refinement(original, read_spirv(stages.back().words)).is_proved, proof.is_proved);
  return proof.obstacle;
}

// Moves an instruction to before another.
void move_up(Body& body, Value moved, Value before) {
  Body rebuilt;
  Table<Value, Value> copies(body.size());
  const std::function<Value(Value)> copy = [&](Value value) {
    if (copies[value]) return copies[value];
    Inst inst = body[value];
    std::vector<Value> args(inst.arg_count);
    std::ranges::transform(inst.args(), args.begin(), copy);
    if (is_edge_terminator(inst.op)) inst.imm = copies[inst.link()].index;
    return copies[value] = rebuilt.add(inst, args);
  };
  for (const Value value : body.values()) {
    if (value == before) copy(moved);
    copy(value);
  }
  body = std::move(rebuilt);
}

Value last_before(const Body& body, Value value, Op op) {
  while (body[value].op != op) value = value.previous();
  return value;
}

TEST(PlantedFaults, WithoutOneEveryStageIsProved) {
  EXPECT_EQ(obstacle_with("", [](Body&) {}), "");
  EXPECT_EQ(refine::early_stages(input(), {}).size(), 2);
}

TEST(PlantedFaults, InAPassNameItsStage) {
  for (const std::string stage : {"exact simplification", "simplification of floats"}) {
    const auto blames = StartsWith(stage + ": ");
    EXPECT_THAT(obstacle_with(stage, [](Body& body) { body.edit(find(body, Op::slt)).op = Op::sle; }),
                blames);
    EXPECT_THAT(obstacle_with(stage, [](Body& body) { body.edit(find(body, Op::sdiv)).op = Op::udiv; }),
                blames);
    EXPECT_THAT(obstacle_with(stage, [](Body& body) { body.edit(find(body, Op::fsub)).op = Op::fadd; }),
                blames);
    EXPECT_THAT(
        obstacle_with(stage, [](Body& body) { body.edit(find(body, Op::fmul)).flags |= flag::kRelaxed; }),
        blames);
  }
}

TEST(PlantedFaults, InPlacement) {
  const auto speculates_division = [](Body& body) {
    move_up(body, find(body, Op::sdiv), last_before(body, find(body, Op::sdiv), Op::if_));
  };
  EXPECT_THAT(obstacle_with("", speculates_division), HasSubstr("the rest: there may be a new hazard"));
  const auto speculates_load = [](Body& body) {
    const Value product = find(body, Op::fmul), load = last_before(body, product, Op::load);
    move_up(body, body[load].arg(0), last_before(body, load, Op::if_));
  };
  EXPECT_THAT(obstacle_with("", speculates_load), HasSubstr("the rest: there may be a new hazard"));
}

// Changes each instruction for which `fault` says so.
bool is_proved_with(const std::function<bool(spv::Op, std::span<uint32_t>)>& fault) {
  std::vector<uint32_t> words = optimize(input()).words;
  bool is_planted = false;
  for (size_t i = 5; i < words.size(); i += words[i] >> spv::WordCountShift)
    is_planted |= fault(static_cast<spv::Op>(words[i] & spv::OpCodeMask),
                        std::span(words).subspan(i + 1, (words[i] >> spv::WordCountShift) - 1));
  EXPECT_TRUE(is_planted);
  return refine::prove_output(input(), words, {}).is_proved;
}

TEST(PlantedFaults, InTheWriter) {
  EXPECT_TRUE(is_proved_with([](spv::Op, std::span<uint32_t>) { return true; }));
  const auto swaps = [](spv::Op wanted, size_t first, size_t second) {
    return [=](spv::Op opcode, std::span<uint32_t> operands) {
      if (opcode == wanted) std::swap(operands[first], operands[second]);
      return opcode == wanted;
    };
  };
  EXPECT_FALSE(is_proved_with(swaps(spv::OpISub, 2, 3)));
  EXPECT_FALSE(is_proved_with(swaps(spv::OpBranchConditional, 1, 2)));
  const auto redecorates = [](spv::Decoration from, spv::Decoration to) {
    return [=](spv::Op opcode, std::span<uint32_t> operands) {
      const bool is_hit = opcode == spv::OpDecorate && operands[1] == from;
      if (is_hit) operands[1] = to;
      return is_hit;
    };
  };
  EXPECT_FALSE(is_proved_with(redecorates(spv::DecorationNoContraction, spv::DecorationNonUniform)));
  EXPECT_FALSE(is_proved_with(redecorates(spv::DecorationNonUniform, spv::DecorationNoContraction)));
  EXPECT_FALSE(is_proved_with(redecorates(spv::DecorationFlat, spv::DecorationCentroid)));
  EXPECT_FALSE(is_proved_with([](spv::Op opcode, std::span<uint32_t> operands) {
    const bool is_hit =
        opcode == spv::OpMemberDecorate && operands[2] == spv::DecorationOffset && operands[3] == 8;
    if (is_hit) operands[3] = 12;
    return is_hit;
  }));
}

}  // namespace
}  // namespace satura::test
