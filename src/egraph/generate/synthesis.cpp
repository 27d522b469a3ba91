#include "egraph/generate/synthesis.h"

#include <algorithm>

#include "egraph/generate/factoring.h"

namespace satura {
namespace {

struct Operators {
  Op add, subtract, multiply, negate;
};

constexpr Operators kOnFloats{Op::fadd, Op::fsub, Op::fmul, Op::fneg};
constexpr Operators kOnIntegers{Op::iadd, Op::isub, Op::imul, Op::ineg};

class Synthesis {
 public:
  Synthesis(Graph& graph, Maker& maker, uint32_t lanes, const SynthesisStyle& style)
      : graph_(graph),
        maker_(maker),
        style_(style),
        lanes_(lanes),
        is_integer_(graph.module().types[maker.type(1)].sort == Sort::integer),
        ops_(is_integer_ ? kOnIntegers : kOnFloats) {}

  Value build(Sum terms) {
    const Signed result = sum(terms);
    return materialize(result.is_negative ? apply(ops_.negate, result.factor) : result.factor, lanes_);
  }

 private:
  struct Signed {
    Factor factor;
    bool is_negative = false;
  };

  Value materialize(const Factor& factor, uint32_t lanes) {
    return maker_.select_lanes(
        factor.value, factor.is_scalar() ? LaneMap::splat(factor.lanes, lanes) : LaneMap(factor.lanes),
        lanes);
  }

  Factor apply(Op op, const Factor& a) {
    return Factor::whole(maker_.apply(op, {materialize(a, a.count)}), a.count);
  }

  Factor apply(Op op, const Factor& a, const Factor& b) {
    const uint32_t lanes = std::max(a.count, b.count);
    return Factor::whole(maker_.apply(op, {materialize(a, lanes), materialize(b, lanes)}), lanes);
  }

  Factor constant(const Scale& scale) {
    const uint32_t lanes = scale.is_scalar() ? 1 : lanes_;
    return Factor::whole(maker_.constant(maker_.type(lanes), scale.lanes), lanes);
  }

  // Two divisors give a divisor.
  Factor multiply(const Factor& a, const Factor& b) {
    if (a.is_divisor != b.is_divisor) return a.is_divisor ? apply(Op::fdiv, b, a) : apply(Op::fdiv, a, b);
    Factor result = apply(ops_.multiply, a, b);
    result.is_divisor = a.is_divisor;
    return result;
  }

  void merge_divisors(Factors& factors) {
    for (size_t i = 0; i < factors.size(); ++i) {
      if (!factors[i].is_divisor) continue;
      for (size_t j = i + 1; j < factors.size();) {
        if (factors[j].is_divisor && factors[j].count == factors[i].count) {
          factors[i] = multiply(factors[i], factors[j]);
          factors.erase(factors.begin() + j);
        } else {
          ++j;
        }
      }
    }
  }

  void group_common_pairs(Product& term) {
    while (true) {
      const PairMembers members = members_of(term);
      const auto pair = members.size() > 2 ? style_.pairs->most_common(members) : std::nullopt;
      if (!pair) return;
      Factors& factors = term.factors;
      if (pair->second == factors.size()) {
        factors[pair->first] = multiply(factors[pair->first], constant(term.scale.magnitude()));
        term.scale = Scale::all(term.scale.is_negative() ? -1 : 1);
        continue;
      }
      factors[pair->first] = multiply(factors[pair->first], factors[pair->second]);
      factors.erase(factors.begin() + pair->second);
    }
  }

  // x*x*x*x takes two multiplications.
  void square_repeats(Factors& factors) {
    for (size_t i = 0; i < factors.size(); ++i) {
      const Factor factor = factors[i];
      const auto count = std::ranges::count(factors, factor);
      if (count < 4 || factor.is_divisor) continue;
      const Factor square = multiply(factor, factor);
      for (auto left = count; left >= 2; left -= 2) {
        take(factors, factor);
        *std::ranges::find(factors, factor) = square;
      }
    }
  }

  // What is the same in all lanes, and then in all trips of a loop, is multiplied first.
  Signed product(Product term, bool keeps_sign) {
    if (style_.pairs != nullptr) group_common_pairs(term);
    if (style_.merges_divisors) merge_divisors(term.factors);
    if (term.factors.size() >= 4) square_repeats(term.factors);
    const bool has_constant = !term.scale.is_unit() || term.factors.empty();
    const bool is_negative = term.scale.is_negative() && !(keeps_sign && has_constant);

    std::array<Factor, kMostFactors + 1> room{};
    if (has_constant) room[0] = constant(keeps_sign ? term.scale : term.scale.magnitude());
    std::span factors(room.begin(),
                      std::ranges::copy(term.factors, room.begin() + (has_constant ? 1 : 0)).out);
    sort_by(factors, [&](const Factor& factor) {
      return std::tuple(factor.count, graph_.loop_depth(factor.value), factor.is_divisor);
    });
    Factor result = factors[0];
    if (result.is_divisor &&
        (factors.size() == 1 || factors[1].is_divisor || factors[1].count > result.count)) {
      result = multiply(constant(Scale::all(1)), result);
    }
    for (size_t i = 1; i < factors.size(); ++i) result = multiply(result, factors[i]);
    return {result, is_negative};
  }

  // Stable, and without the allocation that std::stable_sort makes.
  template <class Items, class Key>
  static void sort_by(Items& items, Key key) {
    for (size_t next = 1; next < items.size(); ++next) {
      for (size_t i = next; i > 0 && key(items[i]) < key(items[i - 1]); --i)
        std::swap(items[i], items[i - 1]);
    }
  }

  Signed add(const Signed& a, const Signed& b) {
    if (a.is_negative == b.is_negative) return {apply(ops_.add, a.factor, b.factor), a.is_negative};
    return {a.is_negative ? apply(ops_.subtract, b.factor, a.factor)
                          : apply(ops_.subtract, a.factor, b.factor)};
  }

  static Product as_term(const Signed& value) {
    return {Scale::all(value.is_negative ? -1 : 1), {value.factor}};
  }

  uint32_t loop_depth(const Product& term) const {
    uint32_t depth = 0;
    for (const Factor& factor : term.factors) depth = std::max(depth, graph_.loop_depth(factor.value));
    return depth;
  }

  uint32_t arrival(const Product& term) const {
    uint32_t latest = 0;
    for (const Factor& factor : term.factors) latest = std::max(latest, graph_.arrival(factor.value));
    return latest;
  }

  Signed chain(Sum& terms) {
    // A memory access takes a constant offset for nothing.
    sort_by(terms, [&](const Product& term) {
      return std::tuple(is_integer_ && term.factors.empty(), !term.is_scalar(), loop_depth(term));
    });
    // An addition fuses with one multiplication only, so a term without one starts the chain, unless
    // all the others would have to wait for it.
    constexpr uint32_t kNearLanes = 12;
    if (!is_integer_ && terms.size() > 2 && !terms[0].is_bare() && !terms[1].is_bare()) {
      const auto bare = std::ranges::find_if(terms, [&](const Product& term) {
        const bool is_near =
            term.factors.empty() || graph_.arrival(term.factors[0].value) <= arrival(terms[1]) + kNearLanes;
        return term.is_bare() && term.is_scalar() == terms[1].is_scalar() && is_near;
      });
      if (bare != terms.end()) std::rotate(terms.begin() + 1, bare, bare + 1);
    }
    bool needs_sign =
        std::ranges::all_of(terms, [](const Product& term) { return term.scale.is_negative(); });
    Signed result;
    for (const Product& term : terms) {
      const Signed next = product(term, needs_sign);
      needs_sign &= next.is_negative;
      result = result.factor.value ? add(result, next) : next;
    }
    return result;
  }

  // Uses up the terms.
  // NOLINTNEXTLINE(misc-no-recursion): each level takes a factor away.
  Signed sum(Sum& terms) {
    const auto is_zero = [](const Product& term) { return term.scale == Scale::all(0); };
    terms.erase(std::remove_if(terms.begin(), terms.end(), is_zero), terms.end());
    if (terms.empty()) return {constant(Scale::all(0))};

    while (style_.pairs != nullptr && terms.size() > 2) {
      const auto pair = style_.pairs->most_common(members_of(terms));
      if (!pair) break;
      Sum both = {terms[pair->first], terms[pair->second]};
      terms[pair->first] = as_term(sum(both));
      terms.erase(terms.begin() + pair->second);
    }
    while (terms.size() > 1) {
      std::optional<Factoring> factoring = best_factoring(terms, lanes_);
      if (!factoring) break;
      const Signed inner = sum(factoring->inner);
      Product& outer = factoring->common;
      outer.factors.push_back(inner.factor);
      if (inner.is_negative) outer.scale = outer.scale * Scale::all(-1);
      terms = std::move(factoring->rest);
      terms.insert(terms.begin() + factoring->place, outer);
    }
    return chain(terms);
  }

  Graph& graph_;
  Maker& maker_;
  const SynthesisStyle& style_;
  uint32_t lanes_;
  bool is_integer_;
  Operators ops_;
};

}  // namespace

Value synthesize(Graph& graph, Maker& maker, const Polynomial& polynomial, const SynthesisStyle& style) {
  return Synthesis(graph, maker, polynomial.lanes, style).build(polynomial.terms);
}

}  // namespace satura
