#include "passes/walk/code.h"

#include <algorithm>

#include "analysis/pointers.h"
#include "ir/spirv_names.h"
#include "support/error.h"

namespace satura {

Code::Code(Module& module, const Body& old, Body& body, Rulebook& rules, const Liveness& live,
           const std::vector<Global>& owned)
    : builder(module, body, old.size(), rules),
      locals(module, old, live, owned),
      memory(builder, body),
      variables(locals, old, builder, memory),
      module_(module),
      old_(old),
      new_of_(old.size()) {
  rebuilt_.reserve(old.size() / 2);
}

Value Code::boolean(bool truth) {
  return builder.constant(module_.types.boolean(), std::array{uint64_t{truth ? 1U : 0U}});
}

// NOLINTBEGIN(misc-no-recursion): a value is rebuilt on demand only once its arguments are at hand.
Value Code::operator()(Value old) {
  for (Values wanted = {old}; !is_at_hand(old);) {
    const Value value = wanted.back();
    const size_t size = wanted.size();
    if (!is_at_hand(value)) {
      if (old_[value].is_pinned()) fail<InternalError>("a pinned value is used outside its region");
      std::ranges::copy_if(old_[value].args(), std::back_inserter(wanted),
                           [&](Value arg) { return !is_at_hand(arg); });
      if (wanted.size() == size) rebuild(value);
    }
    if (wanted.size() == size) wanted.pop_back();
  }
  const Value value = new_of_[old];
  if (!truths_.contains(value) || truths_[value] == Truth::unknown) return value;
  ++assumptions_used_;
  return boolean(truths_[value] == Truth::yes);
}

Values Code::args(const Inst& inst) {
  Values values;
  for (const Value arg : inst.args()) values.push_back((*this)(arg));
  return values;
}

void Code::rebuild(Value old) {
  new_of_[old] = compute(old);
  if (!old_[old].is_pinned()) rebuilt_.push_back(old);
}

Value Code::compute(Value old) {
  const Inst& inst = old_[old];
  if (locals.target(old).place) return local_pointer(old);
  switch (inst.op) {
    case Op::load: return load(inst);
    case Op::store: store(inst); return {};
    case Op::carried: return carried(inst);
    case Op::call:
      memory.expose();
      memory.forget(kAllMemory);
      return builder.append(inst, args(inst));
    default: return builder.build(inst, args(inst));
  }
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
    has_news |=
        old_[inst.arg(i)].op != Op::constant && builder.body()[new_of_[inst.arg(i)]].op == Op::constant;
  }
  if (module_.types[inst.type].storage != spv::StorageClassFunction) {
    inst.type = module_.types.pointer(spv::StorageClassFunction, module_.types[inst.type].element);
  }
  return builder.build(inst, indices);
}

Value Code::load(const Inst& inst) {
  const Target& target = locals.target(inst.arg(0));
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

Value Code::carried(const Inst& inst) {
  const Effect effect = module_.forms[inst.form()].effect;
  if (effect <= Effect::guarded) return builder.build(inst, args(inst));
  if (effect >= Effect::reads) memory.expose();
  if (effect == Effect::unknown) memory.forget(kAllMemory);
  return builder.append(inst, args(inst));
}
// NOLINTEND(misc-no-recursion)

void Code::start() {
  placeholder_ = builder.undef(module_.types.boolean());
  for (const PlaceId root : locals.private_roots()) {
    const std::vector<Global>& initializer = module_.globals[old_[locals[root].root].global()].members;
    variables.declare(root, initializer.empty() ? Value() : builder.leaf(initializer[0]));
  }
}

void Code::assume(Value condition, bool truth) {
  constexpr size_t kMostFacts = 16;
  SmallVector<std::pair<Value, bool>> facts = {{condition, truth}};
  for (size_t i = 0; i < std::min(facts.size(), kMostFacts); ++i) {
    const auto [value, holds] = facts[i];
    const Inst& inst = builder.body()[value];
    if (inst.op == Op::constant || inst.op == Op::undef || truths_.grow_to(value) != Truth::unknown) continue;
    truths_[value] = holds ? Truth::yes : Truth::no;
    assumed_.push_back(value);
    if (inst.op == Op::bnot) facts.emplace_back(inst.arg(0), !holds);
    if (inst.op != (holds ? Op::band : Op::bor)) continue;
    for (const Value operand : inst.args()) facts.emplace_back(operand, holds);
  }
}

Code::Mark Code::open_region(Value start) {
  memory.open_region(start);
  return {builder.scope(), variables.mark(), rebuilt_.size(), assumed_.size(), assumptions_used_};
}

void Code::close_region(const Mark& mark) {
  builder.close_scope(mark.builder);
  variables.roll_back(mark.variables);
  memory.close_region();
  // What was rebuilt under an assumption may be wrong outside it.
  if (assumed_.size() > mark.assumed && assumptions_used_ != mark.assumptions_used) {
    for (; rebuilt_.size() > mark.rebuilt; rebuilt_.pop_back()) new_of_[rebuilt_.back()] = {};
  }
  for (; assumed_.size() > mark.assumed; assumed_.pop_back()) truths_[assumed_.back()] = Truth::unknown;
}

uint64_t Code::written_by(HandleRange<Value> values) const {
  uint64_t mask = 0;
  for (const Value value : values) {
    const Inst& inst = old_[value];
    if (!has_side_effect(module_, inst)) continue;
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
