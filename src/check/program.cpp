#include "check/program.h"

#include <algorithm>
#include <utility>

#include "check/names.h"
#include "support/format.h"

namespace satura::check {
namespace {

// A floating value runs right after the last pinned value that it depends on.
void chain_followers(const Body& body, FunctionPlan& plan) {
  Table<Value, Value> anchors(body.size());  // None stands for the function's start.
  for (const Value value : body.values()) {
    Value& anchor = anchors[value];
    for (const Value arg : body[value].args()) {
      if (!anchor || (anchors[arg] && anchor < anchors[arg])) anchor = anchors[arg];
    }
    if (plan.slots[value].runs_in_place) anchor = value;
  }
  for (Value value(body.size() - 1); value; value = value.previous()) {
    if (plan.slots[value].runs_in_place || body[value].op == Op::nop || is_leaf(body[value].op)) continue;
    Value& first = anchors[value] ? plan.slots[anchors[value]].first_follower : plan.first_at_start;
    plan.slots[value].next_follower = std::exchange(first, value);
  }
}

FunctionPlan plan_function(const Module& module, const Body& body, Placement placement) {
  FunctionPlan plan;
  uint32_t aggregates = 0;
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    // The reader puts a leaf at its first use, though it serves the whole function.
    const bool stands = placement == Placement::as_written && inst.op != Op::nop && !is_leaf(inst.op);
    plan.slots.add({.first_cell = static_cast<uint32_t>(plan.cells.size()),
                    .aggregate = aggregates,
                    .runs_in_place = stands || inst.is_pinned()});
    if (inst.op == Op::end) plan.slots[inst.link()].end = value;
    if (!inst.type) continue;

    const TypeInfo& type = module.types[inst.type];
    if (inst.op == Op::constant && type.sort != Sort::none) {
      for (const uint64_t lane : module.globals[inst.global()].lanes)
        plan.cells.push_back(blank_cell(type).with_bits(lane));
      continue;
    }
    if (is_leaf(inst.op)) plan.leaves.push_back(value);
    if (is_array_or_struct(type)) {
      ++aggregates;
    } else {
      plan.cells.insert(plan.cells.end(), type.sort == Sort::none ? 1 : type.lanes, blank_cell(type));
    }
  }
  plan.slots.add({.first_cell = static_cast<uint32_t>(plan.cells.size()), .aggregate = aggregates});
  chain_followers(body, plan);
  return plan;
}

std::map<std::string, Start> find_starts(const Module& module) {
  std::map<std::string, Start> starts;
  std::map<std::string, size_t> counts;
  const auto add = [&](const std::string& name, Start start) {
    const size_t count = ++counts[name];
    starts.emplace(count == 1 ? name : format("{} #{}", name, count), start);
  };
  // Stages may share a name.
  std::map<std::string, size_t> namesakes;
  for (const EntryPoint& entry : module.entry_points) ++namesakes[entry.name];
  for (const EntryPoint& entry : module.entry_points) {
    const std::string stage =
        namesakes[entry.name] > 1 ? enumerant_name("ExecutionModel", entry.model) + " " : "";
    add(format("{}entry point {}", stage, entry.name), {.function = entry.function, .entry = &entry});
  }
  if (!starts.empty()) return starts;
  for (const FunctionId id : module.functions.keys()) {
    const Function& function = module.functions[id];
    if (function.is_removed || !function.has_body()) continue;
    const std::string name = name_in(function.annotations);
    add(name.empty() ? "a function" : "function " + name, {.function = id});
  }
  return starts;
}

}  // namespace

bool has_relaxed_values(const Module& module) {
  for (const Function& function : module.functions) {
    for (const Value value : function.body.values()) {
      if (function.body[value].flags.has(flag::kRelaxed)) return true;
    }
  }
  return false;
}

Program::Program(const Module& module, Placement placement, bool trusts_names)
    : module_(module),
      placement_(placement),
      float_modes_(module),
      shapes_(measure_fixed_shapes(module)),
      variables_(find_variables(trusts_names)),
      starts_(find_starts(module)) {
  for (const Function& function : module.functions)
    plans_.add(plan_function(module, function.body, placement));
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    if (info.kind == GlobalKind::variable && !info.members.empty() &&
        variables_[global].realm == Realm::output)
      outputs_.push_back(global);
  }
}

Variables Program::find_variables(bool trusts_names) const {
  std::array layouts = {layout({.keeps_defaults = true}), layout({.seed = 0}), layout({.seed = 1}),
                        layout({.seed = 2})};
  return {module_, layouts, trusts_names};
}

std::vector<Global> Program::initialized_outputs(const Start& start) const {
  if (start.entry == nullptr) return outputs_;
  std::vector<Global> own = start.entry->interface;
  std::erase_if(own, [&](Global variable) { return !std::ranges::binary_search(outputs_, variable); });
  return own;
}

}  // namespace satura::check
