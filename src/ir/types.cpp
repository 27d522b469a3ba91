#include "ir/types.h"

#include <algorithm>
#include <utility>

#include "ir/opaque_types.h"

namespace satura {
namespace {

uint64_t hash_of(const TypeInfo& info) {
  uint64_t hash = hash_mix(static_cast<uint64_t>(info.kind) << 8 | info.bits, uint64_t{info.count} << 32);
  hash = hash_mix(hash, uint64_t{info.element.index} << 32 | info.storage);
  hash = hash_mix(hash, uint64_t{info.length.index} << 32 | info.carried.opcode);
  for (const Operand& operand : info.carried.operands) hash = hash_mix(hash, operand.word);
  return hash;
}

bool same_definition(const TypeInfo& a, const TypeInfo& b) {
  return a.kind == b.kind && a.bits == b.bits && a.is_signed == b.is_signed && a.count == b.count &&
         a.storage == b.storage && a.element == b.element && a.length == b.length && a.members == b.members &&
         a.carried == b.carried;
}

void derive_lanes(const Types& types, TypeInfo& info) {
  switch (info.kind) {
    case TypeKind::boolean:
      info.sort = Sort::boolean;
      info.bits = 1;
      break;
    case TypeKind::integer: info.sort = Sort::integer; break;
    case TypeKind::floating: info.sort = Sort::floating; break;
    case TypeKind::vector:
    case TypeKind::matrix: {
      const TypeInfo& element = types[info.element];
      info.sort = element.sort;
      info.bits = element.bits;
      info.is_signed = element.is_signed;
      info.lanes = static_cast<uint8_t>(element.lanes * info.count);
      info.scalar = element.scalar;
      return;
    }
    case TypeKind::structure: info.count = static_cast<uint32_t>(info.members.size()); return;
    default: return;
  }
  info.lanes = 1;
}

bool holds_opaque(const Types& types, const TypeInfo& info) {
  const auto is_opaque = [&](Type member) { return types[member].holds_opaque; };
  switch (info.kind) {
    case TypeKind::void_: return true;
    case TypeKind::array: return !info.length || is_opaque(info.element);
    case TypeKind::structure: return std::ranges::any_of(info.members, is_opaque);
    case TypeKind::pointer: return is_pointer_or_handle(info);
    case TypeKind::carried: return !is_cooperative_matrix(info);
    default: return false;
  }
}

}  // namespace

Type Types::add(TypeInfo&& info) {
  const Type twin = info.is_signed ? numeric(info.sort, info.bits, info.lanes) : Type();
  const Type type = infos_.add(std::move(info));
  TypeInfo& added = infos_[type];
  added.signless = twin ? twin : type;
  added.holds_opaque = holds_opaque(*this, added);
  if (added.is_scalar()) added.scalar = type;
  return type;
}

Type Types::intern(TypeInfo info) {
  derive_lanes(*this, info);
  const uint64_t hash = hash_of(info);
  if (const Type known = interned_.find(hash, [&](Type t) { return same_definition((*this)[t], info); })) {
    return known;
  }
  const Type type = add(std::move(info));
  interned_.insert(hash, type);
  return type;
}

Type Types::add_nominal(TypeInfo info) {
  derive_lanes(*this, info);
  info.is_nominal = true;
  return add(std::move(info));
}

Type Types::add_forward_pointer(uint32_t storage) {
  return add_nominal({.kind = TypeKind::pointer, .storage = storage, .is_forward = true});
}

void Types::set_members(Type structure, std::vector<Type> members) {
  infos_[structure].count = static_cast<uint32_t>(members.size());
  infos_[structure].members = std::move(members);
}

Type Types::intern_numeric(Sort sort, uint32_t bits, uint32_t lanes, bool is_signed) {
  const uint64_t hash = hash_mix(static_cast<uint64_t>(sort) << 16 | bits << 8 | lanes, is_signed << 24);
  const Type known = numerics_.find(hash, [&](Type t) {
    const TypeInfo& info = (*this)[t];
    return info.sort == sort && info.bits == bits && info.lanes == lanes && info.is_signed == is_signed;
  });
  if (known) return known;

  const TypeKind scalar_kind = sort == Sort::boolean   ? TypeKind::boolean
                               : sort == Sort::integer ? TypeKind::integer
                                                       : TypeKind::floating;
  const Type type =
      lanes == 1
          ? intern({.kind = scalar_kind, .bits = static_cast<uint8_t>(bits), .is_signed = is_signed})
          : intern({.kind = TypeKind::vector, .count = lanes, .element = numeric(sort, bits, 1, is_signed)});
  numerics_.insert(hash, type);
  return type;
}

Type Types::matrix(Type column, uint32_t columns) {
  return intern({.kind = TypeKind::matrix, .count = columns, .element = column});
}

Type Types::pointer(uint32_t storage, Type pointee) {
  return intern({.kind = TypeKind::pointer, .storage = storage, .element = pointee});
}

Type Types::with_lanes(Type type, uint32_t lanes) {
  const TypeInfo& info = (*this)[type];
  if (lanes == 1) return info.scalar;
  if (info.kind == TypeKind::vector && info.lanes == lanes) return type;
  return numeric(info.sort, info.bits, lanes, info.is_signed);
}

Type Types::with_sign(Type type, bool is_signed) {
  const TypeInfo& info = (*this)[type];
  if (info.sort != Sort::integer || info.is_signed == is_signed) return type;
  return is_signed ? numeric(info.sort, info.bits, info.lanes, true) : info.signless;
}

}  // namespace satura
