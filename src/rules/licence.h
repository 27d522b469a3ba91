// What an instruction's flags and its module's float modes leave a rewrite free to do.
#pragma once

#include <array>
#include <span>

#include "ir/module.h"

namespace satura {

class Licence {
 public:
  explicit Licence(const Module& module);

  // Whether a rewrite that needs these freedoms and tolerances may take the arithmetic instruction apart.
  // Every float rewrite passes here.
  bool permits(const Body& body, const Inst& inst, Flags needs) const {
    if (!computes_with_floats(inst.op)) return true;
    return inst.flags.has(needs) && (!has_float_modes_ || modes_permit(body, inst, needs));
  }

  // Whether the op may be brought in at these types: it needs no capability that the module lacks, and
  // heeds the module's float modes.
  bool has_op(Op op, Type operand, Type result) const;
  bool has_type(Type type) const;

  // Whether a float that a rewrite computed from constants is far from overflow and underflow.
  static bool is_in_range(uint64_t word, uint32_t bits, Flags flags);
  // The same of all the lanes that the op computed. `operands` holds those of its operands, end to end.
  static bool is_in_range(Op op, const TypeInfo& type, std::span<const uint64_t> lanes,
                          std::span<const uint64_t> operands, Flags flags);

 private:
  bool modes_permit(const Body& body, const Inst& inst, Flags needs) const;

  const Module& module_;
  std::array<FloatMode, 3> modes_;  // For 16, 32 and 64 bits.
  bool has_float_modes_ = false;
  // The widths, or-ed together, at which a mode asks to preserve NaN, infinity, signed zero or denormals.
  uint32_t preserved_widths_ = 0;
};

}  // namespace satura
