#include "prove/claim.h"

#include <algorithm>
#include <cstdlib>

#include "eval/numbers.h"
#include "prove/number.h"
#include "prove/symbolic.h"
#include "rules/licence.h"

namespace satura {
namespace {

class Encoder {
 public:
  Encoder(z3::context& context, const Module& module, const Instance& instance, Choice choice)
      : context_(context),
        module_(module),
        instance_(instance),
        choice_(choice),
        theory_(context, instance.freedoms.has_any(flag::kInexact)) {}

  Claim run() {
    for (const Value value : instance_.body.values()) lanes_.add(compute(value));

    z3::expr_vector holds(context_), defined(context_), differs(context_);
    if (instance_.condition) {
      for (const SymbolicLane& lane : lanes_[instance_.condition])
        holds.push_back(lane.value && !lane.is_poison);
    }
    claim_.condition = z3::mk_and(holds);
    for (const Value constant : instance_.new_constants) {
      for (const SymbolicLane& lane : lanes_[constant]) holds.push_back(!lane.is_poison);
    }
    for (size_t i = 0; i < lanes_[instance_.pattern].size(); ++i) {
      const SymbolicLane &before = lanes_[instance_.pattern][i], &after = lanes_[instance_.replacement][i];
      defined.push_back(!before.is_poison);
      differs.push_back(!before.is_poison && (after.is_poison || !agree(before, after)));
    }
    const z3::expr fires = theory_.facts() && z3::mk_and(holds) && !pattern_traps_;
    claim_.applies = fires && z3::mk_or(defined);
    claim_.fails = fires && (replacement_traps_ || z3::mk_or(differs));
    claim_.is_over_reals = theory_.is_over_reals();
    return std::move(claim_);
  }

 private:
  const TypeInfo& type_of(Value value) const { return module_.types[instance_.body[value].type]; }

  z3::expr agree(const SymbolicLane& before, const SymbolicLane& after) {
    if (!before.value.is_fpa()) return before.value == after.value;
    const uint32_t bits = type_of(instance_.pattern).bits;
    const Number x(theory_, before.value, bits), y(theory_, after.value, bits);
    // An op that only moves a float has no freedom to change it: it may be an integer in disguise.
    if (instance_.only_moves_floats) {
      return x.term() == y.term() && !(is_nan(x) && after.is_computed && !before.is_computed);
    }
    return instance_.freedoms.has(flag::kNoSignedZero) ? x.term() == y.term() || x == y
                                                       : x.term() == y.term();
  }

  z3::expr literal(const TypeInfo& type, uint64_t word) {
    if (type.sort == Sort::boolean) return context_.bool_val(word != 0);
    if (type.sort == Sort::integer) return context_.bv_val(word, type.bits);
    return Number::literal(theory_, decode_float(word, type.bits), type.bits).term();
  }

  SymbolicLane unknown(Value param, bool may_be_poison) {
    const TypeInfo& type = type_of(param);
    const bool is_real = type.sort == Sort::floating && theory_.is_over_reals();
    const z3::expr symbol = theory_.fresh(type.sort == Sort::boolean ? context_.bool_sort()
                                          : is_real                  ? context_.real_sort()
                                                                     : context_.bv_sort(type.bits));
    const z3::expr is_poison = may_be_poison ? theory_.fresh(context_.bool_sort()) : no_;
    claim_.unknowns.push_back({param, symbol, is_poison});
    if (type.sort != Sort::floating || is_real) return {symbol, is_poison};
    return {Number::from_bits(theory_, {symbol}).term(), is_poison};
  }

  SymbolicLane param(Value value, uint32_t lane) {
    const auto question = std::ranges::find(instance_.questions, value, &Instance::Question::answer);
    if (question == instance_.questions.end()) {
      SymbolicLane input = unknown(value, !instance_.is_folded(value) && !instance_.has_defined_inputs);
      if (instance_.is_folded(value) && input.value.is_bv()) claim_.integer_constants.push_back(input.value);
      return input;
    }
    const SymbolicLane& asked = lanes_[question->first][lane % lanes_[question->first].size()];
    const bool is_constant = instance_.is_folded(question->first);
    SymbolicLane answer = unknown(value, false);
    const TypeInfo& type = type_of(question->first);
    if (question->asked == Builtin::is_not_const) {
      if (is_constant) theory_.assume(!answer.value);
    } else if (type.sort == Sort::integer) {
      theory_.assume(asked.is_poison ||
                     truthful(question->asked, BitVector{asked.value}, {answer.value}, is_constant));
    } else {
      theory_.assume(asked.is_poison || truthful(question->asked, Number(theory_, asked.value, type.bits),
                                                 answer.value, is_constant));
    }
    return {answer.value, is_constant ? asked.is_poison : no_};
  }

  // An analysis may know less than the truth, but of a constant it knows all.
  static z3::expr truthful(Builtin asked, const BitVector& a, const BitVector& answer, bool is_constant) {
    if (is_constant) return answer == (asked == Builtin::known_zeros ? ~a : a);
    switch (asked) {
      case Builtin::known_zeros: return (a & answer) == a.of(0);
      case Builtin::known_ones: return (a & answer) == answer;
      case Builtin::lowest: return !ult(a, answer);
      case Builtin::highest: return !ult(answer, a);
      case Builtin::signed_lowest: return !slt(a, answer);
      default: return !slt(answer, a);
    }
  }

  z3::expr truthful(Builtin asked, const Number& x, const z3::expr& answer, bool is_constant) {
    const auto only_if = [&](const z3::expr& truth) {
      return is_constant ? answer == truth : z3::implies(answer, truth);
    };
    switch (asked) {
      case Builtin::lowest:
      case Builtin::highest: {
        const Number bound(theory_, answer, x.bits());
        const z3::expr bounds = is_constant ? bound == x : asked == Builtin::lowest ? bound <= x : x <= bound;
        return !is_nan(bound) && (is_nan(x) || bounds);
      }
      case Builtin::is_a_number: return only_if(!is_nan(x));
      case Builtin::is_integral:
        return only_if(integral(x, Rounding::down) == x || (is_nan(x) && !is_constant));
      case Builtin::has_one_digit: {
        const z3::expr is_ordinary = !(x == x.of(0)) && !is_infinite(x) && !is_nan(x);
        if (theory_.is_over_reals()) return z3::implies(answer, is_ordinary);
        const BitVector fraction = resize(to_bits(x), FloatFormat{x.bits()}.fraction_bits());
        return only_if(is_ordinary && fraction == fraction.of(0));
      }
      default: return !no_;  // Whether a sum or product rounds is a matter of care, not of truth.
    }
  }

  SymbolicLanes compute(Value value) {
    const Inst& inst = instance_.body[value];
    if (is_arithmetic(inst.op)) return arithmetic(value);
    const TypeInfo& type = type_of(value);
    SymbolicLanes lanes;
    for (uint32_t lane = 0; lane < type.lanes; ++lane) {
      switch (inst.op) {
        case Op::param: lanes.push_back(param(value, lane)); break;
        case Op::swizzle: lanes.push_back(lanes_[inst.arg(lane)][inst.lanes()[lane]]); break;
        case Op::constant:
          lanes.push_back({literal(type, module_.globals[inst.global()].lanes[lane]), no_});
          break;
        default: lanes.push_back({literal(type, 0), !no_});
      }
    }
    return lanes;
  }

  SymbolicLanes arithmetic(Value value) {
    const Inst& inst = instance_.body[value];
    std::vector<SymbolicOperand> operands;
    for (const Value arg : inst.args()) operands.push_back({&type_of(arg), lanes_[arg]});
    note_shift_counts(inst.op, operands);

    const bool is_matched = instance_.is_matched(value);
    const Role role{is_matched && computes_with_floats(inst.op) ? instance_.freedoms : Flags(),
                    instance_.is_folded(value), is_matched && choice_ == Choice::as_the_folder};
    const SymbolicResult result = evaluate_symbolic(theory_, inst.op, type_of(value), operands, role);
    z3::expr& traps = is_matched ? pattern_traps_ : replacement_traps_;
    if (!result.traps.is_false()) traps = traps || result.traps;
    return result.lanes;
  }

  void note_shift_counts(Op op, std::span<const SymbolicOperand> operands) {
    for (const SymbolicOperand& operand : operands.last(has(op, kBitField) ? 2 : has(op, kShift) ? 1 : 0)) {
      const z3::expr& count = operand.lanes[0].value;
      const bool is_new = std::ranges::none_of(claim_.shift_counts,
                                               [&](const z3::expr& other) { return z3::eq(other, count); });
      if (is_new && count.is_const() && !count.is_numeral()) claim_.shift_counts.push_back(count);
    }
  }

  z3::context& context_;
  const Module& module_;
  const Instance& instance_;
  Choice choice_;
  Theory theory_;
  const z3::expr no_ = context_.bool_val(false);
  z3::expr pattern_traps_ = no_, replacement_traps_ = no_;
  Table<Value, SymbolicLanes> lanes_;
  Claim claim_{no_, no_, no_};
};

}  // namespace

Claim state_claim(z3::context& context, const Module& module, const Instance& instance, Choice choice) {
  return Encoder(context, module, instance, choice).run();
}

Assignment read_model(const Module& module, const Instance& instance, const Claim& claim,
                      const z3::model& model) {
  constexpr int kDigits = 24;
  Assignment assignment;
  for (const Claim::Unknown& unknown : claim.unknowns) {
    // What is asked of a constant has one right answer, which the trial works out.
    const auto question = std::ranges::find(instance.questions, unknown.param, &Instance::Question::answer);
    if (question != instance.questions.end() && instance.is_folded(question->first)) continue;

    const TypeInfo& type = module.types[instance.body[unknown.param].type];
    const z3::expr value = model.eval(unknown.value, true);
    const uint64_t bits =
        value.is_bool() ? uint64_t{value.is_true()}
        : value.is_bv()
            ? value.get_numeral_uint64()
            : encode_float(std::strtod(value.get_decimal_string(kDigits).c_str(), nullptr), type.bits);
    Cell& cell = assignment[unknown.param].emplace_back(known_cell(type, bits));
    if (model.eval(unknown.is_poison, true).is_true()) cell.certainty = Certainty::undefined;
  }
  return assignment;
}

}  // namespace satura
