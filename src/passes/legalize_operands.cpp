#include "passes/legalize_operands.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "ir/editor.h"
#include "ir/opaque_types.h"
#include "ir/scalar.h"
#include "spirv/effects.h"
#include "spirv/instruction_sets.h"

namespace satura {
namespace {

struct Offset {
  size_t mask;  // Among the operands.
  Value value;
};

std::optional<Offset> find_offset(const Module& module, const Inst& inst) {
  if (!reads_texels(carried_opcode(module, inst))) return std::nullopt;
  // Only values come before the mask of image operands.
  const std::vector<Operand>& operands = module.forms[inst.form()].inst.operands;
  const auto mask = std::ranges::find(operands, Operand::Kind::literal, &Operand::kind);
  if (mask == operands.end() || (mask->word & spv::ImageOperandsOffsetMask) == 0) return std::nullopt;
  const auto position = static_cast<size_t>(mask - operands.begin());
  constexpr uint32_t kEarlier = spv::ImageOperandsOffsetMask - 1;
  const size_t arg = position + std::popcount(mask->word & kEarlier) +
                     ((mask->word & spv::ImageOperandsGradMask) != 0 ? 1 : 0);
  return arg < inst.arg_count ? std::optional(Offset{position, inst.arg(arg)}) : std::nullopt;
}

bool is_gather(uint32_t opcode) {
  return opcode == spv::OpImageGather || opcode == spv::OpImageDrefGather ||
         opcode == spv::OpImageSparseGather || opcode == spv::OpImageSparseDrefGather;
}

bool interpolates_value(const Module& module, const Body& body, const Inst& inst) {
  if (carried_opcode(module, inst) != spv::OpExtInst || inst.arg_count == 0) return false;
  const std::vector<Operand>& operands = module.forms[inst.form()].inst.operands;
  return instruction_set_of(module, operands[0]) == ExtendedSet::glsl &&
         operands[1].word >= GLSLstd450InterpolateAtCentroid &&
         operands[1].word <= GLSLstd450InterpolateAtOffset && body[inst.arg(0)].type == inst.type &&
         module.types[inst.type].is_scalar_or_vector();
}

bool points_into_value(const Module& module, const Body& body, const Inst& inst) {
  return carried_opcode(module, inst) == spv::OpImageTexelPointer && inst.arg_count != 0 &&
         is_handle(module.types[body[inst.arg(0)].type]);
}

// With another first argument.
Value with_first(Editor& edit, Inst inst, Value first, Type result = {}) {
  FormInfo form = edit.module.forms[inst.form()];
  *std::ranges::find(form.inst.operands, Operand::Kind::value, &Operand::kind) =
      Operand::value(edit.body[first].type);
  if (result) inst.type = form.result = result;
  Values args = edit.copy_of.args(inst);
  args[0] = first;
  return edit.with_form(inst, form, args);
}

// The address that a value was loaded from, if that lies in the storage class.
Value address_of(Editor& edit, Value value, uint32_t storage) {
  const Type type = edit.old[value].type;
  Values indices;
  for (; edit.old[value].op == Op::extract || edit.old[value].op == Op::copy;
       value = edit.old[value].arg(0)) {
    if (edit.old[value].op == Op::extract) indices.insert(indices.begin(), edit.number(edit.old[value].imm));
  }
  const Inst& load = edit.old[value];
  if (load.op != Op::load || edit.module.types[edit.old[load.arg(0)].type].storage != storage) return {};
  return edit.access(edit.copy_of(load.arg(0)), indices, type);
}

// Each lane may come from another input, which is interpolated whole.
Value interpolate(Editor& edit, const Inst& inst) {
  Values sources;
  LaneMap lanes;
  for (uint32_t i = 0; i < edit.module.types[inst.type].lanes; ++i) {
    const Scalar scalar(edit.module, edit.old, inst.arg(0), i);
    lanes.set(i, scalar.lane());
    if (i > 0 && scalar.value() == Scalar(edit.module, edit.old, inst.arg(0), i - 1).value()) {
      sources.push_back(Value(sources.back()));
    } else if (scalar.is_constant() || scalar.op() == Op::undef) {
      sources.push_back(edit.copy_of(scalar.value()));
    } else if (const Value input = address_of(edit, scalar.value(), spv::StorageClassInput)) {
      sources.push_back(with_first(edit, inst, input, edit.old[scalar.value()].type));
    } else {
      return {};
    }
  }
  return edit.add(Op::swizzle, inst.type, sources, lanes.bits());
}

Value with_constant_offset(Editor& edit, const Inst& inst, const Offset& offset) {
  FormInfo form = edit.module.forms[inst.form()];
  form.inst.operands[offset.mask].word ^=
      uint32_t{spv::ImageOperandsOffsetMask} | spv::ImageOperandsConstOffsetMask;
  return edit.with_form(inst, form, edit.copy_of.args(inst));
}

Value legalize(Editor& edit, const Inst& inst) {
  Module& module = edit.module;
  if (interpolates_value(module, edit.old, inst)) return interpolate(edit, inst);
  if (points_into_value(module, edit.old, inst)) {
    const Value image = address_of(edit, inst.arg(0), spv::StorageClassUniformConstant);
    return image ? with_first(edit, inst, image) : Value();
  }
  const std::optional<Offset> offset = find_offset(module, inst);
  if (!offset || (edit.old[offset->value].op != Op::constant && edit.old[offset->value].op != Op::global))
    return {};
  return with_constant_offset(edit, inst, *offset);
}

}  // namespace

void load_texel_pointer_images(Module& module) {
  edit_functions(module, [&](Editor& edit, Value value) {
    const Inst& inst = edit.old[value];
    if (carried_opcode(module, inst) != spv::OpImageTexelPointer || inst.arg_count == 0) return false;
    const TypeInfo& pointer = module.types[edit.old[inst.arg(0)].type];
    if (pointer.kind != TypeKind::pointer ||
        (pointer.storage != spv::StorageClassFunction && pointer.storage != spv::StorageClassPrivate))
      return false;
    return edit.replace(value, with_first(edit, inst, edit.load(edit.copy_of(inst.arg(0)))));
  });
}

bool legalize_operands(Module& module, FunctionId id) {
  const Body& body = module.functions[id].body;
  const auto is_suspect = [&](Value value) {
    return find_offset(module, body[value]) || !illegal_operand(module, body, body[value]).empty();
  };
  if (std::ranges::none_of(body.landmarks(), is_suspect)) return false;
  bool has_changed = false;
  Editor edit(module, id);
  edit.run([&](Value value) {
    const Value mended = legalize(edit, edit.old[value]);
    has_changed |= bool{mended};
    return mended && edit.replace(value, mended);
  });
  return has_changed;
}

bool make_gather_offsets_constant(Module& module, FunctionId id) {
  const Body& body = module.functions[id].body;
  const auto constant_offset = [&](Value value) {
    const auto offset =
        is_gather(carried_opcode(module, body[value])) ? find_offset(module, body[value]) : std::nullopt;
    return offset && body[offset->value].op == Op::constant ? offset : std::nullopt;
  };
  if (std::ranges::none_of(body.landmarks(), [&](Value value) { return constant_offset(value).has_value(); }))
    return false;
  Editor edit(module, id);
  edit.run([&](Value value) {
    const std::optional<Offset> offset = constant_offset(value);
    return offset && edit.replace(value, with_constant_offset(edit, body[value], *offset));
  });
  return true;
}

std::string_view illegal_operand(const Module& module, const Body& body, const Inst& inst) {
  if (interpolates_value(module, body, inst))
    return "what is interpolated at a sample, an offset or the centroid is not an input";
  if (points_into_value(module, body, inst)) return "only the running shader can tell the image of an atomic";
  if (find_offset(module, inst) && !is_gather(carried_opcode(module, inst)))
    return "the offset of a sample or a fetch is not constant";
  return "";
}

}  // namespace satura
