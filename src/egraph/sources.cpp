#include "egraph/sources.h"

#include <numeric>
#include <utility>

#include "ir/liveness.h"

namespace satura {

Sources::Sources(const Body& body) : body_(body), starts_(body.size() + 2) {
  std::vector<std::pair<Value, Value>> edges;
  Table<Value, Value> end_of(body.size());  // Finding it takes a step for each arm.
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    if (has(inst.op, kOpens)) end_of[value] = body.end_of(value);
    if (inst.arg_count == 0 || !(is_marker(inst.op) || is_edge_terminator(inst.op))) continue;
    const HandleRange<Value> params =
        inst.op == Op::exit ? body.params(end_of[inst.link()]) : edge_params(body, value);
    for (size_t i = 0; i < params.size(); ++i) {
      edges.emplace_back(params[i], inst.arg(i));
      ++starts_[params[i].index + 2];
    }
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  passed_.resize(edges.size());
  for (const auto& [param, value] : edges) passed_[starts_[param.index + 1]++] = value;
}

}  // namespace satura
