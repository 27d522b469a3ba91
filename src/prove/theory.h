// The symbols of one question to the solver, and what is known of them.
#pragma once

#include <z3++.h>

#include <string>
#include <vector>

#include "prove/axioms.h"

namespace satura {

class Theory {
 public:
  Theory(z3::context& context, bool is_over_reals)
      : context_(context), is_over_reals_(is_over_reals), facts_(context) {}

  z3::context& context() const { return context_; }
  bool is_over_reals() const { return is_over_reals_; }

  // Names repeat from one theory to the next, so that equal questions are the same term.
  z3::expr fresh(const z3::sort& sort);
  void assume(const z3::expr& fact) { facts_.push_back(fact); }
  // A function of which nothing is known but that equal operands give equal results.
  z3::expr opaque(const std::string& name, const std::vector<z3::expr>& operands, const z3::sort& sort);
  // Nearest even or towards zero: a module may ask for either, at each width.
  z3::expr rounding_mode(uint32_t bits) const;

  // Over the reals. Outside its domain, each gives any number.
  z3::expr reciprocal(const z3::expr& x);
  z3::expr root(const z3::expr& x);
  z3::expr floor(const z3::expr& x);
  z3::expr elementary(Op op, const z3::expr& x, const z3::expr& y);
  z3::expr radians_per_degree();

  // All that was assumed, and the axioms for the points that were mentioned.
  z3::expr facts();

 private:
  using Power = axioms::Power<z3::expr>;
  using Angle = axioms::Angle<z3::expr>;
  struct Application {
    std::string name;
    std::vector<z3::expr> operands;
    z3::expr result;
  };

  z3::expr real_function(const std::string& name, const z3::expr& x);
  z3::expr exp2(const z3::expr& x);
  z3::expr log2(const z3::expr& y);
  z3::expr log2_e();
  Angle angle(const z3::expr& x);
  void add_multiples();
  template <class Point>
  void state_axioms(const std::vector<Point>& points);

  z3::context& context_;
  bool is_over_reals_;
  z3::expr_vector facts_;
  int symbols_ = 0;
  std::vector<Application> applications_;
  std::vector<Power> powers_;
  std::vector<Angle> angles_;
};

// With every product multiplied out, so that equal polynomials are mostly the same term.
z3::expr expanded(const z3::expr& term);

}  // namespace satura
