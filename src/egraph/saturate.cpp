#include "egraph/saturate.h"

#include "egraph/explore.h"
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

  Graph graph(module, body, focus, find_care(module, body, sources), rules);
  explore(graph, budget);
  const Choices choices = extract(graph, budget, options);
  body = write_back(graph, choices, options);
  return choices.size() > 0;
}

}  // namespace

// What feeds `Position` is settled first and alone, so that a depth pre-pass and the main pass agree.
void saturate(Module& module, FunctionId function, Rulebook& rules, const SaturateOptions& options) {
  const Budget& budget = options.is_thorough ? kThoroughBudget : kUsualBudget;
  for (const Part part : {Part::position, Part::rest}) {
    for (uint32_t round = 0; round < budget.rounds; ++round) {
      if (!search(module, module.functions[function].body, rules, part, budget, options)) break;
    }
  }
}

}  // namespace satura
