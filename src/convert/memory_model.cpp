#include "convert/memory_model.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "analysis/pointers.h"
#include "ir/editor.h"
#include "ir/opaque_types.h"
#include "ir/variables.h"
#include "spirv/instruction_sets.h"

namespace satura {
namespace {

using Marks = uint8_t;
constexpr Marks kCoherent = 1, kVolatile = 2;

Marks marks_in(const Annotations& notes) {
  return (has_decoration(notes, spv::DecorationCoherent) ? kCoherent : 0) |
         (has_decoration(notes, spv::DecorationVolatile) ? kVolatile : 0);
}

// Which pointers and images may lead to coherent or volatile memory, through calls, phis and locals.
class MarkFlow {
 public:
  explicit MarkFlow(const Module& module)
      : module_(module), of_types_(module.types.size()), of_globals_(module.globals.size()) {
    for (const Type type : module.types.keys()) {
      const TypeInfo& info = module.types[type];
      if (info.kind == TypeKind::array) of_types_[type] = of_types_[info.element];
      for (uint32_t i = 0; i < info.members.size(); ++i)
        of_types_[type] |= of_types_[info.members[i]] | marks_in(notes_of_member(info, i));
    }
    for (const Global global : module.globals.keys())
      of_globals_[global] = marks_in(module.globals[global].annotations);
    for (const Function& function : module.functions)
      of_values_.add(Table<Value, Marks>(function.body.size() + 1));
    while (std::exchange(has_changed_, false)) {
      for (const FunctionId id : module.functions.keys()) {
        for (const Value value : module.functions[id].body.values()) visit(id, value);
      }
    }
  }

  // Of an access to all that a pointer leads to, or to the texels of an image.
  Marks at(FunctionId id, const Body& body, Value value) const {
    const TypeInfo& type = module_.types[body[value].type];
    const bool has_members = type.kind == TypeKind::pointer && of_types_.contains(type.element);
    return of_values_[id][value] | (has_members ? of_types_[type.element] : 0);
  }

 private:
  void join(Marks& marks, Marks more) {
    has_changed_ |= (marks | more) != marks;
    marks |= more;
  }
  Marks& of(FunctionId id, Value value) {
    const Inst& inst = module_.functions[id].body[value];
    return inst.op == Op::global ? of_globals_[inst.global()] : of_values_[id][value];
  }
  Marks& result_of(FunctionId id) { return of_values_[id][module_.functions[id].body.values().past()]; }

  void visit(FunctionId id, Value value) {
    const Body& body = module_.functions[id].body;
    const Inst& inst = body[value];
    if (inst.op == Op::global) return join(of_values_[id][value], of_globals_[inst.global()]);
    if (inst.origin && (inst.op == Op::param || inst.op == Op::variable))
      join(of(id, value), marks_in(module_.origins[inst.origin].annotations));
    if (inst.op == Op::call) join(of(id, value), result_of(inst.callee()));
    if (inst.op == Op::access) visit_members(id, value);
    size_t position = 0;
    for_each_operand(body, value, [&](Value arg, Value receiver) {
      const size_t i = position++;
      if (is_plain_data(module_.types, body[arg].type) &&
          module_.types[body[arg].type].kind != TypeKind::pointer)
        return;
      const Marks marks = of(id, arg);
      if (inst.op == Op::call) return join(of(inst.callee(), Value(i)), marks);
      if (inst.op == Op::return_) return join(result_of(id), marks);
      join(of(id, inst.op == Op::store && i == 1 ? root_of(body, inst.arg(0)) : receiver), marks);
    });
  }

  void visit_members(FunctionId id, Value value) {
    const Body& body = module_.functions[id].body;
    const Inst& access = body[value];
    Type type = module_.types[body[access.arg(0)].type].element;
    for (const Value index : indices_of(access)) {
      if (!type) return;
      const uint64_t member = constant_index(module_, body[index]).value_or(0);
      join(of(id, value), marks_in(notes_of_member(module_.types[type], static_cast<uint32_t>(member))));
      type = module_.types[type].member(member);
    }
  }

  const Module& module_;
  Table<Type, Marks> of_types_;
  Table<Global, Marks> of_globals_;
  Table<FunctionId, Table<Value, Marks>> of_values_;  // With one more, for the result.
  bool has_changed_ = true;
};

Operand scope_operand(Module& module, uint64_t scope) {
  return Operand::of(module.globals.numeric(module.types.numeric(Sort::integer, 32), std::span(&scope, 1)));
}

// The operands of a mask follow in the order of its bits, and the scope's bit is the last that has any.
void add_to_mask(std::vector<Operand>& operands, size_t position, uint32_t bits,
                 std::optional<Operand> scope) {
  if (bits == 0) return;
  if (operands.size() == position) operands.push_back(Operand::literal(0));
  operands[position].word |= bits;
  if (scope) operands.push_back(*scope);
}

Value with_memory_operands(Editor& edit, Inst access, std::span<const Value> args, uint32_t bits,
                           std::optional<Operand> scope) {
  FormInfo form = access.form() ? edit.module.forms[access.form()]
                                : FormInfo{{access.op == Op::load ? spv::OpLoad : spv::OpStore}};
  add_to_mask(form.inst.operands, 0, bits, scope);
  access.flags |= flag::kOrdered | (access.op == Op::load ? flag::kGuarded : Flags());
  return edit.with_form(access, form, args);
}

class Upgrader {
 public:
  Upgrader(const MarkFlow& flow, Editor& edit) : flow_(flow), edit_(edit), module_(edit.module) {}

  bool visit(Value value) {
    const Inst& inst = edit_.old[value];
    if (inst.op == Op::load || inst.op == Op::store)
      return marks_of(inst.arg(0)) != 0 &&
             edit_.replace(value, access(inst, inst.arg(0), edit_.copy_of.args(inst)));
    const uint32_t opcode = carried_opcode(module_, inst);
    if (opcode == 0 || inst.arg_count == 0) return false;
    FormInfo form = module_.forms[inst.form()];
    Values args = edit_.copy_of.args(inst);
    if (opcode == spv::OpCopyMemory) return split_copy(inst);
    if (opcode == spv::OpExtInst) return split_modf(value, form);
    if (opcode == spv::OpImageRead || opcode == spv::OpImageSparseRead || opcode == spv::OpImageWrite) {
      mark_texels(form, marks_of(inst.arg(0)), opcode == spv::OpImageWrite);
    } else if (opcode == spv::OpControlBarrier || opcode == spv::OpMemoryBarrier) {
      upgrade_barrier(args, opcode == spv::OpControlBarrier);
    } else if ((opcode >= spv::OpAtomicLoad && opcode <= spv::OpAtomicXor) ||
               opcode == spv::OpAtomicFAddEXT || opcode == spv::OpAtomicFMinEXT ||
               opcode == spv::OpAtomicFMaxEXT) {
      const uint32_t more = (marks_of(inst.arg(0)) & kVolatile) != 0 ? spv::MemorySemanticsVolatileMask : 0;
      upgrade_order(args, 1, more);
      if (opcode == spv::OpAtomicCompareExchange || opcode == spv::OpAtomicCompareExchangeWeak)
        upgrade_semantics(args, 3, more);
    } else {
      return false;
    }
    return edit_.replace(value, edit_.with_form(inst, form, args));
  }

 private:
  uint32_t storage_of(Value pointer) const { return module_.types[edit_.old[pointer].type].storage; }

  // Workgroup memory was always coherent. What marks a descriptor or a local is about what that leads to.
  Marks marks_of(Value value) const {
    const bool is_pointer = module_.types[edit_.old[value].type].kind == TypeKind::pointer;
    const Marks marks = flow_.at(edit_.function, edit_.old, value);
    switch (is_pointer ? storage_of(value) : uint32_t{spv::StorageClassImage}) {
      case spv::StorageClassWorkgroup: return marks | kCoherent;
      case spv::StorageClassImage:
      case spv::StorageClassUniform:
      case spv::StorageClassStorageBuffer:
      case spv::StorageClassPhysicalStorageBuffer: return marks;
      case spv::StorageClassUniformConstant: return 0;
      default:
        return is_plain_data(module_.types, module_.types[edit_.old[value].type].element) ? marks & kVolatile
                                                                                          : 0;
    }
  }

  Value access(const Inst& inst, Value old_pointer, std::span<const Value> args) {
    const Marks marks = marks_of(old_pointer);
    if (marks == 0) return edit_.body.add(inst, args);
    uint32_t bits = (marks & kVolatile) != 0 ? spv::MemoryAccessVolatileMask : 0;
    if ((marks & kCoherent) == 0) return with_memory_operands(edit_, inst, args, bits, {});
    bits |= uint32_t{spv::MemoryAccessNonPrivatePointerMask} |
            (inst.op == Op::load ? spv::MemoryAccessMakePointerVisibleMask
                                 : spv::MemoryAccessMakePointerAvailableMask);
    const bool is_shared = storage_of(old_pointer) == spv::StorageClassWorkgroup;
    return with_memory_operands(
        edit_, inst, args, bits,
        scope_operand(module_, is_shared ? spv::ScopeWorkgroup : spv::ScopeQueueFamily));
  }

  void store(Value old_pointer, Value value, Form form = {}) {
    access({.op = Op::store, .imm = form.index, .origin = edit_.origin}, old_pointer,
           std::array{edit_.copy_of(old_pointer), value});
  }

  // Each side has a scope of its own.
  bool split_copy(const Inst& copy) {
    if (copy.arg_count != 2 || (marks_of(copy.arg(0)) | marks_of(copy.arg(1))) == 0) return false;
    const std::vector<Operand>& operands = module_.forms[copy.form()].inst.operands;
    std::array<Form, 2> forms;
    for (size_t i = 0, next = 2; i < 2 && operands.size() > 2; ++i) {
      const size_t past = std::min(
          operands.size(), next + ((operands[next].word & spv::MemoryAccessAlignedMask) != 0 ? 2 : 1));
      forms[i] = module_.forms.intern(
          {{i == 0 ? spv::OpStore : spv::OpLoad, {&operands[next], operands.data() + past}}});
      if (past < operands.size()) next = past;
    }
    const Type type = module_.types[edit_.old[copy.arg(1)].type].element;
    if (!type) return false;
    const Inst load{Op::load, flag::kGuarded | flag::kOrdered, module_.types[type].signless, forms[1].index,
                    copy.origin};
    store(copy.arg(0), access(load, copy.arg(1), std::array{edit_.copy_of(copy.arg(1))}), forms[0]);
    return true;
  }

  // These two store through a pointer, and have no memory operands.
  bool split_modf(Value value, FormInfo form) {
    const Inst& inst = edit_.old[value];
    uint32_t& number = form.inst.operands[1].word;
    if (instruction_set_of(module_, form.inst.operands[0]) != ExtendedSet::glsl || inst.arg_count != 2 ||
        (number != GLSLstd450Modf && number != GLSLstd450Frexp) || marks_of(inst.arg(1)) == 0)
      return false;
    number = number == GLSLstd450Modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct;
    form.inst.operands.pop_back();
    form.effects = {};
    form.result = module_.types.add_nominal(
        {.kind = TypeKind::structure,
         .count = 2,
         .members = {form.result, module_.types[edit_.old[inst.arg(1)].type].element}});
    const Value both = edit_.add(Op::carried, form.result, std::array{edit_.copy_of(inst.arg(0))},
                                 module_.forms.intern(form).index);
    store(inst.arg(1), edit_.extract(both, 1));
    return edit_.replace(value, edit_.extract(both, 0));
  }

  void mark_texels(FormInfo& form, Marks marks, bool writes) {
    uint32_t bits = (marks & kVolatile) != 0 ? spv::ImageOperandsVolatileTexelMask : 0;
    std::optional<Operand> scope;
    if ((marks & kCoherent) != 0) {
      bits |= uint32_t{spv::ImageOperandsNonPrivateTexelMask} |
              (writes ? spv::ImageOperandsMakeTexelAvailableMask : spv::ImageOperandsMakeTexelVisibleMask);
      scope = scope_operand(module_, spv::ScopeQueueFamily);
    }
    add_to_mask(form.inst.operands, writes ? 3 : 2, bits, scope);
  }

  std::optional<uint64_t> constant_at(const Values& args, size_t i) const {
    return i < args.size() ? constant_index(module_, edit_.body[args[i]]) : std::nullopt;
  }

  // The new model has no sequential consistency.
  void upgrade_semantics(Values& args, size_t i, uint32_t more) {
    const std::optional<uint64_t> bits = constant_at(args, i);
    if (!bits) return;
    const bool is_sequential = (*bits & spv::MemorySemanticsSequentiallyConsistentMask) != 0;
    args[i] = edit_.number((*bits & ~uint64_t{spv::MemorySemanticsSequentiallyConsistentMask}) | more |
                           (is_sequential ? spv::MemorySemanticsAcquireReleaseMask : 0));
  }

  // A scope and its semantics. What was called Device is now the queue family.
  void upgrade_order(Values& args, size_t i, uint32_t more) {
    if (constant_at(args, i) == spv::ScopeDevice) args[i] = edit_.number(spv::ScopeQueueFamily);
    upgrade_semantics(args, i + 1, more);
  }

  // In a tessellation control stage, a barrier ordered the outputs without saying so.
  void upgrade_barrier(Values& args, bool is_control) {
    const auto is_control_stage = [](const EntryPoint& entry) {
      return entry.model == spv::ExecutionModelTessellationControl;
    };
    const bool orders_outputs = is_control && std::ranges::any_of(module_.entry_points, is_control_stage);
    if (orders_outputs && constant_at(args, 1) == spv::ScopeInvocation)
      args[1] = edit_.number(spv::ScopeWorkgroup);
    constexpr uint64_t kOrders = 0x1e;
    const uint32_t order =
        (constant_at(args, 2).value_or(0) & kOrders) == 0 ? spv::MemorySemanticsAcquireReleaseMask : 0;
    upgrade_order(args, is_control ? 1 : 0,
                  orders_outputs ? order | spv::MemorySemanticsOutputMemoryMask : 0);
  }

  const MarkFlow& flow_;
  Editor& edit_;
  Module& module_;
};

void remove_marks(Annotations& notes) {
  std::erase_if(notes, [](const Carried& note) {
    if (note.opcode != spv::OpDecorate && note.opcode != spv::OpMemberDecorate) return false;
    const uint32_t decoration = note.operands[note.opcode == spv::OpDecorate ? 0 : 1].word;
    return decoration == spv::DecorationCoherent || decoration == spv::DecorationVolatile;
  });
}

// VUID-StandaloneSpirv-VulkanMemoryModel-04678 and 04679.
bool changes_in(const Module& module, uint32_t model, Global variable) {
  switch (decoration_number(module.globals[variable].annotations, spv::DecorationBuiltIn)
              .value_or(spv::BuiltInMax)) {
    case spv::BuiltInHelperInvocation:
      return model == spv::ExecutionModelFragment && module.version >= 0x10600;
    case spv::BuiltInRayTmaxKHR: return model == spv::ExecutionModelIntersectionKHR;
    case spv::BuiltInSMIDNV:
    case spv::BuiltInWarpIDNV:
    case spv::BuiltInSubgroupSize:
    case spv::BuiltInSubgroupLocalInvocationId:
    case spv::BuiltInSubgroupEqMask:
    case spv::BuiltInSubgroupGeMask:
    case spv::BuiltInSubgroupGtMask:
    case spv::BuiltInSubgroupLeMask:
    case spv::BuiltInSubgroupLtMask:
      return model >= spv::ExecutionModelRayGenerationKHR && model <= spv::ExecutionModelCallableKHR &&
             model != spv::ExecutionModelAnyHitKHR;
    default: return false;
  }
}

}  // namespace

void upgrade_memory_model(Module& module) {
  const auto model = std::ranges::find(module.preamble, uint32_t{spv::OpMemoryModel}, &Carried::opcode);
  if (model == module.preamble.end() || model->operands[1].word != spv::MemoryModelGLSL450) return;
  model->operands[1].word = spv::MemoryModelVulkan;
  if (!module.has_capability(spv::CapabilityVulkanMemoryModel))
    module.capabilities.push_back(spv::CapabilityVulkanMemoryModel);
  Carried extension{spv::OpExtension};
  encode_string("SPV_KHR_vulkan_memory_model", extension.operands);
  if (std::ranges::count(module.preamble, extension) == 0) module.preamble.push_back(std::move(extension));

  const MarkFlow flow(module);
  edit_functions(module, [&](Editor& edit, Value value) { return Upgrader(flow, edit).visit(value); });
  for (const Global global : module.globals.keys()) remove_marks(module.globals.edit(global).annotations);
  for (const Type type : module.types.keys()) remove_marks(module.types.annotations(type));
  for (OriginInfo& origin : module.origins) remove_marks(origin.annotations);
}

void spread_volatile(Module& module) {
  std::set<Global> changing;
  for (const EntryPoint& entry : module.entry_points) {
    std::ranges::copy_if(entry.interface, std::inserter(changing, changing.end()),
                         [&](Global variable) { return changes_in(module, entry.model, variable); });
  }
  if (changing.empty()) return;
  const bool marks_loads = module.has_capability(spv::CapabilityVulkanMemoryModel);
  for (const Global variable : changing) {
    if (!marks_loads) set_decoration(module.globals.edit(variable).annotations, spv::DecorationVolatile);
  }
  edit_functions(module, [&](Editor& edit, Value value) {
    Inst load = edit.old[value];
    if (load.op != Op::load) return false;
    const Inst& root = edit.old[root_of(edit.old, load.arg(0))];
    const bool may_be_one = root.op == Op::param && module.types[root.type].storage == spv::StorageClassInput;
    if (!may_be_one && (root.op != Op::global || !changing.contains(root.global()))) return false;
    const Values args = edit.copy_of.args(load);
    if (marks_loads)
      return edit.replace(value, with_memory_operands(edit, load, args, spv::MemoryAccessVolatileMask, {}));
    load.flags |= flag::kOrdered | flag::kGuarded;
    return edit.replace(value, edit.body.add(load, args));
  });
}

}  // namespace satura
