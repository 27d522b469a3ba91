// One lane of a value. Code that asks what a lane holds need not care how vectors were put together.
#pragma once

#include <cstdint>

#include "ir/module.h"

namespace satura {

struct ValueLane {
  bool operator==(const ValueLane&) const = default;

  Value value;
  uint32_t index = 0;
};

class Scalar {
 public:
  // Follows swizzles and copies to the instruction that computes the lane.
  Scalar(const Module& module, const Body& body, Value value, uint32_t lane = 0);

  Value value() const { return value_; }
  uint32_t lane() const { return lane_; }
  bool operator==(const Scalar& other) const { return value_ == other.value_ && lane_ == other.lane_; }

  bool is_constant() const { return op() == Op::constant; }
  // For constants only.
  uint64_t as_uint() const { return module_->globals[inst().global()].lanes[lane_]; }
  int64_t as_int() const;
  bool as_bool() const { return as_uint() != 0; }
  double as_float() const;

  Op op() const { return inst().op; }
  bool is_arithmetic() const { return satura::is_arithmetic(op()); }
  // The lane of operand `i` that this lane is computed from. For lanewise ops and scalar operands only.
  Scalar operand(size_t i) const;

 private:
  const Inst& inst() const { return (*body_)[value_]; }

  const Module* module_;
  const Body* body_;
  Value value_;
  uint32_t lane_;
};

}  // namespace satura
