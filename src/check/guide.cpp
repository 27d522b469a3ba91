#include "check/guide.h"

#include <algorithm>
#include <cmath>

#include "support/bits.h"

namespace satura::check {
namespace {

// Each kind of run has its own allowance, so that those which come later, and got further, have some left.
enum RunKind : uint8_t { kRandom, kGuided, kInconclusive };

uint8_t most_tries(Decision::Kind decision, RunKind run) {
  if (decision == Decision::branch) return run == kRandom ? 6 : run == kGuided ? 12 : 2;
  return run == kInconclusive ? 0 : 2;
}

template <class Number>
void sort_uniquely(std::vector<Number>& numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
}

void add_constant(const TypeInfo& type, uint64_t bits, Dictionary& dictionary) {
  constexpr uint64_t kDrawnAnyway = 8;
  if (type.sort == Sort::integer && bits >= kDrawnAnyway)
    dictionary.integers.push_back(sign_extend(bits, type.bits));
  const double value = type.sort == Sort::floating ? decode_float(bits, type.bits) : 0;
  if (std::isfinite(value) && value != 0) dictionary.floats.push_back(value);
}

}  // namespace

void add_compared_constants(const Module& module, Dictionary& dictionary) {
  for (const Function& function : module.functions) {
    const Body& body = function.body;
    for (const Value value : body.values()) {
      const Inst& inst = body[value];
      if (inst.op == Op::case_) {
        for (const uint64_t label : module.case_labels[CaseLabels(inst.detail())].values)
          dictionary.integers.push_back(label);
      }
      if (!is_arithmetic(inst.op) || !compares(inst.op)) continue;
      for (const Value arg : inst.args()) {
        if (body[arg].op != Op::constant) continue;
        for (const uint64_t lane : module.globals[body[arg].global()].lanes)
          add_constant(module.types[body[arg].type], lane, dictionary);
      }
    }
  }
  sort_uniquely(dictionary.integers);
  sort_uniquely(dictionary.floats);
}

bool Guide::propose(const Run& run, const Cell& operand, uint64_t wanted, std::optional<Arm> arm) {
  std::map<uint64_t, uint64_t> overrides =
      run.inputs.tape->solve(operand, wanted, scramble(run.inputs.seed, ++proposals_));
  if (overrides.empty()) return false;
  Inputs inputs = run.inputs;
  inputs.tape = nullptr;
  for (const auto& [key, bits] : overrides) inputs.overrides[key] = bits;
  if (arm) {
    to_new_code_.push_back({.inputs = std::move(inputs), .arm = *arm});
  } else {
    to_edges_.push_back(std::move(inputs));
  }
  return true;
}

bool Guide::learn_branch(const Run& run, const Decision& decision, bool is_first) {
  const Module& module = run.coverage.program().module();
  const Body& body = module.functions[decision.function].body;
  const Inst& inst = body[decision.instruction];
  const auto if_new = [&](Value marker) -> std::optional<Arm> {
    if (run.coverage.has_entered(decision.function, marker)) return std::nullopt;
    return Arm{.coverage = &run.coverage, .function = decision.function, .marker = marker};
  };
  if (inst.op == Op::if_) {
    const std::optional<Arm> other = if_new(decision.operand.bits != 0 ? inst.link() : decision.instruction);
    return other && propose(run, decision.operand, decision.operand.bits ^ 1, other);
  }

  uint64_t highest = 0;
  Value default_arm;
  for (Value marker = inst.link(); body[marker].op == Op::case_; marker = body[marker].link()) {
    const CaseLabelsInfo& labels = module.case_labels[CaseLabels(body[marker].detail())];
    if (labels.is_default) default_arm = marker;
    std::optional<Arm> arm = if_new(marker);
    for (const uint64_t label : labels.values) {
      highest = std::max(highest, label);
      // A label may have strayed to an arm that another label, or falling through, has reached.
      if (arm || (is_first && wants_edges_))
        propose(run, decision.operand, label, std::exchange(arm, std::nullopt));
    }
  }
  if (const std::optional<Arm> arm = default_arm ? if_new(default_arm) : std::nullopt)
    propose(run, decision.operand, highest + 1, arm);
  return true;
}

bool Guide::learn_threshold(const Run& run, const Decision& decision) {
  const Cell& bound = decision.bound;
  bool has_proposed = false;
  for (const int step : {0, 1, -1}) {
    uint64_t wanted = bound.bits + step;
    if (bound.sort == Sort::floating) {
      // A tie shows nothing where rounding decides it.
      if (step == 0 && decision.operand.error + bound.error > 0) continue;
      const double value = decode_float(bound.bits, bound.width);
      wanted = encode_float(value + step * 0x1p-9 * (value == 0 ? 1 : std::abs(value)), bound.width);
    }
    has_proposed |= propose(run, decision.operand, wanted, std::nullopt);
  }
  return has_proposed;
}

// With `x % (size / 16)` in its way, no run of small numbers gets anywhere. The inputs that get past are kept
// by all the runs that are derived from them.
void Guide::avoid_zero_divisor(const Run& run, const Decision& decision) {
  constexpr uint8_t kMostRepairs = 12;
  if (run.is_conclusive || decision.bound.bits != 0 || decision.operand.bits != 0) return;
  uint8_t& repairs = repairs_[{decision.function, decision.instruction}];
  if (repairs < kMostRepairs && propose(run, decision.operand, 1 + repairs % 2, std::nullopt)) ++repairs;
}

void Guide::learn(const Run& run) {
  const RunKind kind = !run.is_conclusive ? kInconclusive : run.inputs.overrides.empty() ? kRandom : kGuided;
  for (const Trace& trace : run.traces) {
    for (const Decision& decision : trace.decisions) {
      if (decision.kind == Decision::hazard && !run.is_changed) {
        avoid_zero_divisor(run, decision);
        continue;
      }
      if (decision.kind != Decision::branch && !wants_edges_) continue;
      const RunKind counted_as = decision.kind != Decision::branch && kind == kGuided ? kRandom : kind;
      uint8_t& tries =
          tries_[{run.is_changed, decision.function, decision.instruction, decision.number, counted_as}];
      if (tries >= most_tries(decision.kind, kind)) continue;
      const bool has_proposed = decision.kind == Decision::branch
                                    ? learn_branch(run, decision, tries == 0 && kind != kInconclusive)
                                : decision.kind == Decision::threshold
                                    ? learn_threshold(run, decision)
                                    : propose(run, decision.operand, decision.bound.bits, std::nullopt);
      if (has_proposed) ++tries;
    }
  }
}

std::optional<Inputs> Guide::next() {
  while (!to_new_code_.empty()) {
    Proposal proposal = std::move(to_new_code_.front());
    to_new_code_.pop_front();
    const Arm& arm = proposal.arm;
    if (!arm.coverage->has_entered(arm.function, arm.marker)) return std::move(proposal.inputs);
  }
  if (to_edges_.empty()) return std::nullopt;
  Inputs inputs = std::move(to_edges_.front());
  to_edges_.pop_front();
  return inputs;
}

}  // namespace satura::check
