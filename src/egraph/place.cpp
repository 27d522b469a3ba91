#include "egraph/place.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/liveness.h"

namespace satura {
namespace {

// Each lane that leaves a loop holds a register all through it.
constexpr uint32_t kMostHoistedLanes = 8;

class Placer {
 public:
  Placer(const Module& module, const Body& body)
      : module_(module),
        body_(body),
        live_(find_live(module, body)),
        facts_(body.size()),
        placed_(body.size()) {}

  Body run() {
    survey();
    for (uint32_t index = body_.size(); index-- > 0;) {
      if (live_[Value(index)] != 0) choose_region(Value(index));
    }

    for (uint32_t index = body_.size(); index-- > 0;) {
      const Value value(index);
      if (is_floating(value)) facts_[value].next = std::exchange(facts_[facts_[value].slot].first, value);
    }
    // A dead construct goes whole, since it would be left with an undefined condition.
    bool keeps_params = true;
    for (const Value value : body_.values()) {
      for (Value next = facts_[value].first; next; next = facts_[next].next) copy_with_operands(next);
      const Op op = body_[value].op;
      if (is_marker(op)) keeps_params = live_[value] != 0;
      if (op == Op::param ? keeps_params : body_[value].is_pinned() && live_[value] != 0)
        copy_with_operands(value);
    }
    return std::move(placed_);
  }

 private:
  struct Facts {
    Value region;  // The marker that opens it. A marker itself lies in the region around its construct.
    Value opener;  // Of a marker.
    uint32_t anchor = 0;         // One past the latest pinned value that it depends on.
    uint32_t hoisted_lanes = 0;  // Of a loop.
    uint32_t first_use = Value::kNone, last_use = 0;
    bool needs_quad = false;  // A sample or a derivative may read it in a neighbour that took the other arm.
    Value slot;               // It goes before this instruction.
    Value first, next;        // The values in this slot.
    Value copy;
    Value undef;  // What a live edge passes for it, if it is dead.
  };

  bool is_floating(Value value) const {
    return live_[value] != 0 && !body_[value].is_pinned() && body_[value].op != Op::nop;
  }
  uint32_t lanes_of(Value value) const {
    return body_[value].type ? module_.types[body_[value].type].lanes : 0;
  }
  bool holds(Value region, uint32_t index) const {
    return region.index < index && index < body_[region].link().index;
  }
  // Of the code that goes before an instruction.
  Value region_at(Value slot) const { return facts_[slot].region; }

  void survey() {
    std::vector<Value> open;
    Value region;
    for (const Value value : body_.values()) {
      const Inst& inst = body_[value];
      Facts& facts = facts_[value];
      facts.region = region;
      facts.anchor = inst.is_pinned() ? value.index + 1 : 0;
      if (is_marker(inst.op)) {
        if (has(inst.op, kOpens)) open.push_back(value);
        facts.opener = open.back();
        facts.region = facts.opener == value ? region : facts_[facts.opener].region;
        region = inst.op == Op::end ? facts.region : value;
        if (inst.op == Op::end) open.pop_back();
      } else if (!inst.is_pinned()) {
        for (const Value arg : inst.args()) facts.anchor = std::max(facts.anchor, facts_[arg].anchor);
      }
    }
  }

  bool leaves_loop(Value value, Value loop) {
    const Inst& inst = body_[value];
    uint32_t& hoisted = facts_[loop].hoisted_lanes;
    const bool is_worth_it = is_arithmetic(inst.op) && info(inst.op).cost > 0;
    if (!is_worth_it || hoisted + lanes_of(value) > kMostHoistedLanes) return false;
    hoisted += lanes_of(value);
    return true;
  }

  // Users come first. A value starts at its first use, and rises out of each region that it must leave.
  Value latest_slot(Value value) {
    const Facts& facts = facts_[value];
    if (facts.first_use == Value::kNone) return value;
    Value slot(facts.first_use);
    for (Value region = region_at(slot); region && region.index >= facts.anchor; region = region_at(region)) {
      const bool was_inside = holds(region, value.index);
      const bool must_leave = !holds(region, facts.last_use) ||
                              (!was_inside && (body_[region].op == Op::loop || facts.needs_quad));
      if (must_leave || (body_[region].op == Op::loop && leaves_loop(value, region)))
        slot = facts_[region].opener;
    }
    return region_at(slot) == facts.region ? std::min(slot, value) : slot;
  }

  void choose_region(Value value) {
    const Inst& inst = body_[value];
    Facts& facts = facts_[value];
    facts.slot = is_marker(inst.op) ? facts.opener : inst.is_pinned() ? value : latest_slot(value);
    const bool needs_quad =
        facts.needs_quad || (inst.op == Op::carried && module_.forms[inst.form()].effect == Effect::guarded);
    for (const Value arg : inst.args()) {
      Facts& operand = facts_[arg];
      operand.first_use = std::min(operand.first_use, facts.slot.index);
      operand.last_use = std::max(operand.last_use, facts.slot.index);
      operand.needs_quad |= needs_quad;
    }
  }

  void copy_with_operands(Value root) {
    for (stack_.push_back(root); !stack_.empty();) {
      const Value value = stack_.back();
      const std::span<const Value> args = body_[value].args();
      const size_t waiting = stack_.size();
      for (size_t i = args.size(); i-- > 0 && !facts_[value].copy;) {
        if (!facts_[args[i]].copy && live_[args[i]] != 0) stack_.push_back(args[i]);
      }
      if (stack_.size() > waiting) continue;
      stack_.pop_back();
      if (!facts_[value].copy) facts_[value].copy = copy(body_[value]);
    }
  }

  Value stand_in(Value arg) {
    Facts& facts = facts_[arg];
    if (live_[arg] != 0) return facts.copy;
    if (!facts.undef) facts.undef = placed_.add({.op = Op::undef, .type = body_[arg].type});
    return facts.undef;
  }

  Value copy(Inst inst) {
    // Nothing can stand just before a case, so its dead arguments are made ahead of the switch.
    for (Value marker = inst.link(); inst.op == Op::switch_ && body_[marker].op == Op::case_;
         marker = body_[marker].link()) {
      for (const Value arg : body_[marker].args()) stand_in(arg);
    }
    args_.clear();
    for (const Value arg : inst.args()) args_.push_back(stand_in(arg));
    if (is_edge_terminator(inst.op)) inst.imm = facts_[inst.link()].copy.index;
    return placed_.add(inst, args_);
  }

  const Module& module_;
  const Body& body_;
  Liveness live_;
  Table<Value, Facts> facts_;
  Body placed_;
  std::vector<Value> stack_, args_;
};

}  // namespace

Body place(const Module& module, const Body& body) { return Placer(module, body).run(); }

}  // namespace satura
