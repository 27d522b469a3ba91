#include "egraph/generate/flatten.h"

#include <algorithm>
#include <cmath>

namespace satura {
namespace {

// Sums of integer scales up to this stay exact in a double.
constexpr double kLargestIntegerScale = 0x1p31;
constexpr uint32_t kMostOperations = 64;

Product negated(Product product) {
  product.scale = product.scale * Scale::all(-1);
  return product;
}

}  // namespace

Flattener::Role Flattener::role_of(Value node) const {
  const Inst& inst = graph_[node];
  Role role = Role::none;
  switch (inst.op) {
    case Op::iadd:
    case Op::fadd: role = Role::sum; break;
    case Op::isub:
    case Op::fsub: role = Role::difference; break;
    case Op::ineg:
    case Op::fneg: role = Role::negation; break;
    case Op::imul:
    case Op::fmul: role = Role::product; break;
    case Op::fdiv: role = Role::quotient; break;
    case Op::ffma: role = Role::multiply_add; break;
    case Op::ishl: role = graph_[inst.arg(1)].op == Op::constant ? Role::shift : Role::none; break;
    default: return Role::none;
  }
  const TypeInfo& type = graph_.type_of(node);
  const bool is_free = type.sort == Sort::integer
                           ? type.bits >= 32 && !inst.flags.has(flag::kRelaxed) && !inst.is_pinned()
                           : may_regroup(graph_, node);
  return is_free && type.lanes <= kWidestVector ? role : Role::none;
}

Value Flattener::open_way(Value node) const {
  for (WayId way = graph_.first_way(node); way; way = graph_[way].next) {
    const Value other = graph_[way].node;
    const std::optional<ValueLane> splat =
        graph_[other].op == Op::swizzle ? splat_in(graph_, other) : std::nullopt;
    if (can_open(splat ? splat->value : other)) return other;
  }
  return {};
}

Polynomial Flattener::flatten(const Factor& root, const Reach& reach) {
  reach_ = reach;
  result_ = {.lanes = root.count, .flags = graph_[root.value].flags};
  is_integer_ = graph_.type_of(root.value).sort == Sort::integer;
  pending_terms_ = 1;
  opened_.clear();
  leads_ = {};
  add_terms({root}, {});
  if (graph_.options().checks_generators) result_.grounds.opened = opened_;
  return std::move(result_);
}

// The same lanes of another node, seen through a swizzle if they all come from one source.
Flattener::Subterm Flattener::locate(Subterm subterm, Value node) const {
  Factor& view = subterm.view;
  view.value = node;
  subterm.detour = {};
  bool is_shared = graph_.is_shared(node);
  if (const Inst& inst = graph_[node]; inst.op == Op::swizzle) {
    const Value source = inst.arg(view.lane(0));
    LaneMap lanes;
    bool has_one_source = true;
    for (uint32_t lane = 0; lane < view.count; ++lane) {
      has_one_source &= inst.arg(view.lane(lane)) == source;
      lanes.set(lane, inst.lanes()[view.lane(lane)]);
    }
    if (has_one_source && graph_.type_of(source).lanes <= kWidestVector)
      view = Factor::of(source, lanes, view.count);
    is_shared |= graph_.is_shared(view.value);
  }
  subterm.shared_levels += is_shared ? 1 : 0;
  return subterm;
}

Flattener::Subterm Flattener::best_form(const Subterm& subterm) {
  const Value way = graph_.first_way(subterm.view.value) && !can_open(subterm.view.value)
                        ? open_way(subterm.view.value)
                        : Value();
  if (!way || !is_within_reach(subterm)) return subterm;
  leads_.spreading_constants = true;
  if (reach_.spread == Spread::nothing) return subterm;
  Subterm form = locate(subterm, way);
  form.detour = {subterm.view.value, way};
  return form;
}

bool Flattener::is_within_reach(const Subterm& subterm) {
  if (result_.operations >= kMostOperations) return false;
  leads_.more_shared_levels |= subterm.shared_levels > reach_.shared_levels;
  return subterm.shared_levels <= reach_.shared_levels;
}

void Flattener::open(const Subterm& subterm) {
  result_.flags = stricter(result_.flags, graph_[subterm.view.value].flags);
  ++result_.operations;
  opened_.push_back(subterm.view.value);
  if (subterm.detour.node) result_.grounds.detours.push_back(subterm.detour);
}

std::optional<Scale> Flattener::constant_at(const Factor& view) const {
  if (graph_[view.value].op != Op::constant) return std::nullopt;
  Scale scale = Scale::all(number_in(graph_, view.value, view.lane(0)));
  for (uint32_t lane = 1; lane < view.count; ++lane)
    scale.lanes[lane] = number_in(graph_, view.value, view.lane(lane));
  if (!std::ranges::all_of(scale.lanes, [](double lane) { return std::isfinite(lane); })) return std::nullopt;
  return scale;
}

bool Flattener::take_constant(const Scale& constant, bool is_divisor, Product& product) const {
  if (is_divisor && std::ranges::count(constant.lanes, 0.0) > 0) return false;
  const Scale scale = is_divisor ? product.scale / constant : product.scale * constant;
  if (is_integer_ && scale.largest() > kLargestIntegerScale) return false;
  product.scale = scale;
  return true;
}

// NOLINTBEGIN(misc-no-recursion): kMostOperations bounds the depth.
void Flattener::add_terms(const Subterm& written, Product multiplier) {
  const Subterm subterm = best_form(written);
  const Role role = role_of(subterm);
  const bool has_room = pending_terms_ < reach_.most_terms;
  if (role == Role::negation && is_within_reach(subterm)) {
    open(subterm);
    return add_terms(operand(subterm, 0), negated(multiplier));
  }
  if ((role == Role::sum || role == Role::difference) && has_room && is_within_reach(subterm)) {
    open(subterm);
    ++pending_terms_;
    add_terms(operand(subterm, 0), multiplier);
    return add_terms(operand(subterm, 1), role == Role::difference ? negated(multiplier) : multiplier);
  }

  std::optional<InnerSum> inner;
  pending_factors_ = multiplier.factors.size() + 1;
  if (role == Role::multiply_add && has_room && pending_factors_ < kMostFactors && is_within_reach(subterm)) {
    open(subterm);
    ++pending_terms_;
    ++pending_factors_;
    Product product = multiplier;
    add_factors(operand(subterm, 0), false, product, inner);
    add_factors(operand(subterm, 1), false, product, inner);
    spread_or_add(product, inner);
    return add_terms(operand(subterm, 2), multiplier);
  }
  add_factors(written, false, multiplier, inner);
  if (inner && inner->subterm.view == subterm.view) inner.reset();
  spread_or_add(multiplier, inner);
}

void Flattener::spread_or_add(Product product, const std::optional<InnerSum>& inner) {
  if (!inner || pending_terms_ >= reach_.most_terms) return add_product(product);
  const Subterm& sum = inner->subterm;
  const bool is_alone = product.factors.size() == 1;
  const bool is_widest = std::ranges::none_of(
      product.factors, [&](const Factor& factor) { return factor.count > sum.view.count; });

  // A variable factor would stand in each term, where an infinite one leaves a NaN beside a zero or a minus.
  if (!is_widest || (!is_alone && !is_integer_) || !is_within_reach(sum)) return add_product(product);
  (is_alone ? leads_.spreading_constants : leads_.spreading_everything) = true;
  if (reach_.spread < (is_alone ? Spread::constants : Spread::everything)) return add_product(product);
  product.factors.erase(product.factors.begin() + inner->position);
  add_terms(sum, product);
}

void Flattener::add_factors(const Subterm& written, bool is_divisor, Product& product,
                            std::optional<InnerSum>& inner) {
  const std::optional<Scale> constant = constant_at(written.view);
  if (constant && take_constant(*constant, is_divisor, product)) return;

  const Subterm subterm = best_form(written);
  const Role role = role_of(subterm);
  if ((role == Role::negation || role == Role::shift) && is_within_reach(subterm)) {
    Scale scale = role == Role::shift ? *constant_at(operand(subterm, 1).view) : Scale::all(-1);
    if (role == Role::shift) {
      for (double& lane : scale.lanes)
        lane = std::ldexp(1.0, lane >= 0 && lane < 32 ? static_cast<int>(lane) : 32);
    }
    if (scale.largest() <= kLargestIntegerScale && take_constant(scale, false, product)) {
      open(subterm);
      return add_factors(operand(subterm, 0), is_divisor, product, inner);
    }
  }
  if ((role == Role::product || role == Role::quotient) && pending_factors_ < kMostFactors &&
      is_within_reach(subterm)) {
    if (!is_divisor || reach_.spread != Spread::nothing) {
      open(subterm);
      ++pending_factors_;
      add_factors(operand(subterm, 0), is_divisor, product, inner);
      return add_factors(operand(subterm, 1), is_divisor != (role == Role::quotient), product, inner);
    }
    leads_.spreading_constants = true;
  }

  leads_.spreading_constants |= is_divisor && std::ranges::any_of(product.factors, &Factor::is_divisor);
  const bool is_sum = role == Role::sum || role == Role::difference || role == Role::multiply_add;
  if (is_sum && !is_divisor) {
    const auto rank = [](const Subterm& sum) { return std::pair(sum.view.count, ~sum.shared_levels); };
    if (!inner || rank(subterm) >= rank(inner->subterm)) inner = {subterm, product.factors.size()};
  }
  const Inst& inst = graph_[written.view.value];
  const auto is_worth_opening = [&](Value source) {
    return can_open(source) || graph_[source].op == Op::constant;
  };
  if (inst.op == Op::swizzle && !leads_.mixed.value && std::ranges::any_of(inst.args(), is_worth_opening))
    leads_.mixed = written.view;
  product.factors.push_back(written.view);
  product.factors.back().is_divisor = is_divisor;
}
// NOLINTEND(misc-no-recursion)

void Flattener::add_product(const Product& product) {
  for (Product& term : result_.terms) {
    if (!std::ranges::is_permutation(term.factors, product.factors)) continue;
    term.scale = term.scale + product.scale;
    return;
  }
  result_.terms.push_back(product);
}

}  // namespace satura
