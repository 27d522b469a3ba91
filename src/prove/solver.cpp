#include "prove/solver.h"

#include <algorithm>
#include <set>

#include "prove/integers.h"
#include "prove/theory.h"
#include "support/bits.h"

namespace satura {
namespace {

// In the solver's own count of steps, so that the same attempts succeed on any machine.
constexpr unsigned kLittleWork = 200'000, kMuchWork = 4'000'000;

// The outermost terms that pass the test.
template <class Test>
z3::expr_vector terms_where(const z3::expr& formula, Test test) {
  z3::expr_vector found(formula.ctx());
  std::set<unsigned> seen;
  for (std::vector work{formula}; !work.empty();) {
    const z3::expr term = work.back();
    work.pop_back();
    if (!term.is_app() || !seen.insert(term.id()).second) continue;
    if (test(term, term.decl().decl_kind())) {
      found.push_back(term);
      continue;
    }
    for (unsigned i = 0; i < term.num_args(); ++i) work.push_back(term.arg(i));
  }
  return found;
}

bool has_wide_products(const z3::expr& formula) {
  const auto is_wide = [](const z3::expr& term, Z3_decl_kind kind) {
    const bool is_product = kind == Z3_OP_BMUL && !term.arg(0).is_numeral();
    const bool is_quotient = (kind == Z3_OP_BUDIV || kind == Z3_OP_BSDIV) && !term.arg(1).is_numeral();
    return (is_quotient || (is_product && !term.arg(1).is_numeral())) && term.get_sort().bv_size() > 8;
  };
  return !terms_where(formula, is_wide).empty();
}

// Whether the translation to integers keeps enough of it to be worth a try.
bool has_no_bit_logic(const z3::expr& formula) {
  const auto is_logic = [](const z3::expr&, Z3_decl_kind kind) {
    return kind == Z3_OP_BAND || kind == Z3_OP_BOR || kind == Z3_OP_BXOR || kind == Z3_OP_BSHL ||
           kind == Z3_OP_BLSHR || kind == Z3_OP_BASHR;
  };
  return terms_where(formula, is_logic).empty();
}

// Whether it is plainly false once the condition of a select is known.
bool fails_on_both_arms(const z3::expr& formula) {
  const z3::expr_vector choices = terms_where(formula, [](const z3::expr& term, Z3_decl_kind kind) {
    return kind == Z3_OP_ITE && (term.is_bv() || term.arg(0).is_const()) &&
           term.get_sort().sort_kind() != Z3_ROUNDING_MODE_SORT;
  });
  const auto fails_if = [&](bool truth) {
    z3::expr_vector from(formula.ctx()), to(formula.ctx());
    from.push_back(choices[0].arg(0));
    to.push_back(formula.ctx().bool_val(truth));
    return expanded(z3::expr(formula).substitute(from, to)).is_false();
  };
  return !choices.empty() && fails_if(true) && fails_if(false);
}

// A shift to the left is a product, which multiplying out can move past other factors.
z3::expr with_shifts_as_products(z3::expr formula) {
  const z3::expr_vector shifts =
      terms_where(formula, [](const z3::expr&, Z3_decl_kind kind) { return kind == Z3_OP_BSHL; });
  z3::expr_vector products(formula.ctx());
  for (const z3::expr& shift : shifts) products.push_back(shift.arg(0) * z3::shl(1, shift.arg(1)));
  return formula.substitute(shifts, products);
}

z3::expr is_none_of(const z3::expr& symbol, std::span<const uint64_t> values) {
  z3::expr_vector differs(symbol.ctx());
  for (const uint64_t value : values)
    differs.push_back(symbol != symbol.ctx().bv_val(value, symbol.get_sort().bv_size()));
  return z3::mk_and(differs);
}

z3::tactic in_turn(z3::context& context, std::initializer_list<const char*> names) {
  z3::tactic all(context, "simplify");
  for (const char* name : names) all = all & z3::tactic(context, name);
  return all;
}

}  // namespace

Answer Solver::check(const z3::tactic& tactic, const z3::expr& formula, unsigned work) {
  z3::solver solver = tactic.mk_solver();
  z3::params limits(context_);
  limits.set("timeout", milliseconds_);
  limits.set("rlimit", work);
  solver.set(limits);
  solver.add(formula);
  Answer answer{solver.check()};
  if (answer.result == z3::sat) answer.model = solver.get_model();
  return answer;
}

Answer Solver::on_bits(const z3::expr& formula, unsigned work) {
  const auto is_float = [](const z3::expr& term, Z3_decl_kind) { return term.is_fpa(); };
  if (terms_where(formula, is_float).empty()) {
    return check(in_turn(context_, {"propagate-values", "solve-eqs", "simplify", "bit-blast", "aig", "sat"}),
                 formula, work);
  }
  return check(in_turn(context_, {"propagate-values", "fpa2bv", "simplify", "ackermannize_bv", "solve-eqs",
                                  "simplify", "bit-blast", "aig", "sat"}),
               formula, work);
}

Answer Solver::on_reals(const z3::expr& formula) {
  for (const unsigned work : {kLittleWork, kMuchWork, 0U}) {
    for (const char* name : {"qfnra-nlsat", "smt"}) {
      Answer answer = check(in_turn(context_, {"propagate-values", "solve-eqs", name}), formula, work);
      if (answer.result != z3::unknown) return answer;
    }
  }
  return {};
}

std::vector<Solver::Split> Solver::splits_of(const z3::expr& formula, const Claim& claim) {
  std::vector<Split> splits;
  for (const z3::expr& symbol :
       has_wide_products(formula) ? claim.integer_constants : std::vector<z3::expr>()) {
    const uint32_t bits = symbol.get_sort().bv_size();
    std::vector<uint64_t> powers;
    for (uint32_t i = 0; i < bits; ++i)
      powers.insert(powers.end(), {uint64_t{1} << i, ~uint64_t{0} << i & low_mask(bits)});
    if (on_bits(claim.condition && is_none_of(symbol, powers), kMuchWork).result == z3::unsat)
      splits.push_back({symbol, powers});
  }
  for (const z3::expr& symbol : claim.shift_counts) {
    std::vector<uint64_t>& counts = splits.emplace_back(Split{symbol}).values;
    while (counts.size() <= 64) counts.push_back(counts.size());
  }
  return splits;
}

// NOLINTBEGIN(misc-no-recursion): one level for each split.
Answer Solver::by_cases(const z3::expr& formula, std::span<const Split> splits) {
  const z3::expr& symbol = splits[0].symbol;
  z3::expr_vector from(context_);
  from.push_back(symbol);
  for (const uint64_t value : splits[0].values) {
    z3::expr number = context_.bv_val(value, symbol.get_sort().bv_size());
    z3::expr_vector to(context_);
    to.push_back(number);
    Answer answer = with_help(z3::expr(formula).substitute(from, to), splits.subspan(1), kMuchWork);
    if (z3::func_decl name = symbol.decl(); answer.model) answer.model->add_const_interp(name, number);
    if (answer.result != z3::unsat) return answer;
  }
  return on_bits(formula && is_none_of(symbol, splits[0].values));
}

Answer Solver::with_help(const z3::expr& formula, std::span<const Split> splits, unsigned work) {
  if (expanded(formula).is_false() || fails_on_both_arms(formula)) return {z3::unsat};
  const bool is_wide = has_wide_products(formula);
  if (splits.empty()) {
    const bool is_settled =
        (is_wide || has_no_bit_logic(formula)) &&
        check(in_turn(context_, {"smt"}), over_integers(formula), kMuchWork).result == z3::unsat;
    return is_settled ? Answer{z3::unsat} : on_bits(formula);
  }
  Answer answer = is_wide ? Answer() : on_bits(formula, work);
  return answer.result == z3::unknown ? by_cases(formula, splits) : answer;
}
// NOLINTEND(misc-no-recursion)

Answer Solver::decide(const z3::expr& formula, const Claim& claim) {
  if (expanded(formula).is_false() || expanded(with_shifts_as_products(formula)).is_false())
    return {z3::unsat};
  return claim.is_over_reals ? on_reals(formula) : with_help(formula, splits_of(formula, claim), kLittleWork);
}

}  // namespace satura
