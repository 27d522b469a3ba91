#include "refine/conditions.h"

#include <algorithm>
#include <map>
#include <set>

namespace satura::refine {
namespace {

constexpr size_t kCacheSize = 1 << 16;

uint64_t hash_of(uint32_t a, uint32_t b, uint32_t c) { return hash_mix(hash_mix(hash_mix(1, a), b), c); }

}  // namespace

Conditions::Conditions(Budget& budget) : budget_(budget), nodes_(2), cache_(kCacheSize) {}

Cond Conditions::node(const Node& wanted) {
  if (wanted.yes == wanted.no) return wanted.yes;
  const uint64_t hash = hash_of(wanted.atom.index, wanted.yes.index, wanted.no.index);
  if (const Cond known = interned_.find(hash, [&](Cond other) { return nodes_[other] == wanted; }))
    return known;
  budget_.spend(16);
  const Cond cond = nodes_.add(wanted);
  interned_.insert(hash, cond);
  return cond;
}

Cond Conditions::arm(Cond cond, Term atom, bool truth) const {
  const Node& top = nodes_[cond];
  return top.atom != atom ? cond : truth ? top.yes : top.no;
}

Conditions::Result& Conditions::cached(Cond a, Cond b, Cond c) {
  return cache_[hash_of(a.index, b.index, c.index) % kCacheSize];
}

Cond Conditions::choose(Cond test, Cond yes, Cond no) {
  if (yes == test) yes = kAlways;
  if (no == test) no = kNever;
  if (test == kAlways || yes == no) return yes;
  if (test == kNever) return no;
  if (yes == kAlways && no == kNever) return test;
  Result& known = cached(test, yes, no);
  if (known.a == test && known.b == yes && known.c == no) return known.result;

  budget_.spend(1);
  const Budget::Level level(budget_);
  const Term atom = std::min({nodes_[test].atom, nodes_[yes].atom, nodes_[no].atom});
  const auto given = [&](bool truth) {
    return choose(arm(test, atom, truth), arm(yes, atom, truth), arm(no, atom, truth));
  };
  const Cond result = node({atom, given(true), given(false)});
  known = {test, yes, no, result};
  return result;
}

// The `restrict` of Coudert and Madre.
Cond Conditions::simplify(Cond cond, Cond care) {
  if (care <= kAlways || cond <= kAlways) return cond;
  if (cond == care) return kAlways;
  Result& known = cached(cond, care, {});
  if (known.a == cond && known.b == care && !known.c) return known.result;

  budget_.spend(1);
  const Node top = nodes_[cond], top_care = nodes_[care];
  const Cond if_true = arm(care, top.atom, true), if_false = arm(care, top.atom, false);
  const Cond result = top_care.atom < top.atom ? simplify(cond, either(top_care.yes, top_care.no))
                      : if_true == kNever      ? simplify(top.no, if_false)
                      : if_false == kNever
                          ? simplify(top.yes, if_true)
                          : node({top.atom, simplify(top.yes, if_true), simplify(top.no, if_false)});
  known = {cond, care, {}, result};
  return result;
}

Cond Conditions::project(Cond cond, std::span<const Term> atoms) {
  std::map<Cond, Cond> done = {{kNever, kNever}, {kAlways, kAlways}};
  const auto visit = [&](const auto& self, Cond next) -> Cond {
    if (const auto known = done.find(next); known != done.end()) return known->second;
    budget_.spend(4);
    const Node top = nodes_[next];
    const Cond yes = self(self, top.yes), no = self(self, top.no);
    return done[next] =
               std::ranges::binary_search(atoms, top.atom) ? node({top.atom, yes, no}) : either(yes, no);
  };
  return visit(visit, cond);
}

std::vector<Term> Conditions::atoms_of(Cond cond) const {
  std::set<Term> atoms;
  std::set<Cond> seen;
  for (std::vector work{cond}; !work.empty();) {
    const Cond next = work.back();
    work.pop_back();
    if (next <= kAlways || !seen.insert(next).second) continue;
    budget_.spend(2);
    atoms.insert(nodes_[next].atom);
    work.insert(work.end(), {nodes_[next].yes, nodes_[next].no});
  }
  return {atoms.begin(), atoms.end()};
}

}  // namespace satura::refine
