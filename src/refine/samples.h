// Every term's value on a few made-up inputs. They only say what is worth trying: nothing is proved by them.
#pragma once

#include <array>
#include <bit>

#include "refine/terms.h"

namespace satura::refine {

constexpr uint32_t kSamples = 32;
using Mask = uint32_t;  // A bit for each sample.
constexpr Mask kAllSamples = ~Mask{0};

class Samples {
 public:
  // A float is held as the bits of a double, and is NaN where it tells nothing.
  using Row = std::array<uint64_t, kSamples>;

  Samples(const Terms& terms, const Conditions& conditions) : terms_(terms), conditions_(conditions) {}

  const Row& operator[](Term term) {
    if (rows_.size() <= term.index) catch_up(term);
    return rows_[term];
  }
  double real(Term term, uint32_t sample) { return std::bit_cast<double>((*this)[term][sample]); }
  Mask mask(Cond cond);
  // The samples on which two terms of one format may be equal.
  Mask agreement(Term a, Term b);

  // The relative difference up to which floats are taken to agree.
  static double tolerance(Format format) { return format.bits == 16 ? 2e-2 : 1e-4; }

 private:
  void catch_up(Term term);
  Row compute(Term term);
  uint64_t compute_arithmetic(const Node& node, uint32_t sample) const;
  uint64_t compute_unknown(const Node& node, uint64_t key, uint32_t sample) const;
  uint64_t compute_symbol(const Node& node, uint32_t sample) const;

  const Terms& terms_;
  const Conditions& conditions_;
  StableTable<Term, Row> rows_;
  Table<Cond, std::optional<Mask>> masks_;
};

}  // namespace satura::refine
