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

// A function of many instructions gets fewer rounds, so that no search takes many seconds.
constexpr uint32_t kMostInstructionsInAll = 1 << 15;

Total total_of(Module& module, Body& body, Goal goal, const Budget& budget) {
  const Focus focus = find_focus(module, body);
  Rulebook rules;
  const SaturateOptions options{.goal = goal};
  const Graph graph(module, body, focus, rules, options);
  return Pricing(graph, budget).ledger().total();
}

class Saturation {
 public:
  Saturation(Module& module, Body& body, Rulebook& rules, const SaturateOptions& options)
      : module_(module), body_(body), rules_(rules), options_(options) {}

  void run() {
    const uint32_t most = std::max(kMostInstructionsInAll / (body_.size() + 1), 1U);
    // A search that has spent its budget starts afresh from its best result, which is smaller.
    for (uint32_t round = 0; round < std::min(most, options_.effort.usual_rounds); ++round) {
      if (!search(kUsualBudget, round == 0) || is_saturated_) break;
    }
    // Generators look at the users of each value, so even a saturated search can gain from another round.
    for (uint32_t round = 0; round < std::min(most, options_.effort.thorough_rounds); ++round) {
      if (!search(kThoroughBudget, false)) break;
    }
    ++(is_saturated_ ? rules_.saturated_functions : rules_.spent_functions);
  }

 private:
  int64_t price(Body& body, const Budget& budget) const {
    return price_of(module_, body, options_.goal, budget);
  }

  // Returns whether it has found a better form.
  bool search(const Budget& budget, bool is_first) {
    const Focus focus = find_focus(module_, body_);
    if (focus.values.empty()) return false;
    const int64_t old_price = is_first ? 0 : price(body_, budget);

    Graph graph(module_, body_, focus, rules_, options_);
    // What exploring builds is only an alternative so far.
    RewriteWitness* const witness = std::exchange(rules_.witness, nullptr);
    const Exploration exploration = explore(graph, budget);
    is_saturated_ = exploration.is_saturated;
    Choices choices = extract(graph, budget, exploration);
    // The model guesses which products will fuse, and guesses afresh for the result.
    if (!is_first && choices.size() > 0) {
      Body trial = write_back(graph, choices);
      if (price(trial, budget) >= old_price) choices = {};
    }
    rules_.witness = witness;

    if (options_.on_search) options_.on_search({graph, choices, budget, !is_saturated_});
    if (choices.size() > 0) {
      body_ = write_back(graph, choices);
    } else {
      body_.truncate(graph.originals().size());
    }
    return choices.size() > 0;
  }

  Module& module_;
  Body& body_;
  Rulebook& rules_;
  const SaturateOptions& options_;
  bool is_saturated_ = true;
};

}  // namespace

void saturate(Module& module, FunctionId function, Rulebook& rules, const SaturateOptions& options) {
  Saturation(module, module.functions[function].body, rules, options).run();
}

int64_t price_of(Module& module, Body& body, Goal goal, const Budget& budget) {
  return total_of(module, body, goal, budget).price;
}

Estimate estimate_cost(Module& module, FunctionId function) {
  const Total total = total_of(module, module.functions[function].body, Goal::speed, kUsualBudget);
  return {
      static_cast<double>(total.price - total.instructions * kUsualBudget.instruction_price) / cost::kPlain,
      static_cast<double>(total.instructions)};
}

}  // namespace satura
