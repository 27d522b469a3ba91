#include "egraph/polynomial.h"

#include <algorithm>
#include <cmath>

#include "support/bits.h"

namespace satura {
namespace {

// A smaller constant in a sum is a guard against zero, and a larger one an origin that cancels.
constexpr double kSmallestOffset = 0x1p-10, kLargestOffset = 64;
constexpr uint32_t kMostOperations = 64;

bool is_sum(Op op) { return op == Op::fadd || op == Op::fsub; }
bool is_product(Op op) { return op == Op::fmul || op == Op::fdiv; }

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
  for (const double lane : lanes) hash = hash_mix(hash, std::bit_cast<uint32_t>(static_cast<float>(lane)));
  return hash;
}

Scale Scale::operator*(const Scale& other) const { return lanewise(*this, other, std::multiplies()); }
Scale Scale::operator/(const Scale& other) const { return lanewise(*this, other, std::divides()); }
Scale Scale::operator+(const Scale& other) const { return lanewise(*this, other, std::plus()); }

bool Product::is_scalar() const {
  return scale.is_scalar() && std::ranges::all_of(factors, &Factor::is_scalar);
}

uint64_t Product::key_of_factors() const {
  uint64_t hash = 0;
  for (const Factor& factor : factors) hash += hash_mix(hash_mix(1, factor.key()), 1);
  return hash;
}

bool may_regroup(Graph& graph, Value node) {
  const Inst& inst = graph[node];
  return !inst.is_pinned() && graph.builder().licence().permits(graph.body(), inst, flag::kFloatFreedoms);
}

bool is_narrow(const Graph& graph, const Inst& inst) {
  return inst.flags.has(flag::kRelaxed) || graph.module().types[inst.type].bits == 16;
}

bool Flattener::can_open(Value node) const {
  const Op op = graph_[node].op;
  return (is_sum(op) || is_product(op) || op == Op::fneg || op == Op::ffma) &&
         graph_.type_of(node).lanes <= kPolynomialLanes && may_regroup(graph_, node);
}

Polynomial Flattener::flatten(Value root, const Reach& reach) {
  reach_ = reach;
  result_ = {.root = root, .flags = graph_[root].flags};
  lanes_ = graph_.type_of(root).lanes;
  pending_terms_ = 1;
  opened_.clear();
  met_shared_ = could_distribute_ = false;
  add_terms({Factor::whole(root, lanes_)}, Scale::all(1));
  return std::move(result_);
}

Flattener::Place Flattener::operand(const Place& place, size_t i) const {
  Place result = place;
  Factor& view = result.view;
  view.value = graph_[place.view.value].arg(i);
  bool is_shared = graph_.is_shared(view.value);
  if (const Inst& inst = graph_[view.value]; inst.op == Op::swizzle) {
    const Value source = inst.arg(view.lane(0));
    LaneMap lanes;
    bool has_one_source = true;
    for (uint32_t lane = 0; lane < view.count; ++lane) {
      has_one_source &= inst.arg(view.lane(lane)) == source;
      lanes.set(lane, inst.lanes()[view.lane(lane)]);
    }
    if (has_one_source) view = Factor::of(source, lanes, view.count);
    is_shared |= graph_.is_shared(view.value);
  }
  result.shared_levels += is_shared ? 1 : 0;
  return result;
}

bool Flattener::is_within_reach(const Place& place) {
  if (result_.operations >= kMostOperations || !can_open(place.view.value)) return false;
  met_shared_ |= place.shared_levels > reach_.shared_levels;
  return place.shared_levels <= reach_.shared_levels;
}

void Flattener::open(const Place& place) {
  result_.flags = stricter(result_.flags, graph_[place.view.value].flags);
  ++result_.operations;
  opened_.push_back(place.view.value);
}

std::optional<Scale> Flattener::constant_at(const Factor& view) const {
  const Inst& inst = graph_[view.value];
  if (inst.op != Op::constant) return std::nullopt;
  const auto& words = graph_.module().globals[inst.global()].lanes;
  const uint32_t bits = graph_.type_of(view.value).bits;
  Scale scale = Scale::all(decode_float(words[view.lane(0)], bits));
  for (uint32_t lane = 1; lane < view.count; ++lane)
    scale.lanes[lane] = decode_float(words[view.lane(lane)], bits);
  if (!std::ranges::all_of(scale.lanes, [](double lane) { return std::isfinite(lane); })) return std::nullopt;
  return scale;
}

bool Flattener::is_whole_number(Value node) const {
  const Op op = graph_[node].op;
  return (op >= Op::ffloor && op <= Op::fround_even) || op == Op::s2f || op == Op::u2f;
}

// The operands of a difference may be large and close, as two points of a world are, or a number and its
// multiple of a period. Then the difference is exact, and no other order is.
bool Flattener::must_stay_whole(const Place& sum) const {
  const Inst& inst = graph_[sum.view.value];
  uint32_t plain_operands = 0;
  for (size_t i = 0; i < 2; ++i) {
    const Factor view = operand(sum, i).view;
    if (const std::optional<Scale> offset = constant_at(view)) {
      return offset->largest() < kSmallestOffset || offset->largest() > kLargestOffset;
    }
    const Inst& term = graph_[view.value];
    const bool is_multiple = term.op == Op::fmul && std::ranges::any_of(term.args(), [&](Value arg) {
                               return is_whole_number(arg);
                             });
    if (is_multiple && i == 1 && inst.op == Op::fsub) return true;
    plain_operands += is_sum(term.op) || is_product(term.op) ? 0 : 1;
  }
  return inst.op == Op::fsub && plain_operands == 2;
}

// Scaled terms round apart, so a sum that was zero may come out just below it.
bool Flattener::takes_scale(const Place& sum) const {
  const Value node = sum.view.value;
  const Op op = graph_[node].op;
  return (is_sum(op) || op == Op::ffma) && graph_.care(node) == Care::none &&
         (op == Op::ffma || !must_stay_whole(sum));
}

// NOLINTBEGIN(misc-no-recursion): kMostOperations bounds the depth.
void Flattener::add_terms(const Place& place, const Scale& scale) {
  const Op op = graph_[place.view.value].op;
  const bool has_room = pending_terms_ < reach_.most_terms;
  if (op == Op::fneg && is_within_reach(place)) {
    open(place);
    return add_terms(operand(place, 0), scale * Scale::all(-1));
  }
  if (is_sum(op) && has_room && !must_stay_whole(place) && is_within_reach(place)) {
    open(place);
    ++pending_terms_;
    add_terms(operand(place, 0), scale);
    return add_terms(operand(place, 1), op == Op::fsub ? scale * Scale::all(-1) : scale);
  }

  Product product{scale};
  pending_factors_ = 1;
  if (op == Op::ffma && has_room && is_within_reach(place)) {
    open(place);
    ++pending_terms_;
    ++pending_factors_;
    add_factors(operand(place, 0), false, product);
    add_factors(operand(place, 1), false, product);
    add_product(product);
    return add_terms(operand(place, 2), scale);
  }
  add_factors(place, false, product);
  if (product.factors.size() == 1 && !product.factors[0].is_divisor &&
      last_factor_.view.value != place.view.value) {
    const Place sum = last_factor_;
    if (has_room && takes_scale(sum) && is_within_reach(sum)) {
      if (reach_.distributes) return add_terms(sum, product.scale);
      could_distribute_ = true;
    }
  }
  add_product(product);
}

void Flattener::add_factors(const Place& place, bool is_divisor, Product& product) {
  if (const std::optional<Scale> constant = constant_at(place.view)) {
    if (!is_divisor || std::ranges::count(constant->lanes, 0.0) == 0) {
      product.scale = is_divisor ? product.scale / *constant : product.scale * *constant;
      return;
    }
  }
  const Op op = graph_[place.view.value].op;
  if (op == Op::fneg && is_within_reach(place)) {
    open(place);
    product.scale = product.scale * Scale::all(-1);
    return add_factors(operand(place, 0), is_divisor, product);
  }
  if (is_product(op) && pending_factors_ < kMostFactors && is_within_reach(place)) {
    if (!is_divisor || reach_.distributes) {
      open(place);
      ++pending_factors_;
      add_factors(operand(place, 0), is_divisor, product);
      return add_factors(operand(place, 1), is_divisor != (op == Op::fdiv), product);
    }
    could_distribute_ = true;
  }
  could_distribute_ |= is_divisor && std::ranges::any_of(product.factors, &Factor::is_divisor);
  last_factor_ = place;
  product.factors.push_back(place.view);
  product.factors.back().is_divisor = is_divisor;
}
// NOLINTEND(misc-no-recursion)

// Like terms meet, unless they cancel: then the shader may be after the rounding error.
void Flattener::add_product(const Product& product) {
  for (Product& term : result_.terms) {
    if (!std::ranges::is_permutation(term.factors, product.factors)) continue;
    const Scale sum = term.scale + product.scale;
    const bool cancels =
        sum.largest() * kLargestOffset < std::max(term.scale.largest(), product.scale.largest());
    if (cancels && !product.factors.empty()) continue;
    term.scale = sum;
    return;
  }
  result_.terms.push_back(product);
}

}  // namespace satura
