#include "spirv/write/selection.h"

namespace satura {
namespace {

// One instruction can reach through several levels of an aggregate, take a scalar for a vector, or swap its
// targets.
bool can_absorb(const Module& module, const Body& body, const Inst& user, size_t i, Unused unused) {
  const Inst& operand = body[user.arg(i)];
  const auto is_plain_extract = [&] {
    return operand.op == Op::extract && !operand.is_pinned() &&
           (unused == Unused::drop || !operand.origin || module.origins[operand.origin].annotations.empty());
  };
  switch (user.op) {
    case Op::swizzle:
      return user.arg_count == 1 && is_plain_extract() && !module.types[operand.type].is_scalar();
    case Op::if_: return operand.op == Op::bnot && unused == Unused::drop;
    case Op::extract: return is_plain_extract();
    case Op::fmul: return is_splat(operand) && (i == 1 || !is_splat(body[user.arg(1)]));
    case Op::select: return i == 0 && is_splat(operand) && module.version >= 0x10400;
    default: return false;
  }
}

}  // namespace

bool is_splat(const Inst& inst) {
  if (inst.op != Op::swizzle || inst.arg_count < 2) return false;
  for (size_t i = 1; i < inst.arg_count; ++i) {
    if (inst.arg(i) != inst.arg(0) || inst.lanes()[i] != inst.lanes()[0]) return false;
  }
  return true;
}

Selection::Selection(const Module& module, const Body& body, const Constructs& constructs, Unused unused)
    : notes_(body.size()) {
  for (const Value value : body.values()) {
    const Inst& user = body[value];
    for (size_t i = 0; i < user.arg_count; ++i) {
      Notes& operand = notes_[user.arg(i)];
      operand.is_used_whole = operand.is_used_whole || !can_absorb(module, body, user, i, unused);
      operand.is_absorbed = !operand.is_used_whole;
    }
  }
  for_each_region(body, [&](const Region& region) {
    const auto is_written = [&](const Inst& inst, Value value) {
      if (is_marker(inst.op)) return has(inst.op, kOpens) && constructs.has_own_blocks(value);
      return !is_leaf(inst.op) && inst.op != Op::param && !is_terminator(inst.op);
    };
    Value value = region.marker.next();
    while (value != region.terminator && !is_written(body[value], value)) value = value.next();
    notes_[region.marker].has_code = value != region.terminator;
  });
}

}  // namespace satura
