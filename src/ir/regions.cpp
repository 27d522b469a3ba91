#include "ir/regions.h"

namespace satura {
namespace {

// The marker whose params take the arguments of an edge.
Value target_of(const Body& body, Value edge) {
  const Inst& inst = body[edge];
  switch (inst.op) {
    case Op::repeat: return inst.link();
    case Op::exit: return body.end_of(inst.link());
    case Op::fallthrough:
      while (body[edge].op != Op::case_) edge = edge.next();
      return edge;
    default: return edge;
  }
}

}  // namespace

HandleRange<Value> edge_params(const Body& body, Value edge) {
  if (!has(body[edge].op, kEdge)) return {edge, edge};
  const Value first = target_of(body, edge).next();
  return {first, first.next(body[edge].arg_count)};
}

Value arg_for(const Body& body, Value edge, Value param) {
  return body[edge].arg(param.index - target_of(body, edge).next().index);
}

RegionTree::RegionTree(const Body& body) : body_(&body), nodes_(body.size()) {
  Node inside;
  auto unplaced = nodes_.begin();
  for (const Value marker : body.landmarks()) {
    const Op op = body[marker].op;
    if (!is_marker(op)) continue;
    unplaced = std::fill_n(unplaced, nodes_.begin() + marker.index - unplaced, inside);
    const Node own = has(op, kOpens) ? Node{inside.region, inside.loop, marker} : nodes_[inside.region];
    *unplaced++ = own;
    inside = op == Op::end ? Node{own.region, own.loop} : Node{marker, op == Op::loop ? marker : own.loop};
  }
}

}  // namespace satura
