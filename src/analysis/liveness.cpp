#include "analysis/liveness.h"

#include <vector>

namespace satura {
namespace {

class Marker {
 public:
  Marker(const Module& module, const Body& body)
      : module_(module), body_(body), live_(body.size()), owner_(body.size()), chain_(body.size()) {}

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
  void mark(Value value) {
    if (!value || live_[value] != 0) return;
    live_[value] = 1;
    work_.push_back(value);
  }

  // Each marker with params heads a chain of the edges that lead to it.
  void add_edge(Value edge, Value target) {
    edges_.push_back({edge, chain_[target]});
    chain_[target] = static_cast<uint32_t>(edges_.size());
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
      for_each_edge(marker, [&](Value edge) { mark(body_[edge].arg(position)); });
      return;
    }
    if (is_marker(inst.op)) {
      mark(inst.link());
      for_each_edge(value, [&](Value edge) { mark(edge); });
      if (!has(inst.op, kOpens)) mark(body_.terminator_before(value));
    }
    const bool is_edge = inst.op == Op::loop || inst.op == Op::case_ ||
                         (inst.op >= Op::exit && inst.op <= Op::fallthrough);
    if (is_edge) return;
    for (const Value arg : inst.args()) mark(arg);
  }

  struct Edge {
    Value edge;
    uint32_t next;
  };

  const Module& module_;
  const Body& body_;
  Liveness live_;
  Table<Value, Value> owner_;  // The enclosing construct; a param's marker.
  Table<Value, uint32_t> chain_;
  std::vector<Edge> edges_;
  std::vector<Value> work_;
};

}  // namespace

Liveness find_live(const Module& module, const Body& body) { return Marker(module, body).run(); }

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
    case Op::store:
    case Op::call: return true;
    case Op::load: return inst.flags.has(flag::kOrdered);
    case Op::carried: return module.forms[inst.form()].effect == Effect::unknown;
    default: return false;
  }
}

}  // namespace satura
