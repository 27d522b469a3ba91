#include "egraph/generate/polynomial.h"

#include <algorithm>
#include <cmath>

namespace satura {
namespace {

template <class Combine>
Scale lanewise(const Scale& a, const Scale& b, Combine combine) {
  Scale result{};
  std::ranges::transform(a.lanes, b.lanes, result.lanes.begin(), combine);
  return result;
}

}  // namespace

Factor Factor::of(Value value, LaneMap lanes, uint32_t count) {
  if (lanes == LaneMap::splat(lanes[0], count)) return {value, static_cast<uint16_t>(lanes[0])};
  return {value, static_cast<uint16_t>(lanes.bits()), static_cast<uint8_t>(count)};
}

bool Scale::is_negative() const {
  const auto* first = std::ranges::find_if(lanes, [](double lane) { return lane != 0; });
  return first != lanes.end() && *first < 0;
}

double Scale::largest() const {
  return std::max({std::fabs(lanes[0]), std::fabs(lanes[1]), std::fabs(lanes[2]), std::fabs(lanes[3])});
}

uint64_t Scale::key() const {
  uint64_t hash = 0;
  for (const double lane : lanes)
    hash = hash_mix(hash, std::bit_cast<uint32_t>(static_cast<float>(lane + 0.0)));
  return hash;
}

Scale Scale::operator*(const Scale& other) const { return lanewise(*this, other, std::multiplies()); }
Scale Scale::operator/(const Scale& other) const { return lanewise(*this, other, std::divides()); }
Scale Scale::operator+(const Scale& other) const { return lanewise(*this, other, std::plus()); }

bool Product::is_scalar() const {
  return scale.is_scalar() && std::ranges::all_of(factors, &Factor::is_scalar);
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
