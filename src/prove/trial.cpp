#include "prove/trial.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "eval/evaluate.h"
#include "eval/evaluate_cells.h"
#include "ir/type_name.h"
#include "rules/licence.h"
#include "rules/match.h"
#include "support/format.h"

namespace satura {
namespace {

bool is_defined(const Cells& cells) {
  return std::ranges::none_of(cells, [](const Cell& cell) { return cell.certainty == Certainty::undefined; });
}

std::string describe(const Cells& cells) {
  std::string text;
  for (const Cell& cell : cells) text += (text.empty() ? "" : ", ") + describe(cell);
  return cells.size() == 1 ? text : "(" + text + ")";
}

double number_in(const Cell& cell) { return decode_float(cell.bits, cell.width); }
bool is_special(double number) { return !std::isfinite(number); }

class Run {
 public:
  Run(const Module& module, const Instance& instance, const Assignment& assignment, Flags freedoms)
      : module_(module), instance_(instance), assignment_(assignment), freedoms_(freedoms) {}

  Trial with_error_bounds() { return run(refines); }

  Trial on_special_values() {
    return run([&](const Cell& cell, const Cell& original) {
      return !is_conclusive() || keeps_special_values(cell, original);
    });
  }

 private:
  template <class Agrees>
  Trial run(Agrees agree) {
    for (const Value value : instance_.body.values()) values_.add(compute(value));
    const auto is_true = [](const Cell& cell) {
      return cell.certainty == Certainty::known && cell.bits != 0;
    };
    const bool fires =
        !pattern_traps_ &&
        (!instance_.condition || std::ranges::all_of(values_[instance_.condition], is_true)) &&
        std::ranges::all_of(instance_.new_constants, [&](Value value) { return is_defined(values_[value]); });
    const bool agrees = !replacement_traps_ &&
                        std::ranges::equal(values_[instance_.replacement], values_[instance_.pattern], agree);
    return {fires && is_defined(values_[instance_.pattern]), fires && !agrees ? counterexample() : "",
            std::move(values_)};
  }

  const TypeInfo& type_of(Value value) const { return module_.types[instance_.body[value].type]; }

  template <class Test>
  bool holds_float(Value value, Test test) const {
    return std::ranges::any_of(values_[value], [&](const Cell& cell) {
      return cell.sort == Sort::floating && cell.certainty != Certainty::undefined && test(number_in(cell));
    });
  }

  template <class Test>
  bool reads_float(Value value, Test test) const {
    return std::ranges::any_of(instance_.body[value].args(),
                               [&](Value arg) { return holds_float(arg, test); });
  }

  // False if the values break what the rule may assume, or if rounding has made an infinity or a zero.
  bool is_conclusive() const {
    const auto is_ruled_out = [&](double x) {
      return (freedoms_.has(flag::kNoNan) && std::isnan(x)) || (freedoms_.has(flag::kNoInf) && std::isinf(x));
    };
    for (const Value value : instance_.body.values()) {
      const Op op = instance_.body[value].op;
      if (!is_arithmetic(op) || !computes_with_floats(op)) continue;
      if (instance_.is_matched(value) &&
          (holds_float(value, is_ruled_out) || reads_float(value, is_ruled_out)))
        return false;
      const auto is_zero_or_special = [](double x) { return x == 0 || is_special(x); };
      const auto is_extreme = [&](double x) {
        return std::isinf(x) || (x == 0 && (op == Op::fexp || op == Op::fexp2 || op == Op::fpow));
      };
      if (holds_float(value, is_extreme) && !reads_float(value, is_zero_or_special)) return false;
    }
    // The rule does not fire if a constant that it computes is not finite.
    return std::ranges::none_of(instance_.new_constants, [&](Value value) { return is_out_of_range(value); });
  }

  bool is_out_of_range(Value constant) const {
    const auto bits_of = [&](std::span<const Value> values) {
      std::vector<uint64_t> bits;
      for (const Value value : values)
        std::ranges::transform(values_[value], std::back_inserter(bits), &Cell::bits);
      return bits;
    };
    const Inst& inst = instance_.body[constant];
    return is_arithmetic(inst.op) && !Licence::is_in_range(inst.op, type_of(constant),
                                                           bits_of({&constant, 1}), bits_of(inst.args()), {});
  }

  bool keeps_special_values(const Cell& cell, const Cell& original) const {
    if (original.certainty != Certainty::known) return true;
    const bool is_float = original.sort == Sort::floating;
    const double wanted = is_float ? number_in(original) : 0, got = is_float ? number_in(cell) : 0;
    if (is_float && wanted == 0 && got == 0 && cell.certainty != Certainty::undefined)
      return cell.bits == original.bits || freedoms_.has(flag::kNoSignedZero);

    // Among ordinary numbers, any other difference is one of rounding.
    bool has_special_value = false;
    for (const Value value : instance_.body.values()) has_special_value |= holds_float(value, is_special);
    if (!has_special_value) return true;
    if (cell.certainty == Certainty::undefined) return false;
    if (!is_float) return cell.bits == original.bits;
    if (is_special(wanted) || is_special(got)) return std::isnan(wanted) ? std::isnan(got) : wanted == got;
    constexpr double kTolerance = 0x1p-5;
    return std::abs(got - wanted) <= kTolerance * std::max(1.0, std::abs(wanted));
  }

  Cells compute(Value value) {
    if (const auto given = assignment_.find(value); given != assignment_.end()) return given->second;
    const Inst& inst = instance_.body[value];
    const TypeInfo& type = type_of(value);
    Cells cells(type.lanes, {.sort = type.sort, .width = type.bits});
    for (uint32_t lane = 0; lane < type.lanes; ++lane) {
      if (inst.op == Op::constant) cells[lane] = known_cell(type, module_.globals[inst.global()].lanes[lane]);
      if (inst.op == Op::swizzle) cells[lane] = values_[inst.arg(lane)][inst.lanes()[lane]];
      if (inst.op == Op::param) cells[lane] = known_cell(type, best_answer(value, lane));
    }
    if (!is_arithmetic(inst.op)) return cells;

    std::vector<CellOperand> operands;
    for (const Value arg : inst.args()) operands.push_back({&type_of(arg), values_[arg]});
    const bool is_folded = instance_.is_folded(value);
    const Hazard hazard =
        evaluate_cells(module_, inst.op, is_folded ? Flags() : freedoms_, operands, type, cells);
    if (!is_folded) {
      pattern_traps_ |= instance_.is_matched(value) && hazard != Hazard::none;
      replacement_traps_ |= !instance_.is_matched(value) && hazard == Hazard::certain;
      return cells;
    }
    for (Cell& cell : cells) {
      const bool is_undefined = hazard != Hazard::none || cell.certainty == Certainty::undefined;
      cell = known_cell(type, cell.bits);
      if (is_undefined) cell.certainty = Certainty::undefined;
    }
    return cells;
  }

  uint64_t best_answer(Value answer, uint32_t lane) const {
    const auto& question = *std::ranges::find(instance_.questions, answer, &Instance::Question::answer);
    if (question.asked == Builtin::is_not_const) return instance_.is_folded(question.first) ? 0 : 1;
    const auto bits = [&](Value value) { return values_[value][lane % values_[value].size()].bits; };
    return answer_for_constants(question.asked, type_of(question.first), bits(question.first),
                                bits(question.second));
  }

  std::string counterexample() const {
    std::string text;
    for (const Instance::Input& input : instance_.inputs) {
      text += format("{}: {} = {}\n", input.name,
                     numeric_type_name(module_.types, instance_.body[input.param].type),
                     describe(values_[input.param]));
    }
    for (const Instance::Question& question : instance_.questions) {
      const auto input = std::ranges::find(instance_.inputs, question.first, &Instance::Input::param);
      if (!assignment_.contains(question.answer) || input == instance_.inputs.end()) continue;
      text +=
          format("{}({}) = {}\n", name_of(question.asked), input->name, describe(values_[question.answer]));
    }
    return text + format("the pattern gives {}\nthe replacement {}", describe(values_[instance_.pattern]),
                         replacement_traps_ ? "has undefined behaviour"
                                            : "gives " + describe(values_[instance_.replacement]));
  }

  const Module& module_;
  const Instance& instance_;
  const Assignment& assignment_;
  Flags freedoms_;
  Table<Value, Cells> values_;
  bool pattern_traps_ = false, replacement_traps_ = false;
};

}  // namespace

Cell known_cell(const TypeInfo& type, uint64_t bits) {
  return {.bits = bits, .sort = type.sort, .width = type.bits, .certainty = Certainty::known};
}

Trial run_trial(const Module& module, const Instance& instance, const Assignment& assignment) {
  return Run(module, instance, assignment, instance.freedoms).with_error_bounds();
}

Trial run_trial_of_special_values(const Module& module, const Instance& instance,
                                  const Assignment& assignment) {
  return Run(module, instance, assignment, instance.freedoms - flag::kInexact).on_special_values();
}

uint64_t Sampler::integer(uint32_t bits) {
  const uint64_t bit = uint64_t{1} << (random_() % bits);
  const uint64_t earlier = integers_.empty() ? bits : integers_[random_() % integers_.size()];
  const std::array<uint64_t, 16> kinds = {random_() % 4,
                                          random_() % 9,
                                          random_() % bits,
                                          -(random_() % 3),
                                          bit,
                                          bit - 1,
                                          -bit,
                                          low_mask(bits - 1) + random_() % 2,
                                          random_(),
                                          earlier + random_() % 3 - 1,
                                          ~earlier + random_() % 2,
                                          earlier * (random_() % 5),
                                          bits - earlier,
                                          uint64_t{1} << earlier % bits,
                                          earlier & random_(),
                                          earlier | random_()};
  return integers_.emplace_back(kinds[random_() % kinds.size()]) & low_mask(bits);
}

double Sampler::real() {
  const double earlier = reals_.empty() ? 0.25 : reals_[random_() % reals_.size()];
  const std::array<double, 10> kinds = {
      0,
      1,
      0.5,
      2,
      3,
      0.7,
      earlier,
      static_cast<double>(random_() % 4096) / 1021,
      static_cast<double>(random_() % 64) / 8,
      random_() % 2 == 0 ? std::numeric_limits<double>::infinity() : std::nan("")};
  const double magnitude = kinds[random_() % kinds.size()];
  return reals_.emplace_back(random_() % 3 == 0 ? -magnitude : magnitude);
}

Assignment Sampler::draw(const Module& module, const Instance& instance) {
  integers_.clear();
  reals_.clear();
  Assignment assignment;
  for (const Instance::Input& input : instance.inputs) {
    const TypeInfo& type = module.types[instance.body[input.param].type];
    const bool is_splat = random_() % 2 == 0;
    const bool is_unit = type.kind == TypeKind::matrix && input.is_constant && random_() % 8 == 0;
    for (Cells& cells = assignment[input.param]; cells.size() < type.lanes;) {
      const bool is_on_diagonal = is_unit && cells.size() % (type.lanes / type.count + 1) == 0;
      const uint64_t bits = is_unit                       ? encode_float(is_on_diagonal ? 1 : 0, type.bits)
                            : is_splat && !cells.empty()  ? cells[0].bits
                            : type.sort == Sort::floating ? encode_float(real(), type.bits)
                            : type.sort == Sort::integer  ? integer(type.bits)
                                                          : random_() % 2;
      cells.push_back(known_cell(type, bits));
    }
  }
  return assignment;
}

Assignment Sampler::draw_special_values(const Module& module, const Instance& instance) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr std::array<double, 8> kSizes = {0, 0, 0.5, 1, 1, 2, 3, 4};
  // One special value among ordinary ones shows most, since a NaN would swamp the others.
  const uint64_t rarity = 2U << random_() % 4;
  Assignment assignment = draw(module, instance);
  for (auto& [input, cells] : assignment) {
    const bool is_splat = random_() % 2 == 0;
    for (Cell& cell : cells) {
      if (cell.sort != Sort::floating) break;
      const double special = random_() % 3 == 0 ? std::nan("") : kInfinity;
      const double size = random_() % rarity == 0 ? special : kSizes[random_() % kSizes.size()];
      cell.bits = is_splat && &cell != cells.data()
                      ? cells[0].bits
                      : encode_float(random_() % 2 == 0 ? size : -size, cell.width);
    }
  }
  return assignment;
}

}  // namespace satura
