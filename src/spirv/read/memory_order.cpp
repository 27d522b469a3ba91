#include "spirv/read/memory_order.h"

#include <algorithm>

#include "ir/spirv_names.h"

namespace satura {
namespace {

bool contains(const std::vector<uint32_t>& storages, uint32_t storage) {
  return std::ranges::find(storages, storage) != storages.end();
}

void insert(std::vector<uint32_t>& storages, uint32_t storage) {
  if (!contains(storages, storage)) storages.push_back(storage);
}

}  // namespace

bool is_volatile_or_coherent(const Annotations& annotations) {
  return has_decoration(annotations, spv::DecorationVolatile) ||
         has_decoration(annotations, spv::DecorationCoherent);
}

bool orders_access(uint32_t mask) {
  return (mask & ~(uint32_t{spv::MemoryAccessAlignedMask} | spv::MemoryAccessNontemporalMask)) != 0;
}

Value origin_of_image(const Module& module, const Body& body, Value image) {
  for (;; image = body[image].arg(0)) {
    const Inst& inst = body[image];
    const uint32_t opcode = inst.op == Op::carried ? module.forms[inst.form()].inst.opcode : 0;
    // A local may hold any image.
    if (inst.op == Op::load &&
        module.types[body[inst.arg(0)].type].storage == spv::StorageClassUniformConstant)
      return root_of(body, inst.arg(0));
    const bool passes_it_on = inst.op == Op::copy || opcode == spv::OpSampledImage || opcode == spv::OpImage;
    if (!passes_it_on || inst.arg_count == 0) return image;
  }
}

MemoryOrder::MemoryOrder(ReadContext& context)
    : context_(context), module_(context.module()), has_ordered_member_(module_.types.size()) {
  // Members come before their type. Only pointers do not, and an access does not follow them.
  for (const Type type : module_.types.keys()) {
    const TypeInfo& info = module_.types[type];
    const bool has_ordered_member =
        any_member_has_decoration(info.annotations, spv::DecorationVolatile) ||
        any_member_has_decoration(info.annotations, spv::DecorationCoherent) ||
        (info.kind == TypeKind::array && has_ordered_member_[info.element] != 0) ||
        std::ranges::any_of(info.members, [&](Type member) { return has_ordered_member_[member] != 0; });
    has_ordered_member_[type] = has_ordered_member ? 1 : 0;
  }
  for (const Type type : module_.types.keys()) {
    const TypeInfo& info = module_.types[type];
    if (info.kind == TypeKind::pointer && info.element && has_ordered_member_[info.element] != 0)
      insert(of_members_, info.storage);
  }
  for (const Global global : module_.globals.keys()) {
    const GlobalInfo& info = module_.globals[global];
    if (is_ordered(global)) insert(of_declarations_, storage_of(info.type));
    has_aliased_image_ |= has_decoration(info.annotations, spv::DecorationAliased) &&
                          storage_of(info.type) == spv::StorageClassUniformConstant;
  }
}

void MemoryOrder::note_declarations(std::span<const Instruction> function) {
  for (const Instruction& inst : function) {
    if (inst.result == 0 || !inst.spec->has_type || !context_.has_notes(inst.result)) continue;
    if (!context_.has_decoration(inst.result, spv::DecorationVolatile) &&
        !context_.has_decoration(inst.result, spv::DecorationCoherent))
      continue;
    context_.place = &inst;
    insert(of_declarations_, storage_of(context_.type(inst.type)));
  }
}

// An image counts as its descriptor.
uint32_t MemoryOrder::storage_of(Type type) const {
  const bool is_pointer = type && module_.types[type].kind == TypeKind::pointer;
  return is_pointer ? module_.types[type].storage : uint32_t{spv::StorageClassUniformConstant};
}

bool MemoryOrder::is_ordered(const Inst& root) const {
  if (root.op == Op::variable) return root.flags.has(flag::kOrdered);
  if (root.op == Op::global) return is_ordered(root.global());
  const uint32_t storage = storage_of(root.type);
  if (contains(of_declarations_, storage)) return true;
  if (!contains(of_members_, storage)) return false;
  // A block is no member of another.
  const Type pointee = module_.types[root.type].element;
  return !pointee || has_ordered_member_[pointee] != 0 ||
         !has_decoration(module_.types[pointee].annotations, spv::DecorationBlock);
}

bool MemoryOrder::is_aliased(const Inst& origin) const {
  if (origin.op != Op::global) return has_aliased_image_;
  return has_decoration(module_.globals[origin.global()].annotations, spv::DecorationAliased);
}

bool MemoryOrder::is_ordered(Global variable) const {
  const GlobalInfo& info = module_.globals[variable];
  if (is_volatile_or_coherent(info.annotations)) return true;
  if (info.kind != GlobalKind::variable) return false;
  if (has_ordered_member_[module_.types[info.type].element] != 0) return true;

  // These change as the invocation runs, and older modules do not mark them.
  const auto built_in = find_decoration(info.annotations, spv::DecorationBuiltIn);
  if (!built_in) return false;
  switch (built_in->front().word) {
    case spv::BuiltInHelperInvocation: return module_.has_capability(spv::CapabilityDemoteToHelperInvocation);
    case spv::BuiltInRayTmaxKHR: return true;
    default: return false;
  }
}

}  // namespace satura
