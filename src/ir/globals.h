// Everything with an id at module level that is neither a type nor a function.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/carried.h"
#include "ir/types.h"
#include "support/intern_table.h"
#include "support/small_vector.h"
#include "support/stable_table.h"

namespace satura {

// The bits of each lane, zero-extended. A boolean is 0 or 1, and a matrix lies column after column.
using Lanes = std::array<uint64_t, kMaxLanes>;

enum class GlobalKind : uint8_t {
  numeric,    // A constant scalar, vector or matrix.
  composite,  // A constant array or struct.
  null,       // The zero of any other type.
  undef,
  variable,
  carried,  // Specialization constants, strings, instruction sets, debug information.
};

struct GlobalInfo {
  GlobalKind kind = GlobalKind::carried;
  Type type;  // As declared. A variable's is a pointer; a string has none.
  SmallVector<uint64_t, 4> lanes;
  std::vector<Global> members;  // Of a composite; a variable's initializer, if it has one.
  Carried carried;
  Annotations annotations;
  bool is_kept = false;  // Written even if nothing uses it.
};

// Constants are interned, so equal handles mean equal values. References stay valid as the table grows.
class Globals {
 public:
  const GlobalInfo& operator[](Global global) const { return infos_[global]; }
  GlobalInfo& edit(Global global) { return infos_[global]; }
  HandleRange<Global> keys() const { return infos_.keys(); }
  uint32_t size() const { return infos_.size(); }

  Global numeric(Type type, std::span<const uint64_t> lanes);
  Global composite(Type type, std::span<const Global> members);
  Global null(Type type) { return intern(GlobalKind::null, type, {}, {}); }
  Global undef(Type type) { return intern(GlobalKind::undef, type, {}, {}); }
  Global add(GlobalInfo&& info);

 private:
  Global intern(GlobalKind kind, Type type, std::span<const uint64_t> lanes, std::span<const Global> members);

  StableTable<Global, GlobalInfo> infos_;
  InternTable<Global> interned_{64};
};

}  // namespace satura
