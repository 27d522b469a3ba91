#include "passes/call_plan.h"

#include <algorithm>
#include <array>

#include "analysis/pointers.h"
#include "ir/call_graph.h"
#include "ir/liveness.h"
#include "ir/opaque_types.h"

namespace satura {
namespace {

// The variables that are only ever written whole, and then passed to one call in the same region.
Table<Value, uint8_t> find_temporaries(const Body& body) {
  enum State : uint8_t { kFresh, kWritten, kPassed, kOther };
  Table<Value, uint8_t> states(body.size(), kFresh);
  Table<Value, Value> written_in(body.size());
  const RegionTree regions(body);
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    if (is_arithmetic(inst.op)) continue;
    for (size_t i = 0; i < inst.arg_count; ++i) {
      const Value arg = inst.arg(i);
      if (body[arg].op != Op::variable) continue;
      const bool writes = inst.op == Op::store && i == 0 && states[arg] == kFresh;
      const bool passes =
          inst.op == Op::call && states[arg] == kWritten && written_in[arg] == regions.region(value);
      states[arg] = writes ? kWritten : passes ? kPassed : kOther;
      written_in[arg] = regions.region(value);
    }
  }
  for (const Value value : body.values()) {
    states[value] = states[value] == kPassed && !body[value].flags.has(flag::kOrdered) ? 1 : 0;
  }
  return states;
}

uint32_t depth_after(const Inst& inst, uint32_t depth) {
  return has(inst.op, kOpens) ? depth + 1 : inst.op == Op::end ? depth - 1 : depth;
}

}  // namespace

CallPlan count_calls(Module& module) {
  CallPlan plan(module.functions.size());
  std::vector<FunctionId> work;
  const auto reach = [&](FunctionId id, bool is_call) {
    Callee& callee = plan[id];
    if (callee.call_count == 0 && !callee.is_root) work.push_back(id);
    callee.call_count += is_call ? 1 : 0;
    callee.is_root |= !is_call || !module.functions[id].has_body();
  };
  for (const EntryPoint& entry : module.entry_points) reach(entry.function, false);
  for (const FunctionId id : module.functions.keys()) {
    const Function& function = module.functions[id];
    const bool is_linked = has_decoration(function.annotations, spv::DecorationLinkageAttributes);
    if (!function.is_removed && (is_linked || module.entry_points.empty())) reach(id, false);
  }
  for (const Global global : module.globals.keys()) {
    for (const Operand& operand : module.globals[global].carried.operands) {
      if (operand.kind == Operand::Kind::function) reach(FunctionId(operand.word), false);
    }
  }
  while (!work.empty()) {
    const Body& body = module.functions[work.back()].body;
    work.pop_back();
    uint32_t depth = 0;
    for (const Value value : body.landmarks()) {
      const Inst& inst = body[value];
      depth = depth_after(inst, depth);
      for_each_callee(module, inst, reach);
      if (inst.op == Op::call)
        plan[inst.callee()].call_depth = std::max(plan[inst.callee()].call_depth, depth);
    }
  }
  for (const FunctionId id : module.functions.keys()) {
    if (plan[id].call_count == 0 && !plan[id].is_root) module.functions[id] = {.is_removed = true};
  }
  return plan;
}

void find_copied_arguments(const Module& module, CallPlan& plan) {
  const auto is_candidate = [&](FunctionId id) {
    return !plan[id].is_root && (plan[id].call_count > 1 || !can_inline(module.functions[id]));
  };
  for (const FunctionId id : module.functions.keys()) plan[id].by_value = is_candidate(id) ? ~uint64_t{0} : 0;
  for (const Function& caller : module.functions) {
    Table<Value, uint8_t> is_temporary;
    for (const Value value : caller.body.landmarks()) {
      const Inst& call = caller.body[value];
      if (call.op != Op::call || plan[call.callee()].by_value == 0) continue;
      if (is_temporary.size() == 0) is_temporary = find_temporaries(caller.body);
      uint64_t copied = 0;
      for (size_t i = 0; i < std::min<size_t>(call.arg_count, 64); ++i) {
        const Type pointee = module.types[caller.body[call.arg(i)].type].element;
        if (is_temporary[call.arg(i)] != 0 && is_plain_data(module.types, pointee))
          copied |= uint64_t{1} << i;
      }
      plan[call.callee()].by_value &= copied;
    }
  }
}

bool can_inline(const Function& function) {
  // Volatile and Coherent would go with the parameter that they decorate.
  for (const Value param : function.body.parameters()) {
    if (function.body[param].flags.has(flag::kOrdered)) return false;
  }
  return function.has_body() && (function.control & spv::FunctionControlDontInlineMask) == 0;
}

bool fits_into_callers(const Module& module, FunctionId id, CallPlan& plan) {
  // The writer may need two constructs for one.
  constexpr uint32_t kDeepest = 500;
  const Body& body = module.functions[id].body;
  uint32_t depth = 0;
  uint32_t deepest = 0;
  for (const Value value : body.landmarks()) {
    const Inst& inst = body[value];
    depth = depth_after(inst, depth);
    const bool is_inlined = inst.op == Op::call && plan[inst.callee()].is_inlined;
    deepest = std::max(deepest, depth + (is_inlined ? plan[inst.callee()].depth : 0));
  }
  // Early returns take a block, and only code with a construct can have any.
  plan[id].depth = deepest + (deepest > 0 ? 1 : 0);
  return plan[id].depth == 0 || plan[id].call_depth + plan[id].depth <= kDeepest;
}

bool has_calls_to_inline(const Function& function, const CallPlan& plan) {
  return std::ranges::any_of(function.body.landmarks(), [&](Value value) {
    const Inst& inst = function.body[value];
    return inst.op == Op::call && (plan[inst.callee()].is_inlined || plan[inst.callee()].by_value != 0);
  });
}

bool is_worth_inlining(const Module& module, FunctionId id, const CallPlan& plan, Inlining goal) {
  const Function& function = module.functions[id];
  const uint64_t calls = plan[id].call_count;
  if (calls == 0 || !can_inline(function)) return false;
  if (goal == Inlining::always) return true;

  // A variable that is passed or shared stays in memory, with loads and stores on both sides.
  uint64_t size = 0;
  uint64_t memory = 0;
  const Liveness live = find_live(module, function.body);
  for (const Value value : function.body.values()) {
    const Inst& inst = function.body[value];
    if (live[value] == 0 || is_leaf(inst.op) || inst.op == Op::return_ ||
        value.index < function.parameters.size())
      continue;
    const Inst& root =
        function
            .body[inst.op == Op::load || inst.op == Op::store ? root_of(function.body, inst.arg(0)) : value];
    const uint32_t storage =
        root.op == Op::param || root.op == Op::global ? module.types[root.type].storage : 0;
    ++(storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate ? memory : size);
  }
  constexpr uint64_t kFrame = 4, kMostGrowth = 4096;
  const uint64_t kept =
      kFrame + function.parameters.size() + memory + calls * (1 + std::min<uint64_t>(memory, 8));
  // In the caller, the search can regroup a callee's arithmetic with what surrounds it.
  constexpr std::array<uint64_t, 4> kAllowances = {0, 150, 500, kMostGrowth};
  const uint64_t allowance =
      kAllowances[static_cast<size_t>(goal)] + (goal == Inlining::for_size ? 0 : 3 * calls);
  return size * (calls - 1) <= kept + allowance;
}

}  // namespace satura
