// Counts in how many expressions two factors, or two terms, occur together. Grouping the most common pair
// first lets those expressions share it.
#pragma once

#include <optional>
#include <utility>

#include "egraph/generate/polynomial.h"

namespace satura {

// A factor or a term, by its hash. A collision costs only a poor proposal.
struct PairMember {
  uint64_t key = 0;
  bool is_negative = false;
};

using PairMembers = SmallVector<PairMember, 12>;

// The factors in order, and then the scale unless it is 1 or -1.
PairMembers members_of(const Product& product);
PairMembers members_of(const Sum& sum);

class PairCounts {
 public:
  // The polynomials of one root must come together, and count as one.
  void count(const Polynomial& polynomial, Value root);
  // Whether it has a pair that occurs elsewhere, and could be grouped in another way.
  bool has_common_pair(const Polynomial& polynomial) const;
  // None unless a pair occurs twice.
  std::optional<std::pair<size_t, size_t>> most_common(const PairMembers& members) const;

 private:
  using EntryId = Handle<struct PairTag>;
  struct Entry {
    uint64_t key;
    Value last_root;
    uint32_t count;
  };

  void count(const PairMembers& members, Value root);
  EntryId find(uint64_t key) const;

  InternTable<EntryId> index_{128};
  Table<EntryId, Entry> entries_;
};

}  // namespace satura
