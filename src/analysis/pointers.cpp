#include "analysis/pointers.h"

#include <algorithm>
#include <utility>

#include "ir/spirv_names.h"
#include "ir/variables.h"

namespace satura {
namespace {

constexpr uint64_t kBuffers = 2, kSharedBlocks = 4;

const TypeInfo& without_arrays(const Types& types, Type type) {
  while (types[type].kind == TypeKind::array) type = types[type].element;
  return types[type];
}

// Another declaration may write its memory.
bool is_aliased(const Module& module, const Inst& root) {
  if (root.op != Op::global) return false;
  return has_decoration(module.globals[root.global()].annotations, spv::DecorationAliased);
}

// glslang puts it on each member of a block.
bool is_restricted(const Module& module, const GlobalInfo& buffer) {
  const TypeInfo& block = without_arrays(module.types, module.types[buffer.type].element);
  const auto restricts_member = [](const Carried& note) {
    return note.opcode == spv::OpMemberDecorate && note.operands[1].word == spv::DecorationRestrict;
  };
  return has_decoration(buffer.annotations, spv::DecorationRestrict) ||
         (block.count != 0 && std::ranges::count_if(block.annotations, restricts_member) == block.count);
}

// Two views of one binding are one buffer, whatever they say.
bool are_apart_by_restrict(const Module& module, const Inst& a, const Inst& b) {
  if (a.op != Op::global || b.op != Op::global) return false;
  const GlobalInfo& first = module.globals[a.global()];
  const GlobalInfo& second = module.globals[b.global()];
  if (first.kind != GlobalKind::variable || second.kind != GlobalKind::variable ||
      (!is_restricted(module, first) && !is_restricted(module, second)))
    return false;
  const auto differ_in = [&](uint32_t decoration) {
    return decoration_number(first.annotations, decoration).value_or(0) !=
           decoration_number(second.annotations, decoration).value_or(0);
  };
  return differ_in(spv::DecorationBinding) || differ_in(spv::DecorationDescriptorSet);
}

// An index as a value, which may be none, plus a constant.
std::pair<Value, uint64_t> split_index(const Module& module, const Body& body, Value index) {
  const auto number = [&](Value constant) { return module.globals[body[constant].global()].lanes[0]; };
  const Inst& inst = body[index];
  if (inst.op == Op::constant) return {Value(), number(index)};
  if (inst.op == Op::iadd && body[inst.arg(1)].op == Op::constant) return {inst.arg(0), number(inst.arg(1))};
  return {index, 0};
}

}  // namespace

bool is_own_memory(const Module& module, const Inst& root) {
  if (root.op == Op::variable) return true;
  if (root.op != Op::global || module.globals[root.global()].kind != GlobalKind::variable) return false;
  const TypeInfo& pointer = module.types[root.type];
  const Annotations& annotations = module.globals[root.global()].annotations;
  switch (pointer.storage) {
    case spv::StorageClassPrivate:
    case spv::StorageClassOutput: return true;
    case spv::StorageClassWorkgroup:
      return !has_decoration(annotations, spv::DecorationAliased) &&
             !has_decoration(module.types[pointer.element].annotations, spv::DecorationBlock);
    default: return false;
  }
}

bool is_read_only(const Module& module, const Body& body, Value pointer) {
  switch (module.types[body[pointer].type].storage) {
    case spv::StorageClassUniformConstant:
    case spv::StorageClassInput:
    case spv::StorageClassPushConstant: return module.types[body[pointer].type].kind == TypeKind::pointer;
    case spv::StorageClassShaderRecordBufferKHR: return !is_aliased(module, body[root_of(body, pointer)]);
    case spv::StorageClassUniform: {
      const Inst& root = body[root_of(body, pointer)];
      return root.op == Op::global && !is_aliased(module, root) &&
             has_decoration(without_arrays(module.types, module.types[root.type].element).annotations,
                            spv::DecorationBlock);
    }
    default: return false;
  }
}

bool is_safe_access(const Module& module, const Body& body, const Inst& access) {
  // A longer chain is left only where nothing has been simplified.
  constexpr int kMostLinks = 8;
  const Inst* link = &access;
  for (int count = 0; count < kMostLinks && link->op == Op::access; ++count, link = &body[link->arg(0)]) {
    const TypeInfo& base = module.types[body[link->arg(0)].type];
    if (base.storage == spv::StorageClassPhysicalStorageBuffer && link->imm == 0) continue;
    const TypeInfo* reached = &module.types[base.element];
    for (const Value index : indices_of(*link)) {
      // A length that is specialized is at least one, but a runtime array may be empty.
      const uint64_t count_at_least = std::max<uint64_t>(reached->count, reached->length ? 1 : 0);
      const std::optional<uint64_t> number = constant_index(module, body[index]);
      if (!number || *number >= count_at_least) return false;
      reached = &module.types[reached->member(*number)];
    }
  }
  // A variable pointer may be null.
  return link->op == Op::global || link->op == Op::variable || link->op == Op::param ||
         (link->op != Op::access &&
          module.types[link->type].storage == spv::StorageClassPhysicalStorageBuffer);
}

bool can_load_anywhere(const Module& module, const Body& body, Value pointer) {
  const uint32_t storage = module.types[body[pointer].type].storage;
  if (storage != spv::StorageClassInput && storage != spv::StorageClassPushConstant) return false;
  const Inst& base = body[pointer].op == Op::access ? body[body[pointer].arg(0)] : body[pointer];
  if (base.op != Op::global) return false;
  Type reached = module.types[base.type].element;
  for (const Value index : indices_of(body[pointer])) {
    const auto [variable_part, number] = split_index(module, body, index);
    if (variable_part || number >= module.types[reached].count) return false;
    // An array of vertices may be declared longer than the primitive is.
    if (storage == spv::StorageClassInput && module.types[reached].kind == TypeKind::array) return false;
    reached = module.types[reached].member(number);
  }
  return true;
}

Type type_reached(const Module& module, const Body& body, const Inst& access, size_t depth) {
  Type reached = module.types[body[access.arg(0)].type].element;
  for (const Value index : indices_of(access).first(depth)) {
    if (!reached) break;
    reached = module.types[reached].member(constant_index(module, body[index]).value_or(0));
  }
  return reached;
}

std::optional<Lane> lane_at(const Module& module, const Body& body, Value pointer) {
  const Inst& access = body[pointer];
  if (access.op != Op::access || access.arg_count < 2) return std::nullopt;
  const std::optional<uint64_t> index = constant_index(module, body[access.args().back()]);
  const Type vector = index ? type_reached(module, body, access, access.arg_count - 2) : Type();
  if (!index || !vector || module.types[vector].kind != TypeKind::vector ||
      *index >= module.types[vector].count)
    return std::nullopt;
  return Lane{vector, static_cast<uint32_t>(*index)};
}

uint64_t alias_mask(const Module& module, const Body& body, Value pointer) {
  const Value root = root_of(body, pointer);
  const Inst& inst = body[root];
  if (inst.op == Op::variable) return kLocalMemory;
  if (is_own_memory(module, inst)) return uint64_t{8} << (inst.global().index % 61);
  switch (module.types[inst.type].storage) {
    case spv::StorageClassUniform:
    case spv::StorageClassStorageBuffer:
    case spv::StorageClassPhysicalStorageBuffer: return kBuffers;
    case spv::StorageClassWorkgroup: return inst.op == Op::global ? kSharedBlocks : kAllMemory;
    default: return kAllMemory;
  }
}

bool may_overlap(const Module& module, const Body& body, Value a, Value b) {
  const Value root_a = root_of(body, a);
  const Value root_b = root_of(body, b);
  if (root_a != root_b) {
    const bool a_is_own = is_own_memory(module, body[root_a]);
    const bool b_is_own = is_own_memory(module, body[root_b]);
    if (!a_is_own && !b_is_own) return !are_apart_by_restrict(module, body[root_a], body[root_b]);
    const auto is_declared = [&](Value root) {
      return body[root].op == Op::global || body[root].op == Op::variable;
    };
    const TypeInfo& type_a = module.types[body[root_a].type];
    const TypeInfo& type_b = module.types[body[root_b].type];
    return (!is_declared(root_a) || !is_declared(root_b)) &&
           (type_a.storage == type_b.storage || type_a.kind != type_b.kind);
  }

  const auto left = indices_of(body[a]);
  const auto right = indices_of(body[b]);
  // Two elements of an array of descriptors may be one buffer.
  const TypeInfo& root_type = module.types[body[root_a].type];
  const bool is_descriptor_array = (root_type.storage == spv::StorageClassUniform ||
                                    root_type.storage == spv::StorageClassStorageBuffer) &&
                                   module.types[root_type.element].kind == TypeKind::array;
  for (size_t i = 0; i < std::min(left.size(), right.size()); ++i) {
    if (left[i] == right[i]) continue;
    if (i == 0 && is_descriptor_array) return true;
    const auto [left_base, left_offset] = split_index(module, body, left[i]);
    const auto [right_base, right_offset] = split_index(module, body, right[i]);
    if (left_base == right_base && left_offset != right_offset) return false;
  }
  return true;
}

}  // namespace satura
