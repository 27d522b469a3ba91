// A scalar that multiplies every lane of a vector can often wait until fewer lanes are left, or until
// `normalize` undoes it.
#include <algorithm>
#include <cmath>

#include "egraph/generate/generators.h"
#include "egraph/generate/maker.h"

namespace satura {
namespace {

constexpr Keeps kKeeps = generator::keeps(generator::kPullScale);
constexpr uint32_t kDeepest = 4;
// Each user pays one multiplication, so more of them cannot gain.
constexpr uint32_t kMostUsers = 3;
// A larger or smaller factor may be there to keep a square in range.
constexpr double kLargestModestScale = 1024;

// `core * scale`. No scale means that nothing could be taken off.
struct Scaled {
  Value core, scale;
};

class Peeler {
 public:
  // What is to be squared gives up only scales that are positive, and that leave its size modest.
  Peeler(Graph& graph, Maker& maker, bool is_squared)
      : graph_(graph), maker_(maker), is_squared_(is_squared) {}

  // NOLINTBEGIN(misc-no-recursion): kDeepest bounds the depth.
  Scaled peel(Value vector, uint32_t depth = 0) {
    const Inst inst = graph_[vector];
    if (depth == kDeepest || graph_.users(vector) > kMostUsers) return {vector};
    if (inst.op == Op::swizzle) return peel_swizzle(vector, depth);
    if (!is_free_to_regroup(graph_, vector, kKeeps) || graph_.type_of(vector).is_scalar()) return {vector};

    Scaled result{vector};
    switch (inst.op) {
      case Op::fmul:
      case Op::fdiv: result = peel_product(vector); break;
      case Op::normalize:
        // Where the square overflows, the length would be infinity times zero.
        if (is_squared_) break;
        result = {inst.arg(0), maker_.apply(Op::frsqrt, {maker_.apply(Op::dot, {inst.arg(0), inst.arg(0)})})};
        break;
      case Op::fneg:
        if (const Scaled inner = peel(inst.arg(0), depth + 1); inner.scale)
          result = {maker_.apply(Op::fneg, {inner.core}), inner.scale};
        break;
      case Op::cross:
      case Op::mat_times_vec:
      case Op::vec_times_mat:
        if (!graph_.is_shared(vector)) result = peel_operands(vector, depth + 1);
        break;
      default: break;
    }
    if (result.scale) maker_.take_apart(vector);
    return result;
  }

  // Of an op that is linear in each of its two operands.
  Scaled peel_operands(Value node, uint32_t depth) {
    const Inst inst = graph_[node];
    const auto peel_vector = [&](Value arg) {
      return graph_.type_of(arg).kind == TypeKind::matrix ? Scaled{arg} : peel(arg, depth);
    };
    const Scaled a = peel_vector(inst.arg(0));
    const Scaled b = peel_vector(inst.arg(1));
    if (!a.scale && !b.scale) return {node};
    const Value scale = a.scale && b.scale ? maker_.apply(Op::fmul, {a.scale, b.scale})
                        : a.scale          ? a.scale
                                           : b.scale;
    return {maker_.apply(inst.op, {a.core, b.core}), scale};
  }

 private:
  // Lanes that are zero stay so at any scale.
  Scaled peel_swizzle(Value vector, uint32_t depth) {
    const Inst inst = graph_[vector];
    Value source;
    for (const Value arg : inst.args()) {
      if (graph_[arg].op == Op::constant && number_in(graph_, arg, 0) == 0) continue;
      if (source && source != arg) return {vector};
      source = arg;
    }
    const Scaled inner = source ? peel(source, depth + 1) : Scaled();
    if (!inner.scale) return {vector};
    SmallVector<ValueLane, kWidestVector> lanes;
    for (uint32_t i = 0; i < inst.arg_count; ++i)
      lanes.push_back({inst.arg(i) == source ? inner.core : inst.arg(i), inst.lanes()[i]});
    return {maker_.gather(lanes), inner.scale};
  }
  // NOLINTEND(misc-no-recursion)

  bool is_modest(const ValueLane& scale) const {
    if (graph_[scale.value].op != Op::constant) return false;
    const double number = number_in(graph_, scale.value, scale.index);
    return number >= 1 / kLargestModestScale && number <= kLargestModestScale;
  }

  Scaled peel_product(Value vector) {
    const Inst inst = graph_[vector];
    for (size_t i = 2; i-- > (inst.op == Op::fdiv ? 1U : 0U);) {
      const std::optional<ValueLane> lane = splat_in(graph_, inst.arg(i));
      if (!lane || (is_squared_ && !is_modest(*lane))) continue;
      const Value scale = maker_.gather({&*lane, 1});
      return {inst.arg(1 - i),
              inst.op == Op::fdiv ? maker_.apply(Op::fdiv, {maker_.scalar(1), scale}) : scale};
    }
    return {vector};
  }

  Graph& graph_;
  Maker& maker_;
  bool is_squared_;
};

}  // namespace

void pull_scales(Graph& graph, Value root) {
  if (!is_free_to_regroup(graph, root, kKeeps)) return;
  const Inst inst = graph[root];
  Maker maker(graph, root);
  const auto offer = [&](const Scaled& form) {
    if (form.scale) maker.offer(maker.apply(Op::fmul, {form.core, form.scale}), generator::kPullScale);
  };

  if (inst.arg_count == 1) {
    const Scaled inner = Peeler(graph, maker, true).peel(inst.arg(0));
    if (!inner.scale) return;
    const Value core = maker.apply(inst.op, {inner.core});
    return inst.op == Op::normalize ? maker.offer(core, generator::kPullScale) : offer({core, inner.scale});
  }
  Peeler peeler(graph, maker, inst.arg(0) == inst.arg(1));
  offer(peeler.peel_operands(root, 0));
  if (inst.op != Op::dot || inst.arg(0) == inst.arg(1)) return;
  for (size_t i = 0; i < 2; ++i) {
    const Scaled one = peeler.peel(inst.arg(i));
    if (one.scale) offer({maker.apply(Op::dot, {one.core, inst.arg(1 - i)}), one.scale});
  }
}

}  // namespace satura
