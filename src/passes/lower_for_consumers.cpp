#include "passes/lower_for_consumers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "analysis/pointers.h"
#include "ir/cloner.h"
#include "ir/constants.h"
#include "ir/consumers.h"
#include "ir/spirv_names.h"
#include "support/bits.h"

namespace satura {
namespace {

// The positions of those among the arguments of an access.
SmallVector<size_t> refused_indices(const Module& module, const Body& body, const Inst& access) {
  SmallVector<size_t> positions;
  Type type = module.types[body[access.arg(0)].type].element;
  for (size_t i = 1; i < access.arg_count && type; ++i) {
    const Inst& index = body[access.arg(i)];
    if (!may_use(module, feature::of_index(module, module.types[type], index))) positions.push_back(i);
    type = module.types[type].member(constant_index(module, index).value_or(0));
  }
  return positions;
}

bool is_refused(const Module& module, const Body& body, const Inst& inst) {
  switch (inst.op) {
    case Op::band:
    case Op::bor: return module.types[inst.type].lanes > 1 && !may_use(module, feature::kVectorLogic);
    case Op::constant: return !may_use(module, feature::of_constant(module, inst.global()));
    case Op::access: return !refused_indices(module, body, inst).empty();
    case Op::switch_: return !may_use(module, feature::of_selector(module, body[inst.arg(0)]));
    default: return false;
  }
}

class Lowering {
 public:
  Lowering(Module& module, const Body& old)
      : module_(module), old_(old), body_(old.size()), cloner_(old, body_) {}

  Body run(std::span<const Value> refused) {
    for (const Value param : old_.parameters()) cloner_.copy(param);
    // At the start, where every use can see them.
    for (const Value value : refused) {
      const Inst& inst = old_[value];
      if (inst.op == Op::constant) cloner_.bind(value, computed_constant(inst.global()));
      if (inst.op == Op::access) load_indices(inst);
    }
    for (const Value value : old_.values()) {
      if (cloner_.has_copy(value)) continue;
      if (std::ranges::binary_search(refused, value)) {
        lower(value);
      } else {
        cloner_.copy(value);
      }
    }
    return std::move(body_);
  }

 private:
  Value constant(Type type, const Lanes& lanes) {
    return add_constant(module_, body_,
                        module_.globals.numeric(type, std::span(lanes).first(module_.types[type].lanes)));
  }

  // NOLINTNEXTLINE(misc-no-recursion): a column is no matrix.
  Value computed_constant(Global global) {
    const GlobalInfo& info = module_.globals[global];
    const TypeInfo& type = module_.types[info.type];
    if (type.kind == TypeKind::matrix) {
      Values columns;
      for (size_t i = 0; i < type.count; ++i)
        columns.push_back(computed_constant(member_of_constant(module_, global, i)));
      return body_.add({.op = Op::construct, .type = info.type}, columns);
    }
    if (type.bits == 32 && may_use(module_, Op::bitcast, info.type)) {
      const Global bits =
          module_.globals.numeric(module_.types.numeric(Sort::integer, 32, type.lanes), info.lanes);
      return body_.add({.op = Op::bitcast, .type = info.type}, {add_constant(module_, body_, bits)});
    }
    Lanes dividend{};
    Lanes divisor{};
    for (size_t i = 0; i < type.lanes; ++i) {
      const double number = decode_float(info.lanes[i], type.bits);
      if (!std::isnan(number))
        dividend[i] = encode_float(std::isinf(number) ? std::copysign(1, number) : number, type.bits);
      if (std::isfinite(number)) divisor[i] = encode_float(1, type.bits);
    }
    return body_.add({.op = Op::fdiv, .type = info.type},
                     {constant(info.type, dividend), constant(info.type, divisor)});
  }

  // Translators fold any expression of constants, but not a load.
  void load_indices(const Inst& access) {
    for (const size_t i : refused_indices(module_, old_, access)) {
      const Value index = access.arg(i);
      if (loaded_.contains(index)) continue;
      const Type type = old_[index].type;
      const Type pointer =
          module_.types.pointer(spv::StorageClassFunction, module_.types.with_sign(type, true));
      const Value local = body_.add({.op = Op::variable, .type = pointer}, {cloner_(index)});
      loaded_[index] = body_.add(
          {.op = Op::load, .flags = flag::kGuarded | flag::kSigned, .type = type, .imm = Form().index},
          {local});
    }
  }

  void lower(Value value) {
    Inst inst = old_[value];
    Values args = cloner_.args(inst);
    if (inst.op == Op::access) {
      for (const size_t i : refused_indices(module_, old_, inst)) args[i] = loaded_[inst.arg(i)];
    } else if (inst.op == Op::switch_) {
      args[0] = body_.add({.op = Op::copy, .type = body_[args[0]].type}, {args[0]});
    } else {
      Lanes truth{};
      truth.fill(inst.op == Op::bor ? 1 : 0);
      args.insert(inst.op == Op::bor ? args.begin() + 1 : args.end(), constant(inst.type, truth));
      inst.op = Op::select;
    }
    cloner_.bind(value, body_.add(inst, args));
  }

  Module& module_;
  const Body& old_;
  Body body_;
  Cloner cloner_;
  std::map<Value, Value> loaded_;  // For each constant index.
};

}  // namespace

bool lower_for_consumers(Module& module, Function& function) {
  const Body& body = function.body;
  Values refused;
  for (const Value value : body.values()) {
    if (is_refused(module, body, body[value])) refused.push_back(value);
  }
  if (refused.empty()) return false;
  function.body = Lowering(module, body).run(refused);
  return true;
}

}  // namespace satura
