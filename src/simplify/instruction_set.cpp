#include "simplify/instruction_set.h"

#include <algorithm>

namespace satura {

InstructionSet::InstructionSet(Body& body, size_t expected_size, Sharing sharing)
    : body_(body), sharing_(sharing), table_(expected_size / 2), visibility_(expected_size) {
  pinned_.reserve(expected_size / 4);
}

bool InstructionSet::matches(const Inst& wanted, Value value) const {
  const Inst& inst = body_[value];
  if (inst.op != wanted.op || inst.type != wanted.type || inst.imm != wanted.imm) return false;
  if (sharing_ == Sharing::equal_flags && inst.flags != wanted.flags) return false;
  // A guard such as `1.0 + x == 1.0` must see as few bits as what it guards.
  if (inst.flags.has(flag::kRelaxed) != wanted.flags.has(flag::kRelaxed) && is_arithmetic(inst.op) &&
      computes_with_floats(inst.op))
    return false;
  if (std::ranges::equal(inst.args(), wanted.args())) return true;
  return has(inst.op, kCommutative) && inst.arg(0) == wanted.arg(1) && inst.arg(1) == wanted.arg(0) &&
         std::ranges::equal(inst.args().subspan(2), wanted.args().subspan(2));
}

Value InstructionSet::find(const Key& key) {
  const Value known = table_.find(key.hash, [&](Value value) { return matches(key.inst, value); });
  if (!known || !is_visible(known)) return {};

  // A floating value may have users outside the region that a guarded one is confined to.
  Flags& flags = body_.edit(known).flags;
  if (flags.has(flag::kGuarded) && !key.inst.flags.has(flag::kGuarded)) return {};
  flags = stricter(flags, key.inst.flags - flag::kGuarded);
  return known;
}

Value InstructionSet::add(const Key& key) {
  const Value added = append(key.inst, key.inst.args());
  table_.assign(key.hash, added, [&](Value value) { return matches(key.inst, value); });
  return added;
}

Value InstructionSet::append(const Inst& inst, std::span<const Value> args) {
  const Value value = body_.add(inst, args);
  track(value);
  return value;
}

void InstructionSet::adopt(Value value, bool is_shared) {
  track(value);
  if (is_shared) table_.insert(Key(body_[value]).hash, value);
}

inline void InstructionSet::track(Value value) {
  const Inst& inst = body_[value];
  uint32_t latest = 0;
  if (inst.is_pinned()) {
    latest = value.index + 1;
    pinned_.push_back(value);
  } else {
    for (const Value arg : inst.args()) latest = std::max(latest, visibility_[arg].past_anchor);
  }
  visibility_.grow_to(value).past_anchor = latest;
}

void InstructionSet::close_scope(size_t scope) {
  for (; pinned_.size() > scope; pinned_.pop_back()) visibility_[pinned_.back()].is_hidden = true;
}

}  // namespace satura
