#include "analysis/outputs.h"

#include <algorithm>
#include <array>

#include "analysis/pointers.h"
#include "ir/spirv_names.h"

namespace satura {
namespace {

bool is_geometry(uint32_t built_in) {
  return built_in == spv::BuiltInPosition || built_in == spv::BuiltInTessLevelOuter ||
         built_in == spv::BuiltInTessLevelInner;
}

// Of a block such as `gl_PerVertex`, which may lie in arrays.
bool may_reach_geometry(const Module& module, const Body& body, Value pointer, const GlobalInfo& variable) {
  Type block = module.types[variable.type].element;
  size_t array_levels = 0;
  for (; module.types[block].kind == TypeKind::array; ++array_levels) block = module.types[block].element;
  const std::span<const Value> indices = indices_of(body[pointer]);
  const bool picks_member = indices.size() > array_levels && body[body[pointer].arg(0)].op == Op::global;
  const auto member = picks_member ? constant_index(module, body[indices[array_levels]]) : std::nullopt;
  return std::ranges::any_of(module.types[block].annotations, [&](const Carried& note) {
    return note.opcode == spv::OpMemberDecorate && note.operands.size() == 3 &&
           note.operands[1].word == spv::DecorationBuiltIn && is_geometry(note.operands[2].word) &&
           (!member || *member == note.operands[0].word);
  });
}

OutsideUse use_of_output(const Module& module, const Body& body, Value pointer, Global output) {
  const GlobalInfo& variable = module.globals[output];
  const auto built_in = find_decoration(variable.annotations, spv::DecorationBuiltIn);
  if (built_in && !built_in->empty())
    return is_geometry(built_in->front().word) ? OutsideUse::geometry : OutsideUse::data;
  if (may_reach_geometry(module, body, pointer, variable)) return OutsideUse::geometry;
  const auto is_fragment = [](const EntryPoint& entry) { return entry.model == spv::ExecutionModelFragment; };
  const bool is_colour =
      !module.entry_points.empty() && std::ranges::all_of(module.entry_points, is_fragment);
  return is_colour ? OutsideUse::colour : OutsideUse::data;
}

}  // namespace

bool is_colour_write(const Module& module, Form form, Type first_operand) {
  if (module.forms[form].inst.opcode != spv::OpImageWrite) return false;
  constexpr size_t kFormatOperand = 6;
  const Carried& image = module.types[first_operand].carried;
  if (image.opcode != spv::OpTypeImage || image.operands.size() <= kFormatOperand) return false;
  constexpr std::array kColourFormats = {spv::ImageFormatRgba8, spv::ImageFormatRgba16,
                                         spv::ImageFormatRgb10A2, spv::ImageFormatRgba16f,
                                         spv::ImageFormatR11fG11fB10f};
  return std::ranges::count(kColourFormats,
                            static_cast<spv::ImageFormat>(image.operands[kFormatOperand].word)) != 0;
}

OutsideUse use_outside(const Module& module, const Body& body, Value pointer) {
  const Inst& root = body[root_of(body, pointer)];
  if (root.op == Op::variable) return OutsideUse::none;
  if (root.op != Op::global) return OutsideUse::data;
  switch (module.types[root.type].storage) {
    case spv::StorageClassOutput: return use_of_output(module, body, pointer, root.global());
    case spv::StorageClassPrivate:
    case spv::StorageClassWorkgroup:
      return is_own_memory(module, root) && !module.entry_points.empty() ? OutsideUse::none
                                                                         : OutsideUse::data;
    default: return OutsideUse::data;
  }
}

}  // namespace satura
