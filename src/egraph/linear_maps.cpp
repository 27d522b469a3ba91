#include "egraph/linear_maps.h"

#include <array>

#include "egraph/polynomial.h"

namespace satura {
namespace {

constexpr uint32_t kMostMatrices = 16;

// Takes a vector through a chain of matrices one at a time, so that no two matrices are multiplied.
class Chain {
 public:
  Chain(Graph& graph, const Inst& root, bool opens_shared)
      : graph_(graph),
        builder_(graph.builder()),
        root_(root),
        flags_(root.flags),
        opens_shared_(opens_shared) {}

  Value build() {
    const bool is_left = root_.op == Op::vec_times_mat;
    const Value matrix = root_.arg(is_left ? 1 : 0);
    flatten(matrix, is_left);
    if (links_.size() == 1 && links_[0].value == matrix) return {};
    Value vector = root_.arg(is_left ? 0 : 1);
    for (const Link& link : links_) vector = apply(link, vector);
    return vector;
  }

 private:
  struct Link {
    Value value;  // A matrix or a scalar.
    bool is_transposed;
  };

  // NOLINTNEXTLINE(misc-no-recursion): kMostMatrices bounds the depth.
  void flatten(Value matrix, bool is_transposed) {
    const Inst& inst = graph_[matrix];
    const bool is_product = inst.op == Op::mat_times_mat || inst.op == Op::mat_times_scalar;
    const bool may_open = ++steps_ < kMostMatrices && (opens_shared_ || !graph_.is_shared(matrix));
    if (may_open && inst.op == Op::transpose) return flatten(inst.arg(0), !is_transposed);
    if (!may_open || !is_product || !may_regroup(graph_, matrix) || is_narrow(graph_, inst)) {
      return links_.push_back({matrix, is_transposed});
    }
    flags_ = stricter(flags_, inst.flags);
    flatten(inst.arg(is_transposed ? 0 : 1), is_transposed);
    flatten(inst.arg(is_transposed ? 1 : 0), is_transposed);
  }

  Value apply(const Link& link, Value vector) {
    Types& types = graph_.module().types;
    const TypeInfo& type = graph_.type_of(link.value);
    const auto build = [&](Op op, Type result, Value a, Value b) {
      return builder_.build({op, flags_, result, 0, root_.origin}, {a, b});
    };
    if (type.is_scalar()) {
      const Value splat = builder_.swizzle(link.value, LaneMap(), graph_.type_of(vector).lanes);
      return build(Op::fmul, graph_[vector].type, vector, splat);
    }
    if (!link.is_transposed) return build(Op::mat_times_vec, type.element, link.value, vector);
    return build(Op::vec_times_mat, types.with_lanes(type.scalar, type.count), vector, link.value);
  }

  Graph& graph_;
  Builder& builder_;
  Inst root_;
  Flags flags_;
  bool opens_shared_;
  uint32_t steps_ = 0;
  SmallVector<Link> links_;
};

}  // namespace

void regroup_linear_maps(Graph& graph, Value root) {
  const Inst inst = graph[root];
  if (inst.op != Op::mat_times_vec && inst.op != Op::vec_times_mat) return;
  if (!may_regroup(graph, root) || is_narrow(graph, inst)) return;
  for (const bool opens_shared : {false, true}) {
    if (const Value chain = Chain(graph, inst, opens_shared).build())
      graph.offer(root, chain, "matrix_chain");
  }
}

}  // namespace satura
