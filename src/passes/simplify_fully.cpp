#include "passes/simplify_fully.h"

#include <array>

#include "passes/hoist.h"
#include "passes/merge_branches.h"
#include "passes/merge_cases.h"
#include "passes/nest_exits.h"
#include "passes/simplify.h"
#include "passes/split_aggregates.h"
#include "passes/unroll_loops.h"

namespace satura {
namespace {

constexpr int kMostRounds = 8;

// Most functions lack what most passes look for.
class Census {
 public:
  explicit Census(const Body& body) {
    for (const Value value : body.values()) ++counts_[static_cast<size_t>(body[value].op)];
  }
  uint32_t operator[](Op op) const { return counts_[static_cast<size_t>(op)]; }

 private:
  std::array<uint32_t, kOpCount> counts_{};
};

}  // namespace

void simplify_fully(Module& module, Function& function, const Rounds& rounds) {
  const auto ran = [&](std::string_view pass, bool has_changed) {
    if (has_changed) rounds.after_pass(pass);
    return has_changed;
  };
  const auto walk = [&] {
    const bool has_news = simplify(module, function, *rounds.rules, rounds.owned);
    rounds.after_pass("simplify");
    return has_news;
  };

  ran("nest_exits", nest_exits(function));
  walk();
  // The first walk sees locals, not values, so it cannot tell what it has missed.
  bool has_news = true;
  for (int round = 0; round < kMostRounds; ++round) {
    const Census census(function.body);
    if (census[Op::end] != 0) {
      has_news |= ran("nest_exits", nest_exits(function));
      has_news |= census[Op::if_] > 1 && ran("merge_branches", merge_branches(module, function));
      has_news |= census[Op::switch_] != 0 && ran("merge_cases", merge_cases(module, function));
      has_news |= ran("split_aggregate_params", split_aggregate_params(module, function));
      has_news |= ran("hoist_common_code", hoist_common_code(module, function));
      has_news |=
          census[Op::loop] != 0 && ran("unroll_loops", unroll_loops(module, function, *rounds.growth));
    }
    if (!has_news) break;
    has_news = walk();
  }
}

}  // namespace satura
