#include "egraph/care.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "ir/scalar.h"

namespace satura {
namespace {

// Scaling by this much before `fract` turns rounding errors into visible noise.
constexpr double kHashGain = 500;
// Adding this much pushes a third of a float's fraction out, which is a way to round.
constexpr double kRoundingOffset = 4096, kHalfRoundingOffset = 16;

bool is_sum(Op op) { return op == Op::fadd || op == Op::fsub; }

class CareFinder {
 public:
  CareFinder(const Module& module, const Body& body, const Sources& sources)
      : module_(module), body_(body), sources_(sources), care_(body.size()), is_residual_(body.size()) {}

  Table<Value, Care> run() {
    for (const Value value : body_.values()) {
      if (is_arithmetic(body_[value].op)) seed(value);
    }
    while (!work_.empty()) {
      const Value value = work_.back();
      work_.pop_back();
      if (!passes_on(body_[value], care_[value])) continue;
      for (const Value source : sources_[value]) raise(source, care_[value]);
    }
    return std::move(care_);
  }

 private:
  void raise(Value value, Care care) {
    if (care_[value] >= care) return;
    care_[value] = care;
    work_.push_back(value);
  }

  // The largest magnitude among the lanes that are constant.
  double constant_size(Value value) const {
    const Op op = body_[value].op;
    if (op != Op::constant && op != Op::swizzle) return 0;
    double size = 0;
    for (uint32_t lane = 0; lane < module_.types[body_[value].type].lanes; ++lane) {
      const Scalar scalar(module_, body_, value, lane);
      if (scalar.is_constant()) size = std::max(size, std::fabs(scalar.as_float()));
    }
    return size;
  }

  Value unswizzled(Value value) const { return body_[value].op == Op::swizzle ? body_[value].arg(0) : value; }

  // Whether the operand of a `fract` is scaled up, or is a product of sums of fractions.
  bool is_hashed(Value operand) const {
    double gain = 1;
    constexpr int kMostSteps = 4;
    for (int step = 0; step < kMostSteps; ++step) {
      const Inst& inst = body_[unswizzled(operand)];
      if (inst.op != Op::fmul && inst.op != Op::dot && !is_sum(inst.op)) break;
      const double size = constant_size(inst.arg(1));
      if (inst.op == Op::fmul && size == 0) return true;
      if (!is_sum(inst.op)) gain *= std::max(size, 1.0);
      operand = inst.arg(0);
    }
    return gain >= kHashGain;
  }

  // As in `(a + b) - a`, which is not `b`: the difference is what the sum has lost.
  bool measures_error(Value sum, Value term) const {
    const Inst& inst = body_[sum];
    return is_sum(inst.op) && (inst.arg(0) == term || (inst.arg(1) == term && inst.op == Op::fadd)) &&
           body_[term].op != Op::constant;
  }

  void seed(Value value) {
    const Inst& inst = body_[value];
    switch (inst.op) {
      case Op::ffract:
      case Op::fmod:
      case Op::frem: raise(inst.arg(0), is_hashed(inst.arg(0)) ? Care::hash : Care::steps); break;
      case Op::ffloor:
      case Op::fceil:
      case Op::ftrunc:
      case Op::fround:
      case Op::fround_even:
      case Op::f2s:
      case Op::f2u: raise(inst.arg(0), Care::steps); break;
      case Op::feq:
      case Op::fne:
      case Op::fequ:
      case Op::fneu:
        for (const Value arg : inst.args()) raise(arg, Care::steps);
        break;
      case Op::bitcast:
        if (module_.types[body_[inst.arg(0)].type].sort == Sort::floating) raise(inst.arg(0), Care::steps);
        break;
      case Op::fsqrt:
      case Op::frsqrt:
      case Op::flog:
      case Op::flog2:
      case Op::fpow:
      case Op::fasin:
      case Op::facos: raise(inst.arg(0), Care::sign); break;
      case Op::fdiv: raise(inst.arg(1), Care::sign); break;
      case Op::fadd:
      case Op::fsub:
      case Op::fmul:
      case Op::fneg:
      case Op::ffma: seed_sum_or_product(value); break;
      default: break;
    }
  }

  // As in `fma(a, b, -(a * b))`.
  bool measures_product_error(const Inst& fma) const {
    const Inst& addend = body_[fma.arg(2)];
    const Inst& product = addend.op == Op::fneg ? body_[addend.arg(0)] : addend;
    return product.op == Op::fmul && std::ranges::is_permutation(product.args(), fma.args().first(2));
  }

  // A rounding error that a shader has measured is far smaller than what it is added to, in an order that
  // was chosen for that.
  void seed_sum_or_product(Value value) {
    const Inst& inst = body_[value];
    bool is_residual = std::ranges::any_of(inst.args(), [&](Value arg) { return is_residual_[arg] != 0; });
    if (inst.op == Op::ffma) is_residual |= measures_product_error(inst);
    if (inst.op == Op::fsub)
      is_residual |= measures_error(inst.arg(0), inst.arg(1)) || measures_error(inst.arg(1), inst.arg(0));
    is_residual_[value] = is_residual ? 1 : 0;

    const double offset =
        is_sum(inst.op) ? std::max(constant_size(inst.arg(0)), constant_size(inst.arg(1))) : 0;
    const bool is_half = module_.types[inst.type].bits == 16 || inst.flags.has(flag::kRelaxed);
    if (is_residual || offset >= (is_half ? kHalfRoundingOffset : kRoundingOffset)) raise(value, Care::steps);
  }

  bool passes_on(const Inst& inst, Care care) const {
    switch (inst.op) {
      case Op::param:
      case Op::swizzle:
      case Op::fneg:
      case Op::fadd:
      case Op::fsub:
      case Op::fmul:
      case Op::fdiv:
      case Op::ffma:
      case Op::select: return true;
      case Op::fabs:
      case Op::fmin:
      case Op::fmax:
      case Op::fclamp: return care > Care::sign;
      // Whole numbers hide the errors of what they were rounded from.
      case Op::ffloor:
      case Op::fceil:
      case Op::ftrunc:
      case Op::fround:
      case Op::fround_even: return false;
      default:
        if (care != Care::hash || !inst.type || module_.types[inst.type].sort != Sort::floating) return false;
        return is_arithmetic(inst.op) || inst.op == Op::construct || inst.op == Op::extract;
    }
  }

  const Module& module_;
  const Body& body_;
  const Sources& sources_;
  Table<Value, Care> care_;
  Table<Value, uint8_t> is_residual_;
  std::vector<Value> work_;
};

}  // namespace

Table<Value, Care> find_care(const Module& module, const Body& body, const Sources& sources) {
  return CareFinder(module, body, sources).run();
}

}  // namespace satura
