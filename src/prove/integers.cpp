#include "prove/integers.h"

#include <map>
#include <utility>

#include "support/bits.h"

namespace satura {
namespace {

// NOLINTBEGIN(misc-no-recursion): no deeper than the meaning of a rule.
class Translation {
 public:
  explicit Translation(z3::context& context) : context_(context), facts_(context) {}

  z3::expr run(const z3::expr& formula) {
    facts_.push_back(translated(formula));
    return z3::mk_and(facts_);
  }

 private:
  using Division = std::pair<z3::expr, z3::expr>;

  z3::expr translated(const z3::expr& term) {
    if (const auto known = done_.find(term.id()); known != done_.end()) return known->second;
    const z3::expr result = term.is_bool() ? truth(term) : term.is_fpa() ? rank(term) : number(term);
    return done_.emplace(term.id(), result).first->second;
  }

  z3::expr fresh(const z3::sort& sort) { return {context_, Z3_mk_fresh_const(context_, "n", sort)}; }

  z3::expr fresh_below(const z3::expr& limit) {
    z3::expr n = fresh(context_.int_sort());
    facts_.push_back(0 <= n && n < limit);
    return n;
  }

  z3::expr modulus_of(const z3::expr& term) {
    return (context_.int_val(uint64_t{1} << (term.get_sort().bv_size() - 1)) * 2).simplify();
  }

  z3::expr as_signed(const z3::expr& term) {
    const z3::expr n = translated(term), modulus = modulus_of(term);
    return z3::ite(n * 2 < modulus, n, n - modulus);
  }

  // A float is its rank among all floats: 0 for +0, -1 for -0, and one more than infinity for a NaN.
  z3::expr rank(const z3::expr& term) {
    const z3::expr infinity = infinity_of(term);
    const auto arg = [&](unsigned i) { return translated(term.arg(i)); };
    const Z3_decl_kind kind = term.decl().decl_kind();
    if (kind == Z3_OP_ITE) return z3::ite(arg(0), arg(1), arg(2));
    if (kind == Z3_OP_FPA_NEG) return z3::ite(is_nan(term.arg(0)), arg(0), -1 - arg(0));
    if (kind == Z3_OP_FPA_ABS) return z3::ite(arg(0) < 0, -1 - arg(0), arg(0));
    if (kind != Z3_OP_FPA_TO_FP || term.num_args() > 1 || !term.arg(0).is_numeral()) {
      return fresh_below(infinity * 2 + 3) - infinity - 1;
    }
    const z3::expr sign = modulus_of(term.arg(0)) / 2, size = z3::ite(arg(0) < sign, arg(0), arg(0) - sign);
    return z3::ite(size > infinity, infinity + 1, z3::ite(arg(0) < sign, size, -1 - size)).simplify();
  }

  z3::expr infinity_of(const z3::expr& term) {
    const z3::sort sort = term.get_sort();
    return context_.int_val(low_mask(sort.fpa_ebits()) << (sort.fpa_sbits() - 1));
  }
  z3::expr is_nan(const z3::expr& term) { return translated(term) > infinity_of(term); }
  z3::expr are_ordered(const z3::expr& comparison) {
    return !is_nan(comparison.arg(0)) && !is_nan(comparison.arg(1));
  }
  // The rank, with both zeros alike.
  z3::expr level(const z3::expr& term) {
    return z3::ite(translated(term) < 0, translated(term) + 1, translated(term));
  }

  z3::expr truth(const z3::expr& term) {
    const auto arg = [&](unsigned i) { return translated(term.arg(i)); };
    z3::expr_vector args(context_);
    switch (term.decl().decl_kind()) {
      case Z3_OP_ULT: return arg(0) < arg(1);
      case Z3_OP_ULEQ: return arg(0) <= arg(1);
      case Z3_OP_SLT: return as_signed(term.arg(0)) < as_signed(term.arg(1));
      case Z3_OP_SLEQ: return as_signed(term.arg(0)) <= as_signed(term.arg(1));
      case Z3_OP_EQ: return arg(0) == arg(1);
      case Z3_OP_DISTINCT: return term.num_args() == 2 ? arg(0) != arg(1) : fresh(term.get_sort());
      case Z3_OP_FPA_IS_NAN: return is_nan(term.arg(0));
      case Z3_OP_FPA_IS_INF:
        return level(term.arg(0)) == infinity_of(term.arg(0)) ||
               level(term.arg(0)) == -infinity_of(term.arg(0));
      case Z3_OP_FPA_IS_NEGATIVE: return arg(0) < 0;
      case Z3_OP_FPA_EQ: return are_ordered(term) && level(term.arg(0)) == level(term.arg(1));
      case Z3_OP_FPA_LT: return are_ordered(term) && level(term.arg(0)) < level(term.arg(1));
      case Z3_OP_FPA_LE: return are_ordered(term) && level(term.arg(0)) <= level(term.arg(1));
      case Z3_OP_TRUE:
      case Z3_OP_FALSE:
      case Z3_OP_AND:
      case Z3_OP_OR:
      case Z3_OP_NOT:
      case Z3_OP_IMPLIES:
      case Z3_OP_ITE:
        for (unsigned i = 0; i < term.num_args(); ++i) args.push_back(arg(i));
        return args.empty() ? term : term.decl()(args);
      default: return fresh(term.get_sort());
    }
  }

  // The quotient and the remainder. For a divisor of zero they are any numbers in range.
  Division divided(const z3::expr& a, const z3::expr& b, const z3::expr& modulus) {
    const auto key = std::pair(a.id(), b.id());
    if (const auto known = divisions_.find(key); known != divisions_.end()) return known->second;
    const z3::expr quotient = fresh_below(modulus), rest = fresh_below(modulus);
    facts_.push_back(b == 0 || (a == quotient * b + rest && rest < b && quotient <= a));
    return divisions_.emplace(key, Division(quotient, rest)).first->second;
  }

  z3::expr number(const z3::expr& term) {
    if (term.is_numeral()) return context_.int_val(term.get_numeral_uint64());
    const auto arg = [&](unsigned i) { return translated(term.arg(i)); };
    const z3::expr modulus = modulus_of(term);
    const auto wrapped = [&](const z3::expr& n) {
      return z3::ite(n < 0, n + modulus, z3::ite(n < modulus, n, n - modulus));
    };
    switch (term.num_args() > 2 && !term.is_ite() ? Z3_OP_UNINTERPRETED : term.decl().decl_kind()) {
      case Z3_OP_ITE: return z3::ite(arg(0), arg(1), arg(2));
      case Z3_OP_BADD: return wrapped(arg(0) + arg(1));
      case Z3_OP_BSUB: return wrapped(arg(0) - arg(1));
      case Z3_OP_BNEG: return wrapped(-arg(0));
      case Z3_OP_BNOT: return modulus - 1 - arg(0);
      case Z3_OP_ZERO_EXT: return arg(0);
      case Z3_OP_SIGN_EXT: return wrapped(as_signed(term.arg(0)));
      case Z3_OP_BUDIV: return divided(arg(0), arg(1), modulus).first;
      case Z3_OP_BSDIV: {
        const z3::expr a = as_signed(term.arg(0)), b = as_signed(term.arg(1));
        const z3::expr size = divided(z3::ite(a < 0, -a, a), z3::ite(b < 0, -b, b), modulus).first;
        return wrapped(z3::ite((a < 0) == (b < 0), size, -size));
      }
      case Z3_OP_BMUL: {
        z3::expr low = fresh_below(modulus);
        facts_.push_back(arg(0) * arg(1) == fresh_below(modulus) * modulus + low);
        return low;
      }
      default: return fresh_below(modulus);
    }
  }

  z3::context& context_;
  z3::expr_vector facts_;  // They keep alive the terms whose ids are keys below.
  std::map<unsigned, z3::expr> done_;
  std::map<std::pair<unsigned, unsigned>, Division> divisions_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

z3::expr over_integers(const z3::expr& formula) { return Translation(formula.ctx()).run(formula); }

}  // namespace satura
