// Rebuilds a body in the order of its schedule.
#include "passes/place/place.h"

#include <utility>

#include "analysis/guards.h"
#include "ir/cloner.h"
#include "ir/opaque_types.h"
#include "ir/post_order.h"
#include "passes/place/schedule.h"
#include "passes/place/verify.h"

namespace satura {
namespace {

class Rebuilder {
 public:
  Rebuilder(const Module& module, const Body& old, const Liveness& live, const RegionTree& regions,
            const Table<Value, Value>& slots)
      : module_(module),
        old_(old),
        live_(live),
        regions_(regions),
        slots_(slots),
        links_(old.size()),
        placed_{.body = Body(old.size())},
        cloner_(old, placed_.body) {
    placed_.sources.reserve(old.size());
  }

  Placed run() {
    for (Value value = old_.values().past().previous(); value; value = value.previous()) {
      const Value slot = slots_[value];
      if (slot && slot != value) links_[value].next = std::exchange(links_[slot].first, value);
    }
    for (const Value param : old_.parameters()) copy(param);
    for (const Value value : HandleRange(old_.parameters().past(), old_.values().past())) {
      position_ = value;
      for (Value moved = links_[value].first; moved; moved = links_[moved].next) make(moved);
      if (slots_[value] != value) continue;
      if (old_[value].is_pinned()) {
        copy(value);
      } else {
        make(value);
      }
      if (is_marker(old_[value].op)) block_start_ = value;
    }
    return std::move(placed_);
  }

 private:
  struct Links {
    Value first, next;  // The values that have moved to a slot, in their order.
    Value made_at;      // The slot of its latest copy.
  };

  bool is_at_hand(Value value) const {
    const Value made_at = links_[value].made_at;
    if (!made_at || slots_[value] || is_leaf(old_[value].op)) return bool{made_at};
    if (is_handle(module_.types[old_[value].type])) return !block_start_ || made_at > block_start_;
    return regions_.holds(regions_.region(made_at), position_);
  }

  void make(Value root) {
    post_order(
        root, [&](Value value) { return old_[value].args(); }, [&](Value value) { return is_at_hand(value); },
        [&](Value value) {
          cloner_.copy(value);
          note_copy(value);
        });
  }

  // For a pinned instruction that stays. An edge passes nothing to a dead param.
  void copy(Value pinned) {
    cloner_.copy(pinned, [&](Value user) {
      Values args;
      for_each_operand(old_, user, [&](Value arg, Value receiver) {
        if (live_[receiver] == 0) return;
        if (!is_at_hand(arg)) make(arg);
        args.push_back(cloner_(arg));
      });
      return args;
    });
    note_copy(pinned);
  }

  void note_copy(Value value) {
    links_[value].made_at = position_;
    placed_.sources.add(value);
  }

  const Module& module_;
  const Body& old_;
  const Liveness& live_;
  const RegionTree& regions_;
  const Table<Value, Value>& slots_;
  Table<Value, Links> links_;
  Placed placed_;
  Cloner cloner_;
  Value position_ = Value(0);
  Value block_start_;  // The latest marker.
};

}  // namespace

void place(Module& module, Function& function, const PlaceOptions& options) {
  const Body& old = function.body;
  const Liveness live = find_needed(module, old, options.unused);
  const RegionTree regions(old);
  const Table<Value, Value> guards = find_guards(module, old);
  const Table<Value, Value> slots = schedule(module, old, live, regions, guards, options.motion);
  Placed placed = Rebuilder(module, old, live, regions, slots).run();
  verify_motion(module, {old, live, regions, guards}, placed, options.motion);
  function.body = std::move(placed.body);
  function.body.analyses().is_placed = true;
}

}  // namespace satura
