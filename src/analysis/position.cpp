#include "analysis/position.h"

#include <algorithm>

#include "analysis/pointers.h"
#include "ir/spirv_names.h"

namespace satura {
namespace {

bool is_position(const Annotations& annotations) {
  const auto built_in = find_decoration(annotations, spv::DecorationBuiltIn);
  return built_in && !built_in->empty() && built_in->front().word == spv::BuiltInPosition;
}

// Where the position lies in a variable: under some levels of arrays, and then perhaps in a member.
struct PositionPath {
  uint32_t array_levels = 0;
  std::optional<uint32_t> member;
};

std::optional<PositionPath> find_position(const Module& module, const GlobalInfo& global) {
  if (global.kind != GlobalKind::variable || module.types[global.type].storage != spv::StorageClassOutput) {
    return std::nullopt;
  }
  PositionPath place;
  if (is_position(global.annotations)) return place;
  Type data = module.types[global.type].element;
  for (; module.types[data].kind == TypeKind::array; ++place.array_levels) data = module.types[data].element;
  for (const Carried& note : module.types[data].annotations) {
    if (note.opcode != spv::OpMemberDecorate || note.operands.size() != 3) continue;
    if (note.operands[1].word != spv::DecorationBuiltIn || note.operands[2].word != spv::BuiltInPosition)
      continue;
    place.member = note.operands[0].word;
    return place;
  }
  return std::nullopt;
}

}  // namespace

bool holds_position(const Module& module, const GlobalInfo& global) {
  return find_position(module, global).has_value();
}

bool points_to_position(const Module& module, const Body& body, Value pointer) {
  const Inst& root = body[root_of(body, pointer)];
  if (root.op != Op::global) return false;
  const std::optional<PositionPath> place = find_position(module, module.globals[root.global()]);
  if (!place) return false;
  const std::span<const Value> indices = indices_of(body[pointer]);
  if (!place->member || indices.size() <= place->array_levels ||
      body[body[pointer].arg(0)].op != Op::global) {
    return true;
  }
  const Inst& index = body[indices[place->array_levels]];
  return index.op != Op::constant || module.globals[index.global()].lanes[0] == *place->member;
}

}  // namespace satura
