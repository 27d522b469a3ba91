#include "prove/nir_meaning.h"

#include <cmath>
#include <limits>
#include <vector>

#include "support/bits.h"

namespace satura {
namespace {

class GuardedOp {
 public:
  GuardedOp(Module& module, Instance& instance, Op op, Type type, std::span<const Value> args)
      : module_(module), instance_(instance), op_(op), type_(type), args_(args) {}

  Value shift() {
    const Type count = instance_.body[args_[1]].type;
    const Value masked = add(Op::iand, count, {args_[1], constant(count, bits() - 1)});
    return add(op_, type_, {args_[0], masked});
  }

  Value division(bool is_signed) {
    Value is_undefined = test(Op::ieq, args_[1], constant(type_, 0));
    if (is_signed) {
      const Value is_lowest = test(Op::ieq, args_[0], constant(type_, uint64_t{1} << (bits() - 1)));
      const Value is_minus_one = test(Op::ieq, args_[1], constant(type_, low_mask(bits())));
      is_undefined = test(Op::bor, is_undefined, test(Op::band, is_lowest, is_minus_one));
    }
    const Value divisor = add(Op::select, type_, {is_undefined, constant(type_, 1), args_[1]});
    return add(Op::select, type_, {is_undefined, constant(type_, 0), add(op_, type_, {args_[0], divisor})});
  }

  // The op gives what IEEE 754 says outside its domain, unless the rule may assume that it is not there.
  Value float_function() {
    const Flags freedoms = instance_.freedoms;
    const bool has_nans = !freedoms.has(flag::kNoNan), has_infinities = !freedoms.has(flag::kNoInf);
    // The reals have neither.
    if (freedoms.has_any(flag::kInexact) || (!has_nans && !has_infinities)) return {};
    const Value x = args_.back(), zero = real(0);
    const bool is_remainder = op_ == Op::fmod || op_ == Op::frem;
    Value result = is_remainder ? add(op_, type_, {args_[0], x}) : add(op_, type_, {x});
    const auto unless = [&](Op comparison, Value instead) {
      result = add(Op::select, type_, {test(comparison, x, zero), instead, result});
    };
    if (has_nans) unless(is_remainder ? Op::feq : Op::flt, real(std::nan("")));
    if (has_infinities && op_ == Op::flog2) unless(Op::feq, real(-std::numeric_limits<double>::infinity()));
    if (has_infinities && op_ == Op::frsqrt) unless(Op::feq, infinity_like(x));
    return result;
  }

 private:
  uint32_t bits() const { return module_.types[type_].bits; }
  uint32_t lanes() const { return module_.types[type_].lanes; }

  Value add(Op op, Type type, std::initializer_list<Value> args) {
    instance_.folded.add(0);
    return instance_.body.add({.op = op, .type = type}, args);
  }
  Value test(Op op, Value a, Value b) {
    return add(op, module_.types.numeric(Sort::boolean, 1, lanes()), {a, b});
  }
  Value constant(Type type, uint64_t word) {
    const Global global = module_.globals.numeric(type, std::vector(lanes(), word));
    instance_.folded.add(1);
    return instance_.body.add({.op = Op::constant, .type = type, .imm = global.index});
  }
  Value real(double number) { return constant(type_, encode_float(number, bits())); }

  // With the sign of a zero.
  Value infinity_like(Value zero) {
    const Type word = module_.types.numeric(Sort::integer, bits(), lanes());
    const Value infinity = constant(word, encode_float(std::numeric_limits<double>::infinity(), bits()));
    return add(Op::bitcast, type_, {add(Op::ior, word, {add(Op::bitcast, word, {zero}), infinity})});
  }

  Module& module_;
  Instance& instance_;
  Op op_;
  Type type_;
  std::span<const Value> args_;
};

}  // namespace

Value add_as_in_nir(Module& module, Instance& instance, Op op, Type type, std::span<const Value> args) {
  GuardedOp guarded(module, instance, op, type, args);
  switch (op) {
    case Op::ishl:
    case Op::ushr:
    case Op::sshr: return guarded.shift();
    case Op::udiv:
    case Op::umod: return guarded.division(false);
    case Op::sdiv:
    case Op::srem:
    case Op::smod: return guarded.division(true);
    case Op::fsqrt:
    case Op::frsqrt:
    case Op::flog2:
    case Op::fmod:
    case Op::frem: return guarded.float_function();
    default: return {};
  }
}

}  // namespace satura
