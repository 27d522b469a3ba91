#include "passes/walk/known_memory.h"

#include <algorithm>

#include "analysis/pointers.h"
#include "ir/spirv_names.h"
#include "support/last_first.h"

namespace satura {
namespace {

// Each store looks through these lists, so their length bounds its cost.
constexpr size_t kMostFacts = 96, kMostUnread = 32;

// Whether `outer` points to the whole of what `inner` points to.
bool covers(const Body& body, Value outer, Value inner) {
  if (outer == inner) return true;
  if (body[inner].op != Op::access) return false;
  if (body[outer].op != Op::access) return body[inner].arg(0) == outer;
  const auto prefix = body[outer].args();
  return prefix.size() <= body[inner].arg_count &&
         std::ranges::equal(prefix, body[inner].args().first(prefix.size()));
}

}  // namespace

template <class Predicate>
void KnownMemory::drop_facts(Predicate is_stale) {
  std::erase_if(facts_, [&](const Fact& fact) {
    if (!is_stale(fact)) return false;
    value_at_[fact.pointer] = {};
    return true;
  });
}

void KnownMemory::close_region() {
  for (; !facts_.empty() && facts_.back().since > regions_.back(); facts_.pop_back())
    value_at_[facts_.back().pointer] = {};
  // A later store can still overwrite these, but cannot count on their having run.
  for (Fact& store : unread_) {
    if (store.since > regions_.back()) store.value = {};
  }
  regions_.pop_back();
}

void KnownMemory::forget(uint64_t mask) {
  if (mask != 0) drop_facts([&](const Fact& fact) { return (fact.mask & mask) != 0; });
}

void KnownMemory::learn(Value pointer, Value value, Value since, uint64_t mask) {
  facts_.push_back({pointer, value, since, mask});
  value_at_.grow_to(pointer) = value;
}

Value KnownMemory::member_of(Value whole, std::span<const Value> indices) {
  for (const Value index : indices) {
    const TypeInfo& type = builder_.type_of(whole);
    if (body_[index].op != Op::constant) return {};
    const uint64_t number = module_.globals[body_[index].global()].lanes[0];
    if (number >= type.count || !module_.allows_arithmetic(type.member(number))) return {};
    whole = type.kind == TypeKind::vector
                ? builder_.swizzle(whole, LaneMap(number), 1)
                : builder_.build(
                      {.op = Op::extract, .type = module_.types[type.member(number)].signless, .imm = number},
                      {whole});
  }
  return whole;
}

Value KnownMemory::known_value(Value pointer) {
  if (const Value known = value_at_.grow_to(pointer)) return known;
  if (body_[pointer].op != Op::access) return {};
  for (const Fact& fact : last_first(facts_, kMostUnread)) {
    if (!covers(body_, fact.pointer, pointer)) continue;
    return member_of(fact.value, indices_of(body_[pointer]).subspan(indices_of(body_[fact.pointer]).size()));
  }
  return {};
}

Value KnownMemory::load(Inst inst, Value pointer) {
  if (inst.flags.has(flag::kOrdered) || module_.types[body_[pointer].type].kind != TypeKind::pointer) {
    expose();
    forget(kAllMemory);
    return builder_.append(inst, std::array{pointer});
  }
  if (is_read_only(module_, body_, pointer)) return builder_.build(inst, {pointer});
  if (const Value known = known_value(pointer); known && body_[known].type == inst.type) {
    // A full value may stand for a relaxed one, but not the other way round.
    if (body_[known].op == Op::load && !inst.flags.has(flag::kRelaxed) && body_[known].arg(0) == pointer) {
      body_.edit(known).flags -= flag::kRelaxed;
    }
    return builder_.build({.op = Op::copy, .flags = inst.flags & flag::kNonUniform}, {known});
  }

  const uint64_t mask = alias_mask(module_, body_, pointer);
  std::erase_if(unread_, [&](const Fact& store) {
    return (store.mask & mask) != 0 && may_overlap(module_, body_, store.pointer, pointer);
  });
  const Value loaded = builder_.append(inst, std::array{pointer});
  learn(pointer, loaded, loaded, mask);
  return loaded;
}

Value KnownMemory::vector_around(Value pointer, Type vector) {
  Inst access = body_[pointer];
  access.type = module_.types.pointer(module_.types[access.type].storage, vector);
  return access.arg_count == 2 ? access.arg(0)
                               : builder_.build(access, access.args().first(access.arg_count - 1));
}

Value KnownMemory::load_through_vector(Inst inst, Value pointer) {
  const std::optional<Lane> lane = lane_at(module_, body_, pointer);
  if (!lane) return load(inst, pointer);
  Inst whole = inst;
  whole.type = module_.types[lane->vector].signless;
  return builder_.build({Op::swizzle, inst.flags, inst.type, lane->index, inst.origin},
                        {load(whole, vector_around(pointer, lane->vector))});
}

// If unread stores have just written all the other lanes, one store can stand for them and this one.
// NOLINTNEXTLINE(misc-no-recursion): the store that it makes is not to a lane.
bool KnownMemory::store_through_vector(const Inst& inst, Value pointer, Value value) {
  // In a buffer, a vector may lie partly out of range.
  const uint32_t storage = module_.types[body_[pointer].type].storage;
  const bool is_own = storage == spv::StorageClassOutput || storage == spv::StorageClassFunction ||
                      storage == spv::StorageClassPrivate || storage == spv::StorageClassWorkgroup;
  if (!is_own || inst.form() || unread_.empty() || !module_.allows_arithmetic(body_[value].type))
    return false;
  const std::optional<Lane> lane = lane_at(module_, body_, pointer);
  if (!lane || body_[value].op == Op::carried) return false;

  const Value vector = vector_around(pointer, lane->vector);
  const uint32_t count = module_.types[lane->vector].count;
  SmallVector<Value> sources(count);
  LaneMap lanes;
  for (const Fact& earlier : unread_) {
    if (!may_overlap(module_, body_, earlier.pointer, vector)) continue;
    // In `v.x = a; v[k] = b; use(v[j]); v.y = c;` the first store is unread, but no longer says what v.x
    // holds.
    if (!always_follows(earlier.since) || value_at_.grow_to(earlier.pointer) != earlier.value) {
      std::ranges::fill(sources, Value());
    } else if (earlier.pointer == vector) {
      std::ranges::fill(sources, earlier.value);
      lanes = LaneMap::identity(count);
    } else if (const auto other = lane_at(module_, body_, earlier.pointer);
               other && covers(body_, vector, earlier.pointer)) {
      sources[other->index] = earlier.value;
      lanes.set(other->index, 0);
    } else {
      return false;
    }
  }
  sources[lane->index] = value;
  lanes.set(lane->index, 0);
  if (std::ranges::count(sources, Value()) != 0) return false;
  const Type type = module_.types[lane->vector].signless;
  store(inst, vector, builder_.build({Op::swizzle, {}, type, lanes.bits(), inst.origin}, sources));
  return true;
}

// NOLINTNEXTLINE(misc-no-recursion)
void KnownMemory::store(const Inst& inst, Value pointer, Value value) {
  const std::array args = {pointer, value};
  if (inst.flags.has(flag::kOrdered) || module_.types[body_[pointer].type].kind != TypeKind::pointer) {
    expose();
    forget(kAllMemory);
    builder_.append(inst, args);
    return;
  }
  if (value_at_.grow_to(pointer) == value || body_[value].op == Op::undef) return;
  if (store_through_vector(inst, pointer, value)) return;

  std::erase_if(unread_, [&](const Fact& earlier) {
    if (!always_follows(earlier.since) || !covers(body_, pointer, earlier.pointer)) return false;
    body_.edit(earlier.since) = {};
    return true;
  });
  const uint64_t mask = alias_mask(module_, body_, pointer);
  const Value oldest = facts_.size() > kMostFacts ? facts_[facts_.size() - kMostFacts].since : Value(0);
  drop_facts([&](const Fact& fact) {
    return fact.since < oldest ||
           ((fact.mask & mask) != 0 && may_overlap(module_, body_, fact.pointer, pointer));
  });

  const Value stored = builder_.append(inst, args);
  if (unread_.size() == kMostUnread) unread_.erase(unread_.begin());
  unread_.push_back({pointer, value, stored, mask});
  // A conversion with a rounding mode may be used by stores alone.
  if (body_[value].op != Op::carried || builder_.type_of(value).bits != 16)
    learn(pointer, value, stored, mask);
}

}  // namespace satura
