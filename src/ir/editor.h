// Copies a body with some instructions replaced, for passes that leave all folding to the next walk.
#pragma once

#include "ir/cloner.h"

namespace satura {

class Editor {
 public:
  Editor(Module& edited_module, FunctionId id)
      : module(edited_module),
        function(id),
        old(module.functions[id].body),
        body(old.size()),
        copy_of(old, body) {}
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;

  // Of a new value.
  const TypeInfo& type_of(Value value) const { return module.types[body[value].type]; }

  // `type` may be a declared one, or none.
  Value add(Op op, Type type, std::span<const Value> args, uint64_t imm = 0, Flags flags = {});
  Value number(uint64_t bits) {
    return add_number(module, body, module.types.numeric(Sort::integer, 32), bits);
  }
  Value address_of(Global variable) {
    return add(Op::global, module.globals[variable].type, {}, variable.index);
  }
  // The base itself, without indices.
  Value access(Value base, std::span<const Value> indices, Type pointee, Flags flags = {});
  Value load(Value pointer, Flags flags = flag::kGuarded);
  void store(Value pointer, Value value);
  Value extract(Value whole, uint32_t member);
  // Its operands are the arguments, with their own types.
  Value pure(uint32_t opcode, Type result, std::span<const Value> args, Flags flags = {});
  // A carried instruction like `inst`, but for its form.
  Value with_form(Inst inst, const FormInfo& form, std::span<const Value> args);
  // Calls `edit(old value)` for each instruction, and copies those for which it returns false. Then gives the
  // function its new body.
  template <class Edit>
  void run(Edit edit) {
    for (const Value value : old.values()) {
      origin = old[value].origin;
      if (!edit(value)) copy_of.copy(value);
    }
    module.functions[function].body = std::move(body);
  }
  // For `edit` to return.
  bool replace(Value old_value, Value value) {
    copy_of.bind(old_value, value);
    return true;
  }

  Module& module;
  FunctionId function;
  const Body& old;
  Body body;
  Cloner copy_of;
  Origin origin;  // Of what is added.
};

// Runs an editor on each function, with `edit(editor, old value)`.
template <class Edit>
void edit_functions(Module& module, Edit edit) {
  for (const FunctionId id : module.functions.keys()) {
    if (!module.functions[id].has_body()) continue;
    Editor editor(module, id);
    editor.run([&](Value value) { return edit(editor, value); });
  }
}

// Zero if the instruction is not carried.
inline uint32_t carried_opcode(const Module& module, const Inst& inst) {
  return inst.op == Op::carried ? module.forms[inst.form()].inst.opcode : 0;
}

}  // namespace satura
