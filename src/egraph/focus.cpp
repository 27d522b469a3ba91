#include "egraph/focus.h"

#include <utility>

#include "analysis/position.h"
#include "ir/liveness.h"

namespace satura {

std::vector<Value> find_positions(const Module& module, const Body& body) {
  std::vector<Value> positions;
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    if (inst.op == Op::store && points_to_position(module, body, inst.arg(0)))
      positions.push_back(inst.arg(1));
  }
  return positions;
}

Focus focus_on(const Module& module, const Body& body, const Sources& sources,
               std::span<const Value> results) {
  Focus focus{.roots = {results.begin(), results.end()}, .is_locked = Table<Value, uint8_t>(body.size())};
  Table<Value, uint8_t> is_seen(body.size());
  std::vector<std::pair<Value, uint32_t>> path;
  // A leaf's sources wait their turn, or a loop would put a value before its operand.
  for (size_t next = 0; next < focus.roots.size(); ++next) {
    const auto enter = [&](Value value) {
      if (std::exchange(is_seen[value], 1) != 0) return;
      if (is_computed(module, body, value)) {
        path.emplace_back(value, 0);
      } else {
        focus.roots.insert(focus.roots.end(), sources[value].begin(), sources[value].end());
      }
    };
    for (enter(focus.roots[next]); !path.empty();) {
      auto& [value, done] = path.back();
      if (done < body[value].arg_count) {
        enter(body[value].arg(done++));
      } else {
        focus.values.push_back(value);
        path.pop_back();
      }
    }
  }
  return focus;
}

Focus focus_on_all(const Module& module, const Body& body, const Sources& sources,
                   std::span<const Value> settled) {
  Focus focus{.is_locked = Table<Value, uint8_t>(body.size())};
  if (!settled.empty()) {
    for (const Value value : focus_on(module, body, sources, settled).values) focus.is_locked[value] = 1;
  }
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
