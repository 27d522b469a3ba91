#include "egraph/generate/identity.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "eval/evaluate_cells.h"
#include "support/bits.h"
#include "support/error.h"

namespace satura {
namespace {

// Unknowns lie within 2^±4 at some points, where other terms are the largest, and near 1 at the rest.
constexpr uint64_t kPoints = 6;
constexpr size_t kMostMeanings = 64;

using Cells = SmallVector<Cell, 4>;

bool agree(const Cell& a, const Cell& b) {
  if (a.certainty != Certainty::known || b.certainty != Certainty::known || a.bits == b.bits) return true;
  return a.sort == Sort::floating &&
         !(std::abs(decode_float(a.bits, a.width) - decode_float(b.bits, b.width)) > a.error + b.error);
}

bool agree(const Cells& a, const Cells& b) {
  return std::ranges::equal(a, b, [](const Cell& x, const Cell& y) { return agree(x, y); });
}

bool is_move(const Graph& graph, Value node) {
  const Op op = graph[node].op;
  return graph.is_computed(node) && (!is_arithmetic(op) || op == Op::fneg || op == Op::transpose);
}

// The values of a step at one point.
class Point {
 public:
  Point(const Graph& graph, const std::set<Value>& opened, std::span<const Detour> detours, uint64_t seed)
      : graph_(graph), modes_(graph.module()), opened_(opened), detours_(detours), seed_(seed) {}

  // What the graph's own nodes give.
  const Cells& as_written(Value root) {
    for (std::vector<Value> stack = {root}; !stack.empty();) {
      const Value node = stack.back();
      const std::span<const Value> needed = operands(node);
      // Its first value ends a cycle of ways.
      if (written_.try_emplace(node, leaf(node)).second) {
        for (const Value operand : needed) {
          if (!is_done_.contains(operand)) stack.push_back(operand);
        }
        continue;
      }
      stack.pop_back();
      if (!is_done_.insert(node).second || needed.empty()) continue;
      SmallVector<const Cells*, kMaxArity> values;
      for (const Value operand : needed) values.push_back(&written_.at(operand));
      written_[node] = needed.data() == graph_[node].arg_data ? apply(graph_[node], values) : *values[0];
    }
    return written_.at(root);
  }

  // `sqrt(x) * sqrt(x)` is answered with `x`, which then means both that product and the unknown.
  std::vector<Cells> meanings(Value node) {
    std::vector<Cells> all = requested_[node];
    const Cells& own = as_written(node);
    if (std::ranges::none_of(all, [&](const Cells& cells) { return agree(cells, own); })) all.push_back(own);
    return all;
  }

  void follow(const GeneratorStep::Request& request) {
    // A value that stands twice means the same both times.
    std::map<Value, std::vector<Cells>> choices;
    size_t count = 1;
    for (const Value arg : request.args) {
      if (!choices.contains(arg)) count *= (choices[arg] = meanings(arg)).size();
    }
    std::vector<Cells> results;
    for (size_t number = 0; number < std::min(count, kMostMeanings); ++number) {
      std::map<Value, const Cells*> chosen;
      size_t rest = number;
      for (const auto& [arg, all] : choices)
        chosen[arg] = &all[std::exchange(rest, rest / all.size()) % all.size()];
      SmallVector<const Cells*, kMaxArity> values;
      for (const Value arg : request.args) values.push_back(chosen[arg]);
      results.push_back(apply(request.inst.with_args(request.args), values));
    }
    std::vector<Cells>& known = requested_[request.answer];
    for (const Cells& result : results) {
      if (std::ranges::none_of(known, [&](const Cells& cells) { return agree(cells, result); }))
        known.push_back(result);
    }
  }

 private:
  std::span<const Value> operands(Value node) const {
    const auto detour = std::ranges::find(detours_, node, &Detour::node);
    if (detour != detours_.end()) return {&detour->form, 1};
    return opened_.contains(node) || is_move(graph_, node) ? graph_[node].args() : std::span<const Value>();
  }

  Cells leaf(Value node) const {
    const TypeInfo& type = graph_.type_of(node);
    const bool is_constant = graph_[node].op == Op::constant;
    Cells cells;
    for (uint32_t lane = 0; lane < type.lanes; ++lane) {
      const uint64_t random = hash_mix(hash_mix(hash_mix(seed_, node.index), lane), 1);
      Cell cell{random & low_mask(type.bits), 0, type.sort, type.bits, Certainty::known};
      if (graph_[node].op == Op::undef) cell.certainty = Certainty::undefined;
      if (is_constant) cell.bits = graph_.module().globals[graph_[node].global()].lanes[lane];
      if (type.sort == Sort::floating && is_constant) {
        // A new constant has been rounded.
        cell.error = std::ldexp(std::abs(decode_float(cell.bits, type.bits)), type.bits == 64   ? -50
                                                                              : type.bits == 32 ? -22
                                                                                                : -9);
      } else if (type.sort == Sort::floating) {
        const int exponent = seed_ % 2 == 0 ? 0 : static_cast<int>((random >> 32) % 9) - 4;
        const double size = std::ldexp(static_cast<double>((random & 0xffff) | 0x8000), exponent - 16);
        cell.bits = encode_float(random >> 63 != 0 ? -size : size, type.bits);
      }
      cells.push_back(cell);
    }
    return cells;
  }

  Cells apply(const Inst& inst, std::span<const Cells* const> values) const {
    const TypeInfo& type = graph_.module().types[inst.type];
    Cells result;
    if (inst.op == Op::swizzle) {
      for (size_t lane = 0; lane < values.size(); ++lane)
        result.push_back((*values[lane])[inst.lanes()[lane]]);
    } else if (inst.op == Op::construct) {
      for (const Cells* column : values) result.insert(result.end(), column->begin(), column->end());
    } else if (inst.op == Op::extract) {
      result = Cells(std::span<const Cell>(*values[0]).subspan(inst.imm * type.lanes, type.lanes));
    } else {
      SmallVector<CellOperand, kMaxArity> operands;
      for (size_t i = 0; i < values.size(); ++i)
        operands.push_back({&graph_.type_of(inst.arg(i)), *values[i]});
      result.resize(type.lanes);
      evaluate_cells(modes_, inst.op, flag::kFloatFreedoms, operands, type, {result.data(), result.size()});
    }
    return result;
  }

  const Graph& graph_;
  ModesByWidth modes_;
  const std::set<Value>& opened_;
  std::span<const Detour> detours_;
  uint64_t seed_;
  std::map<Value, Cells> written_;
  std::set<Value> is_done_;
  std::map<Value, std::vector<Cells>> requested_;
};

}  // namespace

void check_identity(const Graph& graph, const GeneratorStep& step, Value root, Value other,
                    const Derivation& derivation) {
  std::set<Value> opened(step.opened.begin(), step.opened.end());
  opened.insert(root);
  // What was built as it was asked for has one meaning only.
  for (const auto& [inst, args, answer] : step.requests) {
    const Inst& built = graph[answer];
    if (built.op == inst.op && std::ranges::is_permutation(built.args(), args)) opened.insert(answer);
  }
  for (uint64_t seed = 0; seed < kPoints; ++seed) {
    Point point(graph, opened, derivation.detours, seed);
    for (const GeneratorStep::Request& request : step.requests) point.follow(request);
    const Cells& wanted = point.as_written(root);
    const std::vector<Cells> found = point.meanings(other);
    if (graph[other].type == graph[root].type &&
        std::ranges::any_of(found, [&](const Cells& cells) { return agree(cells, wanted); }))
      continue;
    fail<InternalError>("{} offers no identity for a {}: the first lane was {}, and is now {}",
                        derivation.source, info(graph[root].op).name, describe(wanted[0]),
                        describe(found[0][0]));
  }
}

}  // namespace satura
