#include "passes/walk/code.h"

#include <algorithm>

#include "analysis/pointers.h"
#include "ir/post_order.h"
#include "ir/spirv_names.h"
#include "passes/debug_bindings.h"
#include "passes/walk/carried_moves.h"
#include "support/error.h"

namespace satura {

Code::Code(Module& module, const Body& old, Body& body, Rulebook& rules, const Liveness& live,
           const WalkOptions& options)
    : builder(module, body, old.size(), rules),
      locals(module, old, live, options),
      memory(builder, body),
      variables(locals, old, body, builder, memory),
      assumptions(builder),
      module_(module),
      old_(old),
      body_(body),
      live_(live),
      lane_loads_(module, old, live),
      new_of_(old.size()) {
  rebuilt_.reserve(old.size() / 2);
}

// NOLINTBEGIN(misc-no-recursion): a value is rebuilt on demand only once its arguments are at hand.
void Code::rebuild_on_demand(Value old) {
  const auto read_operands = [&](Value value) {
    Values operands;
    for (size_t i = 0; i < old_[value].arg_count; ++i) {
      if (is_read(value, i)) operands.push_back(old_[value].arg(i));
    }
    return operands;
  };
  post_order(
      old, read_operands, [&](Value value) { return is_at_hand(value); },
      [&](Value value) {
        if (old_[value].is_pinned()) fail<InternalError>("a pinned value is used outside its region");
        rebuild(value);
      });
}

Value Code::operator()(Value old) {
  if (!is_at_hand(old)) rebuild_on_demand(old);
  const Value constant = assumptions.constant_for(new_of_[old]);
  assumptions_used_ += constant ? 1 : 0;
  return constant ? constant : new_of_[old];
}

Values Code::args(const Inst& inst) {
  Values values;
  for (const Value arg : inst.args()) values.push_back((*this)(arg));
  return values;
}

void Code::rebuild(Value old) {
  const Value value = new_of_[old] = compute(old);
  const Origin origin = old_[old].origin;
  if (value && !bindings_of(module_, origin).empty() && body_[value].origin != origin &&
      body_[value].type == old_[old].type && old_[old].op != Op::variable)
    add_bindings(module_, body_, value, bindings_of(module_, origin));
  if (!old_[old].is_pinned()) rebuilt_.push_back(old);
}

Value Code::compute(Value old) {
  const Inst& inst = old_[old];
  if (locals.target(old).place) return local_pointer(old);
  switch (inst.op) {
    case Op::load: return load(inst);
    case Op::store: store(inst); return {};
    case Op::swizzle: return swizzle(old);
    case Op::extract: return extract_through_copies(builder, inst, (*this)(inst.arg(0)));
    case Op::carried:
      if (const Value chosen = is_carried_select(module_, inst) ? choose(builder, args(inst)) : Value())
        return chosen;
      return opaque(inst);
    case Op::call: return opaque(inst);
    default: break;
  }
  if (inst.arg_count > kMaxArity) return builder.build(inst, args(inst));
  std::array<Value, kMaxArity> operands;
  for (size_t i = 0; i < inst.arg_count; ++i) operands[i] = (*this)(inst.arg(i));
  return builder.build(inst, std::span(operands).first(inst.arg_count));
}

Value Code::swizzle(Value old) {
  Inst inst = old_[old];
  LaneMap lanes = inst.lanes();
  Values sources(inst.arg_count);
  for (size_t i = 0; i < inst.arg_count; ++i) {
    if (is_read(old, i)) sources[i] = (*this)(inst.arg(i));
  }
  // A dead lane may hold anything. Repeating a live one keeps a splat a splat, and needs no declaration.
  const auto live =
      static_cast<size_t>(std::ranges::find_if(sources, &Value::operator bool) - sources.begin());
  for (size_t i = 0; i < inst.arg_count; ++i) {
    if (sources[i]) continue;
    const bool is_repeated = inst.arg(i) == inst.arg(live);
    const bool is_scalar = builder.type_of(sources[live]).is_scalar();
    sources[i] = is_repeated || is_scalar ? sources[live] : builder.undef(module_.types[inst.type].scalar);
    if (!is_repeated || is_scalar) lanes.set(i, 0);
  }
  inst.imm = lanes.bits();
  return builder.build(inst, sources);
}

Value Code::local_pointer(Value old) {
  Inst inst = old_[old];
  const PlaceId place = locals.target(old).place;
  const PlaceId in_memory = locals[place].memory;
  if (inst.op == Op::variable) variables.declare(place, inst.arg_count == 0 ? Value() : (*this)(inst.arg(0)));
  if (inst.op == Op::copy) return (*this)(inst.arg(0));
  if (!in_memory) return placeholder_;
  if (inst.op != Op::access) return variables.current(in_memory);

  Values indices = args(inst);
  const Place& base = locals[locals.target(inst.arg(0)).place];
  if (!base.memory) {
    indices.erase(indices.begin(), indices.begin() + (locals[in_memory].depth - base.depth));
    indices[0] = variables.current(in_memory);
  }
  if (indices.size() == 1) return indices[0];
  for (size_t i = 1; i < inst.arg_count; ++i) {
    needs_another_walk |=
        old_[inst.arg(i)].op != Op::constant && builder.body()[new_of_[inst.arg(i)]].op == Op::constant;
  }
  if (module_.types[inst.type].storage != spv::StorageClassFunction) {
    inst.type = module_.types.pointer(spv::StorageClassFunction, module_.types[inst.type].element);
  }
  return builder.build(inst, indices);
}

Value Code::load(const Inst& inst) {
  const Target& target = locals.target(inst.arg(0));
  if (lane_loads_.should_widen(inst)) return memory.load_through_vector(inst, (*this)(inst.arg(0)));
  if (!target.place || locals[target.place].memory) return memory.load(inst, (*this)(inst.arg(0)));
  const Value value = target.lane ? variables.read_lane(target.place, (*this)(target.lane), inst.origin)
                                  : variables.read(target.place, inst.origin);
  return inst.flags.has(flag::kNonUniform)
             ? builder.build({.op = Op::copy, .flags = flag::kNonUniform}, {value})
             : value;
}

void Code::store(const Inst& inst) {
  const Target& target = locals.target(inst.arg(0));
  const Value value = (*this)(inst.arg(1));
  if (!target.place || locals[target.place].memory) {
    memory.store(inst, (*this)(inst.arg(0)), value);
  } else if (target.lane) {
    variables.write_lane(target.place, (*this)(target.lane), value, inst.origin);
  } else {
    variables.write(target.place, value, inst.origin);
  }
}

// A call or a carried instruction.
Value Code::opaque(const Inst& inst) {
  const Effects effects = module_.declared_effects(inst);
  if (effects.has_only(effect::kShareable)) return builder.build(inst, args(inst));
  if (effects.has_only(effect::kShareable | effect::kConvergent)) return convergent(inst);
  memory.expose();
  if (effects.has_any(effect::kObservable)) {
    memory.forget(kAllMemory);
    convergent_.clear();
  }
  return builder.append(inst, args(inst));
}

Value Code::convergent(const Inst& inst) {
  constexpr size_t kMostRemembered = 32;
  const Values operands = args(inst);
  for (const Value known : convergent_) {
    const Inst& twin = builder.body()[known];
    if (twin.op == inst.op && twin.imm == inst.imm && twin.flags == inst.flags &&
        std::ranges::equal(twin.args(), operands)) {
      return known;
    }
  }
  if (convergent_.size() == kMostRemembered) convergent_.erase(convergent_.begin());
  return convergent_.emplace_back(builder.append(inst, operands));
}
// NOLINTEND(misc-no-recursion)

void Code::start() {
  placeholder_ = builder.undef(module_.types.boolean());
  for (const PlaceId root : locals.private_roots()) {
    const std::vector<Global>& initializer = module_.globals[old_[locals[root].root].global()].members;
    variables.declare(root, initializer.empty() ? Value() : builder.leaf(initializer[0]));
  }
}

Code::Mark Code::open_region(Value start, Value old_opener) {
  memory.open_region(start);
  convergent_.clear();
  return {builder.scope(), variables.mark(old_opener), rebuilt_.size(), assumptions.mark(),
          assumptions_used_};
}

void Code::close_region(const Mark& mark) {
  builder.close_scope(mark.builder);
  variables.roll_back();
  memory.close_region();
  convergent_.clear();
  // What was rebuilt under an assumption may be wrong outside it.
  if (assumptions.mark() > mark.assumed && assumptions_used_ != mark.assumptions_used) {
    for (; rebuilt_.size() > mark.rebuilt; rebuilt_.pop_back()) new_of_[rebuilt_.back()] = {};
  }
  assumptions.roll_back(mark.assumed);
}

uint64_t Code::written_by(HandleRange<Value> values) const {
  uint64_t mask = 0;
  for (const Value value : values) {
    const Inst& inst = old_[value];
    if (live_[value] == 0 || !module_.declared_effects(inst).has_any(effect::kObservable)) continue;
    if (is_terminator(inst.op)) continue;
    if (inst.op != Op::store || inst.flags.has(flag::kOrdered)) return kAllMemory;
    const PlaceId place = locals.target(inst.arg(0)).place;
    if (!place) {
      mask |= alias_mask(module_, old_, inst.arg(0));
    } else if (locals[place].memory || locals[place].first_member) {
      mask |= kLocalMemory;
    }
  }
  return mask;
}

}  // namespace satura
