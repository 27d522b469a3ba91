#include "simplify/builder.h"

#include <array>
#include <utility>

#include "analysis/effects.h"
#include "ir/spirv_names.h"
#include "simplify/aggregates.h"
#include "simplify/fold.h"
#include "simplify/swizzles.h"

namespace satura {

Builder::Builder(Module& module, Body& body, size_t expected_size, Rulebook& rules, Sharing sharing)
    : module_(module),
      body_(body),
      rules_(rules),
      licence_(module),
      set_(body, expected_size, sharing),
      facts_(module, body) {}

Value Builder::build(Inst inst, std::span<const Value> args) {
  const Value result = simplify(inst.with_args(args));
  if (inst.flags.has(flag::kNonUniform) && !is_leaf(body_[result].op)) {
    body_.edit(result).flags |= flag::kNonUniform;
  }
  return result;
}

Value Builder::simplify(const Inst& inst) {
  if (is_arithmetic(inst.op)) return arithmetic(inst);
  switch (inst.op) {
    case Op::constant:
    case Op::global: return leaf(inst.global());
    case Op::undef: return undef(inst.type);
    case Op::copy: return inst.arg(0);
    case Op::swizzle: return build_swizzle(*this, inst);
    case Op::construct: return build_construct(*this, inst);
    case Op::extract: return build_extract(*this, inst);
    case Op::insert: return build_insert(*this, inst);
    case Op::access: return access(inst);
    default: break;
  }
  Inst guarded = inst;
  if (inst.op == Op::load) set_guard(guarded);
  return share(guarded, inst.args());
}

// A promise not to overflow holds only under the guard that it was made under. To keep it would pin the
// instruction, and no driver gains as much from it as is lost by that.
void Builder::set_guard(Inst& inst) const {
  inst.flags -= flag::kGuarded | flag::kNoWrap;
  if (needs_guard(module_, body_, inst)) inst.flags |= flag::kGuarded;
}

Value Builder::leaf(Global global) {
  const GlobalInfo& info = module_.globals[global];
  const Type type = info.type ? module_.types[info.type].signless : Type();
  switch (info.kind) {
    case GlobalKind::undef: return undef(type);
    case GlobalKind::variable:
    case GlobalKind::carried: return share({.op = Op::global, .type = type, .imm = global.index}, {});
    default: return share({.op = Op::constant, .type = type, .imm = module_.retype(global, type).index}, {});
  }
}

Value Builder::undef(Type type) { return share({.op = Op::undef, .type = module_.types[type].signless}, {}); }

Value Builder::constant(Type type, std::span<const uint64_t> lanes) {
  return leaf(module_.globals.numeric(type, lanes.first(module_.types[type].lanes)));
}

Value Builder::swizzle(Value source, LaneMap lanes, uint32_t count, Origin origin) {
  std::array<Value, kMaxLanes> sources;
  sources.fill(source);
  const Type type = module_.types.with_lanes(body_[source].type, count);
  const Inst inst{.op = Op::swizzle, .type = type, .imm = lanes.bits(), .origin = origin};
  return build_swizzle(*this, inst.with_args(std::span(sources).first(count)));
}

Value Builder::share(const Inst& inst, std::span<const Value> args) {
  const InstructionSet::Key key(inst.with_args(args));
  const Value known = set_.find(key);
  return known ? known : set_.add(key);
}

Value Builder::access(Inst inst) {
  const Inst base = body_[inst.arg(0)];
  if (inst.arg_count == 1 && base.type == inst.type) return inst.arg(0);
  // Without the promise to stay in bounds, a physical pointer can be formed anywhere.
  if (module_.types[inst.type].storage == spv::StorageClassPhysicalStorageBuffer) inst.imm = 0;
  if (base.op != Op::access) return share(inst, inst.args());

  SmallVector<Value> args(base.args());
  args.insert(args.end(), inst.args().begin() + 1, inst.args().end());
  inst.imm &= base.imm;
  inst.flags |= base.flags & flag::kNonUniform;
  return share(inst, args);
}

Value Builder::arithmetic(Inst inst) {
  if (const Global folded = fold(module_, body_, inst)) return leaf(folded);
  if (const Value moved = arithmetic_as_move(*this, inst)) return moved;

  set_guard(inst);

  std::array<Value, kMaxArity> args;
  std::ranges::copy(inst.args(), args.begin());
  // On some drivers the order decides whether `min(1.0, x)` passes a NaN on.
  const bool keeps_order = inst.op == Op::fmin || inst.op == Op::fmax;
  if (has(inst.op, kCommutative) && !keeps_order && body_[args[0]].op == Op::constant)
    std::swap(args[0], args[1]);
  const InstructionSet::Key key(inst.with_args(std::span(args).first(inst.arg_count)));
  if (const Value known = set_.find(key)) return known;
  const Value rewritten = rewriter_.rewrite(*this, key.inst);
  return rewritten ? rewritten : set_.add(key);
}

}  // namespace satura
