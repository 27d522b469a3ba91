// Writes the instructions of a function that are not control flow.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "spirv/write/declarations.h"
#include "spirv/write/move_modes.h"
#include "spirv/write/selection.h"
#include "spirv/write/signs.h"

namespace satura {

class ValueWriter {
 public:
  ValueWriter(Module& module, const Function& function, Declarations& declarations,
              const Selection& selection, MoveModes move_modes);

  // An operand. It may take instructions to make it, so the block must still be open.
  uint32_t id(Value value, Sign sign = Sign::any);
  Sign sign(Value value) const { return signs_[value]; }
  uint32_t type_id(Value value) { return type_id(body_[value].type, signs_[value]); }
  uint32_t undef_id(Value value);
  uint32_t integer_id(uint64_t number);

  // For an instruction that is not a marker or an edge.
  void write(Value value);
  // Binds a param: to what is already written, or to an id of its own, which it returns.
  void alias(Value param, uint32_t known) { slots_[param].ids[0] = known; }
  uint32_t define(Value value);

  // What is made on demand is used again for as long as its scope is open.
  void open_scope();
  void close_scope();
  void start_block();
  void set_position(Origin origin);
  void write_debug(Form form);
  // `write` does this itself. For a param, all phis of its block must be out.
  void write_bindings(Value value);

  Words code, variables;

 private:
  // Besides the lanes of a vector, once for each sign.
  enum Tag : uint8_t { kOtherSign = 2 * kMaxLanes };

  struct Slot {
    std::array<uint32_t, 3> ids{};  // A leaf has one for each sign, and one for any.
    uint32_t first_copy = 0;
    bool is_intermediate = false;
  };

  struct Copy {
    uint32_t id, scope, next;
    uint8_t tag;
  };

  const TypeInfo& type_of(Value value) const { return module_.types[body_[value].type]; }
  uint32_t type_id(Type type, Sign sign) {
    return declarations_.id(sign == Sign::signed_ ? module_.types.with_sign(type, true) : type);
  }

  // In operands.cpp.
  uint32_t find_copy(Value value, uint8_t tag);
  uint32_t keep_copy(Value value, uint8_t tag, uint32_t copy, uint32_t scope);
  uint32_t leaf_id(const Inst& leaf, Sign sign);
  uint32_t change_sign(Value value, uint32_t own, Sign sign);

  // In annotations.cpp.
  void decorate(uint32_t target, Op op, Flags flags);
  // For an instruction that moves some of a value's lanes.
  Flags part_flags(Value whole) const;
  void find_intermediates();

  // In values.cpp.
  uint32_t compute(Value value);
  Ids operands(Value value);
  uint32_t emit(uint32_t opcode, Value value, std::span<const uint32_t> operands);
  // An instruction that stands for no value of the IR.
  uint32_t emit_part(uint32_t opcode, uint32_t type, Flags flags, std::span<const uint32_t> operands);
  uint32_t arithmetic(Value value);
  uint32_t access(Value value);
  uint32_t variable(Value value);
  uint32_t carried(Value value);
  void declare_plane_coordinate(const FormInfo& form);

  // In moves.cpp.
  struct Part;
  using Parts = SmallVector<Part, kMaxLanes>;
  uint32_t extract(Value value);
  uint32_t swizzle(Value value);
  uint32_t construct_vector(Value value);
  uint32_t shuffle_vector(Value value, const Parts& vectors, const Parts& scalars);
  uint32_t construct_cost(Value value);
  uint32_t lane_id(Value source, uint32_t lane, Sign sign);
  // The scalar in every lane of an operand, or 0 if the operand is best used as a vector.
  uint32_t splat_id(Value operand);

  Module& module_;
  const Function& function_;
  const Body& body_;
  Declarations& declarations_;
  const Selection& selection_;
  MoveModes move_modes_;
  Table<Value, Sign> signs_;
  Table<Value, Slot> slots_;

  std::vector<Copy> copies_{1};  // Zero ends a chain.
  std::vector<uint8_t> is_scope_open_ = {1};
  std::vector<uint32_t> scopes_ = {0};
  Form line_, debug_scope_;
};

}  // namespace satura
