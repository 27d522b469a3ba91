#include "egraph/generate/constant_maps.h"

#include <algorithm>
#include <cmath>

#include "egraph/generate/generators.h"

namespace satura {
namespace {

constexpr uint32_t kLongestChain = 6;

std::optional<ConstantMap> map_of_swizzle(const Graph& graph, const Inst& swizzle) {
  const uint32_t columns = graph.type_of(swizzle.arg(0)).lanes;
  if (std::ranges::count(swizzle.args(), swizzle.arg(0)) != std::ssize(swizzle.args()) ||
      columns > kWidestVector)
    return std::nullopt;
  ConstantMap map{swizzle.arg(0), swizzle.arg_count, columns};
  for (uint32_t row = 0; row < map.rows; ++row) map.at(row, swizzle.lanes()[row]) = 1;
  return map;
}

ConstantMap compose(const ConstantMap& outer, const ConstantMap& inner) {
  ConstantMap map{inner.input, outer.rows, inner.columns};
  for (uint32_t column = 0; column < map.columns; ++column) {
    for (uint32_t row = 0; row < map.rows; ++row) {
      for (uint32_t k = 0; k < inner.rows; ++k) map.at(row, column) += outer.at(row, k) * inner.at(k, column);
    }
  }
  return map;
}

// A lane that the shader never read may hold NaN, which a coefficient of zero would let through.
ConstantMap without_idle_lanes(const ConstantMap& map, Maker& maker) {
  ConstantMap result{.rows = map.rows};
  LaneMap lanes;
  for (uint32_t column = 0; column < map.columns; ++column) {
    const auto coefficients = std::span(map.coefficients).subspan(column * map.rows, map.rows);
    if (std::cmp_equal(std::ranges::count(coefficients, 0.0), map.rows)) continue;
    std::ranges::copy(coefficients, &result.at(0, result.columns));
    lanes.set(result.columns++, column);
  }
  if (result.columns > 0) result.input = maker.select_lanes(map.input, lanes, result.columns);
  return result;
}

}  // namespace

std::optional<ConstantMap> ConstantMap::of(const Graph& graph, Value node) {
  const Inst& inst = graph[node];
  if (inst.op == Op::swizzle) return map_of_swizzle(graph, inst);
  if (!is_linear_product(inst.op) && inst.op != Op::fmul && inst.op != Op::fdiv && inst.op != Op::fneg)
    return std::nullopt;
  const Value numbers = inst.op == Op::mat_times_vec ? inst.arg(0) : inst.args().back();
  if ((inst.op != Op::fneg && graph[numbers].op != Op::constant) || !is_free_to_regroup(graph, node))
    return std::nullopt;

  const Value input = inst.arg(inst.op == Op::mat_times_vec ? 1 : 0);
  ConstantMap map{input, graph.type_of(node).lanes, graph.type_of(input).lanes};
  for (uint32_t row = 0; row < map.rows; ++row) {
    if (!is_linear_product(inst.op)) {
      const double scale = inst.op == Op::fneg ? -1 : number_in(graph, numbers, row);
      map.at(row, row) = inst.op == Op::fdiv ? 1 / scale : scale;
      continue;
    }
    for (uint32_t column = 0; column < map.columns; ++column) {
      const uint32_t lane =
          inst.op == Op::mat_times_vec ? column * map.rows + row : row * map.columns + column;
      map.at(row, column) = number_in(graph, numbers, lane);
    }
  }
  if (!std::ranges::all_of(map.coefficients, [](double number) { return std::isfinite(number); }))
    return std::nullopt;
  return map;
}

void ConstantMap::add(const ConstantMap& other, double weight) {
  for (size_t i = 0; i < coefficients.size(); ++i) coefficients[i] += other.coefficients[i] * weight;
}

Value ConstantMap::build(Maker& maker) const {
  if (columns == 1) return maker.apply(Op::fmul, {input, maker.constant(maker.type(rows), coefficients)});
  if (rows == 1) return maker.apply(Op::dot, {input, maker.constant(maker.type(columns), coefficients)});
  return maker.apply(Op::mat_times_vec,
                     {maker.constant(maker.matrix_type(rows, columns), coefficients), input});
}

void compose_constant_maps(Graph& graph, Value root) {
  std::optional<ConstantMap> whole = ConstantMap::of(graph, root);
  if (!whole) return;
  Maker maker(graph, root);
  bool has_product = is_linear_product(graph[root].op);
  for (uint32_t length = 1; length < kLongestChain; ++length) {
    const Value node = whole->input;
    const std::optional<ConstantMap> inner = ConstantMap::of(graph, node);
    if (!inner) return;
    whole = compose(*whole, *inner);
    const bool is_move = graph[node].op == Op::swizzle;
    if (!is_move) maker.take_apart(node);
    has_product |= is_linear_product(graph[node].op);
    if (!has_product || (is_move && inner->columns > 1)) continue;
    const ConstantMap map = without_idle_lanes(*whole, maker);
    if (map.columns > 0) maker.offer(map.build(maker), generator::kComposeMaps);
  }
}

}  // namespace satura
