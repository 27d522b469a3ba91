#include "passes/protect_exact.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "analysis/pointers.h"
#include "ir/liveness.h"
#include "ir/spirv_names.h"

namespace satura {
namespace {

bool is_invariant(const Module& module, const GlobalInfo& global) {
  if (global.kind != GlobalKind::variable || module.types[global.type].storage != spv::StorageClassOutput)
    return false;
  Type data = module.types[global.type].element;
  while (module.types[data].kind == TypeKind::array) data = module.types[data].element;
  return has_decoration(global.annotations, spv::DecorationInvariant) ||
         any_member_has_decoration(module.types[data].annotations, spv::DecorationInvariant);
}

// One node for each global and each instruction, and two for each function: its result and its branches.
// A variable depends on all stores to it, in whatever order they run.
class Dependences {
 public:
  explicit Dependences(Module& module) : module_(module), count_(module.globals.size()) {
    for (const Function& function : module.functions)
      first_node_.add(std::exchange(count_, count_ + 2 + function.body.size()));
  }

  void run() {
    for (const Global global : module_.globals.keys()) {
      if (is_invariant(module_, module_.globals[global])) work_.push_back(global.index);
    }
    for (const FunctionId id : module_.functions.keys()) {
      const Body& body = module_.functions[id].body;
      for (const Value value : body.values()) {
        if (body[value].flags.has(flag::kPrecise)) work_.push_back(node(id, value));
      }
    }
    if (work_.empty()) return;

    for (const FunctionId id : module_.functions.keys()) {
      for (const Value value : module_.functions[id].body.values()) connect(id, value);
    }
    const std::vector<uint8_t> is_reached = spread();
    for (const FunctionId id : module_.functions.keys()) {
      Body& body = module_.functions[id].body;
      for (const Value value : body.values()) {
        if (is_reached[node(id, value)] != 0) body.edit(value).flags -= flag::kFloatFreedoms;
      }
    }
  }

 private:
  uint32_t result(FunctionId id) const { return first_node_[id]; }
  uint32_t branches(FunctionId id) const { return first_node_[id] + 1; }
  uint32_t node(FunctionId id, Value value) const {
    const Inst& inst = module_.functions[id].body[value];
    return inst.op == Op::global ? inst.global().index : first_node_[id] + 2 + value.index;
  }

  void connect(FunctionId id, Value value) {
    const Body& body = module_.functions[id].body;
    const Inst& inst = body[value];
    const uint32_t self = node(id, value);
    const HandleRange<Value> params = edge_params(body, value);
    for (size_t i = 0; i < inst.arg_count; ++i) {
      const uint32_t arg = node(id, inst.arg(i));
      const uint32_t user = inst.op == Op::call ? node(inst.callee(), Value(i))
                            : params.empty()    ? self
                                                : node(id, params[i]);
      edges_.emplace_back(user, arg);
      const bool may_write =
          inst.op == Op::store ? i == 0 : module_.declared_effects(inst).has(effect::kWrites);
      if (may_write && module_.types[body[inst.arg(i)].type].kind == TypeKind::pointer) {
        edges_.emplace_back(node(id, root_of(body, inst.arg(i))), user);
      }
    }
    switch (inst.op) {
      case Op::if_:
      case Op::switch_: edges_.emplace_back(branches(id), self); break;
      case Op::return_: edges_.emplace_back(result(id), self); [[fallthrough]];
      case Op::param:
      case Op::store: edges_.emplace_back(self, branches(id)); break;
      case Op::call:
        edges_.emplace_back(self, result(inst.callee()));
        edges_.emplace_back(branches(inst.callee()), branches(id));
        break;
      default: break;
    }
  }

  std::vector<uint8_t> spread() {
    std::ranges::sort(edges_);
    std::vector<uint8_t> is_reached(count_);
    while (!work_.empty()) {
      const uint32_t next = work_.back();
      work_.pop_back();
      if (std::exchange(is_reached[next], 1) != 0) continue;
      for (auto edge = std::ranges::lower_bound(edges_, next, {}, &Edge::first);
           edge != edges_.end() && edge->first == next; ++edge)
        work_.push_back(edge->second);
    }
    return is_reached;
  }

  using Edge = std::pair<uint32_t, uint32_t>;

  Module& module_;
  uint32_t count_;
  Table<FunctionId, uint32_t> first_node_;
  std::vector<Edge> edges_;
  std::vector<uint32_t> work_;
};

}  // namespace

void protect_exact(Module& module) { Dependences(module).run(); }

void make_all_exact(Module& module) {
  for (Function& function : module.functions) {
    for (const Value value : function.body.values()) function.body.edit(value).flags -= flag::kFloatFreedoms;
  }
}

}  // namespace satura
