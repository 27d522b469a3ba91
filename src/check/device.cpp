#include "check/device.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "eval/meaning.h"

namespace satura::check {

class DeviceDomain;

namespace {

double value_of(const Cell& cell) { return decode_float(cell.bits, cell.width); }

bool is_conversion(Op op) { return op >= Op::u2u && op <= Op::unpack_snorm_4x8; }

bool only_moves(Op op) {
  return op == Op::select || op == Op::extract_lane || op == Op::insert_lane || op == Op::transpose;
}

bool compares_order(Op op) {
  constexpr std::array kOps = {Op::flt,   Op::fle,   Op::fltu,    Op::fleu,
                               Op::fstep, Op::fsign, Op::refract, Op::face_forward};
  return std::ranges::find(kOps, op) != kOps.end();
}

bool compares_equality(Op op) { return op == Op::feq || op == Op::fne || op == Op::fequ || op == Op::fneu; }

bool jumps(Op op) {
  return (op >= Op::ffloor && op <= Op::ffract) || op == Op::fmod || op == Op::frem || op == Op::quantize_f16;
}

// 64 bits lose the 1 of `(1e30 + 1) - 1e30` just as 32 do, and would call the 0 accurate. So a step that has
// rounded is moved a little further, which only matters to a result that 64 bits cannot vouch for.
double apply_wide(Op op, double left, double right) {
  const double result = apply(op, left, right);
  // Nor do they vouch for the NaN of `exp(x) * exp(-x)`, so a result that is out of their range stays at its
  // edge.
  const bool scales = op == Op::fmul || op == Op::fdiv || op == Op::fpow;
  const bool grows = op == Op::fexp || op == Op::fexp2 || op == Op::fsinh || op == Op::fcosh;
  if (std::isnormal(left) && (grows || (scales && std::isnormal(right))) && !std::isnan(result)) {
    const double size = std::clamp(std::abs(result), 0x1p-1000, 0x1p1000);
    if (size != std::abs(result)) return std::copysign(size, result);
  }
  bool is_exact = true;
  if (op == Op::fadd) {
    is_exact = result - left == right && result - right == left;
  } else if (op == Op::fmul) {
    is_exact = std::fma(left, right, -result) == 0;
  } else if (op == Op::fdiv) {
    is_exact = std::fma(result, right, -left) == 0;
  } else if (op == Op::fsqrt) {
    is_exact = std::fma(result, result, -left) == 0;
  } else if (op >= Op::fexp && op <= Op::fatanh) {
    is_exact = left == 0 || left == 1;
  }
  return is_exact ? result : result * (1 + 0x1p-49);
}

// The float of domain.h.
struct Number {
  uint32_t bits() const { return format.bits; }
  Number of(double constant) const;

  DeviceDomain* domain = nullptr;
  FloatFormat format;
  Term term = 0;
  double value = 0, wide = 0;
};

Number step(Op op, const Number& x, const Number& y = {});
bool compare(Op op, const Number& x, const Number& y);

Number choose(bool condition, const Number& x, const Number& y) { return condition ? x : y; }
Number operator+(const Number& x, const Number& y) { return step(Op::fadd, x, y); }
Number operator*(const Number& x, const Number& y) { return step(Op::fmul, x, y); }
Number operator/(const Number& x, const Number& y) { return step(Op::fdiv, x, y); }
Number operator-(const Number& x) { return step(Op::fneg, x); }
Number operator-(const Number& x, const Number& y) { return x + -y; }
Number magnitude(const Number& x) { return step(Op::fabs, x); }
Number root(const Number& x) { return step(Op::fsqrt, x); }
Number lesser(const Number& x, const Number& y) { return step(Op::nmin, x, y); }
Number greater(const Number& x, const Number& y) { return step(Op::nmax, x, y); }
Number elementary(Op op, const Number& x, const Number& y) { return step(op, x, y); }
Number integral(const Number& x, Rounding rounding) {
  return step(std::array{Op::ffloor, Op::fceil, Op::ftrunc, Op::fround_even}[static_cast<size_t>(rounding)],
              x);
}
Number scale(const Number& x, Word exponent) {
  return step(Op::ldexp, x,
              x.of(static_cast<double>(std::clamp<int64_t>(exponent.signed_value(), -2048, 2048))));
}
bool operator==(const Number& x, const Number& y) { return compare(Op::feq, x, y); }
bool operator<(const Number& x, const Number& y) { return compare(Op::flt, x, y); }
bool operator<=(const Number& x, const Number& y) { return compare(Op::fle, x, y); }
bool is_nan(const Number& x) { return std::isnan(x.value); }
bool is_infinite(const Number& x) { return std::isinf(x.value); }
bool has_sign(const Number& x) { return !is_nan(x) && std::signbit(x.value); }
Word to_bits(const Number& x) { return to_bits(Real::rounded(x.value, x.format)); }
Word to_integer(const Number& x, uint32_t bits) { return to_integer(Real::rounded(x.value, x.format), bits); }

}  // namespace

class DeviceDomain {
 public:
  using Int = Word;
  using Float = Number;
  using Bool = bool;

  DeviceDomain(Device& device, const ModesByWidth& modes, const Inst& inst,
               std::span<const CellOperand> operands, const TypeInfo& type, std::span<Cell> result)
      : device_(device),
        modes_(modes),
        inst_(inst),
        operands_(operands),
        type_(type),
        result_(result),
        is_halved_(device.quirks_.halves_relaxed && inst.flags.has(flag::kRelaxed) &&
                   !is_conversion(inst.op)) {}

  const TypeInfo& operand_type(uint32_t operand) const { return *operands_[operand].type; }
  const TypeInfo& result_type() const { return type_; }

  bool boolean(uint32_t operand, uint32_t lane) { return read(operand, lane).bits != 0; }
  Word integer(uint32_t operand, uint32_t lane) {
    const Cell& cell = read(operand, lane);
    const bool is_zero =
        cell.sort == Sort::floating && device_.quirks_.drops_zero_signs && value_of(cell) == 0;
    return {is_zero ? 0 : cell.bits, cell.width};
  }
  Number floating(uint32_t operand, uint32_t lane) {
    const Cell& cell = read(operand, lane);
    const FloatFormat format = format_of(is_halved_ && cell.width == 32 ? 16 : cell.width);
    const double value = value_of(cell);
    // A GPU that flushes its results may still pass on a denormal that it was given.
    const bool may_flush =
        format.bits == cell.width && format.mode.flushes_denormals && format.is_denormal(value);
    if (may_flush || (inst_.op == Op::fsign && std::isnan(value))) leave_open();
    const Term term = device_.term_of(cell);
    if (term == 0) return leaf(Op::constant, value, format);
    const Number x{this, format, term, value, device_.tape_.steps[term].wide};
    return format.bits == cell.width ? Number{this, format, term, rounded(value, format), x.wide}
                                     : step(Op::f2f, x, {});
  }

  // A narrowing is a rounding too, but only of a value that was worth rounding.
  Number convert(Number x, uint32_t bits) {
    const bool narrows = bits < x.bits() && std::abs(x.value - x.wide) <= 1e-5 * std::abs(x.wide);
    x.format = format_of(bits);
    const Number converted = step(Op::f2f, x, {});
    return narrows ? settled(converted) : converted;
  }
  Number from_unsigned(Word a, uint32_t bits) {
    return leaf(Op::carried, Real::from_unsigned(a.value(), format_of(bits)).value(), format_of(bits));
  }
  Number from_bits(Word a) {
    return leaf(Op::carried, decode_float(a.value(), a.bits()), format_of(a.bits()));
  }

  void set(uint32_t lane, bool value) { finish(lane, value ? 1 : 0, 0); }
  void set(uint32_t lane, Word value) {
    const bool is_float = type_.sort == Sort::floating && device_.is_recording();
    const CellOperand& from = operands_[0];
    const Term input =
        is_float && from.type->bits == type_.bits ? device_.read_as_float(from.cells[lane]) : 0;
    finish(lane, value.value(), input == 0 && is_float ? from_bits(value).term : input);
  }
  void set(uint32_t lane, const Number& x) {
    finish(lane, std::isnan(x.value) ? format_of(type_.bits).nan() : encode_float(x.value, type_.bits),
           (jumps(inst_.op) ? settled(x) : x).term);
  }

  void approximate_if(bool /*condition*/) {}
  // GPUs agree on the other ops outside their domains. Drivers turn pow(x, 2.0) into x * x, or do not.
  void undefined_if(uint32_t /*lane*/, bool condition) {
    const Op op = inst_.op;
    if (condition && (op == Op::fpow || op == Op::fatan2 || op == Op::fclamp || op == Op::nclamp))
      leave_open();
  }
  // Only a conversion out of range comes here, which gives some number.
  void trap_if(bool condition) {
    if (condition) leave_open();
  }

  Number leaf(Op op, double value, FloatFormat format) {
    value = rounded(value, format);
    return {this, format, device_.add({.op = op, .format = format, .value = value, .wide = value}), value,
            value};
  }

  Number step(Op op, const Number& x, const Number& y) {
    const bool is_fused = op == Op::fmul && inst_.op == Op::ffma && !device_.quirks_.splits_fma;
    const FloatFormat format = is_fused ? FloatFormat{.bits = 64} : x.format;
    Number made{this, x.format, 0, rounded(apply(op, x.value, y.value), format)};
    if (!device_.is_recording()) return made;
    made.wide = device_.mode_ == Device::reference ? apply_wide(op, x.wide, y.wide) : made.value;
    // If rounding decides the order of its edges, a smoothstep is right only by luck.
    if (op == Op::fdiv && inst_.op == Op::fsmoothstep && 100 * std::abs(y.value - y.wide) > std::abs(y.wide))
      leave_open();
    const std::vector<FloatStep>& steps = device_.tape_.steps;
    made.term = device_.add({.op = op,
                             .varies = steps[x.term].varies || steps[y.term].varies,
                             .format = format,
                             .left = x.term,
                             .right = y.term,
                             .value = made.value,
                             .wide = made.wide,
                             .inst = &inst_});
    return op == Op::fadd && (rounds_to_whole(x) || rounds_to_whole(y)) ? settled(made) : made;
  }

  bool compare(Op op, const Number& x, const Number& y) {
    const bool is_ordered = op != Op::feq && compares_order(inst_.op);
    if (device_.is_recording() && (is_ordered || compares_equality(inst_.op))) {
      const Term term = step(is_ordered ? op : Op::feq, x, y).term;
      device_.tape_.steps[term].decides = true;
    }
    const bool is_wide = is_ordered && device_.mode_ == Device::reference;
    const double left = is_wide ? x.wide : x.value, right = is_wide ? y.wide : y.value;
    const bool holds = op == Op::feq ? left == right : op == Op::flt ? left < right : left <= right;
    return holds != (is_ordered && std::ranges::count(device_.flipped_, Tie{op, left, right}) != 0);
  }

 private:
  const Cell& read(uint32_t operand, uint32_t lane) {
    const Cell& cell = operands_[operand].cells[lane];
    pending_ = std::max(pending_, cell.certainty);
    if (type_.sort != Sort::floating) device_.tape_.steps[device_.term_of(cell)].decides = true;
    return cell;
  }

  void leave_open() { pending_ = std::max(pending_, Certainty::open); }

  FloatFormat format_of(uint32_t bits) const {
    FloatMode mode = modes_[bits];
    if (!mode.preserves_denormals)
      mode.flushes_denormals |= bits == 32 || (bits == 16 && device_.quirks_.flushes_halves);
    return {bits, mode};
  }

  double rounded(double value, FloatFormat format) const {
    value = Real::rounded(value, format).value();
    return value == 0 && device_.quirks_.drops_zero_signs ? 0 : value;
  }

  // Adding 2^23 or 1.5 * 2^23 is how shaders round to a whole number.
  bool rounds_to_whole(const Number& x) const {
    const double ratio = std::ldexp(std::abs(x.value), -x.format.fraction_bits());
    return (ratio == 1 || ratio == 1.5) && !device_.tape_.steps[x.term].varies;
  }

  // Makes the value at its own width the reference from here on.
  Number settled(Number x) {
    device_.tape_.steps[x.term].wide = x.wide = x.value;
    device_.tape_.steps[x.term].is_settled = true;
    return x;
  }

  void finish(uint32_t lane, uint64_t bits, Term term) {
    result_[lane] = {.bits = bits,
                     .sort = type_.sort,
                     .width = type_.bits,
                     .certainty = std::exchange(pending_, Certainty::known),
                     .term = term};
  }

  Device& device_;
  const ModesByWidth& modes_;
  const Inst& inst_;
  std::span<const CellOperand> operands_;
  const TypeInfo& type_;
  std::span<Cell> result_;
  bool is_halved_;
  Certainty pending_ = Certainty::known;
};

namespace {

Number Number::of(double constant) const { return domain->leaf(Op::constant, constant, format); }
Number step(Op op, const Number& x, const Number& y) { return x.domain->step(op, x, y); }
bool compare(Op op, const Number& x, const Number& y) { return x.domain->compare(op, x, y); }

}  // namespace

Hazard Device::evaluate(const ModesByWidth& modes, const Inst& inst, std::span<const CellOperand> operands,
                        const TypeInfo& type, std::span<Cell> result) {
  if (only_moves(inst.op) || (type.sort != Sort::floating && operands[0].type->sort != Sort::floating))
    return evaluate_cells(modes, inst.op, inst.flags, operands, type, result);
  DeviceDomain domain(*this, modes, inst, operands, type, result);
  Meaning(domain, inst.op,
          {.sums_backwards = quirks_.sums_backwards, .mixes_by_difference = quirks_.mixes_by_difference})
      .define();
  return Hazard::none;
}

void Device::relax(std::span<Cell> cells) {
  if (!quirks_.halves_relaxed) return;
  const FloatFormat half{.bits = 16, .mode = {.flushes_denormals = quirks_.flushes_halves}};
  for (Cell& cell : cells) {
    if (cell.sort != Sort::floating || cell.width != 32) continue;
    const double value = Real::rounded(value_of(cell), half).value();
    const Term term = term_of(cell);
    if (term != 0) {
      cell.term = add({.op = Op::f2f,
                       .varies = tape_.steps[term].varies,
                       .format = half,
                       .left = term,
                       .value = value,
                       .wide = tape_.steps[term].wide});
    }
    cell.bits = encode_float(value, 32);
  }
}

Term Device::add(const FloatStep& step) {
  if (!is_recording()) return 0;
  tape_.steps.push_back(step);
  return static_cast<Term>(tape_.steps.size() - 1);
}

void Device::add_input(uint64_t key, Cell& cell) {
  const bool is_word = cell.sort == Sort::integer && cell.width == 32;
  if (!is_recording() || (cell.sort != Sort::floating && !is_word)) return;
  const double value = value_of(cell);
  cell.term =
      add({.op = Op::param, .varies = true, .format = {.bits = cell.width}, .value = value, .wide = value});
  if (is_word) {
    words_[cell.term] = key;
  } else {
    tape_.inputs.push_back({.key = key, .term = cell.term});
  }
}

// Shaders from HLSL and from emulators load their floats as integers.
Term Device::read_as_float(Cell word) {
  word.sort = Sort::floating;
  const Term term = term_of(word);
  if (const auto unread = words_.extract(term))
    tape_.inputs.push_back({.key = unread.mapped(), .term = term});
  return term;
}

void Device::add_unknown(Cell& cell, double wide, std::span<const Cell> operands) {
  for (const Cell& operand : operands) tape_.steps[term_of(operand)].decides = true;
  cell.term = add({.op = Op::carried, .format = {.bits = cell.width}, .value = value_of(cell), .wide = wide});
}

void Device::note_unknown(const Cell& cell) {
  if (is_recording()) unknowns_.push_back(cell);
}

// Memory that runs share may hold the terms of another, and bytes may be read as another type.
Term Device::term_of(const Cell& cell) const {
  if (cell.term == 0 || cell.term >= tape_.steps.size() || cell.sort != Sort::floating) return 0;
  const double held = value_of(cell), given = tape_.steps[cell.term].value;
  return held == given || (std::isnan(held) && std::isnan(given)) ? cell.term : 0;
}

double Device::wide_value(const Cell& cell) const {
  const Term term = term_of(cell);
  return term != 0 ? tape_.steps[term].wide : value_of(cell);
}

}  // namespace satura::check
