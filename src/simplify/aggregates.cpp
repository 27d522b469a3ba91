#include "simplify/aggregates.h"

#include <algorithm>
#include <array>

#include "ir/consumers.h"

namespace satura {
namespace {

// Both bound the work for one instruction, so that filling a large array stays linear.
constexpr uint32_t kMaxInsertChain = 128;
constexpr uint32_t kMaxRebuiltMembers = 16;

// A member of a constant or undefined aggregate. None if no constant may have its type.
Value member_of_leaf(Builder& builder, Value aggregate, size_t index) {
  Module& module = builder.module();
  const Type type = builder.type_of(aggregate).member(index);
  if (!module.allows_arithmetic(type)) return {};
  if (builder.body()[aggregate].op == Op::undef) return builder.undef(type);

  const GlobalInfo& constant = module.globals[builder.body()[aggregate].global()];
  if (constant.kind == GlobalKind::composite) return builder.leaf(constant.members[index]);
  if (constant.kind == GlobalKind::null) return builder.leaf(module.zero(type));
  const std::span<const uint64_t> columns = constant.lanes;
  return builder.constant(type, columns.subspan(index * module.types[type].lanes));
}

// None if it takes an `extract` to get it.
Value known_member(Builder& builder, Value aggregate, size_t index) {
  const Inst& inst = builder.body()[aggregate];
  if (inst.op == Op::construct) return inst.arg(index);
  return inst.op == Op::constant || inst.op == Op::undef ? member_of_leaf(builder, aggregate, index)
                                                         : Value();
}

Value constant_aggregate(Builder& builder, const Inst& inst) {
  Module& module = builder.module();
  const TypeInfo& type = module.types[inst.type];
  SmallVector<Global> members;
  SmallVector<uint64_t, kMaxLanes> lanes;
  for (size_t i = 0; i < inst.arg_count; ++i) {
    const Inst& arg = builder.body()[inst.arg(i)];
    const Global member = arg.op == Op::undef ? module.zero(type.member(i)) : arg.global();
    members.push_back(module.retype(member, type.member(i)));
    if (type.kind != TypeKind::matrix) continue;
    lanes.insert(lanes.end(), module.globals[member].lanes.begin(), module.globals[member].lanes.end());
  }
  if (type.kind == TypeKind::matrix) return builder.constant(inst.type, lanes);
  return builder.leaf(module.globals.composite(inst.type, members));
}

// The value whose members these are, all in their places.
Value taken_apart(const Body& body, const Inst& inst) {
  Value whole;
  for (size_t i = 0; i < inst.arg_count; ++i) {
    const Inst& member = body[inst.arg(i)];
    if (member.op != Op::extract || member.imm != i || (whole && member.arg(0) != whole)) return {};
    whole = member.arg(0);
  }
  return whole && body[whole].type == inst.type ? whole : Value();
}

// One `construct` for a chain of inserts after which every member is known.
Value insert_as_construct(Builder& builder, const Inst& inst) {
  const uint32_t count = builder.module().types[inst.type].count;
  if (count == 0 || count > kMaxInsertChain) return {};

  std::array<Value, kMaxInsertChain> members;
  uint32_t missing = count;
  Value base;
  const Inst* link = &inst;
  for (uint32_t step = 0; step < kMaxInsertChain && link->op == Op::insert && missing > 0; ++step) {
    if (!members[link->imm]) {
      members[link->imm] = link->arg(1);
      --missing;
    }
    base = link->arg(0);
    link = &builder.body()[base];
  }
  if (missing > 0 && count > kMaxRebuiltMembers) return {};
  for (uint32_t i = 0; i < count; ++i) {
    if (!members[i]) members[i] = known_member(builder, base, i);
    if (!members[i]) return {};
  }
  return builder.build({Op::construct, inst.flags, inst.type, 0, inst.origin},
                       std::span(members).first(count));
}

}  // namespace

Value build_construct(Builder& builder, const Inst& inst) {
  const Body& body = builder.body();
  if (!builder.module().types[inst.type].is_aggregate()) return builder.share(inst, inst.args());
  if (const Value whole = taken_apart(body, inst)) return whole;

  const auto is_undef = [&](Value arg) { return body[arg].op == Op::undef; };
  const auto is_known = [&](Value arg) {
    const Module& module = builder.module();
    if (body[arg].op == Op::constant)
      return may_use(module, feature::of_constant(module, body[arg].global()));
    // Not every type has a zero to stand for undef.
    return is_undef(arg) && builder.type_of(arg).sort != Sort::none;
  };
  if (inst.arg_count > 0 && std::ranges::all_of(inst.args(), is_undef)) return builder.undef(inst.type);
  if (std::ranges::all_of(inst.args(), is_known)) return constant_aggregate(builder, inst);
  return builder.share(inst, inst.args());
}

Value build_extract(Builder& builder, const Inst& inst) {
  const Body& body = builder.body();
  Value aggregate = inst.arg(0);
  if (!builder.type_of(aggregate).is_aggregate()) return builder.share(inst, inst.args());

  for (uint32_t step = 0; step < kMaxInsertChain && body[aggregate].op == Op::insert; ++step) {
    if (body[aggregate].imm == inst.imm) return body[aggregate].arg(1);
    aggregate = body[aggregate].arg(0);
  }
  const Value member = known_member(builder, aggregate, inst.imm);
  return member ? member : builder.share(inst, std::array{aggregate});
}

Value build_insert(Builder& builder, const Inst& inst) {
  const Body& body = builder.body();
  if (!builder.module().types[inst.type].is_aggregate()) return builder.share(inst, inst.args());

  Value base = inst.arg(0);
  if (body[base].op == Op::insert && body[base].imm == inst.imm) base = body[base].arg(0);
  const Inst& member = body[inst.arg(1)];
  const bool is_own_member = member.op == Op::extract && member.imm == inst.imm && member.arg(0) == base;
  if (is_own_member || member.op == Op::undef) return base;

  const Value whole = insert_as_construct(builder, inst);
  return whole ? whole : builder.share(inst, std::array{base, inst.arg(1)});
}

}  // namespace satura
