#include "passes/hoist_common_code.h"

#include <algorithm>
#include <vector>

#include "analysis/effects.h"
#include "analysis/guards.h"
#include "ir/cloner.h"
#include "simplify/instruction_set.h"

namespace satura {
namespace {

struct Move {
  auto operator<=>(const Move&) const = default;  // NOLINT(modernize-use-nullptr)

  Value before, value;
};

// Pairs of equal guarded values, each with the latest before it.
std::vector<std::pair<Value, Value>> find_duplicates(const Module& module, const Body& body) {
  std::vector<std::pair<Value, Value>> pairs;
  InternTable<Value> latest;
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    if (!is_merely_guarded(module, body, inst)) continue;
    const auto is_equal = [&](Value known) {
      const Inst& other = body[known];
      return other.op == inst.op && other.imm == inst.imm && other.type == inst.type &&
             std::ranges::equal(other.args(), inst.args());
    };
    const uint64_t hash = InstructionSet::Key(inst).hash;
    if (const Value earlier = latest.find(hash, is_equal)) pairs.emplace_back(earlier, value);
    latest.assign(hash, value, is_equal);
  }
  return pairs;
}

std::vector<Move> find_moves(const Module& module, const Body& body) {
  std::vector<Move> moves;
  const auto duplicates = find_duplicates(module, body);
  if (duplicates.empty()) return moves;
  const RegionTree regions(body);
  const Table<Value, Value> guards = find_guards(module, body);
  for (const auto& [earlier, later] : duplicates) {
    const Value region = regions.region(later);
    const Value guard = guards[later];
    if (!regions.holds(region, earlier)) {
      const Value branch = regions.opener(region);
      if (body[region].op == Op::else_ && guard == region && guards[earlier] == branch)
        moves.push_back({branch, later});
      continue;
    }
    Value construct = earlier;
    while (regions.region(construct) != region) construct = regions.opener(regions.region(construct));
    if (construct != earlier && guard == guards[construct]) moves.push_back({construct, later});
  }
  return moves;
}

}  // namespace

bool hoist_common_code(const Module& module, Function& function) {
  const Body& old = function.body;
  std::vector<Move> moves = find_moves(module, old);
  if (moves.empty()) return false;
  std::ranges::sort(moves);
  Body body(old.size());
  Cloner cloner(old, body);
  auto move = moves.begin();
  for (const Value value : old.values()) {
    for (; move != moves.end() && move->before == value; ++move) cloner.copy(move->value);
    if (!cloner.has_copy(value)) cloner.copy(value);
  }
  function.body = std::move(body);
  return true;
}

}  // namespace satura
