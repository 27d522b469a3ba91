#include "check/tape.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "check/inputs.h"
#include "support/bits.h"

namespace satura::check {
namespace {

constexpr size_t kMostTerms = 1 << 16, kMostSteps = 256;

struct Goal {
  Cell cell;
  uint64_t bits = 0;
};

double real(const Cell& cell) { return decode_float(cell.bits, cell.width); }

// Newton's method doubles the correct low bits in each round, and an odd number is its own inverse modulo 8.
uint64_t inverse_of_odd(uint64_t odd) {
  uint64_t inverse = odd;
  for (int round = 0; round < 5; ++round) inverse *= 2 - odd * inverse;
  return inverse;
}

// A number close to `bound`: above it, below it, or for a direction of 0 the bound itself.
uint64_t beside(const Cell& bound, int direction, uint64_t random) {
  if (bound.sort != Sort::floating) return bound.bits + direction;
  const double size = real(bound) == 0 ? 1 : std::abs(real(bound));
  return encode_float(real(bound) + direction * std::ldexp(size, -1 - 3 * static_cast<int>(random % 3)),
                      bound.width);
}

// In these three, `side` is the operand that is solved for, and `other` is the one that stays.
std::optional<uint64_t> invert_comparison(Op op, size_t side, const Cell& other, bool wanted,
                                          uint64_t random) {
  const int direction = wanted == (side == 0) ? -1 : 1;
  switch (op) {
    case Op::ieq:
    case Op::feq:
    case Op::fequ:
    case Op::beq: return beside(other, wanted ? 0 : 1, random);
    case Op::ine:
    case Op::fne:
    case Op::fneu:
    case Op::bne: return beside(other, wanted ? 1 : 0, random);
    case Op::ult:
      if (wanted && side == 0 && other.bits == 0) return std::nullopt;
      [[fallthrough]];
    case Op::slt: return beside(other, wanted ? direction : 0, random);
    case Op::ule:
    case Op::sle: return beside(other, wanted ? 0 : direction, random);
    // Rounding could decide a tie either way.
    case Op::flt:
    case Op::fltu:
    case Op::fle:
    case Op::fleu:
    case Op::fstep: return beside(other, direction, random);
    default: return std::nullopt;
  }
}

std::optional<uint64_t> invert_integers(Op op, std::span<const Cell> operands, size_t side, const Goal& goal,
                                        uint64_t random) {
  const uint64_t wanted = goal.bits, own = operands[side].bits, other = operands[side == 0 ? 1 : 0].bits;
  const uint32_t width = operands[side].width, shift = other % 64;
  // Where the op cannot give just what is wanted, going a little further satisfies an ordered comparison too.
  const bool rounds_up = wanted > goal.cell.bits;
  switch (op) {
    case Op::iadd: return wanted - other;
    case Op::isub: return side == 0 ? wanted + other : other - wanted;
    case Op::imul:
      if (other == 0) return std::nullopt;
      if (wanted % other == 0) return wanted / other;
      if (random % 2 == 0) return wanted / other + (rounds_up ? 1 : 0);
      return (wanted >> std::countr_zero(other)) * inverse_of_odd(other >> std::countr_zero(other));
    case Op::ixor: return wanted ^ other;
    case Op::iand: {
      const uint64_t below_mask = low_mask(std::countr_zero(other));
      return (own & ~other) | ((rounds_up ? wanted + below_mask : wanted) & other);
    }
    case Op::ior:
    case Op::umin:
    case Op::umax:
    case Op::smin:
    case Op::smax: return wanted;
    default: break;
  }
  if (side != 0) return std::nullopt;
  switch (op) {
    case Op::ineg: return -wanted;
    case Op::inot: return ~wanted;
    case Op::udiv:
    case Op::sdiv: return wanted * other;
    case Op::ishl:
      return (own & ~(low_mask(width) >> shift)) | (rounds_up ? wanted + low_mask(shift) : wanted) >> shift;
    case Op::ushr:
    case Op::sshr: return (own & low_mask(shift)) | wanted << shift;
    case Op::ubit_extract:
    case Op::sbit_extract: {
      const uint64_t field = low_mask(operands[2].bits % 128) << shift;
      return (own & ~field) | (wanted << shift & field);
    }
    case Op::s2s: return sign_extend(wanted, goal.cell.width);
    case Op::umod:
    case Op::srem:
    case Op::smod:
    case Op::iabs:
    case Op::uclamp:
    case Op::sclamp:
    case Op::u2u: return wanted;
    case Op::bit_count: return low_mask(wanted % 128);
    default: return std::nullopt;
  }
}

std::optional<double> invert_floats(Op op, std::span<const Cell> operands, size_t side, double wanted) {
  const auto other = [&] { return real(operands[side == 0 ? 1 : 0]); };
  switch (op) {
    case Op::fadd: return wanted - other();
    case Op::fsub: return side == 0 ? wanted + other() : other() - wanted;
    case Op::fmul: return wanted / other();
    case Op::fdiv: return side == 0 ? wanted * other() : other() / wanted;
    case Op::ffma:
      return side == 2 ? wanted - real(operands[0]) * real(operands[1])
                       : (wanted - real(operands[2])) / other();
    case Op::fmin:
    case Op::fmax:
    case Op::nmin:
    case Op::nmax: return wanted;
    default: break;
  }
  if (side != 0) return std::nullopt;
  switch (op) {
    case Op::fneg: return -wanted;
    case Op::fsqrt: return wanted * wanted;
    case Op::frsqrt: return 1 / (wanted * wanted);
    case Op::ffloor: return wanted + 0.25;
    case Op::fceil: return wanted - 0.25;
    case Op::fabs:
    case Op::fsign:
    case Op::ftrunc:
    case Op::fround:
    case Op::fround_even:
    case Op::ffract:
    case Op::fmod:
    case Op::frem:
    case Op::fclamp:
    case Op::nclamp:
    case Op::f2f: return wanted;
    default: return std::nullopt;
  }
}

// The bits that operand `side` needs for the op to give the goal.
std::optional<uint64_t> invert(Op op, std::span<const Cell> operands, size_t side, const Goal& goal,
                               uint64_t random) {
  const uint32_t width = operands[side].width;
  const bool is_true = goal.bits != 0;
  if (const auto bits = invert_comparison(op, side, operands[side == 0 ? 1 : 0], is_true, random))
    return bits;
  switch (op) {
    case Op::bnot: return is_true ? 0 : 1;
    case Op::isnan: return encode_float(is_true ? NAN : 1, width);
    case Op::isinf: return encode_float(is_true ? HUGE_VAL : 1, width);
    case Op::bitcast: return goal.bits;
    case Op::f2u: return encode_float(static_cast<double>(goal.bits) + 0.25, width);
    case Op::f2s: {
      const auto whole = static_cast<double>(sign_extend(goal.bits, goal.cell.width));
      return encode_float(whole + std::copysign(0.25, whole), width);
    }
    default: break;
  }
  if (goal.cell.sort == Sort::integer && operands[side].sort == Sort::integer)
    return invert_integers(op, operands, side, goal, random);
  if (goal.cell.sort != Sort::floating) return std::nullopt;

  const double wanted = decode_float(goal.bits, goal.cell.width);
  if (op == Op::u2f || op == Op::s2f) {
    if (!(std::abs(wanted) < 0x1p62)) return std::nullopt;
    return static_cast<int64_t>(wanted > real(goal.cell) ? std::ceil(wanted) : std::floor(wanted));
  }
  const std::optional<double> value = invert_floats(op, operands, side, wanted);
  if (!value || std::isnan(*value)) return std::nullopt;
  return encode_float(*value, width);
}

// A choice can give the goal by the arm that it took, or by the other one.
void invert_select(std::span<const Cell> operands, uint64_t wanted, std::vector<Goal>& goals) {
  const Cell& condition = operands[0];
  const Cell& taken = operands[condition.bits != 0 ? 1 : 2];
  const Cell& other = operands[condition.bits != 0 ? 2 : 1];
  if (taken.term != 0 && (condition.term == 0 || other.bits != wanted))
    return goals.push_back({taken, wanted});
  goals.push_back({condition, condition.bits ^ 1});
  goals.push_back({other, wanted});
}

void add_operand_goals(Op op, std::span<const Cell> operands, const Goal& goal, uint64_t random,
                       std::vector<Goal>& goals) {
  if (op == Op::select) return invert_select(operands, goal.bits, goals);
  const bool is_logical = op == Op::band || op == Op::bor;
  const bool needs_both = is_logical && (op == Op::band) == (goal.bits != 0);
  for (size_t tried = 0; tried < operands.size(); ++tried) {
    const size_t side = (random + tried) % operands.size();
    if (operands[side].term == 0) continue;
    const auto bits = is_logical ? goal.bits : invert(op, operands, side, goal, random >> 8);
    if (!bits) continue;
    goals.push_back({operands[side], *bits & low_mask(operands[side].width)});
    if (!needs_both) return;
  }
}

}  // namespace

uint32_t Tape::add(const Term& term) {
  const bool depends_on_inputs =
      term.op == Op::nop ||
      std::ranges::any_of(term.operands, [](const Cell& cell) { return cell.term != 0; });
  if (!depends_on_inputs || terms_.size() == kMostTerms) return 0;
  terms_.push_back(term);
  return static_cast<uint32_t>(terms_.size() - 1);
}

uint32_t Tape::add_input(uint64_t key) { return add({.operands = {Cell{.bits = key}}}); }

void Tape::record(Op op, std::span<const CellOperand> operands, std::span<Cell> result) {
  if (op == Op::any || op == Op::all) {
    Cell so_far = operands[0].cells[0];
    for (const Cell& lane : operands[0].cells.subspan(1)) {
      so_far.term = add({.op = op == Op::any ? Op::bor : Op::band, .operands = {so_far, lane}});
      so_far.bits = op == Op::any ? so_far.bits | lane.bits : so_far.bits & lane.bits;
    }
    result[0].term = so_far.term;
    return;
  }
  const bool goes_by_lane =
      (has(op, kLanewise) || op == Op::ubit_extract || op == Op::sbit_extract || op == Op::bitcast) &&
      operands[0].cells.size() == result.size();
  for (size_t lane = 0; lane < result.size(); ++lane) {
    Term term{.op = op};
    for (size_t i = 0; goes_by_lane && i < std::min(operands.size(), term.operands.size()); ++i)
      term.operands[i] = operands[i].cells[std::min(lane, operands[i].cells.size() - 1)];
    result[lane].term = add(term);
  }
}

std::map<uint64_t, uint64_t> Tape::solve(const Cell& cell, uint64_t wanted, uint64_t random) const {
  std::map<uint64_t, uint64_t> inputs;
  std::vector<Goal> goals = {{cell, wanted & low_mask(cell.width)}};
  for (size_t step = 0; step < kMostSteps && !goals.empty(); ++step) {
    const Goal goal = goals.back();
    goals.pop_back();
    if (goal.cell.term == 0 || goal.cell.bits == goal.bits) continue;
    const Term& term = terms_[goal.cell.term];
    if (term.op == Op::nop) {
      inputs[term.operands[0].bits] = goal.bits;
    } else {
      add_operand_goals(term.op, term.operands, goal, scramble(random, step), goals);
    }
  }
  return inputs;
}

}  // namespace satura::check
