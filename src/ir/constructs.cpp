#include "ir/constructs.h"

#include <algorithm>
#include <array>

#include "ir/consumers.h"
#include "ir/regions.h"

namespace satura {
namespace {

struct State {
  size_t reach = 0;  // The depth of the outermost construct that its code leaves; 0 for the function.
  bool has_deep_exit = false;
  bool needs_reconvergence = false;  // For some instruction inside it.
  Value continue_candidate;          // A block after which a loop's code leaves it only by the latch.
};

// Invocations reconverge at a merge block, but need not at a continue target, nor in the loop's later trips.
// So in
//
//   loop { block { if %divergent { exit } ... }  OpControlBarrier  repeat }
//
// the block needs a merge block, unless the input had none there either.
bool may_end_at_continue(const Inst& block, const State& loop) {
  return !loop.needs_reconvergence || block.detail() == kEndsAtContinue;
}

// `if c { exit loop }` with nothing to compute from there to the loop's `repeat`.
bool is_latch(const Body& body, Value opener, Value loop) {
  if (body[opener].op != Op::if_) return false;
  std::array<Value, 2> targets;
  size_t count = 0;
  for (Value value = opener.next();; value = value.next()) {
    const Inst& inst = body[value];
    if (inst.op == Op::repeat) return std::ranges::is_permutation(targets, std::array{opener, loop});
    if (inst.op == Op::exit && count < targets.size()) {
      targets[count++] = inst.link();
    } else if (inst.op != Op::nop && inst.op != Op::else_ && !is_leaf(inst.op) &&
               (inst.op != Op::end || inst.link() != opener)) {
      return false;
    }
  }
}

}  // namespace

bool may_start_continue(const Module& module, const Body& body, Value loop, Value start) {
  if (may_use(module, feature::kPointerIntoContinue)) return true;
  // A pointer from before the loop's first branch is in sight.
  const Value first_branch =
      *std::ranges::find_if(std::ranges::upper_bound(body.landmarks(), loop), body.landmarks().end(),
                            [&](Value value) { return is_marker(body[value].op); });
  const auto is_from_body = [&](Value arg) {
    return arg > first_branch && arg < start && body[arg].op == Op::access;
  };
  for (const Value value : HandleRange(start, body[loop].link())) {
    if (std::ranges::any_of(body[value].args(), is_from_body)) return false;
  }
  return true;
}

Constructs::Constructs(const Module& module, const Body& body) {
  if (!body.may_hold(Op::end)) return;
  writings_ = Table<Value, Writing>(body.size());
  OpenConstructs<State> open;
  const auto close = [&] {
    auto closed = open.close();
    auto& parent = open.innermost();
    Writing& writing = writings_[closed.opener];

    const Op op = body[closed.opener].op;
    if (op == Op::block || op == Op::if_) {
      writing = closed.has_deep_exit ? Writing::breakable
                : op == Op::block    ? Writing::transparent
                                     : Writing::natural;
      // Its inner merge block is unreachable, and no continue construct may hold such a block.
      if (op == Op::if_ && closed.has_deep_exit) closed.reach = 0;
    } else if (const Value block = closed.continue_candidate;
               block && Loop(body, closed.opener).repeat && may_end_at_continue(body[block], closed) &&
               may_start_continue(module, body, closed.opener, body[block].link())) {
      writings_[block] = Writing::continued;
    }
    parent.reach = std::min(parent.reach, closed.reach);
    parent.needs_reconvergence |= closed.needs_reconvergence;

    if (!parent.opener || body[parent.opener].op != Op::loop) return;
    if (op == Op::block && closed.has_deep_exit) {
      parent.continue_candidate = closed.opener;
    } else if (is_latch(body, closed.opener, parent.opener)) {
      writing = Writing::latch;
    } else if (closed.reach <= open.depth()) {
      parent.continue_candidate = {};
    }
  };

  for (const Value value : body.landmarks()) {
    const Inst& inst = body[value];
    if (has(inst.op, kOpens)) {
      open.open(value, {.reach = open.depth() + 1});
    } else if (inst.op == Op::end) {
      close();
    } else if (inst.op == Op::exit) {
      const size_t target = open.depth_of(inst.link());
      open[target].has_deep_exit |= target != open.depth();
      open.innermost().reach = std::min(open.innermost().reach, target);
    } else if (is_terminator(inst.op)) {
      if (!is_edge_terminator(inst.op)) open.innermost().reach = 0;
    } else if (module.declared_effects(inst).has_any(effect::kNeedsReconvergence)) {
      open.innermost().needs_reconvergence = true;
    }
  }
}

}  // namespace satura
