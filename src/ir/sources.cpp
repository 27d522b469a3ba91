#include "ir/sources.h"

#include <numeric>
#include <utility>

#include "ir/regions.h"

namespace satura {

Sources::Sources(const Body& body) : body_(body), starts_(body.size() + 2) {
  std::vector<std::pair<Value, Value>> edges;
  for (const Value edge : body.landmarks()) {
    if (!has(body[edge].op, kEdge)) continue;
    for_each_operand(body, edge, [&](Value passed, Value param) {
      edges.emplace_back(param, passed);
      ++starts_[param.index + 2];
    });
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  passed_.resize(edges.size());
  for (const auto& [param, value] : edges) passed_[starts_[param.index + 1]++] = value;
}

}  // namespace satura
