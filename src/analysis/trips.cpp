#include "analysis/trips.h"

#include <algorithm>
#include <array>

#include "analysis/effects.h"
#include "analysis/pointers.h"
#include "eval/evaluate.h"

namespace satura {

TripRunner::TripRunner(Module& module, const Body& body, const Liveness& live)
    : module_(module), body_(body), live_(live), known_(body.size()) {}

TripRunner::Constants TripRunner::first_values(Value loop) const {
  Constants constants;
  for (const Value arg : body_[loop].args()) {
    const bool is_number =
        body_[arg].op == Op::constant && module_.types[body_[arg].type].is_scalar_or_vector();
    constants.push_back(is_number ? body_[arg].global() : Global());
  }
  return constants;
}

Global TripRunner::constant_of(Value value) const {
  if (body_[value].op != Op::constant) return value > loop_ ? known_[value].constant : Global();
  return module_.types[body_[value].type].sort != Sort::none ? body_[value].global() : Global();
}

Global TripRunner::evaluate_swizzle(const Inst& inst) const {
  Lanes lanes{};
  for (size_t i = 0; i < inst.arg_count; ++i) {
    const Global source = constant_of(inst.arg(i));
    if (!source) return {};
    lanes[i] = module_.globals[source].lanes[inst.lanes()[i]];
  }
  return module_.globals.numeric(inst.type, std::span(lanes).first(inst.arg_count));
}

// Knows no more than the folder does, so that unrolled code folds as it did here.
Global TripRunner::evaluate_arithmetic(const Inst& inst) const {
  const TypeInfo& type = module_.types[inst.type];
  if ((inst.op == Op::select || inst.op == Op::band || inst.op == Op::bor) && type.is_scalar()) {
    for (size_t i = 0; i < (inst.op == Op::select ? 1 : 2); ++i) {
      const Global decider = constant_of(inst.arg(i));
      if (decider && inst.op == Op::select) return constant_of(inst.arg(is_true(decider) ? 1 : 2));
      if (decider && is_true(decider) == (inst.op == Op::bor)) return decider;
    }
  }
  for (const Value arg : inst.args()) {
    if (!constant_of(arg)) return {};
  }
  std::array<Datum, kMaxArity> operands;
  for (size_t i = 0; i < inst.arg_count; ++i)
    operands[i] = {&module_.types[body_[inst.arg(i)].type], module_.globals[constant_of(inst.arg(i))].lanes};
  if (!module_.allows_arithmetic(inst.type)) return {};
  const Evaluation result = evaluate(module_, inst.op, type, std::span(operands).first(inst.arg_count));
  if (result.outcome > (inst.flags.has(flag::kInexact) ? Outcome::approximate : Outcome::exact)) return {};
  return module_.globals.numeric(inst.type, std::span(result.lanes).first(type.lanes));
}

void TripRunner::compute(Value value, Trip& trip) {
  const Inst& inst = body_[value];
  Known& known = known_[value] = {};
  if (is_arithmetic(inst.op)) known.constant = evaluate_arithmetic(inst);
  if (inst.op == Op::swizzle) known.constant = evaluate_swizzle(inst);
  if (known.constant) trip.knows_a_truth |= module_.types[inst.type].sort == Sort::boolean;
  if (is_reached_ && !trip.first_way_out && module_.declared_effects(inst).has(effect::kEndsInvocation))
    trip.first_way_out = value;
  const bool is_stable = !inst.is_pinned() || is_merely_guarded(module_, body_, inst);
  known.varies = !is_stable || std::ranges::any_of(
                                   inst.args(), [&](Value arg) { return arg > loop_ && known_[arg].varies; });
  if (inst.op == Op::access && body_[inst.arg(0)].op == Op::variable) {
    known.is_in_local =
        std::ranges::all_of(indices_of(inst), [&](Value index) { return bool{constant_of(index)}; });
  }

  const bool is_local_access =
      (inst.op == Op::load || inst.op == Op::store) && inst.arg(0) > loop_ && known_[inst.arg(0)].is_in_local;
  if (!is_reached_ || known.constant || known.is_in_local || is_local_access) return;
  trip.size += known.varies ? 1 : 0;
}

void TripRunner::follow_marker(Value marker, Trip& trip) {
  const Inst& inst = body_[marker];
  if (has(inst.op, kOpens)) {
    open_.push_back({marker, body_.end_of(marker), is_reached_,
                     inst.op == Op::if_ ? constant_of(inst.arg(0)) : Global()});
    known_[open_.back().end].is_reached = false;
  }
  const Open construct = open_.back();
  if (inst.op == Op::end) {
    open_.pop_back();
    is_reached_ = known_[marker].is_reached;
  } else {
    trip.knows_a_truth |= bool{construct.condition};
    const bool is_taken = !construct.condition || is_true(construct.condition) == (inst.op == Op::if_);
    is_reached_ = construct.was_reached && is_taken;
  }
  if (is_reached_ && !construct.condition && body_[construct.opener].op != Op::block) {
    trip.size += has(inst.op, kOpens) ? 2 : 1;
  }
  for (const Value param : body_.params(marker)) {
    if (inst.op != Op::end || !is_reached_) known_[param] = {};
    known_[param].varies = true;
    trip.size += is_reached_ && live_[param] != 0 && !known_[param].constant && !construct.condition ? 1 : 0;
  }
}

void TripRunner::follow_exit(const Inst& exit, Trip& trip) {
  const Open& target = *std::ranges::lower_bound(open_, exit.link(), {}, &Open::opener);
  const bool is_first = !std::exchange(known_[target.end].is_reached, true);
  trip.size += is_first ? 0 : 1;
  const HandleRange<Value> results = body_.params(target.end);
  for (size_t i = 0; i < results.size(); ++i) {
    Known& param = known_[results[i]];
    const Global brought = constant_of(exit.arg(i));
    param.constant = is_first || param.constant == brought ? brought : Global();
  }
}

Trip TripRunner::run(Value loop, Constants& params) {
  loop_ = loop;
  is_reached_ = true;
  const HandleRange<Value> own = body_.params(loop);
  for (size_t i = 0; i < params.size(); ++i) known_[own[i]] = {.constant = params[i], .varies = true};

  Trip trip;
  for (const Value value : HandleRange(own.past(), body_[loop].link())) {
    const Inst& inst = body_[value];
    if (is_marker(inst.op)) {
      follow_marker(value, trip);
    } else if (!is_terminator(inst.op)) {
      if (inst.op == Op::param || is_leaf(inst.op)) continue;
      known_[value] = {};
      if (live_[value] != 0) compute(value, trip);
    } else if (!std::exchange(is_reached_, false)) {
      continue;
    } else if (inst.op == Op::repeat && inst.link() == loop) {
      trip.may_repeat = true;
      for (size_t i = 0; i < params.size(); ++i) params[i] = constant_of(inst.arg(i));
    } else if (!is_edge_terminator(inst.op) || inst.link() <= loop) {
      if (!trip.first_way_out) trip.first_way_out = value;
    } else if (inst.op == Op::exit) {
      follow_exit(inst, trip);
    }
  }
  return trip;
}

}  // namespace satura
