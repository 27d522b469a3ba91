#include "egraph/generate/regroup.h"

#include <algorithm>

#include "analysis/float_limits.h"
#include "egraph/generate/generators.h"
#include "egraph/generate/synthesis.h"
#include "support/last_first.h"

namespace satura {
namespace {

constexpr uint32_t kMostTerms = 24;

// Multiplying out `(1.0 - t) * 1e6` would leave terms that cancel.
bool has_large_offset(const Polynomial& polynomial) {
  return polynomial.flags.has(flag::kMayRound) &&
         std::ranges::any_of(polynomial.terms, [](const Product& term) {
           return term.factors.empty() && term.scale.largest() > float_limit::kLargestOffset;
         });
}

}  // namespace

void Regrouper::run() {
  const bool is_first = !first_unseen_;
  candidates_.clear();
  splits_.clear();
  is_inner_.grow_to(graph_.body().values().past());
  collect_new_roots();
  // Users come first, so that only the root of each tree is flattened.
  for (const Value value : last_first(graph_.focus().values)) {
    if (!is_first) break;
    if (is_inner_[value] == 0 && (flattener_.can_open(value) || flattener_.can_open_a_way(value)))
      collect(value);
  }
  for (const Candidate& candidate : last_first(candidates_)) {
    if (graph_.body().size() < node_limit_) offer(candidate);
  }
  for (const auto& [root, mixed] : last_first(splits_)) {
    if (graph_.body().size() < node_limit_) split_lanes(root, mixed);
  }
  first_unseen_ = graph_.body().values().past();
}

// What rules have made as the operand of another kind of op.
void Regrouper::collect_new_roots() {
  for (const Value node : HandleRange(first_unseen_ ? first_unseen_ : graph_.originals().past(),
                                      graph_.body().values().past())) {
    if (!is_arithmetic(graph_[node].op) || flattener_.can_open(node)) continue;
    for (const Value arg : graph_[node].args()) {
      if (!graph_.is_original(arg) && flattener_.can_open(arg) && std::exchange(is_inner_[arg], 1) == 0)
        collect(arg);
    }
  }
}

void Regrouper::collect(Value root) {
  keys_.clear();
  Reach reach{.most_terms = kMostTerms};
  Flattener::Leads leads = add(root, reach);
  if (graph_.is_original(root) && !budget_.regroups_subtrees) {
    for (const Value node : flattener_.opened()) is_inner_[node] = 1;
  }
  reach.spread = Spread::constants;
  if (leads.spreading_constants) leads = add(root, reach);
  if (leads.mixed.value) splits_.emplace_back(root, leads.mixed);
  // An integer has no scalar that could leave a vector, so looking as far seldom pays.
  const uint32_t most_levels = budget_.shared_levels - (graph_.type_of(root).sort == Sort::integer ? 1 : 0);
  while (true) {
    const bool may_expand = reach.shared_levels == 0 || budget_.regroups_subtrees;
    if (leads.spreading_everything && may_expand)
      add(root, {reach.most_terms, reach.shared_levels, Spread::everything});
    if (!leads.more_shared_levels || ++reach.shared_levels > most_levels) return;
    leads = add(root, reach);
  }
}

Flattener::Leads Regrouper::add(Value root, const Reach& reach) {
  Polynomial polynomial = flattener_.flatten(Factor::whole(root, graph_.type_of(root).lanes), reach);
  const uint64_t key = polynomial.key();
  if (polynomial.operations > 0 && !has_large_offset(polynomial) && std::ranges::count(keys_, key) == 0) {
    keys_.push_back(key);
    if (reach.spread != Spread::everything) pairs_.count(polynomial, root);
    if (polynomial.operations > 1) candidates_.push_back({root, std::move(polynomial), reach});
  }
  return flattener_.leads();
}

std::string_view Regrouper::name_of(const Candidate& candidate) const {
  if (graph_.type_of(candidate.root).sort == Sort::integer) return generator::kRegroupIntegers;
  if (candidate.reach.shared_levels > 0) return generator::kRegroupShared;
  return candidate.reach.spread == Spread::nothing ? generator::kRegroup : generator::kDistribute;
}

void Regrouper::offer(const Candidate& candidate) {
  const Polynomial& polynomial = candidate.polynomial;
  SynthesisStyle style{.merges_divisors = candidate.reach.spread != Spread::nothing};
  Maker maker(graph_, candidate.root, polynomial.flags);
  maker.rest_on(polynomial.grounds);
  maker.offer(synthesize(graph_, maker, polynomial, style), name_of(candidate));
  if (candidate.reach.spread == Spread::everything || !pairs_.has_common_pair(polynomial)) return;
  style.pairs = &pairs_;
  maker.offer(synthesize(graph_, maker, polynomial, style), generator::kSharePairs);
}

// The lanes that take `mixed` from one source are regrouped together, apart from the others.
void Regrouper::split_lanes(Value root, const Factor& mixed) {
  if (graph_.type_of(root).sort != Sort::floating) return;
  const Inst swizzle = graph_[mixed.value];
  std::array<ValueLane, kWidestVector> results;
  SmallVector<Polynomial, kWidestVector> parts;
  Flags flags = graph_[root].flags;
  for (uint32_t first = 0; first < mixed.count; ++first) {
    if (results[first].value) continue;
    LaneMap lanes;
    uint32_t count = 0;
    for (uint32_t lane = first; lane < mixed.count; ++lane) {
      if (swizzle.arg(mixed.lane(lane)) != swizzle.arg(mixed.lane(first))) continue;
      results[lane] = {Value(parts.size()), count};
      lanes.set(count++, lane);
    }
    parts.push_back(flattener_.flatten(Factor::of(root, lanes, count), {kMostTerms, 0, Spread::constants}));
    if (has_large_offset(parts.back())) return;
    flags = stricter(flags, parts.back().flags);
  }
  if (parts.size() < 2) return;

  Maker maker(graph_, root, flags);
  SmallVector<Value, kWidestVector> values;
  for (const Polynomial& part : parts) {
    maker.rest_on(part.grounds);
    values.push_back(synthesize(graph_, maker, part, {.merges_divisors = true}));
  }
  const std::span lanes = std::span(results).first(mixed.count);
  for (ValueLane& lane : lanes) lane.value = values[lane.value.index];
  maker.offer(maker.gather(lanes), generator::kSplitLanes);
}

}  // namespace satura
