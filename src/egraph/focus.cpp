#include "egraph/focus.h"

#include "ir/liveness.h"
#include "ir/sources.h"

namespace satura {

Focus find_focus(const Module& module, const Body& body) {
  Focus focus;
  const Sources sources(body);
  const Liveness live = find_live(module, body);
  for (const Value value : body.values()) {
    if (live[value] == 0) continue;
    const Op op = body[value].op;
    if (is_computed(module, body, value)) {
      focus.values.push_back(value);
    } else if (!has(op, kEdge)) {
      for (const Value source : sources[value]) {
        if (is_computed(module, body, source)) focus.roots.push_back(source);
      }
    }
  }
  return focus;
}

}  // namespace satura
