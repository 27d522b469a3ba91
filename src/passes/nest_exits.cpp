#include "passes/nest_exits.h"

#include <algorithm>
#include <vector>

#include "ir/cloner.h"
#include "ir/constructs.h"

namespace satura {
namespace {

// Past this, branches that only leave are shorter than nested ones.
constexpr uint32_t kMostExits = 12;
constexpr uint32_t kMostCopiedValues = 2;

struct Plan {
  uint32_t exit_count = 0;
  bool is_blocked = false;  // Of a block: some construct on the way cannot take over.
  Value stands_for;         // The block that it takes over from, if that is not blocked.
};

class Nester {
 public:
  Nester(const Module& module, const Body& body) : old_(body), constructs_(module, body) {}

  bool plan() {
    const auto leaves_candidate = [&](Value value) {
      return old_[value].op == Op::exit && is_candidate(old_[value].link());
    };
    if (std::ranges::none_of(old_.landmarks(), leaves_candidate)) return false;
    plans_ = Table<Value, Plan>(old_.size());
    for (const Value value : old_.landmarks()) {
      if (old_[value].op == Op::exit) ++plans_[old_[value].link()].exit_count;
    }

    std::vector<Value> open;
    std::vector<Value> targets;
    for (const Value value : old_.landmarks()) {
      const Inst& inst = old_[value];
      if (has(inst.op, kOpens)) open.push_back(value);
      if (inst.op == Op::end) open.pop_back();
      if (!leaves_candidate(value)) continue;
      targets.push_back(inst.link());
      plan_way(inst.link(), {std::ranges::upper_bound(open, inst.link()), open.end()});
    }
    return std::ranges::any_of(targets, [&](Value target) { return !plans_[target].is_blocked; });
  }

  Body rebuild() {
    Body body(old_.size() + old_.size() / 8);
    Cloner cloner(old_, body);
    for (Value at(0); at && at != old_.values().past();) at = step(at, cloner, body);
    return body;
  }

 private:
  struct Frame {
    Value opener, marker;
    Value outer_copy;  // What stood for the block before this construct did.
    bool is_left = false;
  };

  bool is_candidate(Value opener) const { return constructs_.writing(opener) == Writing::breakable; }
  Value rest_of(Value opener) const { return old_.params(old_.end_of(opener)).past(); }

  Value stands_for(Value opener) const {
    const Value target = plans_[opener].stands_for;
    return target && !plans_[target].is_blocked ? target : Value();
  }

  // The construct that the code after this one leaves at once, or none if that code does anything.
  Value next_left(Value opener) const {
    uint32_t count = 0;
    Value value = rest_of(opener);
    for (; !old_[value].is_pinned() && count <= kMostCopiedValues; value = value.next()) {
      count += old_[value].op == Op::nop || is_leaf(old_[value].op) ? 0 : 1;
    }
    return old_[value].op == Op::exit && count <= kMostCopiedValues ? old_[value].link() : Value();
  }

  void plan_way(Value target, std::span<const Value> way) {
    bool& is_blocked = plans_[target].is_blocked;
    is_blocked |= plans_[target].exit_count > kMostExits &&
                  std::ranges::any_of(way.first(std::min<size_t>(way.size(), 1)),
                                      [&](Value opener) { return old_[opener].op == Op::if_; });
    Value trivial_parent = target;  // The construct around this one, if leaving it leads straight to the end.
    for (const Value opener : way) {
      const Op op = old_[opener].op;
      const bool is_breakable = op == Op::loop || op == Op::switch_;
      const Value next = next_left(opener);
      const bool is_trivial = next && (next == target || next == trivial_parent);
      is_blocked |=
          is_candidate(opener) || (!is_trivial && plans_[opener].exit_count > (is_breakable ? 0 : 1));
      if (is_blocked) return;
      plans_[opener].stands_for = target;
      if (is_breakable) return;
      trivial_parent = is_trivial ? opener : Value();
    }
  }

  Value after_terminator() const { return frames_.empty() ? Value() : old_[frames_.back().marker].link(); }

  void note_exit(Value target) {
    const auto frame = std::find_if(frames_.rbegin(), frames_.rend(), [&](const Frame& open) {
      return open.opener == target || stands_for(open.opener) == target;
    });
    frame->is_left = true;
  }

  Value step(Value at, Cloner& cloner, Body& body) {
    const Inst& inst = old_[at];
    if (inst.op == Op::exit && stands_for(inst.link())) {
      cloner.bind(old_.params(old_.end_of(inst.link())), cloner.args(inst));
      return rest_of(inst.link());
    }
    const Value copy = cloner.copy(at);
    if (inst.op == Op::exit && is_candidate(inst.link())) note_exit(inst.link());
    if (is_terminator(inst.op)) return after_terminator();
    if (has(inst.op, kArm)) frames_.back().marker = at;
    if (has(inst.op, kOpens)) {
      frames_.push_back({at, at});
      if (const Value target = stands_for(at)) {
        frames_.back().outer_copy = cloner(target);
        cloner.bind(target, copy);
      }
    }
    return inst.op == Op::end ? close(at, cloner, body) : at.next();
  }

  Value close(Value end, Cloner& cloner, Body& body) {
    const Frame frame = frames_.back();
    frames_.pop_back();
    const Value target = stands_for(frame.opener);
    if (!target && (frame.is_left || !is_candidate(frame.opener))) return end.next();

    if (target) cloner.bind(target, frame.outer_copy);
    if (frame.is_left) {
      Values results;
      for (const Value param : old_.params(old_.end_of(target))) results.push_back(body.add(old_[param]));
      body.add({.op = Op::exit, .imm = frame.outer_copy.index}, results);
      note_exit(target);
    } else {
      body.add({.op = Op::unreachable});
    }
    return after_terminator();
  }

  const Body& old_;
  Constructs constructs_;
  Table<Value, Plan> plans_;
  std::vector<Frame> frames_;
};

}  // namespace

bool nest_exits(const Module& module, Function& function) {
  Nester nester(module, function.body);
  if (!nester.plan()) return false;
  function.body = nester.rebuild();
  return true;
}

}  // namespace satura
