// What the chosen forms of an e-graph cost together, counting whatever they share once.
//
// Each node becomes one step for its SPIR-V instruction and, if the goal is speed, the machine steps of each
// lane. Users reach a node that has ways through wires, so choosing a way only redirects those.
#pragma once

#include "egraph/cost/lowering.h"
#include "egraph/graph.h"
#include "egraph/saturate.h"

namespace satura {

class Pricing {
 public:
  // Starts with each node in its own form.
  Pricing(const Graph& graph, const Budget& budget);

  // `way` is the node itself or one of its ways, and must not depend on the node.
  void choose(Value node, Value way);

  Ledger& ledger() { return ledger_; }
  bool is_needed(Value node) const { return nodes_[node].text && ledger_.users(nodes_[node].text) > 0; }
  // For the steps in the ledger's journal, one for each node that is computed.
  Value node_of(StepId step) const { return owners_[step]; }

 private:
  struct Node {
    StepId text, own_text;
    uint32_t lanes = 0, own_lanes = 0;  // Positions in `steps_`.
  };

  void add_with_operands(Value root);
  void add_lanes(Value node);
  void add_text(Value node);
  uint32_t price_of_waiting(Value node) const;
  StepId text_of_operand(const Inst& user, size_t i);
  Step priced(Value node, uint32_t instructions, uint32_t words) const;
  std::span<const StepId> lanes_of(Value node) const;

  const Graph& graph_;
  Goal goal_;
  uint32_t instruction_price_;
  Ledger ledger_;
  Machine machine_;
  Table<Value, Node> nodes_;
  Table<StepId, Value> owners_;
  std::vector<StepId> steps_;
  std::vector<Value> with_ways_;
  StepId free_;
};

}  // namespace satura
