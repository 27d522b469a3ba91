#include "egraph/saturate.h"

#include <algorithm>
#include <utility>

#include "egraph/cost/figures.h"
#include "egraph/cost/pricing.h"
#include "egraph/explore.h"
#include "egraph/search.h"
#include "egraph/write_back.h"

namespace satura {
namespace {

enum class Part : uint8_t { position, rest };

// Returns whether it has found a better form.
bool search(Module& module, Body& body, Rulebook& rules, Part part, const Budget& budget,
            const SaturateOptions& options) {
  const std::vector<Value> positions = find_positions(module, body);
  if (part == Part::position && positions.empty()) return false;
  const Sources sources(body);
  const Focus focus = part == Part::position ? focus_on(module, body, sources, positions)
                                             : focus_on_all(module, body, sources, positions);
  if (focus.values.empty()) return false;

  Graph graph(module, body, focus, find_care(module, body, sources), rules, options);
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

// What feeds `Position` is settled first and alone, so that a depth pre-pass and the main pass agree.
void saturate(Module& module, FunctionId function, Rulebook& rules, const SaturateOptions& options) {
  Body& body = module.functions[function].body;
  Budget budget = options.is_thorough ? kThoroughBudget : kUsualBudget;
  const uint32_t rounds = rounds_for(budget, body.size());
  for (const Part part : {Part::position, Part::rest}) {
    if (part == Part::rest && !options.is_thorough)
      budget.growth_percent = std::min(budget.growth_percent, options.room_percent);
    for (uint32_t round = 0; round < rounds; ++round) {
      if (!search(module, body, rules, part, budget, options)) break;
    }
  }
}

uint32_t room_to_grow(uint64_t size_as_read, uint64_t size_simplified) {
  constexpr uint64_t kLeast = 5, kPercentOfSaved = 60;
  const uint64_t saved = size_as_read - std::min(size_as_read, size_simplified);
  return std::min<uint64_t>(kLeast + saved * kPercentOfSaved / (size_simplified + 1), 100);
}

Estimate estimate_cost(Module& module, FunctionId function) {
  Body& body = module.functions[function].body;
  const Focus focus = focus_on_all(module, body, Sources(body), {});
  Rulebook rules;
  const SaturateOptions options;
  const Graph graph(module, body, focus, Table<Value, Care>(body.size()), rules, options);
  const Total total = Pricing(graph, options).ledger().total();
  return {static_cast<double>(total.price - total.instructions * cost::kInstruction) / cost::kPlain,
          static_cast<double>(total.instructions)};
}

}  // namespace satura
