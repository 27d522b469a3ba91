// Float arithmetic as a flat sum of products, in which order and grouping are forgotten. Associativity,
// commutativity and distribution would explode as rules; here they cost one walk.
#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <optional>
#include <vector>

#include "egraph/graph.h"

namespace satura {

constexpr uint32_t kPolynomialLanes = 4, kMostFactors = 10;

// Lanes of a value. One lane alone stands for all.
struct Factor {
  static Factor of(Value value, LaneMap lanes, uint32_t count);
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
  bool is_scalar() const { return *this == all(lanes[0]); }
  bool is_unit() const { return *this == all(1) || *this == all(-1); }
  bool is_negative() const;  // In the first lane that is not zero.
  Scale magnitude() const { return is_negative() ? *this * all(-1) : *this; }
  double largest() const;
  uint64_t key() const;
  Scale operator*(const Scale& other) const;
  Scale operator/(const Scale& other) const;
  Scale operator+(const Scale& other) const;
  bool operator==(const Scale&) const = default;

  std::array<double, kPolynomialLanes> lanes;
};

struct Product {
  bool is_scalar() const;
  // Whether it takes no multiplication.
  bool is_bare() const {
    return factors.empty() || (factors.size() == 1 && scale.is_unit() && !factors[0].is_divisor);
  }
  // The same in any order of the factors.
  uint64_t key_of_factors() const;

  Scale scale = Scale::all(1);
  boost::container::static_vector<Factor, kMostFactors> factors;
};

using Sum = SmallVector<Product, 4>;

struct Polynomial {
  Value root;
  Sum terms;
  Flags flags;              // What all its instructions allow.
  uint32_t operations = 0;  // The instructions that it stands for.
};

// How far flattening goes.
struct Reach {
  uint32_t most_terms = 0;
  uint32_t shared_levels = 0;  // Of values that have other users.
  bool distributes = false;    // Constants into sums, and reciprocals into products.
};

// Whether the node's flags, and the module's float modes, allow any regrouping.
bool may_regroup(Graph& graph, Value node);
// Whether the instruction may run at 16 bits, where regrouping soon overflows.
bool is_narrow(const Graph& graph, const Inst& inst);

class Flattener {
 public:
  explicit Flattener(Graph& graph) : graph_(graph) {}

  bool can_open(Value node) const;
  Polynomial flatten(Value root, const Reach& reach);

  // Of the last polynomial: the nodes that it took apart, and whether more reach would change it.
  std::span<const Value> opened() const { return opened_; }
  bool met_shared() const { return met_shared_; }
  bool could_distribute() const { return could_distribute_; }

 private:
  // Lanes of a node, and how many shared values lie between it and the root.
  struct Place {
    Factor view;
    uint32_t shared_levels = 0;
  };

  Place operand(const Place& place, size_t i) const;
  bool is_within_reach(const Place& place);
  void open(const Place& place);
  std::optional<Scale> constant_at(const Factor& view) const;
  bool is_whole_number(Value node) const;
  bool must_stay_whole(const Place& sum) const;
  bool takes_scale(const Place& sum) const;
  void add_terms(const Place& place, const Scale& scale);
  void add_factors(const Place& place, bool is_divisor, Product& product);
  void add_product(const Product& product);

  Graph& graph_;
  Reach reach_;
  Polynomial result_;
  uint32_t lanes_ = 1, pending_terms_ = 0, pending_factors_ = 0;
  Place last_factor_;
  std::vector<Value> opened_;
  bool met_shared_ = false, could_distribute_ = false;
};

}  // namespace satura
