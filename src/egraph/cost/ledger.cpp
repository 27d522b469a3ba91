#include "egraph/cost/ledger.h"

#include <utility>

#include "ir/types.h"

namespace satura {

template <int kChange>
void Ledger::count(StepId first, Use first_use) {
  // It goes straight on to the last operand, so chains need no stack.
  for (Reference next{first, first_use}; next.step || !stack_.empty();) {
    if (!next.step) {
      next = stack_.back();
      stack_.pop_back();
    }
    const auto [id, use] = std::exchange(next, {});
    counted_.push_back({id, use, kChange});
    Step& step = steps_[id];
    if (step.is_watched) journal_.push_back({id, kChange});
    uint32_t& users = step.users[static_cast<size_t>(use)];
    users += kChange;
    if (users != (kChange > 0 ? 1 : 0)) continue;
    if (step.is_wire) {
      next = {step.operands[0], use};
      continue;
    }

    const unsigned uses =
        (step.users[0] != 0 ? 1 : 0) | (step.users[1] != 0 ? 2 : 0) | (step.users[2] != 0 ? 4 : 0);
    const unsigned other_uses = uses & ~Step::bit(use);
    if ((Step::bit(use) & step.free_for) == 0 && (other_uses & ~step.free_for) == 0) {
      total_.price += kChange * step.price;
      total_.instructions += kChange * step.instructions;
    }
    if (other_uses != 0) continue;
    next = {step.operands[0], step.first_use};
    for (const StepId operand : std::span(step.operands).subspan(1)) {
      if (!operand) continue;
      if (next.step) stack_.push_back(next);
      next = {operand};
    }
  }
}

void Ledger::need(StepId step) {
  count<1>(step, Use::plain);
  commit();
}

template <int kChange>
void Ledger::count_through(StepId wire, StepId source) {
  for (size_t use = 0; use < Step::kUses; ++use) {
    if (steps_[wire].users[use] > 0) count<kChange>(source, static_cast<Use>(use));
  }
}

// The new references come first, so that what both forms need is never let go.
void Ledger::redirect(std::span<const StepId> wires, std::span<const StepId> sources) {
  const size_t first = redirected_.size();
  for (size_t i = 0; i < wires.size(); ++i) {
    redirected_.push_back({wires[i], std::exchange(steps_[wires[i]].operands[0], sources[i])});
    count_through<1>(wires[i], sources[i]);
  }
  for (const auto& [wire, old_source] : std::span(redirected_).subspan(first))
    count_through<-1>(wire, old_source);
}

void Ledger::roll_back(const Mark& to) {
  for (const auto& [step, use, change] : std::span(counted_).subspan(to.counted))
    steps_[step].users[static_cast<size_t>(use)] -= change;
  work_ += 2 * (counted_.size() - to.counted);
  counted_.resize(to.counted);
  for (; redirected_.size() > to.redirected; redirected_.pop_back())
    steps_[redirected_.back().wire].operands[0] = redirected_.back().old_source;
  journal_.resize(to.journal);
  total_ = to.total;
}

void Ledger::commit() {
  work_ += counted_.size();
  counted_.clear();
  redirected_.clear();
  journal_.clear();
}

}  // namespace satura
