#include "refine/doubts.h"

#include <algorithm>
#include <cmath>

#include "refine/numbers.h"

namespace satura::refine {

DoubtSets::DoubtSets(Budget& budget, Conditions& conditions, Terms& terms)
    : budget_(budget), conditions_(conditions), terms_(terms) {
  of({});
}

Cond DoubtSets::when(Doubts set, const Concern& concern) const {
  const auto found = std::ranges::lower_bound(sets_[set], concern, {}, &Doubt::concern);
  return found != sets_[set].end() && found->concern == concern ? found->when : kNever;
}

Doubts DoubtSets::of(std::vector<Doubt> doubts) {
  budget_.spend(1 + doubts.size());
  if (!std::ranges::is_sorted(doubts)) std::ranges::sort(doubts);
  std::vector<Doubt> set;
  for (const Doubt& doubt : doubts) {
    if (doubt.when == kNever || doubt.concern.cond == kNever) continue;
    if (set.empty() || set.back().concern != doubt.concern) {
      set.push_back(doubt);
    } else {
      set.back().when = conditions_.either(set.back().when, doubt.when);
    }
  }
  uint64_t hash = 1;
  for (const auto& [concern, when] : set)
    hash = hash_mix(hash_mix(hash, uint64_t{concern.term.index} << 32 | concern.cond.index), when.index);
  if (const Doubts known = interned_.find(hash, [&](Doubts other) { return sets_[other] == set; }))
    return known;
  budget_.spend(32 + 8 * set.size());
  const Doubts added = sets_.add(std::move(set));
  interned_.insert(hash, added);
  return added;
}

Doubts DoubtSets::join(Doubts a, Doubts b) {
  if (b < a) std::swap(a, b);
  if (a == b || a == kNoDoubts) return b;
  const auto [entry, is_new] = joins_.try_emplace({a, b});
  if (!is_new) return entry->second;
  std::vector<Doubt> all(sets_[a].size() + sets_[b].size());
  std::ranges::merge(sets_[a], sets_[b], all.begin());
  return entry->second = of(std::move(all));
}

Doubts DoubtSets::within(Doubts set, Cond cond) {
  if (set == kNoDoubts || cond == kAlways) return set;
  const auto [entry, is_new] = restrictions_.try_emplace({set, cond});
  if (!is_new) return entry->second;
  std::vector<Doubt> doubts = sets_[set];
  for (Doubt& doubt : doubts) doubt.when = conditions_.both(doubt.when, cond);
  return entry->second = of(std::move(doubts));
}

Lane DoubtSets::undefined(Format format) { return {terms_.constant(format, 0), of({Doubt()})}; }

Lane DoubtSets::as_cut(Lane lane, bool is_operand) {
  lane.is_relaxed = false;
  const Format format = terms_[lane.term].format;
  if (format.bits != 32) return lane;
  std::vector<Doubt> cuts;
  for (const auto& [when, leaf] : terms_.cases_of(lane.term)) {
    const std::optional<uint64_t> bits = terms_.bits_of(leaf);
    const std::optional<double> value = terms_.value_of(leaf);
    const bool survives =
        value ? is_representable(*value, 16) ||
                    (is_operand && std::abs(*value) <= 0x1p14 && std::abs(*value) >= 0x1p-14)
              : bits && !format.is_float() && (*bits < 0x8000 || (is_operand && *bits >= 0xffff8000));
    if (survives) continue;
    cuts.push_back({{Flaw::cut, leaf}, when});
    cut_terms_.insert(leaf);
  }
  lane.doubts = join(lane.doubts, of(std::move(cuts)));
  return lane;
}

Lane DoubtSets::choose(std::span<const LaneCase> cases, Cond guard) {
  const Lane& first = cases[0].lane;
  if (std::ranges::all_of(cases, [&](const LaneCase& one) { return one.lane == first; })) return first;
  // A constant is as good at either precision.
  const auto is_full = [&](const LaneCase& one) {
    return !one.lane.is_relaxed && !terms_.bits_of(one.lane.term);
  };
  const bool is_relaxed = std::ranges::none_of(cases, is_full) &&
                          std::ranges::any_of(cases, [](const LaneCase& one) { return one.lane.is_relaxed; });
  const bool shares_doubts =
      std::ranges::all_of(cases, [&](const LaneCase& one) { return one.lane.doubts == first.doubts; });
  Lane result{.doubts = shares_doubts ? first.doubts : kNoDoubts, .home = guard, .is_relaxed = is_relaxed};
  std::vector<Case> defined;
  for (const auto& [when, lane] : cases) {
    if (!shares_doubts) result.doubts = join(result.doubts, within(lane.doubts, when));
    if (lane.is_relaxed && !is_relaxed)
      result.doubts = join(result.doubts, within(as_cut({lane.term}).doubts, when));
    if (where_undefined(lane.doubts) != kAlways) defined.push_back({when, lane.term});
  }
  result.term = defined.empty() ? first.term : terms_.choice(defined);
  return result;
}

Term DoubtSets::observed(const Lane& lane) {
  return terms_.make(Kind::observed, kToken, {lane.term}, in_full(lane).doubts.index);
}

Lane DoubtSets::lane_of(Term observed) const {
  return {terms_[observed].args[0], Doubts(terms_[observed].payload)};
}

}  // namespace satura::refine
