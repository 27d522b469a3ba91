#include "passes/assigned_resources.h"

#include <algorithm>
#include <map>

#include "ir/editor.h"
#include "ir/liveness.h"
#include "ir/opaque_types.h"
#include "ir/post_order.h"

namespace satura {
namespace {

// How a resource is made: its pointers and handles, the last of which is the resource, and their varying
// indices.
struct Recipe {
  Value source;
  Values steps, indices;
};

bool is_step(const Module& module, const Body& body, const Inst& inst) {
  const uint32_t opcode = carried_opcode(module, inst);
  return inst.op == Op::access || inst.op == Op::copy || opcode == spv::OpSampledImage ||
         opcode == spv::OpImage ||
         (inst.op == Op::load &&
          module.types[body[inst.arg(0)].type].storage == spv::StorageClassUniformConstant);
}

bool find_steps(const Module& module, const Body& body, Recipe& recipe) {
  bool is_possible = true;
  const auto is_index = [&](Value value) { return module.types[body[value].type].kind == TypeKind::integer; };
  post_order(
      recipe.source,
      [&](Value value) {
        return is_index(value) || !is_possible ? std::span<const Value>() : body[value].args();
      },
      [&](Value value) {
        return is_leaf(body[value].op) ||
               std::ranges::count(recipe.steps, value) + std::ranges::count(recipe.indices, value) != 0;
      },
      [&](Value value) {
        is_possible &= is_index(value) || is_step(module, body, body[value]);
        (is_index(value) ? recipe.indices : recipe.steps).push_back(value);
      });
  return is_possible;
}

// By param.
std::map<Value, Recipe> find_recipes(const Module& module, const Body& body) {
  const Liveness live = find_live(module, body);
  std::map<Value, std::vector<Value>> sources;
  for (const Value edge : body.landmarks()) {
    if (body[edge].op != Op::exit) continue;
    for_each_operand(body, edge, [&](Value arg, Value param) {
      if (live[param] != 0 && is_pointer_or_handle(module.types[body[arg].type]) && body[arg].op != Op::undef)
        sources[param].push_back(arg);
    });
  }
  std::map<Value, Recipe> recipes;
  for (const auto& [param, args] : sources) {
    Recipe recipe{args[0]};
    if (std::ranges::count(args, args[0]) == std::ssize(args) && find_steps(module, body, recipe))
      recipes[param] = recipe;
  }
  return recipes;
}

}  // namespace

bool rebuild_assigned_resources(Module& module, FunctionId id) {
  const std::map<Value, Recipe> recipes = find_recipes(module, module.functions[id].body);
  if (recipes.empty()) return false;
  Editor edit(module, id);
  const auto recipes_of = [&](HandleRange<Value> params) {
    std::vector<std::pair<Value, const Recipe*>> own;
    for (const Value param : params) {
      if (const auto found = recipes.find(param); found != recipes.end())
        own.emplace_back(param, &found->second);
    }
    return own;
  };
  const auto remake = [&](const Recipe& recipe, Value& next_index) {
    std::map<Value, Value> copies;
    for (const Value index : recipe.indices) copies[index] = std::exchange(next_index, next_index.next());
    const auto copy = [&](Value value) {
      return copies.contains(value) ? copies[value] : edit.copy_of(value);
    };
    for (const Value step : recipe.steps) {
      Inst inst = edit.old[step];
      inst.flags -= flag::kGuarded;
      Values args(inst.args());
      std::ranges::transform(args, args.begin(), copy);
      copies[step] = edit.body.add(inst, args);
    }
    return copy(recipe.source);
  };
  Value end;
  edit.run([&](Value value) {
    const Inst& inst = edit.old[value];
    if (end && inst.op != Op::param) {
      const auto own = recipes_of(edit.old.params(std::exchange(end, {})));
      Value next_index = edit.body.values().past();
      for (const auto& [param, recipe] : own) {
        for (const Value index : recipe->indices) edit.body.add(param_like(edit.old[index]));
      }
      for (const auto& [param, recipe] : own) edit.replace(param, remake(*recipe, next_index));
    }
    if (inst.op == Op::end) end = value;
    if (inst.op != Op::exit) return false;
    Values args = edit.copy_of.args(inst);
    for (const auto& [param, recipe] : recipes_of(edge_params(edit.old, value))) {
      const bool is_assigned = arg_for(edit.old, value, param) == recipe->source;
      for (const Value index : recipe->indices)
        args.push_back(is_assigned ? edit.copy_of(index)
                                   : add_number(module, edit.body, edit.old[index].type, 0));
    }
    edit.copy_of.copy_with(value, args);
    return true;
  });
  return true;
}

}  // namespace satura
