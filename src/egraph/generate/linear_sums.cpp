// A driver starts each matrix or dot product with a multiplication of its own, and adds the results up after.
// Taking the sum so far as one more column lets all those additions fuse.
#include <algorithm>
#include <cmath>
#include <vector>

#include "analysis/float_limits.h"
#include "egraph/generate/constant_maps.h"
#include "egraph/generate/generators.h"

namespace satura {
namespace {

struct Summand {
  Value value;
  bool is_negative = false;
};

bool is_open_sum(const Graph& graph, Value node) {
  return (graph[node].op == Op::fadd || graph[node].op == Op::fsub) && is_free_to_regroup(graph, node);
}

// A constant map of x, or of a part of x: each is `of_value * x + of_magnitude * abs(x)`.
struct Wave {
  Value x;
  double of_value = 1, of_magnitude = 0;
};

Wave wave_in(const Graph& graph, Value node) {
  const Inst& inst = graph[node];
  if ((inst.op != Op::fmax && inst.op != Op::fmin) || !is_free_to_regroup(graph, node)) return {node};
  const size_t side = graph[inst.arg(0)].op == Op::constant ? 1 : 0;
  const Value bound = inst.arg(1 - side);
  if (graph[bound].op != Op::constant || !splat_in(graph, bound) || number_in(graph, bound, 0) != 0)
    return {node};
  const Inst& operand = graph[inst.arg(side)];
  const double of_magnitude = inst.op == Op::fmax ? 0.5 : -0.5;
  return operand.op == Op::fneg ? Wave{operand.arg(0), -0.5, of_magnitude}
                                : Wave{inst.arg(side), 0.5, of_magnitude};
}

// Where `x` is positive the weights of both maps add up, and where it is negative they are subtracted.
// Neither may cancel so far that what is left is lost.
bool are_halves_alike(const ConstantMap& of_value, const ConstantMap& of_magnitude) {
  return std::ranges::equal(of_value.coefficients, of_magnitude.coefficients, [](double a, double b) {
    return std::fabs(std::fabs(a) - std::fabs(b)) * float_limit::kLargestWeightRatio >=
           std::fabs(a) + std::fabs(b);
  });
}

class LinearSum {
 public:
  LinearSum(Graph& graph, Value root)
      : graph_(graph), maker_(graph, root), root_(root), rows_(graph.type_of(root).lanes) {}

  void offer() {
    collect();
    const auto is_product = [&](const Summand& term) { return can_open_product(term.value); };
    if (std::ranges::none_of(summands_, is_product)) return offer_dot();
    if (merge_maps()) maker_.offer(add_up(summands_), generator::kMergeMaps);

    // Fusing takes more instructions, for which a long sum may have room only in part.
    const size_t products = std::ranges::count_if(summands_, is_product);
    const size_t parts = std::clamp<size_t>(products / 3, 1, 3);
    for (size_t part = parts; part > 0; --part) offer_fused(products * part / parts);
  }

 private:
  // What a product adds for one lane of its vector. In a sum of vectors, `column` is all lanes of its value.
  struct Column {
    ValueLane column, weight;
  };

  void offer_fused(size_t products) {
    std::vector<Summand> plain;
    std::vector<Summand> later;
    columns_.clear();
    for (const Summand& term : summands_) {
      if (products == 0) {
        later.push_back(term);
      } else if (can_open_product(term.value)) {
        add_columns(term);
        --products;
      } else {
        plain.push_back(term);
      }
    }
    if (columns_.empty()) return;
    // A term that is no product saves a multiplication only if it starts the sum.
    const auto is_bare = [&](const Summand& term) {
      return !is_linear_product(graph_[term.value].op) && graph_[term.value].op != Op::fmul;
    };
    if (const auto bare = std::ranges::find_if(later, is_bare); plain.empty() && bare != later.end()) {
      plain.push_back(*bare);
      later.erase(bare);
    }
    later.insert(later.begin(), {accumulate(plain.empty() ? Value() : add_up(plain))});
    maker_.offer(add_up(later), generator::kAccumulate);
  }

  void collect() {
    SmallVector<Summand> stack = {{root_}};
    while (!stack.empty()) {
      const Summand next = stack.back();
      stack.pop_back();
      if (next.value != root_ && (graph_.is_shared(next.value) || !is_open_sum(graph_, next.value))) {
        summands_.push_back(next);
        continue;
      }
      const Inst& sum = graph_[next.value];
      maker_.take_apart(next.value);
      stack.push_back({sum.arg(1), next.is_negative != (sum.op == Op::fsub)});
      stack.push_back({sum.arg(0), next.is_negative});
    }
  }

  bool can_open_product(Value node) const {
    return is_linear_product(graph_[node].op) && !graph_.is_shared(node) &&
           is_free_to_regroup(graph_, node) &&
           (graph_[node].op != Op::vec_times_mat || ConstantMap::of(graph_, node));
  }

  Value add_up(std::span<const Summand> terms) {
    Value sum = terms[0].is_negative ? maker_.apply(Op::fneg, {terms[0].value}) : terms[0].value;
    for (const Summand& term : terms.subspan(1))
      sum = maker_.apply(term.is_negative ? Op::fsub : Op::fadd, {sum, term.value});
    return sum;
  }

  // Constant maps of one vector become one. Those of its two halves, max(x, 0) and max(-x, 0), become maps of
  // x and abs(x), which cost nothing to make.
  bool merge_maps() {
    struct Member {
      Wave wave;
      size_t position;
      ConstantMap map;
    };
    std::vector<Member> members;
    for (size_t i = 0; i < summands_.size() && summands_.size() > 1; ++i) {
      const Value product = summands_[i].value;
      const auto map = can_open_product(product) ? ConstantMap::of(graph_, product) : std::nullopt;
      if (map) members.push_back({wave_in(graph_, map->input), i, *map});
    }
    std::ranges::stable_sort(members, {}, [](const Member& member) { return member.wave.x; });

    bool has_merged = false;
    for (auto first = members.begin(); first != members.end();) {
      const auto past = std::find_if(first, members.end(),
                                     [&](const Member& member) { return member.wave.x != first->wave.x; });
      const std::span<const Member> group(std::exchange(first, past), past);
      if (group.size() < 2) continue;
      ConstantMap of_value{group[0].wave.x, rows_, group[0].map.columns};
      ConstantMap of_magnitude = of_value;
      for (const auto& [wave, position, map] : group) {
        const double sign = summands_[position].is_negative ? -1 : 1;
        of_value.add(map, sign * wave.of_value);
        of_magnitude.add(map, sign * wave.of_magnitude);
      }
      if (!are_halves_alike(of_value, of_magnitude)) continue;
      for (const auto& [wave, position, map] : group) {
        maker_.take_apart(std::exchange(summands_[position].value, Value()));
        if (wave.x != map.input) maker_.take_apart(map.input);
      }
      summands_[group[0].position] = {of_value.build(maker_)};
      if (std::ranges::any_of(of_magnitude.coefficients, [](double number) { return number != 0; })) {
        of_magnitude.input = maker_.apply(Op::fabs, {of_value.input});
        followers_.push_back({group[0].position, of_magnitude.build(maker_)});
      }
      has_merged = true;
    }
    if (has_merged) close_gaps();
    return has_merged;
  }

  // Both maps of a vector stand together, so that it need not be kept.
  void close_gaps() {
    std::ranges::sort(followers_);
    SmallVector<Summand> terms;
    auto follower = followers_.begin();
    for (size_t i = 0; i < summands_.size(); ++i) {
      if (summands_[i].value) terms.push_back(summands_[i]);
      if (follower != followers_.end() && follower->first == i) terms.push_back({follower++->second});
    }
    summands_ = std::move(terms);
  }

  void add_columns(const Summand& term) {
    const Inst product = graph_[term.value];
    maker_.take_apart(term.value);
    const std::optional<ConstantMap> map = ConstantMap::of(graph_, term.value);
    Value vector = map ? map->input : product.arg(1);
    if (term.is_negative && !map) vector = maker_.apply(Op::fneg, {vector});
    for (uint32_t i = 0; i < graph_.type_of(vector).lanes; ++i) {
      ValueLane column{product.arg(0), i};
      if (map) {
        std::array<double, kWidestVector> numbers{};
        for (uint32_t row = 0; row < rows_; ++row)
          numbers[row] = term.is_negative ? -map->at(row, i) : map->at(row, i);
        column = {maker_.constant(maker_.type(rows_), numbers)};
      } else if (rows_ > 1) {
        column = {maker_.column(product.arg(0), i)};
      }
      columns_.push_back({column, {vector, i}});
    }
  }

  Value product_of(std::span<const Column> columns) {
    SmallVector<ValueLane, kWidestVector> left;
    SmallVector<ValueLane, kWidestVector> right;
    SmallVector<Value, kWidestVector> vectors;
    for (const auto& [column, weight] : columns) {
      left.push_back(column);
      vectors.push_back(column.value);
      right.push_back(weight);
    }
    const Value weights = maker_.gather(right);
    if (columns.size() == 1)
      return maker_.apply(Op::fmul, {rows_ == 1 ? maker_.gather(left) : vectors[0], weights});
    if (rows_ == 1) return maker_.apply(Op::dot, {maker_.gather(left), weights});
    return maker_.apply(Op::mat_times_vec, {maker_.matrix(vectors), weights});
  }

  // The sum so far is the last column, which is the one that drivers begin with.
  Value accumulate(Value sum) {
    for (std::span<const Column> left = columns_; !left.empty();) {
      SmallVector<Column, kWidestVector> pack(
          left.first(std::min<size_t>(left.size(), kWidestVector - (sum ? 1 : 0))));
      left = left.subspan(pack.size());
      if (sum && pack.size() == 1) return maker_.apply(Op::fadd, {sum, product_of(pack)});
      if (sum) pack.push_back({{sum}, {maker_.scalar(1)}});
      sum = product_of(pack);
    }
    return sum;
  }

  ValueLane lane_of(Value scalar) const {
    const Inst& inst = graph_[scalar];
    return inst.op == Op::swizzle ? ValueLane{inst.arg(0), inst.lanes()[0]} : ValueLane{scalar};
  }

  // The same work in fewer instructions, when the terms are lanes of one vector.
  void offer_dot() {
    if (rows_ > 1 || summands_.size() > kWidestVector) return;
    for (const auto& [value, is_negative] : summands_) {
      const Inst inst = graph_[value];
      const bool is_product =
          inst.op == Op::fmul && !graph_.is_shared(value) && is_free_to_regroup(graph_, value);
      if (is_product) maker_.take_apart(value);
      Column term{lane_of(is_product ? inst.arg(0) : value), is_product ? lane_of(inst.arg(1)) : ValueLane()};
      if (is_product && !columns_.empty() && term.weight.value == columns_[0].column.value)
        std::swap(term.column, term.weight);
      if (!columns_.empty() && term.column.value != columns_[0].column.value) return;
      if (!is_product || graph_[term.weight.value].op == Op::constant) {
        const double weight = is_product ? number_in(graph_, term.weight.value, 0) : 1;
        term.weight = {maker_.scalar(is_negative ? -weight : weight)};
      } else if (is_negative) {
        return;
      }
      columns_.push_back(term);
    }
    std::ranges::stable_sort(columns_, {}, [](const Column& term) { return term.column.index; });
    maker_.offer(product_of(columns_), generator::kFormDot);
  }

  Graph& graph_;
  Maker maker_;
  Value root_;
  uint32_t rows_;
  SmallVector<Summand> summands_;
  std::vector<std::pair<size_t, Value>> followers_;
  std::vector<Column> columns_;
};

}  // namespace

void regroup_linear_sum(Graph& graph, Value root) {
  const Value user = graph.only_user(root);
  if (is_open_sum(graph, root) && !(user && is_open_sum(graph, user))) LinearSum(graph, root).offer();
}

}  // namespace satura
