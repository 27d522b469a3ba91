#include "tests/support/random_values.h"

#include <algorithm>

#include "check/inputs.h"
#include "ir/opaque_types.h"
#include "rules/licence.h"
#include "rules/match.h"
#include "support/bits.h"

// NOLINTBEGIN(misc-no-recursion): no deeper than a type or a rule.
namespace satura::test {

Value RandomValues::add(const Inst& inst, std::span<const Value> args) {
  const Value value = body_.add(inst, args);
  uint32_t depth = inst.is_pinned() ? depth_ : 0;
  for (const Value arg : args) depth = std::max(depth, depths_[arg]);
  depths_.grow_to(value) = depth;
  if (inst.type && !is_leaf(inst.op) && is_plain_data(module_.types, inst.type) &&
      type_of(value).kind != TypeKind::pointer)
    visible_.push_back({value, depth});
  return value;
}

void RandomValues::close_region() {
  std::erase_if(visible_, [&](const Visible& entry) { return entry.depth == depth_; });
  --depth_;
}

Flags RandomValues::precision_for(const TypeInfo& result) {
  if (palette_.precision != Precision::many_relaxed || result.bits != 32 || !choices_.one_in(5)) return {};
  return result.sort == Sort::integer && choices_.one_in(2) ? flag::kRelaxed | flag::kSigned : flag::kRelaxed;
}

Flags RandomValues::flags_for(Op op, const TypeInfo& operand, const TypeInfo& result) {
  Flags flags = (has(op, kTraps) ? flag::kGuarded : Flags()) | precision_for(result);
  if (has(op, kUnsigned)) flags -= flag::kSigned;
  if (operand.sort != Sort::floating && result.sort != Sort::floating) return flags;
  const bool is_free =
      palette_.floats == Floats::free || (palette_.floats == Floats::mixed && !choices_.one_in(8));
  return flags | (is_free ? flag::kFloatFreedoms : flag::kPrecise);
}

Value RandomValues::apply(Op op, std::initializer_list<Value> args, Type wanted) {
  return apply(op, std::span(args), wanted);
}

Value RandomValues::apply(Op op, std::span<const Value> args, Type wanted) {
  std::vector<Type> types;
  for (const Value arg : args) types.push_back(body_[arg].type);
  const Type type = result_type(module_.types, op, types, wanted);
  return add({.op = op, .flags = flags_for(op, type_of(args[0]), module_.types[type]), .type = type}, args);
}

Value RandomValues::splat(Type type, double number) {
  const TypeInfo& info = module_.types[type];
  const uint64_t bits = info.sort == Sort::floating
                            ? encode_float(number, info.bits)
                            : static_cast<uint64_t>(static_cast<int64_t>(number)) & low_mask(info.bits);
  const Global global = module_.globals.numeric(type, std::vector(info.lanes, bits));
  return add({.op = Op::constant, .type = type, .imm = global.index});
}

Value RandomValues::constant(Type type) {
  const TypeInfo& info = module_.types[type];
  if (!choices_.one_in(3))
    return splat(type, choices_.among({0.0, 1.0, 2.0, -1.0, 3.0, 4.0, 0.5, 7.0, -0.25, 15.0}));
  std::vector<uint64_t> lanes;
  while (lanes.size() < info.lanes) {
    const uint32_t number = choices_.below(4096);
    if (info.sort == Sort::floating) {
      lanes.push_back(encode_float(number / 500.0 - 4, info.bits));
    } else {
      lanes.push_back((number % 2 == 0
                           ? number / 2 % 10
                           : check::edge_value(info.sort, info.bits, check::scramble(0, number))) &
                      low_mask(info.bits));
    }
  }
  return add({.op = Op::constant, .type = type, .imm = module_.globals.numeric(type, lanes).index});
}

Type RandomValues::any_type() {
  return choices_.among(choices_.one_in(5) ? palette_.aggregates : palette_.numbers);
}

// Late values are the likeliest.
Value RandomValues::pick(Type type) {
  type = module_.types[type].signless;
  const TypeInfo& info = module_.types[type];
  const uint32_t way = choices_.below(16);
  if (way == 15 && choices_.one_in(8)) return add({.op = Op::undef, .type = type});
  if (way < 11) {
    std::vector<Value> candidates;
    for (size_t i = visible_.size(); i-- > 0;) {
      if (body_[visible_[i].value].type == type) candidates.push_back(visible_[i].value);
    }
    if (!candidates.empty())
      return candidates[choices_.below(std::min<size_t>(candidates.size(), 1 + way * way))];
  }
  if (info.sort != Sort::none && way >= 12) return constant(type);
  if (info.is_scalar_or_vector()) return convert(latest_number(), type);
  if (way == 12) return add({.op = Op::constant, .type = type, .imm = module_.zero(type).index});
  std::vector<Value> members;
  members.reserve(info.count);
  for (uint32_t i = 0; i < info.count; ++i) members.push_back(pick(info.member(i)));
  return add({.op = Op::construct, .type = type}, members);
}

std::vector<Value> RandomValues::pick(std::span<const Type> types) {
  std::vector<Value> values;
  for (const Type type : types) values.push_back(pick(type));
  return values;
}

Value RandomValues::latest_number() {
  uint32_t skipped = choices_.below(3);
  for (size_t i = visible_.size(); i-- > 0;) {
    if (type_of(visible_[i].value).is_scalar_or_vector() && skipped-- == 0) return visible_[i].value;
  }
  return constant(palette_.numbers[0]);
}

Value RandomValues::condition() {
  const bool can_repeat = std::ranges::count(visible_, last_condition_, &Visible::value) != 0;
  if (can_repeat && choices_.one_in(4))
    return choices_.one_in(3) ? apply(Op::bnot, {last_condition_}) : last_condition_;
  if (choices_.one_in(4)) return pick(module_.types.boolean());
  const Value number = with_lanes(latest_number(), 1);
  const TypeInfo& type = type_of(number);
  if (type.sort == Sort::boolean) return number;
  const Op op = type.sort == Sort::floating ? choices_.among({Op::flt, Op::fleu})
                                            : choices_.among({Op::ult, Op::sle, Op::ine, Op::ieq});
  const Value other = choices_.one_in(2) ? pick(type.signless) : constant(type.signless);
  return last_condition_ = choices_.one_in(2) ? apply(op, {number, other}) : apply(op, {other, number});
}

Value RandomValues::index(uint32_t bound) {
  const Type type = palette_.numbers[0];
  const uint32_t way = choices_.below(6);
  if (way < 3) return splat(type, choices_.below(bound));
  if (way == 3) return apply(Op::umod, {pick(type), splat(type, bound)});
  return apply(way == 4 ? Op::iand : Op::umin, {pick(type), splat(type, bound - 1)});
}

Value RandomValues::with_lanes(Value value, uint32_t lanes) {
  if (type_of(value).lanes == lanes) return value;
  LaneMap map;
  for (uint32_t lane = 0; lane < lanes; ++lane) map.set(lane, choices_.below(type_of(value).lanes));
  return add(
      {.op = Op::swizzle, .type = module_.types.with_lanes(body_[value].type, lanes), .imm = map.bits()},
      std::vector(lanes, value));
}

Value RandomValues::convert(Value number, Type type) {
  const TypeInfo& to = module_.types[type];
  const Value value = with_lanes(number, to.lanes);
  const TypeInfo& from = type_of(value);
  if (from.signless == type) return value;
  if (from.sort == Sort::boolean) return apply(Op::select, {value, splat(type, 1), constant(type)});
  if (to.sort == Sort::boolean) {
    return apply(from.sort == Sort::floating ? Op::flt : Op::slt, {value, splat(from.signless, 2)});
  }
  if (from.sort == Sort::floating)
    return compute(to.sort == Sort::floating ? Op::f2f : Op::f2s, type, {value});
  if (to.sort == Sort::integer) return apply(choices_.among({Op::u2u, Op::s2s}), {value}, type);
  return apply(choices_.among({Op::s2f, Op::u2f}), {apply(Op::iand, {value, splat(from.signless, 15)})},
               type);
}

Value RandomValues::shuffle(Type type) {
  const TypeInfo& info = module_.types[type];
  const std::array sources = {pick(type), pick(module_.types.with_lanes(type, 1 + choices_.below(4)))};
  std::vector<Value> args;
  LaneMap map;
  for (uint32_t lane = 0; lane < info.lanes; ++lane) {
    args.push_back(choices_.among(sources));
    map.set(lane, choices_.below(type_of(args.back()).lanes));
  }
  return add({.op = Op::swizzle, .type = type, .imm = map.bits()}, args);
}

// The other operands are of any precision, and some are constants that 16 bits cannot hold.
Value RandomValues::lane_by_lane(Value integer) {
  const bool is_float = palette_.floats != Floats::none && choices_.one_in(2);
  const Type lane = module_.types.numeric(is_float ? Sort::floating : Sort::integer, 32);
  const Type type = module_.types.with_lanes(lane, 2 + choices_.below(3));
  const Op product = is_float ? Op::fmul : Op::imul;
  const Value source = apply(is_float ? Op::fsub : Op::ixor, {convert(integer, type), pick(type)});
  const Op op =
      is_float ? choices_.among({Op::fadd, Op::fmul}) : choices_.among({Op::iadd, Op::isub, Op::umin});
  const auto other = [&] {
    if (choices_.one_in(2)) return splat(lane, 100000.5);
    const Value operand = pick(lane);
    if (palette_.precision == Precision::full || choices_.one_in(8)) return operand;
    const Value square = apply(product, {operand, operand});
    body_.edit(square).flags |= flag::kRelaxed;
    return square;
  };
  const bool is_in_order = choices_.one_in(2);
  std::vector<Value> lanes;
  for (uint32_t i = 0; i < module_.types[type].lanes; ++i) {
    const Value own =
        is_in_order ? add({.op = Op::swizzle, .type = lane, .imm = i}, {source}) : with_lanes(source, 1);
    lanes.push_back(apply(choices_.one_in(6) ? product : op, {own, other()}));
  }
  return apply(product, {add({.op = Op::swizzle, .type = type}, lanes), source});
}

Value RandomValues::take_apart() {
  Value value = pick(choices_.among(palette_.aggregates));
  while (type_of(value).is_aggregate()) {
    const uint32_t i = choices_.below(type_of(value).count);
    const Type member = module_.types[type_of(value).member(i)].signless;
    if (choices_.one_in(3))
      return add({.op = Op::insert, .type = body_[value].type, .imm = i}, {value, pick(member)});
    value = add({.op = Op::extract, .type = member, .imm = i}, {value});
  }
  return value;
}

// Draws types that fit the op, for the given result if there is one. False if the draw does not work out.
bool RandomValues::choose_types(Op op, Type& result, std::vector<Type>& operands) {
  Types& types = module_.types;
  const OpInfo& row = info(op);
  const auto draw = [&](Sort sort) -> const TypeInfo& {
    std::vector<Type> fitting = palette_.numbers;
    std::erase_if(fitting, [&](Type type) { return sort != Sort::none && types[type].sort != sort; });
    return types[choices_.among(fitting.empty() ? palette_.numbers : fitting)];
  };
  const Sort lead = op == Op::select ? Sort::none : row.operand_shapes[0].sort;
  const TypeInfo& shared = result && row.result.bits == Shape::kShared ? types[result] : draw(lead);
  uint32_t lanes = result && row.result.lanes == Shape::kShared
                       ? types[result].lanes
                       : draw(lead == Sort::boolean ? Sort::none : lead).lanes;
  if (op >= Op::mat_times_vec) lanes = 2;

  const auto type_for = [&](Shape shape) {
    const TypeInfo& own = shape.bits == Shape::kAny ? draw(shape.sort) : shared;
    const Sort sort = shape.sort == Sort::none ? own.sort : shape.sort;
    const bool is_fixed = shape.bits != Shape::kShared && shape.bits != Shape::kAny;
    if (sort != own.sort && !is_fixed) return Type();
    if (sort == Sort::floating && palette_.floats == Floats::none) return Type();
    const bool is_open = shape.lanes == Shape::kShared || shape.lanes >= Shape::kAny;
    const Type type = types.numeric(sort, is_fixed ? shape.bits : own.bits, is_open ? lanes : shape.lanes);
    return shape.lanes == Shape::kMatrix ? types.matrix(type, 2) : type;
  };
  if (lanes > 4) return false;
  for (const Shape shape : row.operands()) operands.push_back(type_for(shape));
  if (op == Op::refract && operands[0]) operands[2] = types[operands[0]].scalar;
  if (op == Op::ldexp) operands[1] = types.numeric(Sort::integer, 32, lanes);
  if (!result) result = type_for(row.result);
  if (!result || std::ranges::count(operands, Type()) != 0) return false;
  if (op == Op::bitcast) {
    const uint32_t count = types[result].bits * types[result].lanes / types[operands[0]].bits;
    if (count == 0 || count > 4) return false;
    operands[0] = types.with_lanes(operands[0], count);
    // Types that are drawn alike would make this op rare.
    if (operands[0] == result) operands[0] = types.numeric(Sort::integer, types[result].bits, count);
    if (operands[0] == result) return false;
  }
  return result_type(types, op, operands, result) == result &&
         Licence(module_).has_op(op, operands[0], result);
}

// Nearly always brings the operands into the op's domain first.
Value RandomValues::compute(Op op, Type type, std::vector<Value> args) {
  const auto limit = [&](size_t i, Op by, double number) {
    args[i] = apply(by, {args[i], splat(body_[args[i]].type, number)});
  };
  const auto sort_bounds = [&](Op lesser) { args[1] = apply(lesser, {args[1], args[2]}); };
  switch (choices_.one_in(32) ? Op::nop : op) {
    case Op::udiv:
    case Op::umod: limit(1, Op::ior, 1 << choices_.below(3)); break;
    case Op::sdiv:
    case Op::srem:
    case Op::smod:
      // Vulkan leaves remainders of negative numbers open.
      if (op != Op::sdiv) limit(0, Op::smax, 0);
      limit(1, Op::smax, 1 << choices_.below(3));
      break;
    case Op::ishl:
    case Op::ushr:
    case Op::sshr: limit(1, Op::iand, module_.types[type].bits - 1); break;
    case Op::bit_insert:
    case Op::ubit_extract:
    case Op::sbit_extract:
      limit(args.size() - 2, Op::iand, 15);
      limit(args.size() - 1, Op::iand, 15);
      break;
    case Op::uclamp: sort_bounds(Op::umin); break;
    case Op::sclamp: sort_bounds(Op::smin); break;
    case Op::fclamp:
    case Op::nclamp: sort_bounds(Op::fmin); break;
    case Op::ldexp: limit(1, Op::iand, 3); break;
    case Op::fsqrt:
    case Op::frsqrt:
    case Op::flog:
    case Op::flog2:
    case Op::fpow:
    case Op::facosh: limit(0, Op::fmax, 1.5); break;
    case Op::f2u:
    case Op::f2s:
      limit(0, Op::nmax, op == Op::f2u ? 0 : -100);
      limit(0, Op::nmin, 100);
      break;
    case Op::extract_lane:
    case Op::insert_lane: args.back() = index(type_of(args[0]).lanes); break;
    default: break;
  }
  return apply(op, args, type);
}

Value RandomValues::any_arithmetic() {
  static constexpr std::array kCommon = {Op::iadd, Op::isub, Op::imul, Op::ixor, Op::iand, Op::select,
                                         Op::fadd, Op::fsub, Op::fmul, Op::fmul, Op::fdiv, Op::dot};
  constexpr auto kFirst = static_cast<size_t>(Op::iadd);
  const Op op = choices_.one_in(2) ? static_cast<Op>(kFirst + choices_.below(kOpCount - kFirst))
                                   : choices_.among(kCommon);
  Type type;
  std::vector<Type> operands;
  return choose_types(op, type, operands) ? compute(op, type, pick(operands)) : Value();
}

// Random code seldom holds the shapes that rules look for. Where a part does not fit, any value stands in.
Value RandomValues::instantiate(std::span<const Term> pattern, size_t term, Type type,
                                std::vector<Value>& bound) {
  const Term& node = pattern[term];
  std::vector<Type> operands;
  uint64_t bits = 0;
  if (node.kind == Term::Kind::op && choose_types(node.op, type, operands)) {
    std::vector<Value> args;
    args.reserve(node.arity);
    for (size_t i = 0; i < node.arity; ++i)
      args.push_back(instantiate(pattern, node.args[i], operands[i], bound));
    return bound[term] = has(node.op, kTraps) && !choices_.one_in(2) ? compute(node.op, type, args)
                                                                     : apply(node.op, args, type);
  }
  if (term == 0) return {};
  const TypeInfo& info = module_.types[type];
  if (node.kind == Term::Kind::literal && node.sort == info.sort && encode_literal(node, info.bits, bits)) {
    const Global literal = module_.globals.numeric(type, std::vector(info.lanes, bits));
    return add({.op = Op::constant, .type = type, .imm = literal.index});
  }
  const Value earlier = node.kind == Term::Kind::bound ? bound[node.args[0]] : Value();
  if (earlier && body_[earlier].type == type) return earlier;
  return bound[term] = node.kind == Term::Kind::constant ? constant(type) : pick(type);
}

void RandomValues::grow() {
  const uint32_t way = choices_.below(8);
  if (way < 4) {
    for (int tries = 0; tries < 4 && !any_arithmetic();) ++tries;
  } else if (way < 6) {
    const Rule rule = choices_.among(builtin_rules().rules);
    std::vector<Value> bound(rule.pattern_size);
    instantiate(builtin_rules().terms_of(rule), 0, {}, bound);
  } else if (way == 6) {
    shuffle(choices_.among(palette_.numbers));
  } else {
    take_apart();
  }
}

}  // namespace satura::test
// NOLINTEND(misc-no-recursion)
