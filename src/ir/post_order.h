#pragma once

#include <algorithm>

#include "ir/handles.h"
#include "support/small_vector.h"

namespace satura {

// Calls `visit` for `root` and all that it depends on, operands first and in their order. It passes over the
// values that are done, and `visit` must make its value so. It does not recurse, since a chain of operands is
// as long as the input likes.
template <class Operands, class IsDone, class Visit>
void post_order(Value root, Operands operands, IsDone is_done, Visit visit) {  // NOLINT(misc-no-recursion)
  if (is_done(root)) return;
  // Callers that go through a body in order find most operands done.
  if (std::ranges::all_of(operands(root), is_done)) return void(visit(root));
  for (SmallVector<Value, 32> stack = {root}; !stack.empty();) {
    const Value value = stack.back();
    const size_t size = stack.size();
    if (!is_done(value)) {
      const auto& needed = operands(value);
      for (size_t i = needed.size(); i-- > 0;) {
        if (!is_done(needed[i])) stack.push_back(needed[i]);
      }
      if (stack.size() > size) continue;
      visit(value);
    }
    stack.pop_back();
  }
}

}  // namespace satura
