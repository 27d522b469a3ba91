#include "passes/place/schedule.h"

#include <algorithm>

#include "analysis/effects.h"
#include "analysis/neighbours.h"
#include "ir/opaque_types.h"
#include "passes/place/invariants.h"
#include "support/error.h"

namespace satura {
namespace {

// Each use may need its own copy of the whole chain.
constexpr uint32_t kLongestChain = 64;

// Each user frees its share of an operand, so registers are counted in parts.
constexpr uint32_t kRegister = 12;

class Scheduler {
 public:
  Scheduler(Module& module, const Body& body, const Liveness& live, const RegionTree& regions,
            const Table<Value, Value>& guards, Motion motion)
      : module_(module),
        body_(body),
        live_(live),
        regions_(regions),
        guards_(guards),
        motion_(motion),
        may_sink_(motion == Motion::hoist_and_sink && body.may_hold(Op::end)),
        is_read_by_neighbours_(may_sink_ ? find_read_by_neighbours(module, body) : Table<Value, uint8_t>()),
        facts_(body.size()),
        slots_(find_invariants(module, body, live, regions, motion)) {}

  Table<Value, Value> run() {
    Value past_last_read(0);
    for (const Value value : body_.values()) {
      facts_[value].past_last_read = past_last_read;
      if (!is_code(value)) continue;
      find_chain(value);
      if (brings_data(body_[value])) past_last_read = value.next();
    }
    for (Value value = body_.values().past().previous(); value; value = value.previous()) {
      if (is_code(value)) place_by_users(value);
    }
    if (motion_ == Motion::none || past_last_read == Value(0)) return std::move(slots_);
    for (const Value value : body_.values()) {
      if (is_code(value) && slots_[value]) follow_operands(value);
    }
    return std::move(slots_);
  }

 private:
  struct Facts {
    Value first_use, last_use = Value(0);  // The slots of its users.
    Value available;                       // The first slot in which a user can go.
    Value past_last_read;                  // Of the samples and loads before it.
    uint32_t users = 0;
    uint8_t chain = 0;   // How many instructions up to it cannot leave its users' guards.
    uint32_t freed = 0;  // The registers that are free once all its users have run.
  };

  bool is_code(Value value) const {
    return live_[value] != 0 && !is_leaf(body_[value].op) && body_[value].op != Op::nop;
  }

  bool brings_data(const Inst& inst) const {
    return inst.type && inst.is_pinned() && (inst.op == Op::carried || inst.op == Op::load) &&
           !is_reloadable(module_, body_, inst);
  }

  // What floats on a rematerialized operand would take that along to wherever it went.
  void find_chain(Value value) {
    const Inst& inst = body_[value];
    const bool is_link = is_rematerialized(module_, body_, inst);
    if (inst.is_pinned() && !is_link) return;
    uint32_t longest = 0;
    for (const Value arg : inst.args()) longest = std::max<uint32_t>(longest, facts_[arg].chain);
    if (longest == 0 && !is_link && can_speculate(module_, body_, inst)) return;
    if (longest == kLongestChain) fail<Unsupported>("a chain of handles is longer than {}", kLongestChain);
    facts_[value].chain = static_cast<uint8_t>(longest + 1);
  }

  bool dominates_uses(Value value) const {
    return !facts_[value].first_use || regions_.holds(regions_.region(value), facts_[value].last_use);
  }

  // A value starts at its first use, and rises out of each region that it must not be in. It enters no loop,
  // which would repeat it.
  Value latest_slot(Value value, Value home) const {
    const Facts& facts = facts_[value];
    const bool may_sink = may_sink_ && is_read_by_neighbours_[value] == 0;
    if (!facts.first_use) return home;
    Value slot = facts.first_use;
    for (Value region = regions_.region(slot); region; region = regions_.region(region)) {
      const bool holds_all_uses = regions_.holds(region, facts.last_use);
      if (holds_all_uses && regions_.holds(region, home)) break;
      if (!holds_all_uses || !may_sink || body_[region].op == Op::loop) slot = regions_.opener(region);
    }
    return regions_.region(slot) == regions_.region(home) ? std::min(slot, home) : slot;
  }

  void place_by_users(Value value) {
    const Inst& inst = body_[value];
    const Facts& facts = facts_[value];
    Value& slot = slots_[value];
    if (facts.chain != 0) {
      // Only code as it was read is known to stand under its own guard.
      const bool stays = motion_ == Motion::none && !(inst.type && is_handle(module_.types[inst.type])) &&
                         dominates_uses(value);
      slot = stays ? value : Value();
    } else if (!inst.is_pinned()) {
      slot = latest_slot(value, slot ? slot : value);
    } else if (!slot) {
      slot = value;
    }
    if (!slot && !facts.first_use) return;

    // The arguments of a case are made ahead of its switch.
    const Value first = !slot ? facts.first_use : inst.op == Op::case_ ? regions_.opener(value) : slot;
    const Value last = slot ? first : facts.last_use;
    for_each_operand(body_, value, [&](Value arg, Value receiver) {
      if (live_[receiver] == 0) return;
      Facts& operand = facts_[arg];
      operand.first_use = std::min(operand.first_use, first);
      operand.last_use = std::max(operand.last_use, last);
      ++operand.users;
    });
  }

  // A value that frees more registers than it takes goes up to its last operand, if that puts it ahead of a
  // sample or a load and passes no guard. Otherwise a sum that was regrouped where it ends would keep all its
  // samples alive until then. In
  //
  //   sum = sum + m * texel + n * abs(texel)
  //
  // neither product pays alone, so each waits for its user to take it along.
  void follow_operands(Value value) {
    const Inst& inst = body_[value];
    Facts& facts = facts_[value];
    Value& slot = slots_[value];
    const uint32_t registers = inst.type ? kRegister * module_.types[inst.type].lanes : 0;
    if (inst.is_pinned() || inst.op == Op::load) {
      facts.available = slot == value && inst.is_pinned() ? value.next() : slot;
      facts.freed = is_reloadable(module_, body_, inst) ? 0 : registers;
      return;
    }

    Value earliest = guards_[slot] ? guards_[slot].next() : Value(0);
    uint32_t freed = 0;
    for (const Value arg : inst.args()) {
      if (is_leaf(body_[arg].op)) continue;
      earliest = std::max(earliest, facts_[arg].available);
      if (guards_[slots_[arg]] == guards_[slot]) freed += facts_[arg].freed / facts_[arg].users;
    }
    while (body_[earliest].op == Op::param) earliest = earliest.next();
    earliest = std::min(earliest, slot);
    const bool is_move = !is_work(module_, inst);
    const bool pays = !is_move && freed > registers && facts_[slot].past_last_read > earliest;
    const bool waits_for_user = is_move || (!pays && facts.users == 1);
    if (pays) slot = earliest;
    facts.available = waits_for_user ? earliest : slot;
    facts.freed = waits_for_user ? std::min(freed, kRegister * kMaxLanes) : registers;
  }

  const Module& module_;
  const Body& body_;
  const Liveness& live_;
  const RegionTree& regions_;
  const Table<Value, Value>& guards_;
  Motion motion_;
  bool may_sink_;
  Table<Value, uint8_t> is_read_by_neighbours_;
  Table<Value, Facts> facts_;
  Table<Value, Value> slots_;  // At first, the loop that the value leaves.
};

}  // namespace

Table<Value, Value> schedule(Module& module, const Body& body, const Liveness& live,
                             const RegionTree& regions, const Table<Value, Value>& guards, Motion motion) {
  return Scheduler(module, body, live, regions, guards, motion).run();
}

}  // namespace satura
