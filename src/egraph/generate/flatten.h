// Turns a tree of the e-graph into a polynomial. What may not be regrouped stays whole, as a factor.
#pragma once

#include <optional>
#include <vector>

#include "egraph/generate/polynomial.h"

namespace satura {

// What is multiplied into sums.
enum class Spread : uint8_t {
  nothing,
  constants,  // It also opens what rules have found equal to a sum or product, such as `mix`.
  everything,
};

// How far flattening goes.
struct Reach {
  uint32_t most_terms = 0;
  uint32_t shared_levels = 0;  // Of values that have other users.
  Spread spread = Spread::nothing;
};

class Flattener {
 public:
  // What would have changed the last polynomial.
  struct Leads {
    bool more_shared_levels = false, spreading_constants = false, spreading_everything = false;
    Factor mixed;  // A factor whose lanes are computed in different ways, if there is one.
  };

  explicit Flattener(Graph& graph) : graph_(graph) {}

  bool can_open(Value node) const { return role_of(node) != Role::none; }
  bool can_open_a_way(Value node) const { return bool{open_way(node)}; }
  Polynomial flatten(const Factor& root, const Reach& reach);

  // The nodes that the last polynomial took apart.
  std::span<const Value> opened() const { return opened_; }
  const Leads& leads() const { return leads_; }

 private:
  enum class Role : uint8_t { none, sum, difference, negation, product, quotient, shift, multiply_add };

  // Lanes of a node, and how many shared values lie between it and the root.
  struct Subterm {
    Factor view;
    uint32_t shared_levels = 0;
    Detour detour;  // If it is read in the place of another node.
  };

  // A factor that is a sum, by its position in the product.
  struct InnerSum {
    Subterm subterm;
    size_t position;
  };

  Role role_of(Value node) const;
  Role role_of(const Subterm& subterm) const { return role_of(subterm.view.value); }
  Value open_way(Value node) const;
  Subterm locate(Subterm subterm, Value node) const;
  Subterm operand(const Subterm& subterm, size_t i) const {
    return locate(subterm, graph_[subterm.view.value].arg(i));
  }
  Subterm best_form(const Subterm& subterm);
  bool is_within_reach(const Subterm& subterm);
  void open(const Subterm& subterm);
  std::optional<Scale> constant_at(const Factor& view) const;
  bool take_constant(const Scale& constant, bool is_divisor, Product& product) const;
  void add_terms(const Subterm& written, Product multiplier);
  void add_factors(const Subterm& written, bool is_divisor, Product& product, std::optional<InnerSum>& inner);
  void spread_or_add(Product product, const std::optional<InnerSum>& inner);
  void add_product(const Product& product);

  Graph& graph_;
  Reach reach_;
  Polynomial result_;
  bool is_integer_ = false;
  uint32_t pending_terms_ = 0, pending_factors_ = 0;
  std::vector<Value> opened_;
  Leads leads_;
};

}  // namespace satura
