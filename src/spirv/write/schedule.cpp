#include "spirv/write/schedule.h"

#include <algorithm>
#include <vector>

#include "ir/liveness.h"
#include "ir/opaque_types.h"

namespace satura {

bool is_splat(const Inst& inst) {
  if (inst.op != Op::swizzle || inst.arg_count < 2) return false;
  for (size_t i = 1; i < inst.arg_count; ++i) {
    if (inst.arg(i) != inst.arg(0) || inst.lanes()[i] != inst.lanes()[0]) return false;
  }
  return true;
}

class Schedule::Planner {
 public:
  Planner(const Module& module, const Body& body, const Constructs& constructs, Unused unused,
          Table<Value, Slot>& slots)
      : module_(module),
        body_(body),
        constructs_(constructs),
        keeps_unused_(unused == Unused::keep),
        live_(keeps_unused_ ? Liveness(body.size(), 1) : find_live(module, body)),
        facts_(body.size()),
        slots_(slots) {}

  void run() {
    find_regions();
    for (uint32_t index = body_.size(); index-- > 0;) {
      const Value value(index);
      if (live_[value] != 0 && body_[value].op != Op::nop) note_uses(value, place(value));
    }
  }

 private:
  struct Facts {
    Value region;  // The marker that opens it. A marker itself lies in the region around its construct.
    Value opener;  // Of a marker.
    uint32_t first_use = Value::kNone, last_use = 0;
    bool is_used_whole = false;
  };

  void find_regions() {
    std::vector<Value> open;
    Value region;
    for (const Value value : body_.values()) {
      const Op op = body_[value].op;
      if (!is_marker(op)) {
        facts_[value].region = region;
        continue;
      }
      if (has(op, kOpens)) open.push_back(value);
      const Value opener = open.back();
      facts_[value] = {.region = opener == value ? region : facts_[opener].region, .opener = opener};
      const bool opens_region = op != Op::end && constructs_.has_own_blocks(opener);
      region = opens_region ? value : facts_[value].region;
      if (op == Op::end) open.pop_back();
    }
  }

  bool is_rebuilt(const Inst& inst) const {
    if (is_handle(module_.types[inst.type])) return true;
    // Forming a pointer out of bounds is undefined, so it must not leave the guard of its use.
    return !keeps_unused_ && inst.op == Op::access &&
           std::ranges::any_of(inst.args().subspan(1), [&](Value index) { return !is_in_bounds(index); });
  }

  bool is_in_bounds(Value index) const {
    // Larger constants come from folding, and may stand in code that never runs.
    constexpr uint64_t kLargestPlausible = 0xffff;
    if (body_[index].op != Op::constant) return false;
    return module_.globals[body_[index].global()].lanes[0] <= kLargestPlausible;
  }

  // Returns the position at which it needs its operands.
  Value place(Value value) {
    const Inst& inst = body_[value];
    const Facts& facts = facts_[value];
    Placement& placement = slots_[value].placement;
    placement = is_leaf(inst.op) ? Placement::each_use : Placement::in_place;
    if (is_leaf(inst.op) || inst.op == Op::param || is_terminator(inst.op)) return value;
    if (is_marker(inst.op)) {
      if (constructs_.has_own_blocks(facts.opener)) note_code(facts.region);
      return facts.opener;
    }

    Value region = facts.region;
    Value position = value;
    if (!inst.is_pinned()) {
      while (region && (facts.first_use <= region.index || facts.last_use >= body_[region].link().index)) {
        position = facts_[region].opener;
        region = facts_[region].region;
      }
      const bool is_used = facts.first_use != Value::kNone;
      if (is_rebuilt(inst)) {
        placement = Placement::each_use;
      } else if (is_used && !facts.is_used_whole) {
        placement = Placement::absorbed;
      } else if (position != value) {
        placement = Placement::hoisted;
        slots_[value].next_hoisted = std::exchange(slots_[position].next_hoisted, value);
      }
    }
    note_code(region);
    return position;
  }

  void note_code(Value region) {
    if (region) slots_[region].has_code = true;
  }

  // One instruction can reach through several levels of an aggregate, take a scalar for a vector, or swap its
  // targets.
  bool can_absorb(const Inst& user, size_t i) const {
    const Inst& operand = body_[user.arg(i)];
    switch (user.op) {
      case Op::swizzle:
        return user.arg_count == 1 && is_plain_extract(operand) && !module_.types[operand.type].is_scalar();
      case Op::if_: return operand.op == Op::bnot && !keeps_unused_;
      case Op::extract: return is_plain_extract(operand);
      case Op::fmul: return is_splat(operand) && (i == 1 || !is_splat(body_[user.arg(1)]));
      case Op::select: return i == 0 && is_splat(operand) && module_.version >= 0x10400;
      default: return false;
    }
  }

  bool is_plain_extract(const Inst& inst) const {
    return inst.op == Op::extract &&
           (!keeps_unused_ || !inst.origin || module_.origins[inst.origin].annotations.empty());
  }

  void note_uses(Value user, Value position) {
    const Inst& inst = body_[user];
    const bool is_edge = is_edge_terminator(inst.op) || inst.op == Op::loop || inst.op == Op::case_;
    const HandleRange<Value> params = is_edge ? constructs_.params_of(user) : HandleRange(user, user);
    for (size_t i = 0; i < inst.arg_count; ++i) {
      if (is_edge && live_[params[i]] == 0) continue;
      Facts& facts = facts_[inst.arg(i)];
      facts.first_use = std::min(facts.first_use, position.index);
      facts.last_use = std::max(facts.last_use, position.index);
      facts.is_used_whole = facts.is_used_whole || !can_absorb(inst, i);
    }
  }

  const Module& module_;
  const Body& body_;
  const Constructs& constructs_;
  bool keeps_unused_;
  Liveness live_;
  Table<Value, Facts> facts_;
  Table<Value, Slot>& slots_;
};

Schedule::Schedule(const Module& module, const Body& body, const Constructs& constructs, Unused unused)
    : slots_(body.size()) {
  Planner(module, body, constructs, unused, slots_).run();
}

}  // namespace satura
