#include "egraph/classes.h"

#include <algorithm>

namespace satura {

void Classes::collect_forms(Value node, std::vector<Form>& forms) {
  nodes_.grow_to(graph_.body().values().past());
  nodes_[node].epoch = ++epoch_;
  size_t next = forms.size();
  for (forms.push_back({node, WayId(0)}); next < forms.size(); ++next) {
    const Form from = forms[next];
    for (WayId id = graph_.first_way(from.node); id; id = graph_[id].next) {
      ++visits_;
      const Way& way = graph_[id];
      if (std::exchange(nodes_[way.node].epoch, epoch_) != epoch_)
        forms.push_back({way.node, std::max(from.latest, id), from.is_equal && way.is_equal});
    }
  }
}

std::optional<std::pair<Classes::Form, Classes::Form>> Classes::common_form(Value a, Value b) {
  scratch_.clear();
  collect_forms(b, scratch_);
  const size_t count = scratch_.size();
  collect_forms(a, scratch_);
  for (const Form& form : std::span(scratch_).first(count)) {
    if (nodes_[form.node].epoch == epoch_)
      return std::pair(*std::ranges::find(std::span(scratch_).subspan(count), form.node, &Form::node), form);
  }
  return std::nullopt;
}

// Each member must be visible where the others are, and allow what they allow.
bool Classes::may_share_class(Value node, Value other) const {
  if (graph_.anchor(node) != graph_.anchor(other) || graph_[node].flags.has(flag::kRelaxed)) return false;
  if (!graph_.is_computed(other)) return !graph_[node].flags.has_any(flag::kFloatFreedoms);
  return graph_[node].flags - flag::kSigned == graph_[other].flags - flag::kSigned;
}

bool Classes::leads_to(Value node, Value other) {
  if (!graph_.first_way(node)) return false;
  scratch_.clear();
  collect_forms(node, scratch_);
  return std::ranges::count(scratch_, other, &Form::node) != 0;
}

bool Classes::add(Value node, Value other, bool is_equal, const Derivation& derivation) {
  if (leader(node) == leader(other)) return false;
  const bool is_alike = may_share_class(node, other);
  is_equal &= is_alike;
  if (!graph_.offer(node, other, derivation, is_equal)) return false;
  if (is_equal && graph_.is_computed(other)) graph_.offer(other, node, derivation, true);
  if (is_equal || (is_alike && leads_to(other, node))) {
    merges_.emplace_back(node, other);
  } else if (other < node) {
    reductions_.emplace_back(node, other);
  }
  return true;
}

void Classes::rebuild(size_t node_limit) {
  while (true) {
    for (; first_unlisted_ < graph_.body().values().past(); first_unlisted_ = first_unlisted_.next())
      list_uses(first_unlisted_);
    for (const auto& [a, b] : std::exchange(merges_, {})) merge(leader(a), leader(b));
    if ((repairs_.empty() && reductions_.empty()) || graph_.body().size() >= node_limit) return;
    for (const auto& [node, other] : std::exchange(reductions_, {}))
      reduce_users(leader(node), leader(other));
    std::ranges::sort(repairs_);
    for (const Value node : std::exchange(repairs_, {})) repair(node);
  }
}

void Classes::list_uses(Value user) {
  nodes_.grow_to(user);
  if (graph_.is_original(user) ? graph_.users(user) == 0 || !graph_.is_computed(user)
                               : !graph_.is_computed(user))
    return;
  for (const Value arg : graph_[user].args()) {
    Node& operand = nodes_[arg];
    operand.last_use = uses_.add({user, operand.last_use});
    if (operand.leader) repairs_.push_back(user);
  }
}

void Classes::merge(Value a, Value b) {
  if (a == b) return;
  const auto rank = [&](Value node) { return std::pair(graph_.is_computed(node), node); };
  if (rank(b) < rank(a)) std::swap(a, b);
  nodes_[b].leader = a;
  for_each_user(b, [&](Value user) { repairs_.push_back(user); });
  // The floats of a class may differ in their rounding, so each keeps its own facts.
  if (graph_.type_of(a).sort == Sort::integer && graph_.builder().facts().learn_from(a, b)) spread_facts(a);
}

// Each user is asked once, since a cycle could narrow a range one step at a time.
void Classes::spread_facts(Value narrowed) {
  ValueFacts& facts = graph_.builder().facts();
  ++epoch_;
  for (SmallVector<Value> stack = {narrowed}; !stack.empty();) {
    const Value next = stack.back();
    stack.pop_back();
    for_each_user(next, [&](Value user) {
      ++visits_;
      if (std::exchange(nodes_[user].epoch, epoch_) == epoch_) return;
      informed_.push_back(user);
      if (graph_.type_of(user).sort != Sort::integer || !facts.derive_again(user)) return;
      facts.learn_from(leader(user), user);
      stack.push_back(leader(user));
    });
  }
}

// Builds the node again with `replaced(operand)` for each operand. Returns whether the result is of the same
// shape.
template <class Replaced>
bool Classes::build_again(Value node, bool is_equal, Replaced replaced) {
  const Inst inst = graph_[node];
  // An op that can trap floats only because its own operands have shown it to be safe.
  if (nodes_[node].is_stale || has(inst.op, kTraps)) return false;
  SmallVector<Value, kMaxArity> args;
  SmallVector<Detour, kMaxArity> detours;
  for (const Value arg : inst.args()) {
    args.push_back(replaced(arg));
    if (args.back() != arg) detours.push_back({arg, args.back()});
  }
  const size_t first_rewrite = graph_.rules().history().size();
  const Value other = graph_.builder().build(inst, args);
  add(node, other, is_equal && graph_.rules().are_equalities_since(first_rewrite),
      {kCongruence, detours, first_rewrite});
  return other != node && first_rewrite == graph_.rules().history().size();
}

// What the builder has simplified shows a pattern less than the node does, so then the node stays in sight.
void Classes::repair(Value node) {
  if (build_again(node, true, [&](Value arg) { return leader(arg); })) nodes_[node].is_stale = true;
}

void Classes::reduce_users(Value node, Value other) {
  SmallVector<Value> users;
  if (node != other) for_each_user(node, [&](Value user) { users.push_back(user); });
  for (const Value user : users)
    build_again(user, false, [&](Value arg) { return arg == node ? other : arg; });
}

}  // namespace satura
