// Arithmetic as a flat sum of products, in which order and grouping are forgotten. Associativity,
// commutativity and distribution would explode as rules; here they cost one walk.
#pragma once

#include <algorithm>
#include <array>
#include <boost/container/static_vector.hpp>
#include <functional>

#include "egraph/generate/maker.h"

namespace satura {

constexpr uint32_t kMostFactors = 10;

// Lanes of a value. One lane alone stands for all.
struct Factor {
  static Factor of(Value value, LaneMap lanes, uint32_t count) {
    if (lanes == LaneMap::splat(lanes[0], count)) return {value, static_cast<uint16_t>(lanes[0])};
    return {value, static_cast<uint16_t>(lanes.bits()), static_cast<uint8_t>(count)};
  }
  static Factor whole(Value value, uint32_t count) { return of(value, LaneMap::identity(count), count); }
  bool is_scalar() const { return count == 1; }
  uint32_t lane(uint32_t i) const { return is_scalar() ? lanes : LaneMap(lanes)[i]; }
  uint64_t key() const { return std::bit_cast<uint64_t>(*this); }
  bool operator==(const Factor&) const = default;

  Value value;
  uint16_t lanes = 0;
  uint8_t count = 1;
  bool is_divisor = false;
};

// A constant for each lane. Lanes that the polynomial lacks repeat the first.
struct Scale {
  static Scale all(double value) { return {{value, value, value, value}}; }
  bool is_scalar() const { return lanes[0] == lanes[1] && lanes[0] == lanes[2] && lanes[0] == lanes[3]; }
  bool is_unit() const { return (lanes[0] == 1 || lanes[0] == -1) && is_scalar(); }
  // In the first lane that is not zero.
  bool is_negative() const {
    for (const double lane : lanes) {
      if (lane != 0) return lane < 0;
    }
    return false;
  }
  Scale magnitude() const { return is_negative() ? *this * all(-1) : *this; }
  double largest() const;
  uint64_t key() const;
  template <class Combine>
  Scale lanewise(const Scale& other, Combine combine) const {
    const auto lane = [&](size_t i) { return combine(lanes[i], other.lanes[i]); };
    return {{lane(0), lane(1), lane(2), lane(3)}};
  }
  Scale operator*(const Scale& other) const { return lanewise(other, std::multiplies()); }
  Scale operator/(const Scale& other) const { return lanewise(other, std::divides()); }
  Scale operator+(const Scale& other) const { return lanewise(other, std::plus()); }
  bool operator==(const Scale&) const = default;

  std::array<double, kWidestVector> lanes;
};

struct Product {
  bool is_scalar() const { return scale.is_scalar() && std::ranges::all_of(factors, &Factor::is_scalar); }
  // Whether it takes no multiplication.
  bool is_bare() const {
    return factors.empty() || (factors.size() == 1 && scale.is_unit() && !factors[0].is_divisor);
  }
  // The same in any order of the factors, and for either sign.
  uint64_t key() const;

  Scale scale = Scale::all(1);
  boost::container::static_vector<Factor, kMostFactors> factors;
};

using Sum = SmallVector<Product, 4>;

struct Polynomial {
  // The same in any order of the terms and factors.
  uint64_t key() const;

  Sum terms;
  uint32_t lanes = 1;
  Flags flags;              // What all its instructions allow.
  uint32_t operations = 0;  // The instructions that it stands for.
  Grounds grounds;
};

}  // namespace satura
