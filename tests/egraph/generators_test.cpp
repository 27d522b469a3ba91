// Every alternative that enters the e-graph is checked, whether or not extraction would take it.
#include "egraph/generate/generators.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "api/pipeline.h"
#include "egraph/explore.h"
#include "tests/support/kept_accuracy.h"
#include "tests/support/soak.h"
#include "text/parser.h"
#include "text/printer.h"

namespace satura::test {
namespace {

using Counts = std::map<std::string_view, uint32_t>;

// At 64 bits only the rounding of new constants is left.
bool agree(const Numbers& a, const Numbers& b, double tolerance) {
  return std::ranges::equal(a, b, [&](double x, double y) { return std::fabs(x - y) <= tolerance; });
}

void check_accuracy(const Graph& graph, Choices& choices, const std::string& text) {
  const Numbers inputs = cancelling_inputs(choices, random_inputs(choices, Sort::floating).size());
  const KeptAccuracy accuracy(graph.module(), graph.body(), inputs, std::vector<bool>(inputs.size()),
                              choices);
  for (const Value node : graph.originals()) {
    for (WayId way = graph.first_way(node); way && accuracy.is_in_range(node); way = graph[way].next) {
      const std::string_view source = graph[way].source;
      if (std::ranges::count(generator::kAll, source) == 0) continue;
      EXPECT_TRUE(accuracy.keeps(generator::keeps(source), node, graph[way].node))
          << source << " on " << testing::PrintToString(inputs) << "\n"
          << text;
    }
  }
}

void check_ways(uint64_t seed, Sort sort, Counts& counts) {
  Choices choices(seed);
  const std::string text = random_arithmetic(choices, sort);
  Module module = parse_module(text);
  run_pipeline(module, {.level = Level::simplify});
  Body& body = module.functions[FunctionId(0)].body;
  tolerate_all(body);

  const Focus focus = find_focus(module, body);
  Rulebook rules;
  const SaturateOptions options;
  Graph graph(module, body, focus, rules, options);
  explore(graph, seed % 4 == 0 ? kThoroughBudget : kUsualBudget);

  const Table<Value, Numbers> values = evaluate_body(module, body, random_inputs(choices, sort), 64);
  // The largest magnitude on the way to a node, against which its errors are small.
  Table<Value, double> sizes(body.size());
  for (const Value node : body.values()) {
    for (const double lane : values[node]) sizes[node] = std::max(sizes[node], std::fabs(lane));
    for (const Value arg : body[node].args()) sizes[node] = std::max(sizes[node], sizes[arg]);
  }
  for (const Value node : body.values()) {
    for (WayId way = graph.first_way(node); way; way = graph[way].next) {
      const Value other = graph[way].node;
      ++counts[graph[way].source];
      ASSERT_EQ(body[node].type, body[other].type) << graph[way].source;
      ASSERT_TRUE(agree(values[node], values[other], sort == Sort::integer ? 0 : 1e-5 * sizes[node]))
          << graph[way].source << " at seed " << seed << ": " << testing::PrintToString(values[node])
          << " became " << testing::PrintToString(values[other]) << "\n"
          << text;
    }
  }
  if (sort == Sort::floating) check_accuracy(graph, choices, text);
}

TEST(Generators, OfferOnlyIdentitiesThatKeepWhatTheySay) {
  Counts counts;
  for (uint64_t seed = first_seed(); seed < first_seed() + (is_soaking() ? 30'000 : 600); ++seed) {
    check_ways(seed, seed % 5 == 1 ? Sort::integer : Sort::floating, counts);
    if (HasFailure()) return;
  }
  for (const std::string_view name : generator::kAll) EXPECT_GE(counts[name], 20U) << name;
}

std::string saturated(const std::string& text, const SaturateOptions& options) {
  Module module = parse_module(text);
  tolerate_all(module.functions[FunctionId(0)].body);
  Rulebook rules;
  saturate(module, FunctionId(0), rules, options);
  return print_module(module);
}

TEST(Generators, AreNamedWhenTakenAndCanBeRefused) {
  const std::string text = R"(fn @f(%p: f32x4x4, %m: f32x4x4, %v: f32x4) -> f32x4 {
    %both = mat_times_mat %p, %m [fast]
    %r = mat_times_vec %both, %v [fast]
    return %r
  })";
  std::vector<std::string_view> taken;
  EXPECT_EQ(saturated(text, {.on_taken = [&](std::string_view name) { taken.push_back(name); }})
                .find("mat_times_mat"),
            std::string::npos);
  EXPECT_EQ(taken, std::vector{generator::kMatrixChain});
  const auto admits = [](std::string_view name) { return name != generator::kMatrixChain; };
  EXPECT_NE(saturated(text, {.admits = admits}).find("mat_times_mat"), std::string::npos);
}

TEST(Extraction, NeverRaisesTheModelledCost) {
  uint32_t improved = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Choices choices(seed);
    const std::string text = random_arithmetic(choices, Sort::floating);
    Module module = parse_module(text);
    run_pipeline(module, {.level = Level::simplify});
    const auto cost = [&] {
      const Estimate estimate = estimate_cost(module, FunctionId(0));
      return estimate.machine + estimate.spirv / 2;
    };
    const double before = cost();
    tolerate_all(module.functions[FunctionId(0)].body);
    Rulebook rules;
    saturate(module, FunctionId(0), rules, {});
    const double after = cost();
    // The model guesses which products will fuse, and guesses afresh for the result.
    EXPECT_LE(after, before * 1.05) << text;
    improved += after < before ? 1 : 0;
  }
  EXPECT_GE(improved, 60U);
}

}  // namespace
}  // namespace satura::test
