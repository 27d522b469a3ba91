// Builds one alternative for a node, with the freedoms that all the nodes it takes apart have.
#pragma once

#include <optional>
#include <vector>

#include "egraph/generate/identity.h"
#include "egraph/graph.h"
#include "ir/scalar.h"

namespace satura {

// Generators leave wider vectors, which only IR text can have, as they are.
constexpr uint32_t kWidestVector = 4;

// Whether a generator may take the float instruction apart. Each computes other partial results, and none
// makes a number of a NaN. One that keeps only the absolute error may also reorder the terms of a sum.
bool may_regroup(const Graph& graph, Value node, Keeps keeps = Keeps::absolute_error);
// The same of any node, which must also have a shape that generators know.
bool is_free_to_regroup(const Graph& graph, Value node, Keeps keeps = Keeps::absolute_error);

// The value of a lane of a constant. Integers are signed.
double number_in(const Graph& graph, Value constant, uint32_t lane);
// The one lane that all lanes of the node hold.
std::optional<ValueLane> splat_in(const Graph& graph, Value node);

// What was read before a maker came to it.
struct Grounds {
  std::vector<Value> opened;  // Only if generators are checked.
  std::vector<Detour> detours;
};

class Maker {
 public:
  Maker(Graph& graph, Value root) : Maker(graph, root, graph[root].flags) {}
  Maker(Graph& graph, Value root, Flags flags);

  void take_apart(Value node);
  // The maker must have been given their flags.
  void rest_on(const Grounds& grounds);

  // The root's scalar type, in so many lanes.
  Type type(uint32_t lanes) const { return graph_.module().types.with_lanes(scalar_, lanes); }
  Type matrix_type(uint32_t rows, uint32_t columns) const {
    return graph_.module().types.matrix(type(rows), columns);
  }
  // Among the operands of a lanewise op, a scalar stands for all lanes.
  Value apply(Op op, std::initializer_list<Value> operands);
  Value constant(Type type, std::span<const double> lanes);
  Value scalar(double number) { return constant(scalar_, {&number, 1}); }
  Value select_lanes(Value source, LaneMap lanes, uint32_t count);
  Value gather(std::span<const ValueLane> lanes);
  Value column(Value matrix, uint32_t index);
  Value matrix(std::span<const Value> columns);

  // Does nothing if a constant has come out of range, or a consumer refuses something that was built.
  void offer(Value other, std::string_view generator);

 private:
  Value build(const Inst& inst, std::span<const Value> args);

  Graph& graph_;
  Value root_;
  Type scalar_;
  Origin origin_;
  Flags flags_;
  bool is_usable_ = true;
  size_t first_rewrite_;
  std::vector<Detour> detours_;
  std::optional<GeneratorStep> step_;  // If generators are checked.
};

}  // namespace satura
