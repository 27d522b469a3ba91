// Whatever moves lanes becomes a swizzle, and aggregates are taken apart one level at a time.
#include <array>

#include "spirv/read/translator.h"

namespace satura {
namespace {

constexpr uint32_t kUndefinedLane = 0xffffffff;

struct LaneList {
  void add(Value source, uint32_t lane) {
    if (sources.size() == kMaxLanes) fail("it has more components than its type");
    lanes.set(sources.size(), lane);
    sources.push_back(source);
  }

  Inst describe(Inst result) const {
    result.op = Op::swizzle;
    result.imm = lanes.bits();
    return result;
  }

  SmallVector<Value, kMaxLanes> sources;
  LaneMap lanes;
};

}  // namespace

Value Translator::splat(Value scalar, uint32_t lanes, Flags flags) {
  const SmallVector<Value, kMaxLanes> sources(lanes, scalar);
  return add({.op = Op::swizzle, .flags = flags, .type = module_.types.with_lanes(body_[scalar].type, lanes)},
             sources);
}

Value Translator::shuffle(const Instruction& inst, Inst result) {
  const std::array sources = {value(inst[0]), value(inst[1])};
  const TypeInfo& type = module_.types[result.type];
  for (const TypeInfo* vector : {&type, &type_of(sources[0]), &type_of(sources[1])}) {
    if (vector->kind == TypeKind::carried) return {};
    if (vector->kind != TypeKind::vector) fail("it takes two vectors and gives one");
  }
  const uint32_t first_count = type_of(sources[0]).lanes;
  LaneList list;
  for (const uint32_t lane : inst.from(2)) {
    if (lane == kUndefinedLane) {
      list.add(add({.op = Op::undef, .type = type.scalar}), 0);
    } else if (lane < first_count + type_of(sources[1]).lanes) {
      list.add(sources[lane < first_count ? 0 : 1], lane < first_count ? lane : lane - first_count);
    } else {
      fail("component {} is out of range", lane);
    }
  }
  return add(list.describe(result), list.sources);
}

Value Translator::construct(const Instruction& inst, Inst result) {
  const TypeInfo& type = module_.types[result.type];
  if (type.kind == TypeKind::carried || (type.kind == TypeKind::array && type.count == 0)) return {};
  SmallVector<Value> members;
  for (const uint32_t id : inst.operands) members.push_back(value(id));
  result.op = Op::construct;
  if (type.kind != TypeKind::vector) return add(result, members);

  LaneList list;
  for (const Value part : members) {
    if (!type_of(part).is_scalar_or_vector()) fail("a vector is made of scalars and vectors");
    for (uint32_t lane = 0; lane < type_of(part).lanes; ++lane) list.add(part, lane);
  }
  return add(list.describe(result), list.sources);
}

bool Translator::is_modelled_path(Value composite, std::span<const uint32_t> indices) const {
  if (indices.empty()) fail("it needs an index");
  const TypeInfo* type = &type_of(composite);
  for (const uint32_t index : indices) {
    if (type->kind == TypeKind::carried || (type->kind == TypeKind::array && type->count == 0)) return false;
    if (index >= type->count) fail("index {} is out of range", index);
    type = &module_.types[type->member(index)];
  }
  return true;
}

Value Translator::member(Value composite, uint32_t index, Inst result) {
  const TypeInfo& type = type_of(composite);
  const Type member_type = module_.types[type.member(index)].signless;
  if (result.type && result.type != member_type) fail("its type is not the member's");
  result.op = type.kind == TypeKind::vector ? Op::swizzle : Op::extract;
  result.type = member_type;
  result.imm = index;
  return add(result, std::span(&composite, 1));
}

Value Translator::extract(const Instruction& inst, const Inst& result) {
  Value composite = value(inst[0]);
  const auto indices = inst.from(1);
  if (!is_modelled_path(composite, indices)) return {};
  for (const uint32_t index : indices.first(indices.size() - 1)) composite = member(composite, index, {});
  return member(composite, indices.back(), result);
}

Value Translator::insert(const Instruction& inst, const Inst& result) {
  Value part = value(inst[0]);
  SmallVector<Value> levels = {value(inst[1])};
  const auto indices = inst.from(2);
  if (!is_modelled_path(levels[0], indices)) return {};
  if (body_[levels[0]].type != result.type) fail("its type is not the composite's");
  for (const uint32_t index : indices.first(indices.size() - 1))
    levels.push_back(member(levels.back(), index, {}));

  for (size_t depth = indices.size(); depth-- > 0;) {
    const Value whole = levels[depth];
    Inst changed = depth == 0 ? result : Inst{.type = body_[whole].type};
    if (type_of(whole).kind == TypeKind::vector) {
      if (!type_of(part).is_scalar()) fail("a vector's component is a scalar");
      LaneList list;
      for (uint32_t lane = 0; lane < type_of(whole).lanes; ++lane) {
        list.add(lane == indices[depth] ? part : whole, lane == indices[depth] ? 0 : lane);
      }
      part = add(list.describe(changed), list.sources);
    } else {
      changed.op = Op::insert;
      changed.imm = indices[depth];
      part = add(changed, std::array{whole, part});
    }
  }
  return part;
}

}  // namespace satura
