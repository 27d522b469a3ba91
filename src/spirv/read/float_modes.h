// The float freedoms that a module's execution modes give to instructions without decorations.
#pragma once

#include <array>

#include "ir/module.h"

namespace satura {

class FloatModes {
 public:
  // The module's entry points and declarations must be complete.
  explicit FloatModes(const Module& module);

  // For an instruction on this type. All of them if it holds no floats.
  Flags freedoms(Type type) const;

 private:
  void read_modes(const EntryPoint& entry);

  const Module& module_;
  std::array<Flags, 3> by_width_;  // 16, 32 and 64 bits.
};

}  // namespace satura
