#include "satura/unused_variables.h"

#include <map>
#include <set>

#include "ir/interface_variables.h"
#include "ir/spirv_names.h"
#include "ir/variables.h"
#include "spirv/reader.h"

namespace satura::tool {
namespace {

// Whether it is a binding, and its two numbers.
using Key = std::tuple<bool, uint32_t, uint32_t>;

std::optional<Key> key_of(const Module& module, const GlobalInfo& variable) {
  if (variable.kind != GlobalKind::variable) return std::nullopt;
  const auto number = [&](uint32_t decoration) {
    return decoration_number(variable.annotations, decoration).value_or(0);
  };
  if (has_decoration(variable.annotations, spv::DecorationBinding))
    return Key{true, number(spv::DecorationDescriptorSet), number(spv::DecorationBinding)};
  if (module.types[variable.type].storage == spv::StorageClassInput &&
      has_decoration(variable.annotations, spv::DecorationLocation))
    return Key{false, number(spv::DecorationLocation), number(spv::DecorationComponent)};
  return std::nullopt;
}

// GLSL lets a block go without a name of its own.
std::string name_of(const Module& module, const GlobalInfo& variable) {
  const std::string name = name_in(variable.annotations);
  const Type type = module.types[variable.type].element;
  return !name.empty() || !type ? name
                                : name_in(module.types[innermost_element(module.types, type)].annotations);
}

std::set<std::optional<Key>> find_used(const Module& module) {
  std::set<std::optional<Key>> used;
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    if (info.kind == GlobalKind::variable && matters_when_unused(module, info))
      used.insert(key_of(module, info));
  }
  for (const Function& function : module.functions) {
    for (const Value value : function.body.values()) {
      const Inst& inst = function.body[value];
      if (inst.op == Op::global) used.insert(key_of(module, module.globals[inst.global()]));
    }
  }
  return used;
}

}  // namespace

UnusedVariables find_unused_variables(std::span<const uint32_t> input, std::span<const uint32_t> output) {
  const Module before = read_spirv(input);
  const std::set<std::optional<Key>> used = find_used(read_spirv(output));
  std::map<Key, std::string> names;
  for (const Global global : before.globals.keys()) {
    const std::optional<Key> key = key_of(before, before.globals[global]);
    if (key && !used.contains(key)) names.emplace(*key, name_of(before, before.globals[global]));
  }
  UnusedVariables unused;
  for (const auto& [key, name] : names) {
    const auto [is_binding, first, second] = key;
    if (is_binding) {
      unused.bindings.push_back({first, second, name});
    } else {
      unused.inputs.push_back({first, second, name});
    }
  }
  return unused;
}

}  // namespace satura::tool
