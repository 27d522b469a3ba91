#include "egraph/generate/polynomial.h"

#include <algorithm>
#include <cmath>

namespace satura {

double Scale::largest() const {
  return std::max({std::fabs(lanes[0]), std::fabs(lanes[1]), std::fabs(lanes[2]), std::fabs(lanes[3])});
}

uint64_t Scale::key() const {
  uint64_t hash = 0;
  for (const double lane : lanes)
    hash = hash_mix(hash, std::bit_cast<uint32_t>(static_cast<float>(lane + 0.0)));
  return hash;
}

uint64_t Product::key() const {
  uint64_t hash = 0;
  for (const Factor& factor : factors) hash += hash_mix(hash_mix(1, factor.key()), 1);
  return hash_mix(hash, scale.magnitude().key());
}

uint64_t Polynomial::key() const {
  uint64_t hash = 0;
  for (const Product& term : terms) hash += term.key();
  return hash;
}

}  // namespace satura
