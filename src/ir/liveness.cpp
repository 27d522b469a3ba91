#include "ir/liveness.h"

#include <algorithm>
#include <utility>

#include "support/compiler.h"

namespace satura {
namespace {

// One sweep from the end finds nearly all, since arguments stand before their users. Only what is marked
// behind the sweep, by way of a back edge, a marker or a local, has to wait in a list.
class Marker {
 public:
  Marker(const Module& module, const Body& body, bool follows_lanes)
      : module_(module),
        body_(body),
        follows_lanes_(follows_lanes),
        live_(body.size()),
        links_(body.size()) {}

  Liveness run() {
    const auto mark_earlier = [&](Value arg, uint16_t lanes) { live_[arg] |= lanes; };
    for (Value value = body_.values().past().previous(); value; value = value.previous()) {
      const Inst& inst = body_[value];
      if (inst.is_pinned()) {
        sweep_ = value;
        if (!is_plain(inst.op)) {
          follow_control(inst);
          continue;
        }
        enter_plain(inst);
      }
      if (live_[value] != 0) mark_args(inst, live_[value], mark_earlier);
    }
    return std::move(live_);
  }

 private:
  struct Links {
    Value owner;  // The enclosing construct; a param's marker.
    // Each marker with params heads a chain of the edges that lead to it, and each local one of its stores.
    Value first_edge, next_edge;
  };

  struct Open {
    Value opener, end, next_arm;
  };

  void mark(Value value, uint16_t lanes = kAllLanes) {
    if ((lanes & ~live_[value]) == 0) return;
    live_[value] |= lanes;
    if (value >= sweep_) work_.push_back(value);
  }

  void chain(Value target) { links_[sweep_].next_edge = std::exchange(links_[target].first_edge, sweep_); }

  void add_edge(const Inst& edge, Value target) {
    chain(target);
    live_[sweep_] |= live_[target];
    for (uint32_t i = 0; i < edge.arg_count; ++i) mark(edge.arg(i), live_[target.next(i + 1)]);
  }

  Value marker_of_param() const {
    if (body_.values().past() != sweep_.next() && body_[sweep_.next()].op == Op::param)
      return links_[sweep_.next()].owner;
    Value marker = sweep_;
    while (marker && body_[marker].op == Op::param) marker = marker.previous();
    return marker;
  }

  // What such an instruction marks stands before it.
  static bool is_plain(Op op) { return !has(op, kPinned) || op == Op::store || op == Op::call; }

  void enter_plain(const Inst& inst) {
    const Value owner = links_[sweep_].owner = open_.empty() ? Value() : open_.back().opener;
    if (inst.op == Op::store && !inst.flags.has(flag::kOrdered)) {
      const Value root = root_of(body_, inst.arg(0));
      if (body_[root].op == Op::variable && live_[root] == 0) return chain(root);
    }
    if (module_.declared_effects(inst).has_any(effect::kObservable)) live_[sweep_] = kAllLanes;
    if (owner && live_[sweep_] != 0) live_[owner] = kAllLanes;
  }

  SATURA_NOINLINE void follow_control(const Inst& inst) {
    enter(inst);
    if (live_[sweep_] != 0) visit(sweep_);
    while (!work_.empty()) {
      const Value value = work_.back();
      work_.pop_back();
      visit(value);
    }
  }

  // Notes where a pinned instruction stands, and whether it is needed for its own sake.
  void enter(const Inst& inst) {
    if (inst.op == Op::param) {
      links_[sweep_].owner = marker_of_param();
      return;
    }
    if (has(inst.op, kOpens)) open_.pop_back();
    if (!open_.empty()) links_[sweep_].owner = open_.back().opener;
    switch (inst.op) {
      case Op::end: open_.push_back({inst.link(), sweep_}); return;
      case Op::case_: open_.back().next_arm = sweep_; return;
      case Op::repeat: return add_edge(inst, inst.link());
      case Op::fallthrough: return add_edge(inst, open_.back().next_arm);
      case Op::exit:
        return add_edge(
            inst,
            std::ranges::lower_bound(std::span<const Open>(open_), inst.link(), {}, &Open::opener)->end);
      case Op::return_:
      case Op::discard:
      case Op::halt: break;
      default:
        if (inst.op != Op::unreachable || !open_.empty()) return;
    }
    live_[sweep_] = kAllLanes;
  }

  template <class Visit>
  void for_each_edge(Value target, Visit visit_edge) {
    for (Value edge = links_[target].first_edge; edge; edge = links_[edge].next_edge) visit_edge(edge);
  }

  void visit(Value value) {
    const Inst& inst = body_[value];
    const auto mark_arg = [&](Value arg, uint16_t lanes) { mark(arg, lanes); };
    if (!inst.is_pinned()) return mark_args(inst, live_[value], mark_arg);
    const Value owner = links_[value].owner;
    if (owner) mark(owner);
    if (inst.op == Op::param) {
      if (!owner) return;
      const auto mark_passed = [&](Value edge) { mark(arg_for(body_, edge, value), live_[value]); };
      if (body_[owner].op != Op::end) mark_passed(owner);
      for_each_edge(owner, mark_passed);
      return;
    }
    if (is_marker(inst.op) || inst.op == Op::variable) for_each_edge(value, [&](Value edge) { mark(edge); });
    if (is_marker(inst.op)) {
      mark(inst.link());
      if (const Value last = has(inst.op, kOpens) ? Value() : body_.terminator_before(value)) mark(last);
    }
    if (!has(inst.op, kEdge)) mark_args(inst, live_[value], mark_arg);
  }

  template <class Mark>
  SATURA_ALWAYS_INLINE void mark_args(const Inst& inst, uint16_t lanes, Mark mark_arg) const {
    if (follows_lanes_ && inst.op == Op::swizzle) {
      for (size_t i = 0; i < inst.arg_count; ++i) {
        if ((lanes >> i & 1) != 0) mark_arg(inst.arg(i), static_cast<uint16_t>(1U << inst.lanes()[i]));
      }
      return;
    }
    // An undefined operand could make such an op trap, even in a lane that nothing reads.
    if (lanes == kAllLanes || !has(inst.op, kLanewise) || has(inst.op, kTraps)) {
      for (const Value arg : inst.args()) mark_arg(arg, kAllLanes);
      return;
    }
    for (const Value arg : inst.args())
      mark_arg(arg,
               module_.types[body_[arg].type].lanes == module_.types[inst.type].lanes ? lanes : kAllLanes);
  }

  const Module& module_;
  const Body& body_;
  bool follows_lanes_;
  Liveness live_;
  Table<Value, Links> links_;
  Value sweep_;
  SmallVector<Open, 16> open_;
  SmallVector<Value, 64> work_;
};

}  // namespace

Liveness find_live(const Module& module, const Body& body) {
  Analyses& known = body.analyses();
  if (std::exchange(known.effects_version, module.effects_version) != module.effects_version ||
      known.live.size() != body.size())
    known.live = Marker(module, body, false).run();
  return known.live;
}

Liveness find_live_lanes(const Module& module, const Body& body) { return Marker(module, body, true).run(); }

}  // namespace satura
