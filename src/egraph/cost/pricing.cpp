#include "egraph/cost/pricing.h"

#include <algorithm>

#include "analysis/uniformity.h"
#include "egraph/cost/figures.h"
#include "ir/post_order.h"
#include "support/bits.h"

namespace satura {
namespace {

constexpr uint32_t kHeaderWords = 3, kExtendedWords = 2;

bool has_one_source(const Inst& swizzle) {
  return std::ranges::count(swizzle.args(), swizzle.arg(0)) == std::ssize(swizzle.args());
}

// Roughly what the writer needs: scalars are gathered in one instruction, and vectors shuffled two at a time.
uint32_t swizzle_instructions(const Graph& graph, const Inst& swizzle) {
  uint32_t vectors = 0;
  uint32_t scalars = 0;
  const std::span<const Value> args = swizzle.args();
  for (auto arg = args.begin(); arg != args.end(); ++arg) {
    if (graph.type_of(*arg).is_scalar()) {
      scalars = 1;
    } else if (std::find(args.begin(), arg, *arg) == arg) {
      ++vectors;
    }
  }
  return std::max(vectors + scalars, 2U) - (vectors > 0 && scalars > 0 ? 0 : 1);
}

}  // namespace

Pricing::Pricing(const Graph& graph, const Budget& budget)
    : graph_(graph),
      goal_(graph.options().goal),
      instruction_price_(budget.instruction_price),
      machine_(ledger_, 2 * graph.focus().values.size()),
      nodes_(graph.body().size()),
      free_(ledger_.add({})) {
  ledger_.reserve(3 * graph.body().size());
  steps_.reserve(3 * graph.body().size());
  // In this order the numbers of the steps follow from the focus alone.
  for (const Value value : graph.focus().values) add_with_operands(value);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (size_t i = 0; i < with_ways_.size(); ++i) {
    for (WayId way = graph.first_way(with_ways_[i]); way; way = graph[way].next)
      add_with_operands(graph[way].node);
  }
  for (const Value root : graph.focus().roots) {
    if (!graph.is_computed(root)) continue;
    ledger_.need(nodes_[root].text);
    for (const StepId lane : lanes_of(root)) ledger_.need(lane);
  }
}

std::span<const StepId> Pricing::lanes_of(Value node) const {
  if (goal_ == Goal::size) return {};
  return std::span(steps_).subspan(nodes_[node].lanes, graph_.type_of(node).lanes);
}

void Pricing::add_with_operands(Value root) {
  if (nodes_[root].text) return;
  const auto operands = [&](Value node) {
    return graph_.is_computed(node) ? graph_[node].args() : std::span<const Value>();
  };
  post_order(
      root, operands, [&](Value node) { return bool{nodes_[node].text}; },
      [&](Value node) {
        if (goal_ == Goal::speed) add_lanes(node);
        add_text(node);
        if (graph_.first_way(node)) with_ways_.push_back(node);
      });
}

void Pricing::add_lanes(Value node) {
  const Inst& inst = graph_[node];
  const TypeInfo& type = graph_.type_of(node);
  LaneSteps lanes;
  if (graph_.is_computed(node)) {
    std::array<std::span<const StepId>, kMaxArity> operands;
    std::ranges::transform(inst.args(), operands.begin(), [&](Value arg) { return lanes_of(arg); });
    machine_.set_shared(graph_.is_shared(node));
    lanes = lower(machine_, graph_.module().types, inst, std::span(operands).first(inst.arg_count));
  } else if (inst.op == Op::constant) {
    for (const uint64_t word : graph_.module().globals[inst.global()].lanes) {
      lanes.push_back(machine_.constant(type.sort == Sort::floating ? decode_float(word, type.bits)
                                                                    : static_cast<double>(word)));
    }
  }
  const bool is_uniform = lanes.empty() && is_uniform_source(graph_.module(), graph_.body(), node);
  while (lanes.size() < type.lanes) lanes.push_back(machine_.input(graph_.loop_depth(node), is_uniform));

  Node& entry = nodes_[node];
  entry.lanes = entry.own_lanes = steps_.size();
  for (const StepId lane : lanes) steps_.push_back(lane);
  if (!graph_.first_way(node)) return;
  entry.lanes = steps_.size();
  for (size_t i = 0; i < lanes.size(); ++i) {
    const size_t first = std::ranges::find(lanes, lanes[i]) - lanes.begin();
    const StepId step = first < i                        ? steps_[entry.lanes + first]
                        : machine_.constant_of(lanes[i]) ? lanes[i]
                                                         : machine_.wire(lanes[i]);
    steps_.push_back(step);
  }
}

Step Pricing::priced(Value node, uint32_t instructions, uint32_t words) const {
  uint32_t price = words;
  if (goal_ == Goal::speed) {
    price = instructions * instruction_price_;
    if (!graph_.is_original(node) && instructions > 0) {
      price += graph_.type_of(node).sort == Sort::integer ? cost::kIntegerChange : cost::kChange;
    }
  }
  return {.price = static_cast<uint16_t>(price), .instructions = static_cast<uint8_t>(instructions)};
}

// An operand that has no other user holds its registers while the samples for the other operands come in.
uint32_t Pricing::price_of_waiting(Value node) const {
  uint32_t waiting = 0;
  for (const Value arg : graph_[node].args()) {
    const uint32_t since = graph_.arrival(arg);
    if (since != 0 && !graph_.is_shared(arg))
      waiting += graph_.type_of(arg).lanes * (graph_.arrival(node) - std::min(since, graph_.arrival(node)));
  }
  return std::min(waiting / cost::kWaitingLanesPerUnit, cost::kDearestWait);
}

// A multiplication takes a scalar for a vector.
StepId Pricing::text_of_operand(const Inst& user, size_t i) {
  const Inst& operand = graph_[user.arg(i)];
  const bool is_absorbed = user.op == Op::fmul && operand.op == Op::swizzle && has_one_source(operand) &&
                           graph_.type_of(operand.arg(0)).is_scalar();
  return nodes_[is_absorbed ? operand.arg(0) : user.arg(i)].text;
}

void Pricing::add_text(Value node) {
  const Inst& inst = graph_[node];
  Node& entry = nodes_[node];
  if (!graph_.is_computed(node)) {
    // Other code may keep an old constant, so only new ones count.
    const bool is_declared = inst.op == Op::constant && !graph_.is_original(node) && goal_ == Goal::size;
    const uint32_t lanes = is_declared ? graph_.type_of(node).lanes : 0;
    const uint32_t scalar_words = kHeaderWords + (graph_.type_of(node).bits + 31) / 32;
    entry.text =
        is_declared
            ? ledger_.add(priced(node, 0, lanes * scalar_words + (lanes > 1 ? kHeaderWords + lanes : 0)))
            : free_;
    return;
  }
  const uint32_t count = inst.op == Op::swizzle ? swizzle_instructions(graph_, inst) : 1;
  uint32_t words = kHeaderWords + inst.arg_count;
  if (info(inst.op).encoding.set == Encoding::Set::glsl) words += kExtendedWords;
  if (inst.op == Op::swizzle && !graph_.type_of(inst.arg(0)).is_scalar())
    words += inst.arg_count == 1 ? 1 : 2;
  if (inst.flags.has_any(flag::kRelaxed | flag::kPrecise)) words += kHeaderWords;
  Step step = priced(node, count, count * words);
  if (goal_ == Goal::speed) step.price += price_of_waiting(node);
  for (size_t i = 0; i < inst.arg_count; ++i) {
    const StepId operand = text_of_operand(inst, i);
    if (operand != free_ && std::ranges::count(step.operands, operand) == 0) step.operands[i] = operand;
  }
  const bool has_ways = bool{graph_.first_way(node)};
  step.is_watched = !has_ways;
  entry.text = entry.own_text = ledger_.add(step);
  if (has_ways) entry.text = ledger_.add({.operands = {entry.own_text}, .is_wire = true, .is_watched = true});
  owners_.grow_to(entry.text) = node;
}

void Pricing::choose(Value node, Value way) {
  const Node& entry = nodes_[node];
  boost::container::static_vector<StepId, kMaxLanes + 1> wires = {entry.text};
  boost::container::static_vector<StepId, kMaxLanes + 1> sources = {way == node ? entry.own_text
                                                                                : nodes_[way].text};
  const std::span<const StepId> lanes = lanes_of(node);
  for (size_t i = 0; i < lanes.size(); ++i) {
    if (!ledger_[lanes[i]].is_wire || std::ranges::count(wires, lanes[i]) > 0) continue;
    wires.push_back(lanes[i]);
    sources.push_back(steps_[(way == node ? entry.own_lanes : nodes_[way].lanes) + i]);
  }
  ledger_.redirect({wires.data(), wires.size()}, {sources.data(), sources.size()});
}

}  // namespace satura
