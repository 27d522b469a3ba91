// Turns the instructions of one function into IR. Control flow is the business of structure.h.
#pragma once

#include <span>

#include "spirv/read/context.h"
#include "spirv/read/float_modes.h"
#include "spirv/read/memory_order.h"

namespace satura {

class Translator {
 public:
  Translator(ReadContext& context, const FloatModes& modes, const MemoryOrder& order, FunctionId function,
             size_t expected_size);

  // Anything but a phi, a merge instruction or a terminator.
  void translate(const Instruction& inst);
  // A terminator that leads to no block.
  void terminate(const Instruction& inst);
  // Lines and scopes end with their block.
  void start_block() { set_position({}, {}); }

  Value add(Inst inst, std::span<const Value> args = {});
  Value add_param(const Instruction& inst);
  void bind(const Instruction& inst, Value result);
  // The first use of a global adds its leaf.
  Value value(uint32_t id);
  const TypeInfo& type_of(Value value) const { return module_.types[body_[value].type]; }
  // The operands from `first` on, as a form.
  Form form_of(const Instruction& inst, size_t first);

  const Instruction* source_of(Value value) const {
    return sources_.contains(value) ? sources_[value] : nullptr;
  }

 private:
  // decorations.cpp
  Inst describe(const Instruction& inst, bool& is_modelled);
  void set_position(Form line, Form scope);
  bool read_debug_position(const Instruction& inst);

  // translator.cpp
  Value translate_modelled(const Instruction& inst, Inst result);
  Value arithmetic(Op op, Inst result, std::span<const uint32_t> ids, bool is_swapped = false);
  Value extended(const Instruction& inst, const Inst& result);
  Value call(const Instruction& inst, Inst result);
  Value carry(const Instruction& inst, Inst result, bool is_modelled);
  Effects effects_of(const FormInfo& form, std::span<const Value> args) const;

  // memory.cpp
  Value variable(const Instruction& inst, Inst result);
  Value access(const Instruction& inst, Inst result);
  Value load_or_store(const Instruction& inst, Inst result);
  Value copy_memory(const Instruction& inst);
  Flags access_flags(Value pointer) const;
  Effects texel_effects(const FormInfo& form, Value image) const;

  // composites.cpp
  Value shuffle(const Instruction& inst, Inst result);
  Value construct(const Instruction& inst, Inst result);
  Value extract(const Instruction& inst, const Inst& result);
  Value insert(const Instruction& inst, const Inst& result);
  Value member(Value composite, uint32_t index, Inst result);
  Value splat(Value scalar, uint32_t lanes, Flags flags);
  bool is_modelled_path(Value composite, std::span<const uint32_t> indices) const;

  ReadContext& context_;
  const FloatModes& modes_;
  const MemoryOrder& order_;
  Module& module_;
  FunctionId function_;
  Body& body_;
  Table<Value, const Instruction*> sources_;
  Form line_, scope_;
  Origin position_;
};

}  // namespace satura
