#include "passes/legalize.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "ir/liveness.h"
#include "ir/opaque_types.h"
#include "ir/variables.h"
#include "passes/legalize_operands.h"
#include "support/error.h"

namespace satura {
namespace {

// Whether it points to a local or private variable that holds a resource.
bool points_to_resources(const Types& types, Type type) {
  const uint32_t storage = types[type].storage;
  return types[type].kind == TypeKind::pointer &&
         (storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate) &&
         holds_resources(types, types[type].element);
}

bool may_vary(const Module& module, Type type) {
  const uint32_t storage = module.types[type].storage;
  return (storage == spv::StorageClassWorkgroup || storage == spv::StorageClassStorageBuffer) &&
         (module.has_capability(spv::CapabilityVariablePointers) ||
          module.has_capability(spv::CapabilityVariablePointersStorageBuffer));
}

bool is_unresolved(const Module& module, const Body& body, Value value) {
  const Inst& inst = body[value];
  if (inst.op == Op::carried && !illegal_operand(module, body, inst).empty()) return true;
  if (!inst.type || is_plain_data(module.types, inst.type) || may_vary(module, inst.type)) return false;
  switch (inst.op) {
    case Op::variable:
    case Op::global:
      return points_to_resources(module.types, inst.type) &&
             !may_vary(module, module.types[inst.type].element);
    case Op::param: return value >= body.parameters().past();
    case Op::carried: return module.forms[inst.form()].inst.opcode == spv::OpSelect;
    case Op::undef:
    case Op::construct:
    case Op::insert:
    case Op::extract: return true;
    default: return false;
  }
}

std::string label_in(const Annotations& notes) {
  const std::string text = name_in(notes);
  if (!text.empty()) return format("{:?}", text);
  const auto binding = find_decoration(notes, spv::DecorationBinding);
  return binding ? format("binding {}", binding->front().word) : "";
}

std::set<std::string> candidates(const Module& module, const Body& body, Value start) {
  std::vector<std::pair<Value, Value>> sources;
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    const HandleRange<Value> params = edge_params(body, value);
    for (size_t i = 0; i < inst.arg_count; ++i) {
      if (is_plain_data(module.types, body[inst.arg(i)].type)) continue;
      sources.emplace_back(inst.op == Op::store ? root_of(body, inst.arg(0))
                           : params.empty()     ? value
                                                : params[i],
                           inst.arg(i));
    }
  }
  std::ranges::sort(sources);
  std::set<std::string> names;
  std::set<Value> seen;
  for (std::vector<Value> work = {start}; !work.empty();) {
    const Value value = work.back();
    work.pop_back();
    if (!seen.insert(value).second) continue;
    if (body[value].op == Op::global)
      names.insert(label_in(module.globals[body[value].global()].annotations));
    for (auto source = std::ranges::lower_bound(sources, std::pair(value, Value(0)));
         source != sources.end() && source->first == value; ++source)
      work.push_back(source->second);
  }
  names.erase("");
  return names;
}

}  // namespace

bool holds_resources(const Types& types, Type type) {
  if (is_plain_data(types, type)) return false;
  std::set<Type> seen;
  for (std::vector<Type> work = {type}; !work.empty();) {
    const TypeInfo& info = types[work.back()];
    const bool is_new = seen.insert(work.back()).second;
    work.pop_back();
    if (!is_new || !info.holds_opaque || is_pointer_or_handle(info)) continue;
    if (info.kind != TypeKind::structure && (info.kind != TypeKind::array || !info.length)) return false;
    if (info.element) work.push_back(info.element);
    work.insert(work.end(), info.members.begin(), info.members.end());
  }
  return true;
}

bool must_be_inlined(const Module& module, const Function& function) {
  const auto is_illegal = [&](Type type) {
    const bool is_local = module.types[type].kind == TypeKind::pointer &&
                          module.types[type].storage == spv::StorageClassFunction;
    return holds_resources(module.types, is_local ? module.types[type].element : type);
  };
  if (holds_resources(module.types, function.result) || std::ranges::any_of(function.parameters, is_illegal))
    return true;
  for (const Value value : function.body.values()) {
    const Inst& inst = function.body[value];
    if ((inst.op == Op::global && points_to_resources(module.types, inst.type)) ||
        !illegal_operand(module, function.body, inst).empty())
      return true;
  }
  return false;
}

Value find_unresolved(const Module& module, const Function& function) {
  const Liveness live = find_live(module, function.body);
  for (const Value value : function.body.values()) {
    if (live[value] != 0 && is_unresolved(module, function.body, value)) return value;
  }
  return {};
}

void fail_unresolved(const Module& module, const Function& function, Value value) {
  const Inst& inst = function.body[value];
  if (const std::string_view cause = illegal_operand(module, function.body, inst); !cause.empty())
    fail("cannot legalize function {}: {}", label_in(function.annotations), cause);
  std::string names;
  for (const std::string& name : candidates(module, function.body, value))
    names += (names.empty() ? "" : " or ") + name;
  const std::string holder = inst.origin ? label_in(module.origins[inst.origin].annotations) : "";
  const std::string place = label_in(function.annotations);
  fail("cannot resolve {}{}: {}", holder.empty() ? "a resource" : "the resource in " + holder,
       place.empty() ? "" : " of function " + place,
       names.empty() ? "it cannot be traced to a descriptor"
                     : format("only the running shader can tell which it is of {}", names));
}

}  // namespace satura
