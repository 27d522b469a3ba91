#include "spirv/write/constructs.h"

#include <algorithm>
#include <array>

#include "ir/liveness.h"

namespace satura {
namespace {

struct Open {
  Value opener;
  size_t reach;  // The depth of the outermost construct that its code leaves; 0 for the function.
  bool has_deep_exit = false;
  Value continue_candidate;  // A block after which a loop's code leaves it only by the latch.
};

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

Constructs::Constructs(const Body& body) : body_(&body), infos_(body.size()) {
  SmallVector<Open, 16> open(1);
  if (!body.may_hold(Op::end)) return;
  const auto close = [&](Value end) {
    Open closed = open.back();
    open.pop_back();
    Open& parent = open.back();
    Info& info = infos_[closed.opener];
    info.end = end;

    const Op op = body[closed.opener].op;
    if (op == Op::block || op == Op::if_) {
      info.writing = closed.has_deep_exit ? Writing::breakable
                     : op == Op::block    ? Writing::transparent
                                          : Writing::natural;
      // Its inner merge block is unreachable, and no continue construct may hold such a block.
      if (op == Op::if_ && closed.has_deep_exit) closed.reach = 0;
    } else if (closed.continue_candidate && body[body.terminator_before(end)].op == Op::repeat) {
      infos_[closed.continue_candidate].writing = Writing::continued;
    }
    parent.reach = std::min(parent.reach, closed.reach);

    if (!parent.opener || body[parent.opener].op != Op::loop) return;
    if (op == Op::block && closed.has_deep_exit) {
      parent.continue_candidate = closed.opener;
    } else if (is_latch(body, closed.opener, parent.opener)) {
      info.writing = Writing::latch;
    } else if (closed.reach < open.size()) {
      parent.continue_candidate = {};
    }
  };

  for (const Value value : body.landmarks()) {
    const Inst& inst = body[value];
    if (has(inst.op, kOpens)) {
      infos_[value].depth = static_cast<uint32_t>(open.size());
      open.push_back({value, open.size()});
    } else if (inst.op == Op::end) {
      close(value);
    } else if (inst.op == Op::exit) {
      const size_t target = infos_[inst.link()].depth;
      open[target].has_deep_exit |= target + 1 != open.size();
      open.back().reach = std::min(open.back().reach, target);
    } else if (inst.op >= Op::return_) {
      open.back().reach = 0;
    }
  }
}

HandleRange<Value> Constructs::params_of(Value edge) const {
  const Inst& inst = (*body_)[edge];
  return inst.op == Op::exit ? body_->params(end(inst.link())) : edge_params(*body_, edge);
}

}  // namespace satura
