#include "refine/term_domain.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "eval/meaning.h"

namespace satura::refine {
namespace {

// Up to here, a power is a product.
constexpr double kLargestExponent = 16;

// What the values of one instruction share.
struct Context {
  Graph& graph;
  Prover& prover;
  Op op;
  std::vector<Doubt> doubts;  // Of the lane that is set next.

  void spoil_if(Cond cond) { doubts.push_back({{Flaw::spoilt, {}, cond}}); }
};

struct Truth {
  friend Truth operator!(Truth p) { return {p.conditions, p.conditions->negation(p.cond)}; }
  friend Truth operator&&(Truth p, Truth q) { return {p.conditions, p.conditions->both(p.cond, q.cond)}; }
  friend Truth operator||(Truth p, Truth q) { return {p.conditions, p.conditions->either(p.cond, q.cond)}; }
  friend Truth operator==(Truth p, Truth q) {
    return !Truth{p.conditions, p.conditions->differ(p.cond, q.cond)};
  }

  Conditions* conditions;
  Cond cond;
};

template <class Self>
struct Scalar {
  Terms& terms() const { return context->graph.terms; }
  Format format() const { return terms()[term].format; }
  uint32_t bits() const { return format().bits; }
  Self with(Term other) const { return {{context, other}}; }
  Self apply(Kind kind) const { return with(terms().make(kind, {term})); }
  Self apply(Kind kind, Self other) const { return with(terms().make(kind, {term, other.term})); }
  Term converted(Kind kind, Sort sort, uint32_t width, Op op = {}) const {
    return terms().make(kind, {sort, static_cast<uint8_t>(width)}, {term}, static_cast<uint64_t>(op));
  }
  Truth truth(Cond cond) const { return {&context->graph.conditions, cond}; }

  friend Self choose(Truth p, Self a, Self b) { return a.with(a.terms().choice(p.cond, a.term, b.term)); }
  friend Self operator+(Self a, Self b) { return a.apply(Kind::add, b); }
  friend Self operator*(Self a, Self b) { return a.apply(Kind::multiply, b); }
  friend Self operator-(Self a, Self b) { return a.with(a.terms().difference(a.term, b.term)); }
  friend Self operator-(Self a) { return a.with(a.terms().negated(a.term)); }

  Context* context;
  Term term;
};

struct Integer : Scalar<Integer> {
  Integer of(uint64_t value) const { return with(terms().constant(format(), value)); }
  Truth test(Kind kind, Integer other) const { return truth(terms().test(kind, {term, other.term})); }

  friend Integer operator&(Integer a, Integer b) { return a.apply(Kind::bit_and, b); }
  friend Integer operator|(Integer a, Integer b) { return a.apply(Kind::bit_or, b); }
  friend Integer operator^(Integer a, Integer b) { return a.apply(Kind::bit_xor, b); }
  friend Integer operator~(Integer a) { return a ^ a.of(~uint64_t{0}); }
  friend Integer operator<<(Integer a, Integer n) { return a.apply(Kind::shift_left, n); }
  friend Integer ushr(Integer a, Integer n) { return a.apply(Kind::shift_right, n); }
  friend Integer sshr(Integer a, Integer n) { return a.apply(Kind::shift_right_signed, n); }
  friend Integer udiv(Integer a, Integer b) { return a.apply(Kind::divide, b); }
  friend Integer sdiv(Integer a, Integer b) { return a.apply(Kind::divide_signed, b); }
  friend Integer count_ones(Integer a) { return a.apply(Kind::count_ones); }
  friend Integer resize(Integer a, uint32_t width) {
    return a.with(a.converted(Kind::resize, Sort::integer, width));
  }
  friend Integer resize_signed(Integer a, uint32_t width) {
    return a.with(a.converted(Kind::resize_signed, Sort::integer, width));
  }
  friend Truth operator==(Integer a, Integer b) { return a.test(Kind::equal, b); }
  friend Truth ult(Integer a, Integer b) { return a.test(Kind::below, b); }
  friend Truth slt(Integer a, Integer b) { return a.test(Kind::below_signed, b); }
};

struct Number : Scalar<Number> {
  Number of(double value) const { return with(terms().real(format(), value)); }
  Sign against(Number other) const { return context->prover.compare(term, other.term); }
  Number function(Op op, std::vector<Term> args) const {
    return with(terms().make(Kind::function, format(), std::move(args), static_cast<uint64_t>(op)));
  }
  Number power(Number exponent) const;

  friend Number operator/(Number x, Number y) {
    x.context->spoil_if(y.against(y.of(0)).zero);
    return x * y.apply(Kind::reciprocal);
  }
  friend Number magnitude(Number x) { return x.apply(Kind::magnitude); }
  friend Number root(Number x) { return x.apply(Kind::root); }
  friend Number lesser(Number x, Number y) { return x.apply(Kind::lesser, y); }
  friend Number greater(Number x, Number y) { return x.apply(Kind::greater, y); }
  friend Number integral(Number x, Rounding rounding) {
    switch (rounding) {
      case Rounding::down: return x.apply(Kind::floor);
      case Rounding::up: return -(-x).apply(Kind::floor);
      case Rounding::to_zero: return x.apply(Kind::truncate);
      // Only `fround_even` says where a tie goes.
      default: return x.function(x.context->op == Op::fround_even ? Op::fround_even : Op::fround, {x.term});
    }
  }
  friend Number scale(Number x, Integer exponent) {
    return x * Number{{x.context, exponent.converted(Kind::from_signed, Sort::floating, x.bits())}}.apply(
                   Kind::exp2);
  }
  friend Number elementary(Op op, Number x, Number y) {
    switch (op) {
      case Op::fexp2: return x.apply(Kind::exp2);
      case Op::flog2: return x.apply(Kind::log2);
      case Op::fexp: return (x * x.of(std::numbers::log2e)).apply(Kind::exp2);
      case Op::flog: return x.apply(Kind::log2) * x.of(std::numbers::ln2);
      case Op::fpow: return x.power(y);
      case Op::ftan: return x.function(Op::fsin, {x.term}) / x.function(Op::fcos, {x.term});
      case Op::fatan2: return x.function(op, {x.term, y.term});
      default: return x.function(op, {x.term});
    }
  }

  friend Truth operator==(Number x, Number y) { return x.truth(x.against(y).zero); }
  friend Truth operator<(Number x, Number y) { return x.truth(x.against(y).negative); }
  friend Truth operator<=(Number x, Number y) { return !x.truth(x.against(y).positive); }
  friend Truth is_nan(Number x) { return x.truth(kNever); }
  friend Truth is_infinite(Number x) { return x.truth(kNever); }
  friend Truth has_sign(Number x) { return x < x.of(0); }
  friend Integer to_bits(Number x) {
    return {{x.context, x.converted(Kind::to_bits, Sort::integer, x.bits())}};
  }
  friend Integer to_integer(Number x, uint32_t width) {
    return {{x.context, x.converted(Kind::to_integer, Sort::integer, width)}};
  }
};

Number Number::power(Number exponent) const {
  const double number = terms().value_of(exponent.term).value_or(0.25), size = std::abs(number);
  if (size > kLargestExponent || 2 * size != std::floor(2 * size))
    return choose(*this == of(0), of(0), (exponent * apply(Kind::log2)).apply(Kind::exp2));
  Number product = size == std::floor(size) ? of(1) : apply(Kind::root);
  for (int factors = 1; factors <= size; ++factors) product = product * *this;
  return number < 0 ? product.apply(Kind::reciprocal) : product;
}

class TermDomain {
 public:
  using Int = Integer;
  using Float = Number;
  using Bool = Truth;

  TermDomain(Context& context, const TypeInfo& type, std::span<const Argument> operands, Computed& result)
      : context_(context), terms_(context.graph.terms), type_(type), operands_(operands), result_(result) {}

  const TypeInfo& operand_type(uint32_t operand) const { return *operands_[operand].type; }
  const TypeInfo& result_type() const { return type_; }

  Bool boolean(uint32_t operand, uint32_t lane) {
    return {&context_.graph.conditions, terms_.cond_of(read(operand, lane))};
  }
  Float floating(uint32_t operand, uint32_t lane) { return {{&context_, read(operand, lane)}}; }
  Int integer(uint32_t operand, uint32_t lane) {
    if (operand_type(operand).sort == Sort::floating) return to_bits(floating(operand, lane));
    return {{&context_, read(operand, lane)}};
  }

  static Float convert(Float x, uint32_t bits) {
    return bits == x.bits() ? x : x.with(x.converted(Kind::function, Sort::floating, bits, Op::f2f));
  }
  Float from_unsigned(Int a, uint32_t bits) {
    return {{&context_, a.converted(Kind::from_unsigned, Sort::floating, bits)}};
  }
  Float from_bits(Int a) { return {{&context_, a.converted(Kind::from_bits, Sort::floating, a.bits())}}; }

  void set(uint32_t /*lane*/, Bool p) { finish(terms_.truth(p.cond)); }
  void set(uint32_t /*lane*/, Int a) { finish(type_.sort == Sort::floating ? from_bits(a).term : a.term); }
  void set(uint32_t /*lane*/, Float x) { finish(x.term); }

  // Over the reals, the cases that devices differ on do not arise.
  void approximate_if(Bool /*p*/) {}
  // Shaders rely on the formula of a `smoothstep` with reversed edges.
  void undefined_if(uint32_t /*lane*/, Bool p) {
    context_.spoil_if(context_.op == Op::fsmoothstep ? kNever : p.cond);
  }
  void trap_if(Bool p) { result_.traps.push_back({{Flaw::trapped, {}, p.cond}}); }

 private:
  Term read(uint32_t operand, uint32_t lane) {
    const Lane& source = operands_[operand].lanes[lane];
    inherited_ = context_.graph.doubts.join(inherited_, source.doubts);
    return source.term;
  }

  void finish(Term term) {
    DoubtSets& sets = context_.graph.doubts;
    result_.lanes.push_back(
        {term, sets.join(std::exchange(inherited_, kNoDoubts), sets.of(std::exchange(context_.doubts, {})))});
  }

  Context& context_;
  Terms& terms_;
  const TypeInfo& type_;
  std::span<const Argument> operands_;
  Computed& result_;
  Doubts inherited_ = kNoDoubts;
};

}  // namespace

void compute_by_formula(Graph& graph, Prover& prover, Op op, const TypeInfo& type,
                        std::span<const Argument> operands, Computed& result) {
  Context context{graph, prover, op};
  TermDomain domain(context, type, operands, result);
  Meaning(domain, op).define();
}

}  // namespace satura::refine
