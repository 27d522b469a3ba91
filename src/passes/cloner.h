// Copies instructions from one body to another as they are, for passes that only rearrange code.
#pragma once

#include "ir/module.h"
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

  void bind(Value value, Value copy) { copy_of_[value] = copy; }
  void bind(HandleRange<Value> params, std::span<const Value> copies);
  void forget(HandleRange<Value> values);

 private:
  Value copy_any(Value value);
  Value copy_on_demand(Value root);

  const Body* from_;
  Body* to_;
  Table<Value, Value> copy_of_;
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
