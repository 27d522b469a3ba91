#include "ir/cloner.h"

#include "ir/post_order.h"
#include "support/error.h"

namespace satura {

// NOLINTBEGIN(misc-no-recursion): `copy_on_demand` copies only what has all its arguments.
Values Cloner::args(const Inst& inst) {
  Values copies;
  for (const Value arg : inst.args()) copies.push_back((*this)(arg));
  return copies;
}

Value Cloner::copy_with(Value value, std::span<const Value> args) {
  Inst inst = from()[value];
  if (inst.op == Op::nop) return {};
  if (is_edge_terminator(inst.op)) inst.imm = copy_of_[inst.link()].index;
  return copy_of_[value] = to_->add(inst, args);
}

Value Cloner::copy_any(Value value) {
  const Inst& inst = from()[value];
  if (inst.op == Op::switch_) {
    // See `copy(value, make_args)`.
    for (const Value marker : Switch(from(), value).cases) args(from()[marker]);
  }
  return copy_with(value, args(inst));
}

Value Cloner::copy_on_demand(Value root) {
  post_order(
      root, [&](Value value) { return from()[value].args(); }, [&](Value value) { return has_copy(value); },
      [&](Value value) {
        if (from()[value].is_pinned()) fail<InternalError>("a pinned value is used where it was not copied");
        copy(value);
      });
  return copy_of_[root];
}
// NOLINTEND(misc-no-recursion)

void Cloner::copy_region(const Region& region) {
  for (const Value value : HandleRange(from().params(region.marker).past(), region.terminator.next()))
    copy(value);
}

void Cloner::bind(HandleRange<Value> params, std::span<const Value> copies) {
  for (size_t i = 0; i < params.size(); ++i) copy_of_[params[i]] = copies[i];
}

void Cloner::forget(HandleRange<Value> values) {
  for (const Value value : values) copy_of_[value] = {};
}

}  // namespace satura
