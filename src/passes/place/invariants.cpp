#include "passes/place/invariants.h"

#include <algorithm>
#include <optional>

#include "analysis/effects.h"
#include "analysis/trips.h"

namespace satura {
namespace {

// A value that is computed before a loop and used in it holds registers all through it, and a shader that
// needs too many runs fewer invocations at once. Such values may have this many lanes.
constexpr int32_t kLoopRegisters = 16;
// A loop is run once for each loop around it, so this keeps the work linear.
constexpr size_t kMostLevels = 8;

class InvariantFinder {
 public:
  InvariantFinder(Module& module, const Body& body, const Liveness& live, const RegionTree& regions,
                  Motion motion)
      : module_(module),
        body_(body),
        live_(live),
        regions_(regions),
        leaves_branches_(motion == Motion::hoist_and_sink),
        runner_(module, body, live),
        facts_(body.size()),
        targets_(body.size()) {}

  Table<Value, Value> run() {
    for (const Value value : body_.values()) {
      if (live_[value] != 0 && regions_.loop(value)) count_uses(value);
    }
    for (const Value value : body_.values()) {
      const Inst& inst = body_[value];
      open_.follow(body_, value);
      if (inst.op == Op::if_ || inst.op == Op::switch_) open_.innermost().is_branch = true;
      // A way out of a block makes the rest of the block a branch.
      if (inst.op == Op::exit && body_[inst.link()].op != Op::loop) open_.find(inst.link()).is_branch = true;
      facts_[value].ready = is_leaf(inst.op) ? Value(0) : value.next();
      if (live_[value] != 0 && regions_.loop(value) &&
          (!inst.is_pinned() || is_merely_guarded(module_, body_, inst)))
        visit(value);
    }
    return std::move(targets_);
  }

 private:
  struct Facts {
    Value ready;             // The first position before which it can be computed.
    uint32_t loop_uses = 0;  // By instructions that are still in a loop.
    Value charged_to;        // The latest loop whose budget it is known to use.
    int32_t registers = 0;   // Of a loop: the lanes that it holds.
  };

  struct State {
    bool is_branch = false;
    std::optional<Value> first_way_out;
  };

  // A move is part of its user.
  int32_t registers_of(Value value) const {
    const Inst& inst = body_[value];
    const bool is_free =
        is_reloadable(module_, body_, inst) || (!inst.is_pinned() && !is_work(module_, inst));
    return is_free ? 0 : module_.types[inst.type].lanes;
  }

  void count_uses(Value user) {
    for (const Value arg : body_[user].args()) {
      Facts& facts = facts_[arg];
      ++facts.loop_uses;
      const Value since = facts.charged_to ? facts.charged_to : arg;
      for (Value loop = regions_.loop(user); loop && loop > since; loop = regions_.loop(loop)) {
        facts_[loop].registers += registers_of(arg);
        facts.charged_to = regions_.loop(user);
      }
    }
  }

  bool is_surely_reached(size_t depth, Value value) {
    if (open_.depth() > kMostLevels) return false;
    auto& loop = open_[depth];
    if (!loop.first_way_out) loop.first_way_out = runner_.first_way_out(loop.opener);
    return value < *loop.first_way_out;
  }

  void visit(Value value) {
    const Inst& inst = body_[value];
    Value ready(0);
    for (const Value arg : inst.args()) ready = std::max(ready, facts_[arg].ready);
    if (!is_work(module_, inst)) {
      if (!inst.is_pinned()) facts_[value].ready = ready;
      return;
    }

    const int32_t registers = registers_of(value);
    int32_t added = registers;
    for (const Value arg : inst.args()) added -= facts_[arg].loop_uses == 1 ? registers_of(arg) : 0;
    for (size_t depth = open_.depth(); depth > 0 && depth + kMostLevels > open_.depth(); --depth) {
      const Value opener = open_[depth].opener;
      if (opener < ready) break;
      if (open_[depth].is_branch && (inst.is_pinned() || registers == 0 || !leaves_branches_)) break;
      if (body_[opener].op != Op::loop) continue;
      if (added > 0 && facts_[opener].registers + added > kLoopRegisters) break;
      if (inst.is_pinned() && !is_surely_reached(depth, value)) break;
      facts_[opener].registers += registers;
      facts_[value].ready = targets_[value] = opener;
    }
    if (targets_[value]) release_operands(value);
  }

  // In `sin(x * 2)` the product leaves the loop first, but only the sine stays live in it.
  void release_operands(Value hoisted) {
    SmallVector<Value> work(body_[hoisted].args());
    int32_t freed = 0;
    while (!work.empty()) {
      const Value operand = work.back();
      work.pop_back();
      if (--facts_[operand].loop_uses != 0) continue;
      freed += registers_of(operand);
      const bool follows_its_user = operand > targets_[hoisted] && !targets_[operand];
      if (follows_its_user)
        work.insert(work.end(), body_[operand].args().begin(), body_[operand].args().end());
    }
    for (Value loop = regions_.loop(hoisted); loop && loop >= targets_[hoisted]; loop = regions_.loop(loop))
      facts_[loop].registers -= freed;
  }

  Module& module_;
  const Body& body_;
  const Liveness& live_;
  const RegionTree& regions_;
  bool leaves_branches_;
  TripRunner runner_;
  Table<Value, Facts> facts_;
  Table<Value, Value> targets_;
  OpenConstructs<State> open_;
};

}  // namespace

Table<Value, Value> find_invariants(Module& module, const Body& body, const Liveness& live,
                                    const RegionTree& regions, Motion motion) {
  if (motion == Motion::none || !body.may_hold(Op::loop)) return Table<Value, Value>(body.size());
  return InvariantFinder(module, body, live, regions, motion).run();
}

}  // namespace satura
