#include "egraph/generate/generators.h"
#include "egraph/generate/maker.h"

namespace satura {
namespace {

constexpr uint32_t kMostMatrices = 16;

// Takes a vector through a chain of matrices one at a time, so that no two matrices are multiplied.
class Chain {
 public:
  Chain(Graph& graph, Value root, bool opens_shared)
      : graph_(graph), maker_(graph, root), root_(graph[root]), opens_shared_(opens_shared) {}

  void offer() {
    const bool is_left = root_.op == Op::vec_times_mat;
    const Value matrix = root_.arg(is_left ? 1 : 0);
    flatten(matrix, is_left);
    if (links_.size() == 1 && links_[0].value == matrix) return;
    Value vector = root_.arg(is_left ? 0 : 1);
    for (const Link& link : links_) vector = apply(link, vector);
    maker_.offer(vector, generator::kMatrixChain);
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
    if (!may_open || !is_product || !is_free_to_regroup(graph_, matrix))
      return links_.push_back({matrix, is_transposed});
    maker_.take_apart(matrix);
    flatten(inst.arg(is_transposed ? 0 : 1), is_transposed);
    flatten(inst.arg(is_transposed ? 1 : 0), is_transposed);
  }

  Value apply(const Link& link, Value vector) {
    if (graph_.type_of(link.value).is_scalar()) return maker_.apply(Op::fmul, {vector, link.value});
    if (link.is_transposed) return maker_.apply(Op::vec_times_mat, {vector, link.value});
    return maker_.apply(Op::mat_times_vec, {link.value, vector});
  }

  Graph& graph_;
  Maker maker_;
  Inst root_;
  bool opens_shared_;
  uint32_t steps_ = 0;
  SmallVector<Link> links_;
};

}  // namespace

void chain_matrices(Graph& graph, Value root) {
  if (!is_free_to_regroup(graph, root)) return;
  for (const bool opens_shared : {false, true}) Chain(graph, root, opens_shared).offer();
}

}  // namespace satura
