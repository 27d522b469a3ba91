#include "ir/scalar.h"

#include "support/bits.h"

namespace satura {

Scalar::Scalar(const Module& module, const Body& body, Value value, uint32_t lane)
    : module_(&module), body_(&body), value_(value), lane_(lane) {
  while (op() == Op::swizzle || op() == Op::copy) {
    const Inst& move = inst();
    value_ = move.arg(move.op == Op::swizzle ? lane_ : 0);
    if (move.op == Op::swizzle) lane_ = move.lanes()[lane_];
  }
}

int64_t Scalar::as_int() const { return sign_extend(as_uint(), module_->types[inst().type].bits); }

double Scalar::as_float() const { return decode_float(as_uint(), module_->types[inst().type].bits); }

Scalar Scalar::operand(size_t i) const {
  const Value source = inst().arg(i);
  return {*module_, *body_, source, module_->types[(*body_)[source].type].lanes == 1 ? 0 : lane_};
}

}  // namespace satura
