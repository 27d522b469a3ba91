#include "egraph/generate/pairs.h"

#include <algorithm>

namespace satura {
namespace {

uint64_t key_of(const PairMember& a, const PairMember& b) {
  const auto [low, high] = std::minmax(a.key, b.key);
  return hash_mix(hash_mix(a.is_negative == b.is_negative ? 1 : 2, low), high);
}

}  // namespace

PairMembers members_of(const Product& product) {
  PairMembers members;
  for (const Factor& factor : product.factors) members.push_back({factor.key()});
  if (!product.scale.is_unit()) members.push_back({product.scale.magnitude().key()});
  return members;
}

PairMembers members_of(const Sum& sum) {
  PairMembers members;
  for (const Product& term : sum) {
    members.push_back({term.key(), term.scale.is_negative()});
  }
  return members;
}

PairCounts::EntryId PairCounts::find(uint64_t key) const {
  return index_.find(key, [&](EntryId entry) { return entries_[entry].key == key; });
}

void PairCounts::count(const PairMembers& members, Value root) {
  for (size_t i = 1; i < members.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const uint64_t key = key_of(members[i], members[j]);
      if (const EntryId known = find(key)) {
        Entry& entry = entries_[known];
        entry.count += std::exchange(entry.last_root, root) == root ? 0 : 1;
      } else {
        index_.insert(key, entries_.add({key, root, 1}));
      }
    }
  }
}

void PairCounts::count(const Polynomial& polynomial, Value root) {
  for (const Product& term : polynomial.terms) {
    if (!term.is_bare()) count(members_of(term), root);
  }
  if (polynomial.terms.size() > 1) count(members_of(polynomial.terms), root);
}

std::optional<std::pair<size_t, size_t>> PairCounts::most_common(const PairMembers& members) const {
  std::optional<std::pair<size_t, size_t>> best;
  uint32_t best_count = 1;
  for (size_t i = 1; i < members.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const EntryId entry = find(key_of(members[i], members[j]));
      if (!entry || entries_[entry].count <= best_count) continue;
      best = {j, i};
      best_count = entries_[entry].count;
    }
  }
  return best;
}

bool PairCounts::has_common_pair(const Polynomial& polynomial) const {
  if (polynomial.terms.size() > 2 && most_common(members_of(polynomial.terms))) return true;
  return std::ranges::any_of(polynomial.terms, [&](const Product& term) {
    return term.factors.size() + (term.scale.is_unit() ? 0 : 1) > 2 && most_common(members_of(term));
  });
}

}  // namespace satura
