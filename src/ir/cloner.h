// Copies instructions from one body to another as they are, for passes that only rearrange code.
#pragma once

#include "ir/module.h"
#include "ir/regions.h"
#include "support/small_vector.h"

namespace satura {

using Values = SmallVector<Value>;

class Cloner {
 public:
  Cloner(const Body& from, Body& to) : from_(&from), to_(&to), copy_of_(from.size()) {}

  const Body& from() const { return *from_; }

  // The copy of a value. A floating one that was passed over is copied now.
  Value operator()(Value value) { return copy_of_[value] ? copy_of_[value] : copy_on_demand(value); }
  bool has_copy(Value value) const { return bool{copy_of_[value]}; }
  Values args(const Inst& inst);
  Value copy(Value value) {
    const Inst& inst = from()[value];
    if (inst.op == Op::nop || inst.op == Op::switch_ || inst.arg_count > kMaxArity ||
        is_edge_terminator(inst.op))
      return copy_any(value);
    std::array<Value, kMaxArity> copies;
    for (size_t i = 0; i < inst.arg_count; ++i) copies[i] = (*this)(inst.arg(i));
    return copy_of_[value] = to_->add(inst, std::span(copies).first(inst.arg_count));
  }
  Value copy_with(Value value, std::span<const Value> args);
  // With the arguments that `make_args(value)` gives, which may add instructions. Nothing can stand between a
  // switch and its cases, so the arguments of all its cases are made ahead of the switch.
  template <class MakeArgs>
  Value copy(Value value, MakeArgs make_args) {
    const Op op = from()[value].op;
    if (op == Op::switch_) {
      const auto first = std::ssize(case_args_);
      for (const Value marker : Switch(from(), value).cases) case_args_.push_back(make_args(marker));
      std::reverse(case_args_.begin() + first, case_args_.end());
    }
    if (op != Op::case_) return copy_with(value, make_args(value));
    const Value copied = copy_with(value, case_args_.back());
    case_args_.pop_back();
    return copied;
  }
  // Its code and its terminator, without its marker and params.
  void copy_region(const Region& region);

  void bind(Value value, Value copy) { copy_of_[value] = copy; }
  void bind(HandleRange<Value> params, std::span<const Value> copies);
  void forget(HandleRange<Value> values);

 private:
  Value copy_any(Value value);
  Value copy_on_demand(Value root);

  const Body* from_;
  Body* to_;
  Table<Value, Value> copy_of_;
  std::vector<Values> case_args_;  // Of the cases still to come, last first.
};

inline Value add_constant(const Module& module, Body& body, Global constant) {
  return body.add({.op = Op::constant,
                   .type = module.types[module.globals[constant].type].signless,
                   .imm = constant.index});
}

// A scalar constant.
inline Value add_number(Module& module, Body& body, Type type, uint64_t bits) {
  return add_constant(module, body, module.globals.numeric(type, std::span(&bits, 1)));
}

// A param like another, or like the result of a call.
inline Inst param_like(const Inst& inst) {
  return {.op = Op::param,
          .flags = inst.flags & (flag::kRelaxed | flag::kSigned | flag::kNonUniform),
          .type = inst.type};
}

}  // namespace satura
