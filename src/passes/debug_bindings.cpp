#include "passes/debug_bindings.h"

#include <algorithm>

#include "spirv/instruction_sets.h"

namespace satura {
namespace {

// The operands of both instructions: the set, its instruction, the source variable, this one, an expression,
// indices.
constexpr size_t kInstruction = 1, kTarget = 3, kFirstIndex = 5;
constexpr size_t kMostBindings = 32;

// None if it is no DebugDeclare or DebugValue that a binding can stand for.
Form binding_form(Module& module, const Body& body, const Inst& inst) {
  FormInfo form = module.forms[inst.form()];
  std::vector<Operand>& operands = form.inst.operands;
  if (operands.size() < kFirstIndex || inst.arg_count == 0 ||
      operands[kTarget].kind != Operand::Kind::value ||
      (operands[kInstruction].word != kDebugDeclare && operands[kInstruction].word != kDebugValue))
    return {};
  size_t next = 0;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].kind != Operand::Kind::value) continue;
    const Inst& arg = body[inst.arg(next++)];
    if (i == kTarget) continue;
    if (i < kTarget || arg.op != Op::constant) return {};
    operands[i] = Operand::of(arg.global());
  }
  return module.forms.intern(form);
}

}  // namespace

void attach_debug_bindings(Module& module) {
  const auto is_debug = [&](Form form) { return module.forms[form].effects.has(effect::kDebug); };
  bool has_any = false;
  for (const Form form : module.forms.keys()) has_any = has_any || is_debug(form);
  if (!has_any) return;

  for (Function& function : module.functions) {
    Body& body = function.body;
    for (const Value value : body.values()) {
      if (body[value].op != Op::carried || !is_debug(body[value].form())) continue;
      const Inst inst = std::exchange(body.edit(value), {});
      const Form form = binding_form(module, body, inst);
      if (!form || is_leaf(body[inst.arg(0)].op)) continue;
      std::vector<Binding> bindings = {{form, body[inst.arg(0)].type}};
      if (inst.origin && module.origins[inst.origin].scope)
        bindings.insert(bindings.begin(), {module.origins[inst.origin].scope});
      add_bindings(module, body, inst.arg(0), bindings);
    }
  }
}

Binding rebind(Module& module, const Binding& declared, Type type, std::span<const uint32_t> members) {
  if (!declared.type) return declared;
  FormInfo form = module.forms[declared.form];
  const bool is_local = module.types[type].kind == TypeKind::pointer &&
                        module.types[type].storage == module.types[declared.type].storage;
  form.inst.operands[kInstruction].word = is_local ? kDebugDeclare : kDebugValue;
  form.inst.operands[kTarget] = Operand::value(type);
  for (const uint64_t member : members)
    form.inst.operands.push_back(
        Operand::of(module.globals.numeric(module.types.numeric(Sort::integer, 32), std::span(&member, 1))));
  return {module.forms.intern(form), module.types[type].signless};
}

void add_bindings(Module& module, Body& body, Value value, std::span<const Binding> bindings) {
  std::vector<Binding> added(bindings.begin(), bindings.end());
  if (body[value].op == Op::constant) {
    for (Binding& binding : added) {
      if (!std::exchange(binding.type, {})) continue;
      FormInfo form = module.forms[binding.form];
      form.inst.operands[kTarget] =
          Operand::of(module.retype(body[value].global(), Type(form.inst.operands[kTarget].word)));
      binding.form = module.forms.intern(form);
    }
    value = body.values().past().previous();
    for (int steps = 0; steps < 4 && value != Value(0) && is_leaf(body[value].op); ++steps)
      value = value.previous();
  }
  const Inst& inst = body[value];
  if (inst.op == Op::nop || is_leaf(inst.op) || is_marker(inst.op) || is_terminator(inst.op)) return;
  const std::span<const Binding> known = bindings_of(module, inst.origin);
  if (known.size() >= kMostBindings ||
      std::search(known.begin(), known.end(), added.begin(), added.end()) != known.end())
    return;

  OriginInfo info = inst.origin ? module.origins[inst.origin] : OriginInfo();
  info.bindings.insert(info.bindings.end(), added.begin(), added.end());
  body.edit(value).origin = module.origins.add(std::move(info));
}

}  // namespace satura
