// Linear maps whose coefficients are all constants: colour conversions, weighted sums, layers of a network.
#pragma once

#include <array>

#include "egraph/generate/maker.h"

namespace satura {

struct ConstantMap {
  // Of a product with a constant matrix or vector, a scale, a negation or a swizzle of one value.
  static std::optional<ConstantMap> of(const Graph& graph, Value node);

  double& at(uint32_t row, uint32_t column) { return coefficients[column * rows + row]; }
  double at(uint32_t row, uint32_t column) const { return coefficients[column * rows + row]; }
  // The other map must have the same shape.
  void add(const ConstantMap& other, double weight);
  Value build(Maker& maker) const;

  Value input;
  uint32_t rows = 0, columns = 0;
  std::array<double, kMaxLanes> coefficients{};
};

inline bool is_linear_product(Op op) {
  return op == Op::dot || op == Op::mat_times_vec || op == Op::vec_times_mat;
}

}  // namespace satura
