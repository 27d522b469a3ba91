#include "egraph/synthesis.h"

#include <algorithm>

#include "support/bits.h"

namespace satura {
namespace {

using Factors = decltype(Product::factors);

// The operations that a GPU needs for the multiplications of a term.
uint32_t multiplications(const Product& term, uint32_t lanes) {
  if (term.is_bare()) return 0;
  uint32_t scalars = std::ranges::count_if(term.factors, &Factor::is_scalar);
  uint32_t vectors = term.factors.size() - scalars;
  if (!term.scale.is_unit()) ++(term.scale.is_scalar() ? scalars : vectors);
  if (vectors == 0) return scalars - 1;
  return scalars == 0 ? lanes * (vectors - 1) : scalars - 1 + lanes * vectors;
}

// Each term joins the sum in its last multiplication, or else in an addition, and one starts it for free.
uint32_t operations(const Sum& terms, uint32_t lanes) {
  uint32_t total = 0;
  bool has_scalar = false;
  bool has_bare_scalar = false;
  bool has_bare_vector = false;
  for (const Product& term : terms) {
    const bool is_scalar = term.is_scalar();
    const uint32_t count = multiplications(term, lanes);
    total += count > 0 ? count : (is_scalar ? 1 : lanes);
    has_scalar |= is_scalar;
    (is_scalar ? has_bare_scalar : has_bare_vector) |= count == 0;
  }
  if (has_scalar) return total - (has_bare_scalar ? 1 : 0);
  return total - (has_bare_vector ? lanes : 0);
}

bool take(Factors& factors, const Factor& factor) {
  const auto found = std::ranges::find(factors, factor);
  if (found == factors.end()) return false;
  factors.erase(found);
  return true;
}

// A sum as `common * inner + rest`.
struct Factoring {
  Product common;
  Sum inner, rest;
  size_t place = 0;  // Of the product among the rest.
};

template <class Belongs>
Factoring factor_out(const Sum& terms, Belongs belongs) {
  Factoring result;
  for (const Product& term : terms) {
    if (!belongs(term)) {
      result.rest.push_back(term);
      continue;
    }
    if (result.inner.empty()) {
      result.common = {term.scale.magnitude(), term.factors};
    } else {
      if (term.scale.magnitude() != result.common.scale) result.common.scale = Scale::all(1);
      Factors others = term.factors;
      Factors& common = result.common.factors;
      common.erase(std::remove_if(common.begin(), common.end(), [&](Factor f) { return !take(others, f); }),
                   common.end());
    }
    result.place = result.rest.size();
    result.inner.push_back(term);
  }
  for (Product& term : result.inner) {
    if (!result.common.scale.is_unit()) term.scale = Scale::all(term.scale.is_negative() ? -1 : 1);
    for (const Factor& factor : result.common.factors) take(term.factors, factor);
  }
  return result;
}

class Synthesis {
 public:
  Synthesis(Graph& graph, const Polynomial& polynomial, const Style& style)
      : graph_(graph),
        builder_(graph.builder()),
        style_(style),
        root_(graph[polynomial.root]),
        type_(graph.type_of(polynomial.root)),
        flags_(polynomial.flags) {}

  Value build(Sum terms) {
    const Signed result = sum(std::move(terms));
    const Factor value = result.is_negative ? apply(Op::fneg, {result.factor}) : result.factor;
    return is_in_range_ ? materialize(value, type_.lanes) : Value();
  }

 private:
  struct Signed {
    Factor factor;
    bool is_negative = false;
  };

  Type type(uint32_t lanes) const { return lanes == 1 ? type_.scalar : root_.type; }

  Value materialize(const Factor& factor, uint32_t lanes) {
    const LaneMap map = factor.is_scalar() ? LaneMap::splat(factor.lanes, lanes) : LaneMap(factor.lanes);
    if (graph_[factor.value].type == type(lanes) && map == LaneMap::identity(lanes)) return factor.value;
    return builder_.swizzle(factor.value, map, lanes);
  }

  Factor apply(Op op, std::initializer_list<Factor> operands) {
    const uint32_t lanes = std::ranges::all_of(operands, &Factor::is_scalar) ? 1 : type_.lanes;
    std::array<Value, 2> args;
    std::ranges::transform(operands, args.begin(), [&](const Factor& f) { return materialize(f, lanes); });
    const Inst inst{op, flags_, type(lanes), 0, root_.origin};
    return Factor::whole(builder_.build(inst, std::span(args).first(operands.size())), lanes);
  }

  Factor constant(const Scale& scale) {
    const uint32_t lanes = scale.is_scalar() ? 1 : type_.lanes;
    std::array<uint64_t, kPolynomialLanes> words{};
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      if (scale.lanes[lane] == 0) continue;
      words[lane] = encode_float(scale.lanes[lane], type_.bits);
      is_in_range_ &= Licence::is_in_range(words[lane], type_.bits, flags_);
    }
    return Factor::whole(builder_.constant(type(lanes), words), lanes);
  }

  // Two divisors give a divisor.
  Factor multiply(const Factor& a, const Factor& b) {
    if (a.is_divisor != b.is_divisor) return a.is_divisor ? apply(Op::fdiv, {b, a}) : apply(Op::fdiv, {a, b});
    Factor result = apply(Op::fmul, {a, b});
    result.is_divisor = a.is_divisor;
    return result;
  }

  // Two floors such as `max(x, 1e-30)` would underflow together.
  bool is_guarded(const Factor& divisor) const {
    const Inst& inst = graph_[divisor.value];
    if ((inst.op != Op::fmax && inst.op != Op::fadd) || graph_[inst.arg(1)].op != Op::constant) return false;
    constexpr double kSmallestSafeFloor = 1e-12;
    const auto& lanes = graph_.module().globals[graph_[inst.arg(1)].global()].lanes;
    return std::ranges::any_of(
        lanes, [&](uint64_t word) { return std::abs(decode_float(word, type_.bits)) < kSmallestSafeFloor; });
  }

  void merge_divisors(Factors& factors) {
    for (size_t i = 0; i < factors.size(); ++i) {
      if (!factors[i].is_divisor || is_guarded(factors[i])) continue;
      for (size_t j = i + 1; j < factors.size();) {
        if (factors[j].is_divisor && factors[j].count == factors[i].count && !is_guarded(factors[j])) {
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
      const Factor first = factors[pair->first];
      const Factor second = factors[pair->second];
      if (first.is_divisor && second.is_divisor && (is_guarded(first) || is_guarded(second))) return;
      factors[pair->first] = multiply(first, second);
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
    square_repeats(term.factors);
    const bool has_constant = !term.scale.is_unit() || term.factors.empty();
    const bool is_negative = term.scale.is_negative() && !(keeps_sign && has_constant);

    SmallVector<Factor, kMostFactors + 1> factors;
    if (has_constant) factors.push_back(constant(keeps_sign ? term.scale : term.scale.magnitude()));
    factors.insert(factors.end(), term.factors.begin(), term.factors.end());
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
    for (auto next = items.begin(); next != items.end(); ++next) {
      const auto place = std::upper_bound(items.begin(), next, *next,
                                          [&](const auto& a, const auto& b) { return key(a) < key(b); });
      std::rotate(place, next, next + 1);
    }
  }

  Signed add(const Signed& a, const Signed& b) {
    if (a.is_negative == b.is_negative) return {apply(Op::fadd, {a.factor, b.factor}), a.is_negative};
    return {a.is_negative ? apply(Op::fsub, {b.factor, a.factor}) : apply(Op::fsub, {a.factor, b.factor})};
  }

  static Product as_term(const Signed& value) {
    return {Scale::all(value.is_negative ? -1 : 1), {value.factor}};
  }

  uint32_t loop_depth(const Product& term) const {
    uint32_t depth = 0;
    for (const Factor& factor : term.factors) depth = std::max(depth, graph_.loop_depth(factor.value));
    return depth;
  }

  Signed chain(Sum terms) {
    sort_by(terms, [&](const Product& term) { return std::tuple(!term.is_scalar(), loop_depth(term)); });
    // An addition fuses with one multiplication only, so a term without one starts the chain.
    if (terms.size() > 2 && !terms[0].is_bare() && !terms[1].is_bare()) {
      const auto bare = std::ranges::find_if(terms, [&](const Product& term) {
        return term.is_bare() && term.is_scalar() == terms[1].is_scalar();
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

  std::optional<Factoring> best_factoring(const Sum& terms) const {
    std::optional<Factoring> best;
    uint32_t least = operations(terms, type_.lanes) + 1;
    const auto consider = [&](size_t first, auto belongs) {
      const auto from = terms.begin() + first;
      if (std::any_of(terms.begin(), from, belongs) || std::none_of(from + 1, terms.end(), belongs)) return;
      Factoring factoring = factor_out(terms, belongs);
      if (factoring.common.factors.size() == kMostFactors) return;
      Product& outer = factoring.rest.emplace_back(factoring.common);
      const bool is_scalar = std::ranges::all_of(factoring.inner, &Product::is_scalar);
      outer.factors.push_back({.count = is_scalar ? uint8_t{1} : type_.lanes});
      const uint32_t cost =
          operations(factoring.inner, type_.lanes) + operations(factoring.rest, type_.lanes);
      factoring.rest.pop_back();
      if (cost >= least) return;
      least = cost;
      best = std::move(factoring);
    };
    for (size_t i = 0; i + 1 < terms.size(); ++i) {
      for (const Factor& factor : terms[i].factors) {
        consider(i, [&](const Product& term) { return std::ranges::count(term.factors, factor) > 0; });
      }
      if (terms[i].scale.is_unit() || terms[i].factors.empty()) continue;
      const Scale scale = terms[i].scale.magnitude();
      consider(i,
               [&](const Product& term) { return !term.factors.empty() && term.scale.magnitude() == scale; });
    }
    return best;
  }

  // NOLINTNEXTLINE(misc-no-recursion): each level takes a factor away.
  Signed sum(Sum terms) {
    const auto is_zero = [](const Product& term) { return term.scale == Scale::all(0); };
    terms.erase(std::remove_if(terms.begin(), terms.end(), is_zero), terms.end());
    if (terms.empty()) return {constant(Scale::all(0))};

    while (style_.pairs != nullptr && terms.size() > 2) {
      const auto pair = style_.pairs->most_common(members_of(terms));
      if (!pair) break;
      terms[pair->first] = as_term(sum({terms[pair->first], terms[pair->second]}));
      terms.erase(terms.begin() + pair->second);
    }
    while (style_.factors_out && terms.size() > 1) {
      std::optional<Factoring> factoring = best_factoring(terms);
      if (!factoring) break;
      const Signed inner = sum(std::move(factoring->inner));
      Product& outer = factoring->common;
      outer.factors.push_back(inner.factor);
      if (inner.is_negative) outer.scale = outer.scale * Scale::all(-1);
      terms = std::move(factoring->rest);
      terms.insert(terms.begin() + factoring->place, outer);
    }
    return chain(std::move(terms));
  }

  Graph& graph_;
  Builder& builder_;
  const Style& style_;
  Inst root_;
  const TypeInfo& type_;
  Flags flags_;
  bool is_in_range_ = true;
};

}  // namespace

Value synthesize(Graph& graph, const Polynomial& polynomial, const Style& style) {
  return Synthesis(graph, polynomial, style).build(polynomial.terms);
}

}  // namespace satura
