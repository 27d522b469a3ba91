#include "analysis/liveness.h"

#include <vector>

#include "analysis/pointers.h"

namespace satura {
namespace {

class Marker {
 public:
  Marker(const Module& module, const Body& body, bool follows_lanes)
      : module_(module),
        body_(body),
        follows_lanes_(follows_lanes),
        live_(body.size()),
        owner_(body.size()),
        chain_(body.size()) {}

  Liveness run() {
    index();
    while (!work_.empty()) {
      const Value value = work_.back();
      work_.pop_back();
      visit(value);
    }
    return std::move(live_);
  }

 private:
  void mark(Value value, uint16_t lanes = kAllLanes) {
    if (!value || (lanes & ~live_[value]) == 0) return;
    live_[value] |= lanes;
    work_.push_back(value);
  }

  // Each marker with params heads a chain of the edges that lead to it, and each local one of its stores.
  void add_edge(Value edge, Value target) {
    edges_.push_back({edge, chain_[target]});
    chain_[target] = static_cast<uint32_t>(edges_.size());
  }

  void add_store(Value store) {
    const Value root = root_of(body_, body_[store].arg(0));
    if (body_[root].op != Op::variable || body_[store].flags.has(flag::kOrdered)) return mark(store);
    add_edge(store, root);
  }

  void index() {
    struct Open {
      Value first, arm;
    };
    std::vector<Open> open;
    Table<Value, Value> end_of(body_.size());
    Value marker;
    for (const Value value : body_.values()) {
      const Inst& inst = body_[value];
      if (inst.op == Op::param) {
        owner_[value] = marker;
        continue;
      }
      if (inst.op == Op::end) open.pop_back();
      if (!open.empty()) owner_[value] = open.back().first;
      if (is_marker(inst.op)) marker = value;
      if (has(inst.op, kOpens)) {
        open.push_back({value, value});
        end_of[value] = body_.end_of(value);
      }
      if (has(inst.op, kArm)) open.back().arm = value;

      switch (inst.op) {
        case Op::loop:
        case Op::case_: add_edge(value, value); break;
        case Op::repeat: add_edge(value, inst.link()); break;
        case Op::fallthrough: add_edge(value, body_[open.back().arm].link()); break;
        case Op::exit: add_edge(value, end_of[inst.link()]); break;
        case Op::store: add_store(value); break;
        case Op::return_:
        case Op::discard:
        case Op::halt: mark(value); break;
        default:
          if (has_side_effect(module_, inst)) mark(value);
      }
      if (is_terminator(inst.op) && open.empty()) mark(value);
    }
  }

  template <class Visit>
  void for_each_edge(Value target, Visit visit_edge) {
    for (uint32_t i = chain_[target]; i != 0; i = edges_[i - 1].next) visit_edge(edges_[i - 1].edge);
  }

  void visit(Value value) {
    const Inst& inst = body_[value];
    if (inst.is_pinned()) mark(owner_[value]);
    if (inst.op == Op::param) {
      const Value marker = owner_[value];
      if (!marker) return;
      const uint32_t position = value.index - marker.index - 1;
      for_each_edge(marker, [&](Value edge) { mark(body_[edge].arg(position), live_[value]); });
      return;
    }
    if (is_marker(inst.op)) {
      mark(inst.link());
      for_each_edge(value, [&](Value edge) { mark(edge); });
      if (!has(inst.op, kOpens)) mark(body_.terminator_before(value));
    }
    const bool is_edge =
        inst.op == Op::loop || inst.op == Op::case_ || (inst.op >= Op::exit && inst.op <= Op::fallthrough);
    if (is_edge) return;
    if (inst.op == Op::variable) for_each_edge(value, [&](Value store) { mark(store); });
    mark_args(inst, live_[value]);
  }

  void mark_args(const Inst& inst, uint16_t lanes) {
    if (follows_lanes_ && inst.op == Op::swizzle) {
      for (size_t i = 0; i < inst.arg_count; ++i) {
        if ((lanes >> i & 1) != 0) mark(inst.arg(i), static_cast<uint16_t>(1U << inst.lanes()[i]));
      }
      return;
    }
    // An undefined operand could make such an op trap, even in a lane that nothing reads.
    const bool passes_lanes = lanes != kAllLanes && has(inst.op, kLanewise) && !has(inst.op, kTraps);
    for (const Value arg : inst.args()) {
      const bool is_alike =
          passes_lanes && module_.types[body_[arg].type].lanes == module_.types[inst.type].lanes;
      mark(arg, is_alike ? lanes : kAllLanes);
    }
  }

  struct Edge {
    Value edge;
    uint32_t next;
  };

  const Module& module_;
  const Body& body_;
  bool follows_lanes_;
  Liveness live_;
  Table<Value, Value> owner_;  // The enclosing construct; a param's marker.
  Table<Value, uint32_t> chain_;
  std::vector<Edge> edges_;
  std::vector<Value> work_;
};

}  // namespace

Liveness find_live(const Module& module, const Body& body) { return Marker(module, body, false).run(); }

Liveness find_live_lanes(const Module& module, const Body& body) { return Marker(module, body, true).run(); }

uint32_t count_live(const Module& module, const Body& body) {
  const Liveness live = find_live(module, body);
  uint32_t count = 0;
  for (const Value value : body.values()) count += live[value] != 0 && !is_leaf(body[value].op) ? 1 : 0;
  return count;
}

HandleRange<Value> edge_params(const Body& body, Value edge) {
  const Inst& inst = body[edge];
  switch (inst.op) {
    case Op::loop:
    case Op::case_: return body.params(edge);
    case Op::repeat: return body.params(inst.link());
    case Op::exit: return body.params(body.end_of(inst.link()));
    case Op::fallthrough: {
      Value next_case = edge.next();
      while (body[next_case].op != Op::case_) next_case = next_case.next();
      return body.params(next_case);
    }
    default: return {edge, edge};
  }
}

bool has_side_effect(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case Op::store: return true;
    case Op::call: return module.functions[inst.callee()].effect == Effect::unknown;
    case Op::load: return inst.flags.has(flag::kOrdered);
    case Op::carried: return module.forms[inst.form()].effect == Effect::unknown;
    default: return false;
  }
}

}  // namespace satura
