#include "egraph/saturate.h"

#include <utility>

#include "egraph/cost/figures.h"
#include "egraph/cost/pricing.h"
#include "egraph/explore.h"
#include "egraph/search.h"
#include "egraph/write_back.h"

namespace satura {
namespace {

// Returns whether it has found a better form.
bool search(Module& module, Body& body, Rulebook& rules, const Budget& budget,
            const SaturateOptions& options) {
  const Focus focus = find_focus(module, body);
  if (focus.values.empty()) return false;

  Graph graph(module, body, focus, rules, options);
  // What exploring builds is only an alternative so far.
  RewriteWitness* const witness = std::exchange(rules.witness, nullptr);
  const bool is_spent = explore(graph, budget);
  rules.witness = witness;
  const Choices choices = extract(graph, budget, options);
  if (options.on_search) options.on_search({graph, choices, budget, options, is_spent});
  body = write_back(graph, choices, options);
  return choices.size() > 0;
}

}  // namespace

void saturate(Module& module, FunctionId function, Rulebook& rules, const SaturateOptions& options) {
  Body& body = module.functions[function].body;
  const Budget& budget = options.is_thorough ? kThoroughBudget : kUsualBudget;
  const uint32_t rounds = rounds_for(budget, body.size());
  for (uint32_t round = 0; round < rounds; ++round) {
    if (!search(module, body, rules, budget, options)) break;
  }
}

Estimate estimate_cost(Module& module, FunctionId function) {
  Body& body = module.functions[function].body;
  const Focus focus = find_focus(module, body);
  Rulebook rules;
  const SaturateOptions options;
  const Graph graph(module, body, focus, rules, options);
  const Total total = Pricing(graph, options).ledger().total();
  return {static_cast<double>(total.price - total.instructions * cost::kInstruction) / cost::kPlain,
          static_cast<double>(total.instructions)};
}

}  // namespace satura
