// What `Terms::make` does before it adds a term. Floats are hardly touched: `x * 1` is not `x`, which has
// not been through arithmetic.
#include <algorithm>
#include <bit>
#include <cmath>

#include "ir/ops.h"
#include "refine/numbers.h"
#include "refine/terms.h"
#include "support/bits.h"

namespace satura::refine {
namespace {

constexpr size_t kMostDistributedCases = 16;

bool is_commutative(Kind kind) {
  return (kind >= Kind::add && kind <= Kind::bit_xor) || kind == Kind::lesser || kind == Kind::greater ||
         kind == Kind::equal;
}

}  // namespace

Term Terms::make(Kind kind, Format format, std::vector<Term> args, uint64_t payload) {
  if (kind == Kind::pick) {
    if (const std::optional<uint64_t> index = bits_of(args[0]))
      return args[1 + std::min<uint64_t>(*index, args.size() - 2)];
  } else if (kind >= Kind::add) {
    const auto is_constant = [&](Term arg) { return nodes_[arg].kind == Kind::constant; };
    if (is_commutative(kind) &&
        std::pair(is_constant(args[1]), args[1]) < std::pair(is_constant(args[0]), args[0]))
      std::swap(args[0], args[1]);
    Term result = std::ranges::all_of(args, is_constant) ? fold(kind, format, args, payload) : Term();
    if (!result) result = distribute(kind, format, args, payload);
    if (!result) {
      const bool is_of_integers = kind <= Kind::resize_signed && !format.is_float();
      result = kind >= Kind::equal ? normal_comparison(kind, args[0], args.back())
               : is_of_integers    ? normal_integer(kind, format, args[0], args.back())
                                   : normal_float(kind, format, args[0], args.back(), payload);
    }
    if (result) return result;
  }
  return as_value(intern({.kind = kind, .format = format, .payload = payload, .args = std::move(args)}));
}

Term Terms::fold(Kind kind, Format format, std::span<const Term> args, uint64_t payload) {
  const Node &a = nodes_[args[0]], &b = nodes_[args.back()];
  if (kind == Kind::to_bits || kind == Kind::from_bits) return constant(format, a.payload);
  if (kind == Kind::from_unsigned) return real(format, static_cast<double>(a.payload));
  if (kind == Kind::from_signed)
    return real(format, static_cast<double>(sign_extend(a.payload, a.format.bits)));
  if (!a.format.is_float())
    return constant(format, compute_integer(kind, format.bits, a.format.bits, a.payload, b.payload));

  const std::optional<double> x = value_of(args[0]), y = value_of(args.back());
  if (!x || !y) return {};
  if (kind == Kind::is_zero || kind == Kind::is_positive)
    return constant(format, (kind == Kind::is_zero ? *x == 0 : *x > 0) ? 1 : 0);
  if (kind == Kind::to_integer)
    return std::abs(*x) < 0x1p63 ? constant(format, static_cast<uint64_t>(static_cast<int64_t>(*x))) : Term();
  const double value = compute_real(kind, payload, *x, *y);
  if (!std::isfinite(decode_float(encode_float(value, format.bits), format.bits))) return {};
  const double relative = (a.radius == 0 || *x == 0 ? 0 : a.radius / std::abs(*x)) +
                          (args.size() == 1 || *y == 0 ? 0 : b.radius / std::abs(*y));
  const bool scales = kind == Kind::multiply || kind == Kind::reciprocal || kind == Kind::root;
  return real(format, value,
              kind == Kind::add ? a.radius + b.radius
              : scales          ? relative * std::abs(value)
                                : 0);
}

// f(c ? 1 : 2, 3) is c ? f(1, 3) : f(2, 3).
Term Terms::distribute(Kind kind, Format format, std::vector<Term> args, uint64_t payload) {
  const auto is_constant = [&](Term arg) { return nodes_[arg].kind == Kind::constant; };
  const auto varying = std::ranges::find_if_not(args, is_constant);
  if (varying == args.end() || !std::all_of(varying + 1, args.end(), is_constant)) return {};
  const Node& node = nodes_[*varying];
  const bool only_moves = kind == Kind::to_bits || kind == Kind::from_bits;
  if (node.kind != Kind::choice || node.args.size() > kMostDistributedCases ||
      (!only_moves && !std::ranges::all_of(node.args, is_constant)))
    return {};
  std::vector<Case> cases = cases_of(*varying);
  for (Case& one : cases) {
    *varying = one.term;
    one.term = make(kind, format, args, payload);
  }
  return choice(cases);
}

// A sum has its constant outermost, which tells addresses apart.
Term Terms::normal_integer(Kind kind, Format format, Term a, Term b) {
  const Node& first = nodes_[a];
  const std::optional<uint64_t> number = bits_of(b);
  const uint64_t ones = low_mask(format.bits);
  const auto [base, offset] = split_sum(a);
  switch (kind) {
    case Kind::add: {
      const auto [other_base, other_offset] = split_sum(b);
      if (number) return *number == 0 ? a : offset != 0 ? plus(base, offset + *number) : Term();
      return offset != 0 || other_offset != 0 ? plus(make(kind, {base, other_base}), offset + other_offset)
                                              : Term();
    }
    case Kind::multiply:
      if (!number) return {};
      if (*number <= 1) return *number == 0 ? b : a;
      if (offset != 0) return plus(make(kind, {base, b}), offset * *number);
      if (first.kind != kind || !bits_of(first.args[1])) return {};
      return make(kind, {first.args[0], make(kind, {first.args[1], b})});
    case Kind::bit_and: return a == b || number == ones ? a : number == 0 ? b : Term();
    case Kind::bit_or: return a == b || number == 0 ? a : number == ones ? b : Term();
    case Kind::bit_xor: return a == b ? constant(format, 0) : number == 0 ? a : Term();
    case Kind::shift_left:
      return number && *number < format.bits
                 ? make(Kind::multiply, {a, constant(format, uint64_t{1} << *number)})
                 : Term();
    case Kind::shift_right:
    case Kind::shift_right_signed: return number == 0 ? a : Term();
    case Kind::divide:
      if (!number || !std::has_single_bit(*number)) return {};
      return make(Kind::shift_right, {a, constant(format, std::countr_zero(*number))});
    // Z3 is slow on dividers.
    case Kind::divide_signed: {
      if (!number || !std::has_single_bit(*number) || *number > ones / 2) return {};
      const Term sign = make(Kind::shift_right_signed, {a, constant(format, format.bits - 1)});
      const Term biased = make(Kind::add, {a, make(Kind::bit_and, {sign, plus(b, ones)})});
      return make(Kind::shift_right_signed, {biased, constant(format, std::countr_zero(*number))});
    }
    case Kind::resize:
    case Kind::resize_signed: {
      if (first.format == format) return a;
      const bool narrows = format.bits < first.format.bits;
      if (kind == Kind::resize_signed && narrows) return make(Kind::resize, format, {a});
      const bool follows_one = first.kind == Kind::resize || first.kind == Kind::resize_signed;
      return follows_one && narrows ? make(first.kind, format, {first.args[0]}) : Term();
    }
    default: return {};
  }
}

Term Terms::normal_float(Kind kind, Format format, Term a, Term b, uint64_t payload) {
  const Node& first = nodes_[a];
  switch (kind) {
    case Kind::to_bits: return first.kind == Kind::from_bits ? first.args[0] : Term();
    case Kind::from_bits: return first.kind == Kind::to_bits ? first.args[0] : Term();
    case Kind::magnitude:
      if (first.kind == Kind::multiply && value_of(first.args[1]) == -1.0 &&
          nodes_[first.args[0]].range.low < 0)
        return make(kind, {first.args[0]});
      return first.range.low >= 0 ? a : Term();
    case Kind::root:
      return first.kind == Kind::multiply && first.args[0] == first.args[1]
                 ? make(Kind::magnitude, {first.args[0]})
                 : Term();
    case Kind::lesser: return first.range.high <= nodes_[b].range.low ? a : Term();
    case Kind::greater: return first.range.low >= nodes_[b].range.high ? a : Term();
    case Kind::floor: return first.range.is_whole ? a : Term();
    case Kind::truncate:
      return first.range.is_whole ? a : first.range.low >= 0 ? make(Kind::floor, {a}) : Term();
    case Kind::function: {
      const auto op = static_cast<Op>(payload);
      if (has(op, kRounds)) return first.range.is_whole ? a : Term();
      if ((op == Op::fcos || op == Op::fcosh) && first.kind == Kind::magnitude)
        return make(kind, format, {first.args[0]}, payload);
      const bool undoes_widening = op == Op::f2f && first.kind == kind && first.payload == payload &&
                                   nodes_[first.args[0]].format == format && format.bits < first.format.bits;
      return undoes_widening ? first.args[0] : Term();
    }
    default: return {};
  }
}

// Comparisons with a constant become `x == c` and `x < c`.
Term Terms::normal_comparison(Kind kind, Term a, Term b) {
  if (kind >= Kind::is_zero) return {};
  if (a == b) return truth(kind == Kind::equal ? kAlways : kNever);
  const Format format = nodes_[a].format;
  const std::optional<uint64_t> left = bits_of(a), right = bits_of(b);
  if (kind != Kind::equal) {
    const uint64_t least = kind == Kind::below ? 0 : uint64_t{1} << (format.bits - 1);
    if (right == least || left == ((least - 1) & low_mask(format.bits))) return truth(kNever);
    if (right == least + 1) return make(Kind::equal, kBoolean, {a, constant(format, least)});
    return left ? truth(conditions_.negation(test(kind, {b, plus(a, 1)}))) : Term();
  }
  if (!right) return {};
  if (const auto [base, offset] = split_sum(a); offset != 0)
    return make(kind, kBoolean, {base, plus(b, -offset)});

  // A test for 2 is also that the earlier test for 1 fails, so that conditions know that only one can hold.
  Labels& labels = labels_[a];
  const auto [entry, is_new] = labels.tests.try_emplace(b);
  if (is_new) {
    const Cond atom = conditions_.of(intern({.kind = kind, .format = kBoolean, .args = {a, b}}));
    entry->second = conditions_.unless(atom, labels.any);
    labels.any = conditions_.either(labels.any, atom);
  }
  return truth(entry->second);
}

}  // namespace satura::refine
