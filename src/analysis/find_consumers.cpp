#include "analysis/find_consumers.h"

#include "ir/call_graph.h"
#include "ir/spirv_names.h"

namespace satura {
namespace {

Feature of_stage(uint32_t model) {
  if (model == spv::ExecutionModelVertex || model == spv::ExecutionModelFragment) return {};
  return {model == spv::ExecutionModelGLCompute ? Consumers::essl : Consumers::essl | Consumers::wgpu};
}

// A type that the translation must name.
Feature of_declared(const Module& module, Type type) {
  if (!type) return {};
  const TypeInfo& info = module.types[type];
  return info.sort == Sort::integer && !info.is_signed ? feature::kUnsigned : feature::of_type(info);
}

Feature of_variable(const Module& module, Type pointer, bool has_initializer) {
  const Type type = module.types[pointer].element;
  const bool is_table = has_initializer && type && module.types[type].kind == TypeKind::array;
  return is_table ? feature::kArrayValue : Feature();
}

Feature of_global(const Module& module, const GlobalInfo& global) {
  if (global.kind != GlobalKind::variable) return {};
  const uint32_t storage = module.types[global.type].storage;
  if (storage == spv::StorageClassStorageBuffer) return {Consumers::essl};
  return of_variable(module, global.type, storage == spv::StorageClassPrivate && !global.members.empty());
}

// GLSL ES 1.00 can only sample an image, and 3.00 cannot gather.
Feature of_carried(const FormInfo& form) {
  switch (form.inst.opcode) {
    case spv::OpImageFetch:
    case spv::OpImageQuerySize:
    case spv::OpImageQuerySizeLod: return {Consumers::essl100};
    case spv::OpImageGather:
    case spv::OpImageDrefGather: return {Consumers::essl};
    default: return {};
  }
}

class Census {
 public:
  explicit Census(const Module& module) : module_(module), features_(module.functions.size()) {
    for (const FunctionId id : callees_first(module)) features_[id] = of_body(module.functions[id].body);
  }

  // With all that it calls.
  Feature operator[](FunctionId id) const { return features_[id]; }

 private:
  // SPIRV-Cross writes every statement, but leaves out an expression that nothing uses.
  Feature of_body(const Body& body) const {
    Feature found;
    Table<Value, uint8_t> is_used(body.size());
    for (Value value = body.values().past().previous(); value; value = value.previous()) {
      const Inst& inst = body[value];
      const bool is_statement = inst.op == Op::carried
                                    ? module_.declared_effects(inst).has_any(effect::kObservable)
                                    : !inst.type || inst.op == Op::call;
      if (is_used[value] == 0 && !is_statement) continue;
      found |= of_instruction(body, inst);
      for (const Value arg : inst.args()) {
        is_used[arg] = 1;
        // The undefined lane of a shuffle is no OpUndef.
        if (body[arg].op == Op::undef && (inst.op != Op::swizzle || module_.types[body[arg].type].lanes > 1))
          found |= feature::kUndef;
      }
    }
    return found;
  }

  Feature of_instruction(const Body& body, const Inst& inst) const {
    const auto type_of = [&](size_t arg) -> const TypeInfo& {
      return module_.types[body[inst.arg(arg)].type];
    };
    switch (inst.op) {
      case Op::constant: return feature::of_constant(module_, inst.global());
      case Op::global: return of_global(module_, module_.globals[inst.global()]);
      case Op::variable: return of_variable(module_, inst.type, inst.arg_count != 0);
      case Op::load: return of_declared(module_, type_of(0).element);
      case Op::store: {
        const bool is_local = type_of(0).storage == spv::StorageClassFunction;
        return is_local && type_of(1).kind == TypeKind::array ? feature::kArrayValue : Feature();
      }
      case Op::call: return features_[inst.callee()];
      case Op::carried: return of_carried(module_.forms[inst.form()]);
      case Op::band:
      case Op::bor: return type_of(0).lanes > 1 ? feature::kVectorLogic : Feature();
      default:
        return is_arithmetic(inst.op) ? feature::of_op(inst.op, module_.types[inst.type].lanes) : Feature();
    }
  }

  const Module& module_;
  Table<FunctionId, Feature> features_;
};

}  // namespace

Consumers find_consumers(const Module& module) {
  if (module.entry_points.empty()) return Consumers::none;
  // A translator takes one entry point at a time.
  const Census census(module);
  Consumers consumers = Consumers::none;
  for (const EntryPoint& entry : module.entry_points)
    consumers =
        consumers | (Consumers::all - of_stage(entry.model).refused_by - census[entry.function].refused_by);

  for (const Global global : module.globals.keys()) {
    if (module.globals[global].kind == GlobalKind::undef) consumers = consumers - feature::kUndef.refused_by;
  }
  return consumers;
}

}  // namespace satura
