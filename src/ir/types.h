// The types of a module.
//
// Memory, aggregates and interfaces have *declared* types, in which an integer may be signed. A value's
// type is the `signless` twin, the same but for the sign of an integer scalar or vector.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ir/carried.h"
#include "support/intern_table.h"
#include "support/stable_table.h"

namespace satura {

constexpr uint32_t kMaxLanes = 16;

enum class TypeKind : uint8_t {
  void_,
  boolean,
  integer,
  floating,
  vector,
  matrix,
  array,
  structure,
  pointer,
  carried,  // Images, samplers, cooperative matrices, floats that are not IEEE...
};

// What the lanes of a scalar, vector or matrix hold.
enum class Sort : uint8_t { none, boolean, integer, floating };

struct TypeInfo {
  bool is_scalar() const { return sort != Sort::none && lanes == 1; }
  bool is_scalar_or_vector() const { return sort != Sort::none && kind != TypeKind::matrix; }
  bool is_aggregate() const {
    return kind == TypeKind::matrix || kind == TypeKind::array || kind == TypeKind::structure;
  }
  Type member(size_t i) const { return kind == TypeKind::structure ? members[i] : element; }

  // These define the type.
  TypeKind kind = TypeKind::void_;
  uint8_t bits = 0;  // Of one lane; 1 for a boolean.
  bool is_signed = false;
  uint32_t count = 0;    // Lanes, columns, members or elements; 0 if an array's length is not known.
  uint32_t storage = 0;  // A pointer's storage class.
  Type element;          // A vector's lane, a matrix's column, an array's element, or the pointee.
  Global length;         // None for a runtime array.
  std::vector<Type> members;
  Carried carried;

  // These follow from it. So do `bits` and `is_signed` of a vector or matrix.
  Sort sort = Sort::none;
  uint8_t lanes = 0;  // All of them: 16 for a 4 by 4 matrix.
  Type signless;
  Type scalar;
  bool is_nominal = false;    // Equal only to itself: structs, and whatever is decorated.
  bool holds_opaque = false;  // See `is_plain_data`.
  bool is_forward = false;    // A pointer that is declared ahead of its pointee.

  Annotations annotations;
};

// References into the table stay valid as it grows.
class Types {
 public:
  const TypeInfo& operator[](Type type) const { return infos_[type]; }
  Annotations& annotations(Type type) { return infos_[type].annotations; }
  HandleRange<Type> keys() const { return infos_.keys(); }
  uint32_t size() const { return infos_.size(); }

  Type intern(TypeInfo info);
  Type add_nominal(TypeInfo info);
  Type add_forward_pointer(uint32_t storage);
  void set_pointee(Type forward_pointer, Type pointee) { infos_[forward_pointer].element = pointee; }

  // Of a nominal struct. No value may have its type, and no access may go through it unchanged.
  void set_members(Type structure, std::vector<Type> members);

  Type void_type() { return intern({}); }
  // A scalar if `lanes` is 1, else a vector.
  Type numeric(Sort sort, uint32_t bits, uint32_t lanes = 1, bool is_signed = false) {
    const size_t kind = is_signed ? 0 : static_cast<size_t>(sort);
    const bool is_common = (bits == 32 || sort == Sort::boolean) && lanes <= 4;
    if (!is_common) return intern_numeric(sort, bits, lanes, is_signed);
    Type& known = common_[kind][lanes];
    return known ? known : known = intern_numeric(sort, bits, lanes, is_signed);
  }
  Type boolean(uint32_t lanes = 1) { return numeric(Sort::boolean, 1, lanes); }
  Type matrix(Type column, uint32_t columns);
  Type pointer(uint32_t storage, Type pointee);
  Type with_lanes(Type type, uint32_t lanes);
  // Any type but an integer scalar or vector is returned as it is.
  Type with_sign(Type type, bool is_signed);

 private:
  Type add(TypeInfo&& info);
  Type intern_numeric(Sort sort, uint32_t bits, uint32_t lanes, bool is_signed);

  StableTable<Type, TypeInfo> infos_;
  InternTable<Type> interned_;
  InternTable<Type> numerics_;  // Spares the hottest look-up from building a TypeInfo.
  std::array<std::array<Type, 5>, 4>
      common_;  // By sort and lanes. Signed integers take the place of no sort.
};

}  // namespace satura
