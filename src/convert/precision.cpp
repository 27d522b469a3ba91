#include "convert/precision.h"

#include <algorithm>
#include <cmath>

#include "ir/editor.h"
#include "ir/spirv_names.h"
#include "spirv/effects.h"
#include "support/bits.h"

namespace satura {
namespace {

bool is_single(const Module& module, Type type) {
  return type && module.types[type].sort == Sort::floating && module.types[type].bits == 32;
}

// Whether its floats may have any width, as long as all have the same.
bool takes_any_width(const Module& module, const Body& body, const Inst& inst) {
  if (inst.op == Op::swizzle || inst.op == Op::copy) return true;
  const auto is_matrix = [&](Value arg) { return module.types[body[arg].type].kind == TypeKind::matrix; };
  return is_arithmetic(inst.op) && inst.op != Op::bitcast && inst.op != Op::f2f &&
         inst.op != Op::quantize_f16 && inst.op != Op::f2u && inst.op != Op::f2s &&
         (inst.op < Op::pack_half_2x16 || inst.op > Op::unpack_snorm_4x8) &&
         module.types[inst.type].kind != TypeKind::matrix && std::ranges::none_of(inst.args(), is_matrix);
}

class Narrower {
 public:
  Narrower(Module& module, FunctionId id)
      : module_(module), edit_(module, id), halves_(edit_.old.size()), singles_(edit_.old.size()) {}

  bool run() {
    edit_.run([&](Value value) {
      visit(value);
      return true;
    });
    return has_changed_;
  }

 private:
  Type half_of(Type type) { return module_.types.numeric(Sort::floating, 16, module_.types[type].lanes); }

  bool is_narrowed_param(Value value) const {
    const Inst& inst = edit_.old[value];
    return inst.op == Op::param && value >= edit_.old.parameters().past() && inst.flags.has(flag::kRelaxed) &&
           is_single(module_, inst.type) && module_.types[inst.type].is_scalar_or_vector();
  }

  // None if a lane is too large.
  Global narrow_constant(const Inst& inst) {
    Lanes lanes{};
    const GlobalInfo& constant = module_.globals[inst.global()];
    for (size_t i = 0; i < constant.lanes.size(); ++i) {
      const double number = decode_float(constant.lanes[i], 32);
      lanes[i] = encode_float(number, 16);
      if (std::isfinite(number) && !std::isfinite(decode_float(lanes[i], 16))) return {};
    }
    return module_.globals.numeric(half_of(inst.type), std::span(lanes).first(constant.lanes.size()));
  }

  bool is_narrowed(const Inst& inst) {
    if (!takes_any_width(module_, edit_.old, inst)) return false;
    bool has_floats = is_single(module_, inst.type), has_only_halves = !is_arithmetic(inst.op);
    for (const Value arg : inst.args()) {
      const Inst& source = edit_.old[arg];
      if (!is_single(module_, source.type)) continue;
      if (source.op == Op::constant && !narrow_constant(source)) return false;
      has_floats = true;
      has_only_halves &= is_half(arg);
    }
    // Moving halves about loses nothing.
    return has_floats && module_.types[inst.type].kind != TypeKind::matrix &&
           (inst.flags.has(flag::kRelaxed) || has_only_halves);
  }

  bool is_half(Value value) { return edit_.body[edit_.copy_of(value)].type != edit_.old[value].type; }

  // A conversion floats, so one serves every user.
  Value convert(Value value, bool wants_half) {
    const Inst& inst = edit_.old[value];
    if (!is_single(module_, inst.type) || is_half(value) == wants_half) return edit_.copy_of(value);
    Value& known = (wants_half ? halves_ : singles_)[value];
    if (known) return known;
    if (const Global constant = inst.op == Op::constant ? narrow_constant(inst) : Global())
      return known = add_constant(module_, edit_.body, constant);
    if (inst.op == Op::undef) return known = edit_.add(Op::undef, half_of(inst.type), {});
    return known = edit_.add(Op::f2f, wants_half ? half_of(inst.type) : inst.type,
                             std::array{edit_.copy_of(value)});
  }

  void visit(Value value) {
    const bool narrows = is_narrowed_param(value) || is_narrowed(edit_.old[value]);
    const Value copy = edit_.copy_of.copy(value, [&](Value user) {
      Values args;
      for_each_operand(edit_.old, user, [&](Value arg, Value receiver) {
        args.push_back(convert(arg, has(edit_.old[user].op, kEdge) ? is_narrowed_param(receiver) : narrows));
      });
      return args;
    });
    if (!narrows) return;
    has_changed_ = true;
    Inst& inst = edit_.body.edit(copy);
    inst.flags -= flag::kRelaxed;
    if (is_single(module_, inst.type)) inst.type = half_of(inst.type);
  }

  Module& module_;
  Editor edit_;
  Table<Value, Value> halves_, singles_;
  bool has_changed_ = false;
};

}  // namespace

void relax_floats(Module& module) {
  for (Function& function : module.functions) {
    Body& body = function.body;
    for (const Value value : HandleRange(body.parameters().past(), body.values().past())) {
      const Inst& inst = body[value];
      const bool is_exact = inst.op == Op::bitcast || inst.op == Op::quantize_f16 || inst.op == Op::call ||
                            is_leaf(inst.op) ||
                            (inst.op == Op::carried && !reads_texels(carried_opcode(module, inst)));
      const bool compares = is_arithmetic(inst.op) && module.types[inst.type].sort == Sort::boolean;
      if (!is_exact && is_single(module, compares ? body[inst.arg(0)].type : inst.type))
        body.edit(value).flags |= flag::kRelaxed;
    }
  }
}

void convert_relaxed_to_half(Module& module) {
  for (const FunctionId id : module.functions.keys()) {
    if (module.functions[id].has_body() && Narrower(module, id).run() &&
        !module.has_capability(spv::CapabilityFloat16))
      module.capabilities.push_back(spv::CapabilityFloat16);
  }
}

}  // namespace satura
