#include "convert/pointer_types.h"

#include <algorithm>
#include <map>

#include "analysis/pointers.h"
#include "ir/call_graph.h"
#include "ir/editor.h"
#include "ir/opaque_types.h"
#include "ir/type_name.h"
#include "ir/verify.h"
#include "ir/verify_types.h"
#include "passes/call_plan.h"
#include "support/limits.h"

namespace satura {
namespace {

constexpr uint32_t kDeepest = 64, kMostCopies = 4096;

// NOLINTNEXTLINE(misc-no-recursion): kDeepest bounds it.
Value reshape(Editor& edit, Value value, Type type, uint32_t depth = 0) {
  const Types& types = edit.module.types;
  const Type given = edit.body[value].type;
  if (is_same_value_type(types, given, type)) return value;
  const TypeInfo &from = types[given], &to = types[type];
  if (!to.is_aggregate() || from.kind != to.kind || from.count != to.count || to.count == 0 ||
      depth == kDeepest || edit.body.size() > kMostInstructions)
    fail("{} cannot stand for {}", describe(types, given), describe(types, type));
  Values members;
  for (uint32_t i = 0; i < to.count; ++i)
    members.push_back(reshape(edit, edit.extract(value, i), to.member(i), depth + 1));
  return edit.add(Op::construct, type, members);
}

bool is_pointer(const Module& module, Type type) {
  return type && module.types[type].kind == TypeKind::pointer && module.types[type].element;
}

bool has_ordered_memory(const Module& module) {
  for (const uint32_t decoration : {spv::DecorationCoherent, spv::DecorationVolatile}) {
    for (const Global global : module.globals.keys()) {
      if (has_decoration(module.globals[global].annotations, decoration)) return true;
    }
    for (const Type type : module.types.keys()) {
      if (any_member_has_decoration(module.types[type].annotations, decoration)) return true;
    }
  }
  return false;
}

class Mender {
 public:
  explicit Mender(Module& module) : module_(module), has_ordered_memory_(has_ordered_memory(module)) {}

  // The copies are made from bodies that have not been mended yet, and join the table between two functions.
  void run() {
    for (const Function& function : module_.functions) originals_.add(Body(function.body));
    for (FunctionId id(0); module_.functions.contains(id); id = id.next()) {
      if (!module_.functions[id].has_body()) continue;
      Editor edit(module_, id);
      edit.run([&](Value value) { return mend(edit, value); });
      for (Function& copy : new_functions_) module_.functions.add(std::move(copy));
      new_functions_.clear();
    }
    for (const FunctionId id : module_.functions.keys()) {
      if (module_.functions[id].has_body()) verify(module_, id);
    }
  }

 private:
  bool mend(Editor& edit, Value value) {
    Inst inst = edit.old[value];
    if (inst.op == Op::param && value.index < module_.functions[edit.function].parameters.size()) {
      inst.type = module_.types[module_.functions[edit.function].parameters[value.index]].signless;
      return edit.replace(value, edit.body.add(inst));
    }
    const auto takes_pointer = [&](Value arg) { return is_pointer(module_, edit.old[arg].type); };
    if (has(inst.op, kEdge) || std::ranges::none_of(inst.args(), takes_pointer)) return false;
    Values args = edit.copy_of.args(inst);
    switch (inst.op) {
      case Op::copy: inst.type = edit.body[args[0]].type; break;
      case Op::access: inst.type = type_of_access(edit, inst, args); break;
      case Op::call: inst.imm = callee_for(edit, inst.callee(), args).index; break;
      case Op::carried: return edit.replace(value, edit.with_form(inst, form_for(edit, inst, args), args));
      case Op::load:
      case Op::store:
        return !takes_pointer(inst.arg(0)) ? false : edit.replace(value, access_memory(edit, inst, args));
      default: return false;
    }
    return edit.replace(value, edit.body.add(inst, args));
  }

  Type type_of_access(const Editor& edit, const Inst& access, const Values& args) const {
    Type reached = edit.type_of(args[0]).element;
    for (size_t i = 1; i < args.size(); ++i) {
      const TypeInfo& whole = module_.types[reached];
      const uint64_t member = constant_index(module_, edit.body[args[i]]).value_or(whole.count);
      if ((!whole.is_aggregate() && whole.kind != TypeKind::vector) ||
          (whole.kind == TypeKind::structure && member >= whole.count)) {
        reached = module_.types[access.type].element;
        break;
      }
      reached = whole.member(member);
    }
    const TypeInfo& declared = module_.types[access.type];
    const uint32_t storage = edit.type_of(args[0]).storage;
    const bool is_right =
        declared.storage == storage && is_same_value_type(module_.types, declared.element, reached);
    return is_right ? access.type : module_.types.pointer(storage, reached);
  }

  Value access_memory(Editor& edit, Inst inst, Values& args) const {
    const TypeInfo& pointer = edit.type_of(args[0]);
    // The reader took it for a local, and so did not ask whether it is coherent.
    if (has_ordered_memory_ && pointer.storage != module_.types[edit.old[inst.arg(0)].type].storage &&
        (pointer.storage == spv::StorageClassUniform || pointer.storage == spv::StorageClassStorageBuffer ||
         pointer.storage == spv::StorageClassWorkgroup))
      inst.flags |= flag::kOrdered;
    if (inst.op == Op::store) {
      args[1] = reshape(edit, args[1], pointer.element);
      return edit.body.add(inst, args);
    }
    const Type wanted = inst.type;
    if (!is_same_value_type(module_.types, wanted, pointer.element))
      inst.type = module_.types[pointer.element].signless;
    return reshape(edit, edit.body.add(inst, args), wanted);
  }

  FormInfo form_for(const Editor& edit, const Inst& inst, const Values& args) const {
    FormInfo form = module_.forms[inst.form()];
    size_t next = 0;
    for (Operand& operand : form.inst.operands) {
      if (operand.kind != Operand::Kind::value) continue;
      const Type type = edit.body[args[next++]].type;
      if (is_pointer(module_, type)) operand = Operand::value(type);
    }
    return form;
  }

  FunctionId callee_for(const Editor& edit, FunctionId id, const Values& args) {
    const Function& callee = module_.functions[id];
    std::vector<Type> parameters = callee.parameters;
    for (size_t i = 0; i < args.size(); ++i) {
      if (!is_same_value_type(module_.types, parameters[i], edit.body[args[i]].type))
        parameters[i] = edit.body[args[i]].type;
    }
    if (parameters == callee.parameters || !callee.has_body()) return id;
    const auto [known, is_new] =
        copies_.try_emplace({id, parameters}, FunctionId(module_.functions.size() + new_functions_.size()));
    if (!is_new) return known->second;
    if (copies_.size() > kMostCopies)
      fail("more than {} calls pass other pointers than their functions take", kMostCopies);
    Annotations notes = callee.annotations;
    std::erase_if(
        notes, [](const Carried& note) { return has_decoration({note}, spv::DecorationLinkageAttributes); });
    new_functions_.push_back({.result = callee.result,
                              .parameters = std::move(parameters),
                              .control = callee.control,
                              .annotations = std::move(notes),
                              .body = Body(originals_[id])});
    return known->second;
  }

  Module& module_;
  bool has_ordered_memory_;
  Table<FunctionId, Body> originals_;
  std::map<std::pair<FunctionId, std::vector<Type>>, FunctionId> copies_;
  std::vector<Function> new_functions_;
};

}  // namespace

void mend_pointer_types(Module& module) { Mender(module).run(); }

void copy_call_arguments(Module& module, bool only_if_not_inlined) {
  edit_functions(module, [&](Editor& edit, Value value) {
    const Inst& call = edit.old[value];
    if (call.op != Op::call || (only_if_not_inlined && can_inline(module.functions[call.callee()])))
      return false;
    Values args = edit.copy_of.args(call);
    SmallVector<std::pair<Value, Value>> copies;
    for (size_t i = 0; i < args.size(); ++i) {
      const Type wanted = module.functions[call.callee()].parameters[i];
      const TypeInfo& pointer = module.types[wanted];
      const bool is_whole =
          edit.body[args[i]].op != Op::access && edit.type_of(args[i]).storage == pointer.storage;
      if (!is_pointer(module, wanted) || pointer.storage != spv::StorageClassFunction || is_whole ||
          !is_plain_data(module.types, pointer.element))
        continue;
      const Value local = edit.add(Op::variable, wanted, {});
      edit.store(local, reshape(edit, edit.load(args[i]), pointer.element));
      const Value original = std::exchange(args[i], local);
      if (!is_read_only(module, edit.body, original)) copies.emplace_back(original, local);
    }
    edit.replace(value, edit.body.add(call, args));
    for (const auto& [original, local] : copies)
      edit.store(original, reshape(edit, edit.load(local), edit.type_of(original).element));
    return true;
  });
}

}  // namespace satura
