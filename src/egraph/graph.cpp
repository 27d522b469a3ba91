#include "egraph/graph.h"

#include <algorithm>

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

bool Graph::offer(Value node, Value other, const Derivation& derivation, bool is_equal) {
  // A new guarded instruction would have no place to stand.
  if (const Value pinned = anchor(other); other == node || (pinned && !is_original(pinned))) return false;
  WayId last;
  for (WayId known = first_way(node); known; known = ways_[known].next) {
    if (ways_[known].node == other) return false;
    last = known;
  }
  links_.grow_to(std::max(node, other));
  const auto first_detour = static_cast<uint32_t>(detours_.size());
  detours_.insert(detours_.end(), derivation.detours.begin(), derivation.detours.end());
  const WayId added = ways_.add({.from = node,
                                 .node = other,
                                 .earlier_to = links_[other].last_to,
                                 .source = derivation.source,
                                 .first_detour = first_detour,
                                 .past_detour = static_cast<uint32_t>(detours_.size()),
                                 .first_rewrite = static_cast<uint32_t>(derivation.first_rewrite),
                                 .past_rewrite = static_cast<uint32_t>(rules().history().size()),
                                 .is_equal = is_equal});
  (last ? ways_[last].next : links_[node].first_from) = links_[other].last_to = added;
  return true;
}

}  // namespace satura
