#include "passes/simplify_fully.h"

#include <array>

#include "passes/constant_tables.h"
#include "passes/forward_copies.h"
#include "passes/hoist_common_code.h"
#include "passes/merge_branches.h"
#include "passes/merge_cases.h"
#include "passes/nest_exits.h"
#include "passes/shape_vectors.h"
#include "passes/simplify.h"
#include "passes/split_aggregates.h"
#include "passes/trim_tail.h"
#include "passes/unroll_loops.h"

namespace satura {
namespace {

constexpr int kMostRounds = 8;

// Most functions lack what most passes look for.
class Census {
 public:
  explicit Census(const Body& body) {
    for (const Value value : body.values()) {
      const Inst& inst = body[value];
      ++counts_[static_cast<size_t>(inst.op)];
      if (inst.op != Op::access || body[inst.arg(0)].op != Op::variable) continue;
      for (const Value index : inst.args().subspan(1)) has_indexed_local |= body[index].op != Op::constant;
    }
  }
  uint32_t operator[](Op op) const { return counts_[static_cast<size_t>(op)]; }

  bool has_indexed_local = false;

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
    const bool needs_another_walk = simplify(module, function, *rounds.rules, rounds.walk);
    rounds.after_pass("simplify");
    return needs_another_walk;
  };

  const auto rearrange = [&] {
    const Census census(function.body);
    bool has_changed = false;
    if (census.has_indexed_local) {
      has_changed |= ran("make_constant_tables", make_constant_tables(module, function));
      has_changed |= ran("forward_copies", forward_copies(module, function));
    }
    if (census[Op::end] == 0) return has_changed;
    has_changed |= census[Op::return_] > 1 && ran("trim_tail", trim_tail(module, function));
    has_changed |= ran("nest_exits", nest_exits(module, function));
    has_changed |= census[Op::if_] > 1 && ran("merge_branches", merge_branches(module, function));
    has_changed |= census[Op::switch_] != 0 && ran("merge_cases", merge_cases(module, function));
    has_changed |= ran("split_aggregate_params", split_aggregate_params(module, function));
    has_changed |= ran("hoist_common_code", hoist_common_code(module, function));
    has_changed |=
        census[Op::loop] != 0 && ran("unroll_loops", unroll_loops(module, function, *rounds.unrolling));
    return has_changed;
  };

  // Once the walk has forwarded the loads of a copy, it can no longer be told from two unrelated stores.
  const Census first(function.body);
  if (first.has_indexed_local) ran("forward_copies", forward_copies(module, function));
  if (first[Op::end] != 0) ran("nest_exits", nest_exits(module, function));
  bool needs_another_walk = walk();
  for (int round = 0; round < kMostRounds; ++round) {
    needs_another_walk |= rearrange();
    needs_another_walk |= round == 0 && ran("shape_vectors", shape_vectors(module, function));
    if (!needs_another_walk) break;
    needs_another_walk = walk();
  }
}

}  // namespace satura
