#include "check/aim.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "check/inputs.h"

namespace satura::check {
namespace {

constexpr int kExtremeExponent = 125, kHalfExponent = 14;
constexpr int kSecantSteps = 12, kAttempts = 3;

bool is_comparison(Op op) { return op == Op::flt || op == Op::fle || op == Op::feq; }
bool is_threshold(Op op) { return is_comparison(op) || op == Op::nmin || op == Op::nmax; }

// What a group of inputs is set to.
enum class Palette : uint8_t {
  kept,
  fresh,  // Between -4 and 4, or between 0 and 1.
  zero,
  one,
  zero_or_one,
  equal,
  whole,
  // Arithmetic near these is almost exact, so a cancellation is accurate on their neighbours too.
  powers_of_two,
  small,
  large,
  small_or_large,
  any_scale,
  mixed,  // Each input has a palette of its own.
};

enum class Plan : uint8_t {
  cancel,      // The target is exactly zero, and the other inputs are far from its terms in size.
  solve,       // The target is at or near its critical value.
  degenerate,  // Its inputs are all zero, equal, or the like.
  scatter,
  extreme,
  ordinary,
};

class Aimer {
 public:
  Aimer(const FloatTape& tape, Term target, uint64_t seed)
      : tape_(tape),
        target_(tape.steps[target]),
        seed_(seed),
        values_(tape.values()),
        is_unbounded_(tape.steps.size()) {
    const bool has_two_sides = target_.op == Op::fadd || is_threshold(target_.op);
    left_ = target_.op == Op::fdiv ? target_.right : target_.left;
    right_ = has_two_sides ? target_.right : 0;
    cone_ = tape.cone(std::array{left_, right_});
    for (const auto& [key, term] : tape.inputs) {
      // An integer that serves as a float is seldom drawn as a normal one.
      const bool is_denormal = tape.steps[term].format.is_denormal(values_[term]);
      set(term, is_denormal ? fraction_of(random()) : values_[term]);
      const Term first = first_reads_.try_emplace(key, term).first->second;
      if (first != term) rereads_.emplace_back(term, first);
      if (std::ranges::binary_search(cone_, term)) inside_.push_back(first);
    }
    std::ranges::sort(inside_);
    inside_.erase(std::unique(inside_.begin(), inside_.end()), inside_.end());
    for (const auto& [key, term] : tape.inputs) {
      if (first_reads_[key] == term && !std::ranges::binary_search(inside_, term)) outside_.push_back(term);
    }
  }

  bool aim(Overrides& overrides) {
    using enum Palette;
    const Plan plan = pick_plan();
    switch (plan) {
      case Plan::ordinary:
        paint(inside_, among({fresh, whole}));
        paint(outside_, fresh);
        break;
      case Plan::cancel:
        paint(inside_, among({powers_of_two, powers_of_two, powers_of_two, one, equal, fresh}));
        if (below(3) == 0) rescale(inside_, exponent());
        paint(outside_, among({small, small, small_or_large, small_or_large, fresh}));
        solve(0);
        break;
      case Plan::solve:
        paint(inside_, among({kept, fresh, fresh, fresh, whole, whole, equal, mixed}));
        if (below(is_rounding(target_.op) ? 4 : 2) == 0)
          rescale(inside_, below(4) == 0 ? -exponent() : exponent());
        paint(outside_, among({kept, fresh, fresh, small, large, mixed, mixed, small_or_large, any_scale}));
        if (solve(wanted_gap()) && below(is_rounding(target_.op) ? 2 : 4) == 0) nudge();
        break;
      case Plan::degenerate:
        paint(inside_, among({zero, zero, one, zero_or_one, equal, small, small, large}));
        paint(outside_, among({kept, fresh, small, large, mixed, any_scale}));
        break;
      case Plan::scatter: {
        const Palette palette = among({mixed, mixed, any_scale, small_or_large, large, small, whole, fresh});
        paint(inside_, palette);
        paint(outside_, palette);
        break;
      }
      case Plan::extreme:
        paint(inside_, among({zero, zero, fresh, mixed}));
        paint(outside_, among({kept, fresh, mixed}));
        go_to_extremes();
    }
    for (const auto& [key, term] : first_reads_) overrides[key] = encode_float(values_[term], width(term));
    return plan == Plan::ordinary;
  }

 private:
  Plan pick_plan() {
    using enum Plan;
    if (target_.op == Op::fadd)
      return among({cancel, cancel, cancel, cancel, solve, solve, solve, degenerate, scatter});
    if (is_rounding(target_.op)) return among({solve, solve, solve, solve, ordinary, ordinary, scatter});
    if (is_threshold(target_.op))
      return among({solve, solve, solve, degenerate, degenerate, extreme, extreme, ordinary});
    if (target_.op == Op::fmul) return among({degenerate, scatter, scatter, scatter, extreme, ordinary});
    return among({cancel, solve, degenerate, degenerate, scatter, extreme});
  }

  uint64_t random() { return scramble(seed_, ++draws_); }
  uint32_t below(size_t bound) { return static_cast<uint32_t>((random() >> 16) % bound); }
  template <class T>
  T among(std::initializer_list<T> list) {
    return list.begin()[below(list.size())];
  }
  int exponent() { return kAssumedExponent - static_cast<int>(below(below(2) == 0 ? 4 : 16)); }
  uint32_t width(Term input) const { return tape_.steps[input].format.bits; }

  // Rounded, and brought into the range that the input is tried in.
  void set(Term input, double value) {
    const int most = width(input) == 16     ? kHalfExponent
                     : is_unbounded_[input] ? kExtremeExponent
                                            : kAssumedExponent;
    const double limit = std::ldexp(1.0, most), size = std::abs(value);
    value = size == 0 || std::isnan(size) ? 0 : std::copysign(std::clamp(size, 1 / limit, limit), value);
    values_[input] = Real::rounded(value, tape_.steps[input].format).value();
  }

  void rescale(std::span<const Term> inputs, int power) {
    for (const Term input : inputs)
      set(input, std::ldexp(values_[input], width(input) == 16 ? power / 2 : power));
  }

  void paint(std::span<const Term> inputs, Palette palette) {
    const bool is_signed = below(2) == 0;
    const int shared_power = exponent();
    const double shared = 4 * fraction_of(random());
    for (const Term input : inputs) {
      using enum Palette;
      const Palette own =
          palette != mixed
              ? palette
              : among({kept, fresh, fresh, fresh, zero, one, whole, powers_of_two, small, large, equal});
      if (own == kept) continue;
      const int power = (palette == mixed ? exponent() : shared_power) * (width(input) == 16 ? 2 : 3) / 3;
      const double fraction = fraction_of(random()), sign = is_signed && below(2) == 0 ? -1 : 1;
      const auto size = [&]() -> double {
        switch (own) {
          case zero: return 0;
          case one: return 1;
          case zero_or_one: return below(2);
          case whole: return 1 + below(below(2) == 0 ? 4 : 100);
          case powers_of_two: return std::ldexp(1.0, static_cast<int>(below(4)) - 1);
          case small: return std::ldexp(1 + fraction, -power);
          case large: return std::ldexp(1 + fraction, power - 1);
          case small_or_large: return std::ldexp(1 + fraction, below(2) == 0 ? -power : power - 1);
          case any_scale:
            return std::ldexp(1 + fraction,
                              static_cast<int>(below(2 * size_t{kAssumedExponent})) - kAssumedExponent);
          default: return is_signed ? 4 * fraction : fraction;
        }
      };
      set(input, own == equal ? shared : sign * size());
    }
  }

  // Nothing is assumed of the operands of divisions and thresholds.
  void go_to_extremes() {
    std::vector<bool> is_operand(tape_.steps.size());
    for (const FloatStep& step : tape_.steps) {
      const bool divides = step.op == Op::fdiv && step.inst->op == Op::fdiv;
      if (!divides && !is_threshold(step.op)) continue;
      for (Term side : {step.left, step.right}) {
        while (tape_.steps[side].op == Op::fneg || tape_.steps[side].op == Op::fabs)
          side = tape_.steps[side].left;
        is_operand[side] = true;
      }
    }
    const auto draw_power = [&] { return among({-1, 1}) * static_cast<int>(kExtremeExponent - below(90)); };
    const int shared_power = draw_power();
    const uint32_t way = below(3);
    for (const auto& [key, term] : tape_.inputs) {
      if (!is_operand[term] || (way != 0 && below(3) == 0)) continue;
      const Term input = first_reads_[key];
      is_unbounded_[input] = true;
      set(input, std::ldexp(1 + fraction_of(random()), way == 2 ? draw_power() : shared_power));
    }
  }

  // What should be zero.
  double gap() {
    for (const auto& [term, first] : rereads_) values_[term] = values_[first];
    tape_.replay(cone_, values_);
    return values_[left_] + (target_.op == Op::fadd ? values_[right_] : -values_[right_]);
  }

  double wanted_gap() {
    const double now = gap();
    if (is_rounding(target_.op)) return std::floor(now) + (target_.op == Op::fround_even ? 0.5 : below(2));
    if (target_.op == Op::fasin || target_.op == Op::facos) return among({-1, 1});
    if ((target_.op == Op::flog || target_.op == Op::flog2) && below(2) == 0) return 1;
    if (below(3) != 0) return 0;
    const double size = std::min(std::abs(values_[left_]), right_ != 0 ? std::abs(values_[right_]) : 1);
    const auto bits = static_cast<uint32_t>(target_.format.fraction_bits());
    return among({-1, 1}) * std::ldexp(size == 0 ? 1 : size, static_cast<int>(below(bits * 2 / 3) - bits));
  }

  // By the secant method, on a factor of the given inputs. Leaves the best that it finds, and tells whether
  // that is far better than the start.
  bool solve_for(std::span<const Term> inputs, double wanted) {
    std::vector<double> start;
    for (const Term input : inputs) start.push_back(values_[input]);
    const auto miss_at = [&](double factor) {
      for (size_t i = 0; i < inputs.size(); ++i)
        set(inputs[i], start[i] == 0 && inputs.size() == 1 ? factor - 1 : start[i] * factor);
      return gap() - wanted;
    };
    double last = 1, last_miss = miss_at(1), best = 1, least = std::abs(last_miss), next = 2;
    const double first_miss = least;
    for (int i = 0; i < kSecantSteps && least != 0; ++i) {
      const double factor = next, miss = miss_at(factor);
      if (std::abs(miss) < least || std::isnan(least)) {
        least = std::abs(miss);
        best = factor;
      }
      if (!std::isfinite(miss)) {
        next = (factor + last) / 2;
        continue;
      }
      // A larger term may have absorbed the first small step.
      next = miss == last_miss ? factor * 1024 : factor - miss * (factor - last) / (miss - last_miss);
      if ((miss == last_miss && i > 1) || !std::isfinite(next)) break;
      last = factor;
      last_miss = miss;
    }
    const bool is_solved = least <= 1e-3 * first_miss;
    miss_at(is_solved ? best : 1);
    return is_solved;
  }

  bool solve(double wanted) {
    for (int attempt = 0; attempt < kAttempts && !inside_.empty(); ++attempt) {
      solved_ = inside_[below(inside_.size())];
      // No single lane can make a vector short enough.
      if (solve_for(attempt + 1 < kAttempts ? std::span<const Term>(&solved_, 1) : inside_, wanted))
        return true;
    }
    return false;
  }

  // Two ways to round part only within an ulp or so of the solution.
  void nudge() {
    const uint64_t bits = encode_float(values_[solved_], width(solved_));
    if (values_[solved_] != 0)
      set(solved_, decode_float(bits + among({-2, -1, -1, 1, 1, 2}), width(solved_)));
  }

  const FloatTape& tape_;
  const FloatStep& target_;
  uint64_t seed_, draws_ = 0;
  std::vector<double> values_;  // By term, as is the next.
  std::vector<bool> is_unbounded_;
  Term left_ = 0, right_ = 0, solved_ = 0;
  std::vector<Term> cone_;
  // An input may be drawn several times. The first time stands for all.
  std::map<uint64_t, Term> first_reads_;
  std::vector<std::pair<Term, Term>> rereads_;
  std::vector<Term> inside_, outside_;  // The inputs that the target follows from, and the others.
};

}  // namespace

bool is_target(const FloatStep& step) {
  return step.inst != nullptr && step.op != Op::fneg && step.op != Op::fabs && step.op != Op::f2f;
}

bool is_critical(const FloatStep& step) {
  return step.varies && (step.op == Op::fadd || is_comparison(step.op) || is_rounding(step.op));
}

bool aim_at(const FloatTape& tape, Term target, uint64_t seed, Overrides& overrides) {
  return Aimer(tape, target, seed).aim(overrides);
}

double neighbour_of(const FloatStep& input, uint32_t most_bits, uint64_t random) {
  if (input.value == 0 || !std::isfinite(input.value)) return input.value;
  const FloatFormat format{.bits = std::min(input.format.bits, most_bits)};
  const double ulp = std::ldexp(1.0, std::ilogb(input.value) - format.fraction_bits());
  return Real::rounded(input.value + ulp * (static_cast<int>((random >> 16) % 9) - 4), input.format).value();
}

}  // namespace satura::check
