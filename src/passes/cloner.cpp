#include "passes/cloner.h"

#include <algorithm>
#include <vector>

#include "support/error.h"

namespace satura {

// NOLINTBEGIN(misc-no-recursion): `copy_on_demand` copies only what has all its arguments.
Values Cloner::args(const Inst& inst) {
  Values copies;
  for (const Value arg : inst.args()) copies.push_back((*this)(arg));
  return copies;
}

Value Cloner::copy_any(Value value) {
  Inst inst = from()[value];
  if (inst.op == Op::nop) return {};
  if (is_edge_terminator(inst.op)) inst.imm = copy_of_[inst.link()].index;
  // Nothing can stand between a switch and its cases, so their arguments are made first.
  for (Value marker = inst.link(); inst.op == Op::switch_ && from()[marker].op == Op::case_;
       marker = from()[marker].link())
    args(from()[marker]);
  return copy_of_[value] = to_->add(inst, args(inst));
}

Value Cloner::copy_on_demand(Value root) {
  std::vector<Value> wanted = {root};
  while (!wanted.empty()) {
    const Value value = wanted.back();
    const size_t size = wanted.size();
    if (!copy_of_[value]) {
      if (from()[value].is_pinned()) fail<InternalError>("a pinned value is used where it was not copied");
      std::ranges::copy_if(from()[value].args(), std::back_inserter(wanted),
                           [&](Value arg) { return !copy_of_[arg]; });
      if (wanted.size() == size) copy(value);
    }
    if (wanted.size() == size) wanted.pop_back();
  }
  return copy_of_[root];
}
// NOLINTEND(misc-no-recursion)

void Cloner::bind(HandleRange<Value> params, std::span<const Value> copies) {
  for (size_t i = 0; i < params.size(); ++i) copy_of_[params[i]] = copies[i];
}

void Cloner::forget(HandleRange<Value> values) {
  for (const Value value : values) copy_of_[value] = {};
}

}  // namespace satura
