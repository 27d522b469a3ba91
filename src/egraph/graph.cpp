#include "egraph/graph.h"

#include <algorithm>
#include <utility>

#include "ir/spirv_names.h"

namespace satura {
namespace {

// Uniforms and inputs can be read again wherever they are needed.
bool brings_data(const Module& module, const Body& body, const Inst& inst) {
  if (inst.op == Op::carried) return inst.type && !is_debug(module, inst);
  if (inst.op != Op::load) return false;
  const uint32_t storage = module.types[body[inst.arg(0)].type].storage;
  return storage == spv::StorageClassStorageBuffer || storage == spv::StorageClassWorkgroup ||
         storage == spv::StorageClassPhysicalStorageBuffer;
}

}  // namespace

Graph::Graph(Module& module, Body& body, const Focus& focus, Rulebook& rules, const SaturateOptions& options)
    : body_(body),
      focus_(focus),
      options_(options),
      builder_(module, body, 2 * body.size(), rules, Sharing::equal_flags),
      set_(builder_.instruction_set()),
      first_new_(body.size()),
      originals_(body.size()) {
  const auto count_user = [&](Value value, Value user) {
    Original& original = originals_[value];
    if (user && original.last_user == user) return;
    original.last_user = user;
    original.users = std::min(original.users + 1, 255);
  };
  Table<Value, uint8_t> is_in_focus(body.size());
  for (const Value root : focus.roots) count_user(root, {});
  for (const Value value : focus.values) {
    is_in_focus[value] = 1;
    for (const Value arg : body[value].args()) count_user(arg, value);
  }

  uint32_t depth = 0;
  uint32_t arrival = 0;
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    if (inst.op == Op::loop) ++depth;
    if (inst.op == Op::end && body[inst.link()].op == Op::loop) --depth;
    originals_[value].loop_depth = static_cast<uint8_t>(std::min(depth, 255U));
    if (brings_data(module, body, inst)) arrival += module.types[inst.type].lanes;
    originals_[value].arrival = arrival;
    set_.adopt(value, is_in_focus[value] != 0 || is_leaf(inst.op));
  }
}

uint32_t Graph::loop_depth(Value node) const {
  const Value pinned = anchor(node);
  return pinned && is_original(pinned) ? originals_[pinned].loop_depth : 0;
}

void Graph::add_way(Value node, Way way) {
  if (way.node == node) return;
  WayId last;
  for (WayId known = first_way(node); known; known = ways_[known].next) {
    if (ways_[known].node == way.node) return;
    last = known;
  }
  way.next = {};
  const WayId added = ways_.add(way);
  Class& entry = classes_.grow_to(node);
  (last ? ways_[last].next : entry.first_way) = added;
  entry.signature |= signature_of(body_[way.node].op);
}

void Graph::offer(Value node, Value other, std::string_view source) {
  // A new guarded instruction would have no place to stand.
  const Value pinned = anchor(other);
  if ((!pinned || is_original(pinned)) && admits(source)) add_way(node, {other, false, source});
}

void Graph::join(Value node, Value other, std::string_view source) {
  // The members of a class are visible in the same places, and the matcher takes any for the leader.
  const bool is_alike = anchor(node) == anchor(other) && is_arithmetic(body_[other].op) &&
                        !body_[other].is_pinned() && body_[node].flags == body_[other].flags;
  if (!is_alike) return offer(node, other, source);

  const auto [leader, member] = std::minmax({canonical(node), canonical(other)});
  if (leader == member || !admits(source)) return;
  add_way(leader, {member, true, source});
  for (WayId way = first_way(member); way; way = ways_[way].next) add_way(leader, ways_[way]);
  add_way(member, {leader, true, source});
  classes_.grow_to(member).leader = leader;
}

}  // namespace satura
