// What a module's modes and decorations allow: float freedoms, and which memory must be accessed as written.
#pragma once

#include <array>

#include "ir/module.h"

namespace satura {

class ModuleTerms {
 public:
  // The module's entry points and declarations must be complete.
  explicit ModuleTerms(const Module& module);

  // For an instruction on this type without decorations. All of them if it holds no floats.
  Flags float_freedoms(Type type) const;

  bool has_ordered_memory() const { return has_ordered_memory_; }
  bool is_ordered(Global variable) const;

 private:
  void read_float_modes(const EntryPoint& entry);

  const Module& module_;
  std::array<Flags, 3> by_width_;  // 16, 32 and 64 bits.
  Table<Type, uint8_t> has_ordered_member_;
  bool has_ordered_memory_ = false;
};

}  // namespace satura
