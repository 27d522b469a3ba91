#include "spirv/read/translator.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ir/opaque_types.h"
#include "ir/spirv_names.h"
#include "spirv/effects.h"
#include "spirv/instruction_sets.h"
#include "spirv/opcodes.h"

namespace satura {
namespace {

using Kind = Definition::Kind;

}  // namespace

Translator::Translator(ReadContext& context, const FloatModes& modes, const MemoryOrder& order,
                       FunctionId function, size_t expected_size)
    : context_(context),
      modes_(modes),
      order_(order),
      module_(context.module()),
      function_(function),
      body_(module_.functions[function].body) {
  sources_.reserve(expected_size);
}

Value Translator::add(Inst inst, std::span<const Value> args) {
  if (!inst.origin && !is_leaf(inst.op)) inst.origin = position_;
  // Front ends mark some links of the chain from an index to a resource, and drivers need the last.
  if (inst.type && (inst.op == Op::copy || is_pointer_or_handle(module_.types[inst.type]))) {
    for (const Value arg : args) inst.flags |= body_[arg].flags & flag::kNonUniform;
  }
  sources_.add(context_.place);
  return body_.add(inst, args);
}

Value Translator::add_param(const Instruction& inst) {
  bool is_modelled = true;
  Inst param = describe(inst, is_modelled);
  if (!param.type) fail("%{} cannot be void", inst.result);
  param.op = Op::param;
  if (param.origin && is_volatile_or_coherent(module_.origins[param.origin].annotations))
    param.flags |= flag::kOrdered;
  return add(param);
}

void Translator::bind(const Instruction& inst, Value result) {
  const Type declared = inst.spec->has_type ? context_.type(inst.type) : Type();
  if (inst.opcode() == spv::OpPhi && body_[result].type != module_.types[declared].signless) {
    fail("its value has another type");
  }
  context_.define(inst.result, Kind::value, result.index, declared).owner = function_;
}

Value Translator::value(uint32_t id) {
  Definition& entry = context_.definition(id);
  if (entry.kind == Kind::value && entry.owner == function_ && body_[Value(entry.index)].type) {
    return Value(entry.index);
  }
  if (entry.kind == Kind::pending) fail("the definition of %{} does not dominate this use", id);
  if (entry.kind != Kind::global || !entry.declared ||
      module_.types[entry.declared].kind == TypeKind::void_) {
    fail("%{} is not a value of this function", id);
  }
  if (std::exchange(entry.owner, function_) != function_) {
    const GlobalKind kind = module_.globals[Global(entry.index)].kind;
    const Type type = module_.types[entry.declared].signless;
    const Op op = kind <= GlobalKind::null ? Op::constant : Op::global;
    entry.leaf = add(kind == GlobalKind::undef ? Inst{.op = Op::undef, .type = type}
                                               : Inst{.op = op, .type = type, .imm = entry.index});
  }
  return entry.leaf;
}

Form Translator::form_of(const Instruction& inst, size_t first) {
  return module_.forms.intern({context_.carry(inst, first)});
}

void Translator::translate(const Instruction& inst) {
  switch (inst.opcode()) {
    case spv::OpNop: return;
    case spv::OpLine: return set_position(form_of(inst, 0), scope_);
    case spv::OpNoLine: return set_position({}, scope_);
    case spv::OpExtInst:
      if (context_.instruction_set(inst[0]) == ExtendedSet::debug_info && read_debug_position(inst)) {
        return;
      }
      break;
    case spv::OpSelectionMerge:
    case spv::OpLoopMerge: fail("it must stand just before its block's branch");
    case newer::kOpUntypedVariable: fail<Unsupported>("satura cannot hold an untyped variable in a function");
    default: break;
  }

  bool is_modelled = true;
  const Inst described = describe(inst, is_modelled);
  const bool keeps_decorations = inst.opcode() == spv::OpVariable;
  Value result = is_modelled || keeps_decorations ? translate_modelled(inst, described) : Value();
  if (!result) result = carry(inst, described, is_modelled);
  if (inst.result != 0) bind(inst, result);
}

// Returns none for what must be carried.
Value Translator::translate_modelled(const Instruction& inst, Inst result) {
  if (inst.spec->has_type && !result.type && inst.opcode() < spv::OpImageWrite &&
      inst.opcode() != spv::OpExtInst && inst.opcode() != spv::OpFunctionCall) {
    fail("its result cannot be void");
  }
  switch (inst.opcode()) {
    case spv::OpUndef: result.op = Op::undef; return add(result);
    case spv::OpVariable: return variable(inst, result);
    case spv::OpLoad:
    case spv::OpStore: return load_or_store(inst, result);
    case spv::OpCopyMemory: return copy_memory(inst);
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain: return access(inst, result);
    case spv::OpFunctionCall: return call(inst, result);
    case spv::OpVectorShuffle: return shuffle(inst, result);
    case spv::OpCompositeConstruct: return construct(inst, result);
    case spv::OpCompositeExtract: return extract(inst, result);
    case spv::OpCompositeInsert: return insert(inst, result);
    case spv::OpCopyObject: return arithmetic(Op::copy, result, inst.operands);
    case spv::OpVectorTimesScalar: return arithmetic(Op::fmul, result, inst.operands);
    case spv::OpExtInst: return extended(inst, result);
    default: break;
  }
  if (const Op op = op_for(Encoding::Set::core, inst.opcode()); op != Op::nop) {
    return arithmetic(op, result, inst.operands);
  }
  const Op op = mirrored(inst.opcode());
  return op == Op::nop ? Value() : arithmetic(op, result, inst.operands, true);
}

Value Translator::arithmetic(Op op, Inst result, std::span<const uint32_t> ids, bool is_swapped) {
  const size_t arity = op == Op::copy ? 1 : info(op).arity;
  if (ids.size() != arity) fail("it has {} operands, not {}", ids.size(), arity);
  if (!result.type) fail("its result cannot be void");
  const TypeInfo& type = module_.types[result.type];
  std::array<Value, kMaxArity> args;
  bool has_foreign_type = type.kind == TypeKind::carried;
  for (size_t i = 0; i < arity; ++i) {
    args[i] = value(ids[i]);
    has_foreign_type |= type_of(args[i]).kind == TypeKind::carried;
  }
  if (is_swapped) std::swap(args[0], args[1]);

  const TypeInfo& first = type_of(args[0]);
  if (op == Op::bitcast && body_[args[0]].type == result.type) op = Op::copy;
  result.op = op;
  if (op == Op::copy) return add(result, std::span(args).first(1));
  if (has_foreign_type || (op == Op::select && !type.is_scalar_or_vector()) ||
      (op == Op::bitcast && (type.kind == TypeKind::pointer || first.kind == TypeKind::pointer))) {
    return {};
  }

  if (op == Op::select && first.is_scalar() && type.lanes > 1) args[0] = splat(args[0], type.lanes, {});
  if (context_.place->opcode() == spv::OpVectorTimesScalar) {
    if (type.kind != TypeKind::vector || !type_of(args[1]).is_scalar())
      fail("it needs a vector and a scalar");
    args[1] = splat(args[1], type.lanes, result.flags & flag::kRelaxed);
  }

  const bool is_float = type.sort == Sort::floating || first.sort == Sort::floating;
  if (is_float && !result.flags.has_any(flag::kPrecise | flag::kExplicitMode)) {
    result.flags |= modes_.freedoms(result.type) & modes_.freedoms(body_[args[0]].type);
  }
  if (!module_.declared_effects(result).empty()) result.flags |= flag::kGuarded;
  return add(result, std::span(args).first(arity));
}

Value Translator::extended(const Instruction& inst, const Inst& result) {
  if (context_.instruction_set(inst[0]) != ExtendedSet::glsl) return {};
  const Op op = op_for(Encoding::Set::glsl, inst[1]);
  if (op != Op::nop) return arithmetic(op, result, inst.from(2));
  if (grammar::glsl_name(inst[1]).empty())
    fail<Unsupported>("GLSL.std.450 instruction {} is newer than the grammar", inst[1]);
  return {};
}

Value Translator::call(const Instruction& inst, Inst result) {
  const FunctionId callee = context_.function(inst[0]);
  if (module_.functions[callee].result != context_.type(inst.type))
    fail("its type is not the function's result");
  SmallVector<Value> args;
  for (const uint32_t id : inst.from(1)) args.push_back(value(id));
  result.op = Op::call;
  result.imm = callee.index;
  return add(result, args);
}

Effects Translator::effects_of(const FormInfo& form, std::span<const Value> args) const {
  Effects effects = default_effects(module_, form.inst);
  const bool has_value = form.result && module_.types[form.result].kind != TypeKind::void_;
  // Debug information is dropped freely, so what claims to give a value cannot count as such.
  if (effects.has(effect::kDebug)) return has_value ? effect::kUnknown : effects;
  if (args.empty()) return effects;

  // A load through an untyped pointer is carried. One from a descriptor heap is like that of any descriptor.
  const bool gives_handle = has_value && is_handle(module_.types[form.result]);
  const std::vector<Operand>& pointer = type_of(args[0]).carried.operands;
  if (form.inst.opcode == spv::OpLoad && gives_handle &&
      (form.inst.operands.size() == 1 || !orders_access(form.inst.operands[1].word)) && !pointer.empty() &&
      pointer[0] == Operand::literal(spv::StorageClassUniformConstant))
    return effect::kTraps;

  if (reads_texels(form.inst.opcode)) effects |= texel_effects(form, args[0]);
  const bool is_cooperative =
      (has_value && is_cooperative_matrix(module_.types[form.result])) ||
      std::ranges::any_of(args, [&](Value arg) { return is_cooperative_matrix(type_of(arg)); });
  return is_cooperative ? effects | effect::kConvergent : effects;
}

// What is not modelled has a decoration that may mean anything.
Value Translator::carry(const Instruction& inst, Inst result, bool is_modelled) {
  if (inst.spec->has_result && !inst.spec->has_type) fail("it cannot stand inside a function");
  FormInfo form{.inst = {.opcode = inst.opcode()},
                .result = inst.spec->has_type ? context_.type(inst.type) : Type()};
  const auto is_id = grammar::find_ids(inst.spec->operands, inst.operands);
  SmallVector<Value> args;
  form.inst.operands.reserve(is_id.size());
  for (size_t i = 0; i < is_id.size(); ++i) {
    const Definition* entry = is_id[i] != 0 ? &context_.definition(inst[i]) : nullptr;
    if (entry == nullptr) {
      form.inst.operands.push_back(Operand::literal(inst[i]));
    } else if (entry->kind == Kind::value ||
               (entry->declared && module_.types[entry->declared].kind != TypeKind::void_)) {
      args.push_back(value(inst[i]));
      form.inst.operands.push_back(Operand::value(entry->declared));
    } else {
      form.inst.operands.push_back(context_.module_operand(inst[i]));
    }
  }
  if (is_modelled) form.effects = effects_of(form, args);

  result.op = ends_block(inst.opcode()) ? Op::halt : Op::carried;
  result.imm = module_.forms.intern(form).index;
  if (result.op == Op::carried && !module_.declared_effects(result).empty()) result.flags |= flag::kGuarded;
  return add(result, args);
}

void Translator::terminate(const Instruction& inst) {
  switch (inst.opcode()) {
    case spv::OpReturn: add({.op = Op::return_}); break;
    case spv::OpReturnValue: {
      const Value result = value(inst[0]);
      add({.op = Op::return_}, std::span(&result, 1));
      break;
    }
    case spv::OpUnreachable: add({.op = Op::unreachable}); break;
    case spv::OpKill: add({.op = Op::discard}); break;
    default: carry(inst, {}, false);
  }
}

}  // namespace satura
