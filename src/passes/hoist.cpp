#include "passes/hoist.h"

#include <algorithm>
#include <vector>

#include "analysis/pointers.h"
#include "analysis/trips.h"
#include "passes/cloner.h"
#include "simplify/instruction_set.h"

namespace satura {
namespace {

struct Move {
  auto operator<=>(const Move&) const = default;  // NOLINT(modernize-use-nullptr)

  Value before, value;
};

bool apply(Function& function, std::vector<Move> moves) {
  if (moves.empty()) return false;
  std::ranges::sort(moves);
  const Body& old = function.body;
  Body body(old.size());
  Cloner cloner(old, body);
  auto move = moves.begin();
  for (const Value value : old.values()) {
    for (; move != moves.end() && move->before == value; ++move) {
      if (!cloner.has_copy(move->value)) cloner.copy(move->value);
    }
    if (!cloner.has_copy(value)) cloner.copy(value);
  }
  function.body = std::move(body);
  return true;
}

// Pinned only because it may not run where the program would not have run it.
inline bool is_merely_guarded(const Module& module, const Body& body, const Inst& inst) {
  if (!inst.is_pinned() || inst.flags.has(flag::kOrdered)) return false;
  switch (inst.op) {
    case Op::load: return is_read_only(module, body, inst.arg(0));
    case Op::carried: return module.forms[inst.form()].effect <= Effect::guarded;
    case Op::call: return module.functions[inst.callee()].effect <= Effect::guarded;
    default: return is_arithmetic(inst.op);
  }
}

class TwinFinder {
 public:
  TwinFinder(const Module& module, const Body& body) : module_(module), body_(body) {}

  std::vector<Move> run() {
    for (const Value value : body_.values()) {
      const Inst& inst = body_[value];
      if (is_marker(inst.op)) {
        follow_marker(value);
      } else if (is_terminator(inst.op)) {
        regions_.back().note_way_out(value, is_edge_terminator(inst.op) ? inst.link() : Value(0));
      } else if (is_merely_guarded(module_, body_, inst)) {
        visit(value);
      }
    }
    return std::move(moves_);
  }

 private:
  struct Region {
    void note_way_out(Value position, Value target) {
      last_way_out = position;
      reach = std::min(reach, target);
    }

    Value opener, marker;
    Value reach;         // The outermost construct that code of this one leaves.
    Value last_way_out;  // Of this region, as far as it has been seen.
    Values children;
  };

  struct Seen {
    Value value;
    Value certain_in;  // The marker of its region, if nothing can leave that before it.
  };

  void follow_marker(Value marker) {
    const Op op = body_[marker].op;
    if (has(op, kOpens)) {
      regions_.back().children.push_back(marker);
      regions_.push_back({marker, marker});
    } else if (op != Op::end) {
      regions_.back() = {regions_.back().opener, marker, regions_.back().reach};
    } else {
      const Value opener = regions_.back().opener;
      const Value reach = regions_.back().reach;
      regions_.pop_back();
      if (reach < opener || reach == Value(0)) regions_.back().note_way_out(marker, reach);
    }
  }

  // The construct before which an earlier twin can run, because this value is sure to run if it does not.
  Value common_start(const Seen& twin) const {
    const Region& region = regions_.back();
    if (region.marker && twin.value < region.marker) {
      const bool is_other_arm = body_[region.marker].op == Op::else_ && twin.certain_in == region.opener;
      return is_other_arm && !region.last_way_out ? region.opener : Value();
    }
    const auto after = std::upper_bound(region.children.begin(), region.children.end(), twin.value);
    if (after == region.children.begin()) return {};
    return !region.last_way_out || region.last_way_out < after[-1] ? after[-1] : Value();
  }

  void visit(Value value) {
    const Inst& inst = body_[value];
    const uint64_t hash = InstructionSet::Key(inst).hash;
    const auto is_twin = [&](Handle<Seen> known) {
      const Inst& other = body_[seen_[known].value];
      return other.op == inst.op && other.imm == inst.imm && other.type == inst.type &&
             std::ranges::equal(other.args(), inst.args());
    };
    if (const Handle<Seen> twin = by_key_.find(hash, is_twin)) {
      const Value start = common_start(seen_[twin]);
      if (start && seen_[twin].value < body_.end_of(start)) moves_.push_back({start, value});
    }
    const Region& region = regions_.back();
    by_key_.assign(hash, seen_.add({value, region.last_way_out ? Value() : region.marker}), is_twin);
  }

  const Module& module_;
  const Body& body_;
  std::vector<Region> regions_{1};
  Table<Handle<Seen>, Seen> seen_;
  InternTable<Handle<Seen>> by_key_;
  std::vector<Move> moves_;
};

class InvariantFinder {
 public:
  InvariantFinder(Module& module, const Body& body)
      : module_(module),
        body_(body),
        live_(find_live(module, body)),
        runner_(module, body, live_),
        ready_(body.size()) {}

  std::vector<Move> run() {
    for (const Value value : body_.values()) {
      const Inst& inst = body_[value];
      if (has(inst.op, kOpens)) open(value);
      if (inst.op == Op::end) open_.pop_back();
      // A way out of a block makes the rest of the block a branch.
      if (inst.op == Op::exit && body_[inst.link()].op != Op::loop) {
        std::ranges::lower_bound(open_, inst.link(), {}, &Open::opener)->is_branch = true;
      }
      ready_[value] = value.next();
      if (live_[value] != 0 && (!inst.is_pinned() || is_merely_guarded(module_, body_, inst))) visit(value);
    }
    return std::move(moves_);
  }

 private:
  // Each is run once for each loop around it, so this keeps the work linear.
  static constexpr size_t kMostLevels = 8;

  struct Open {
    Value opener;
    bool is_branch;
    std::optional<Value> first_way_out;
  };

  void open(Value opener) {
    open_.push_back({opener, body_[opener].op == Op::if_ || body_[opener].op == Op::switch_});
  }

  bool is_surely_reached(Open& loop, Value value) {
    if (open_.size() > kMostLevels) return false;
    if (!loop.first_way_out) {
      TripRunner::Constants params = runner_.first_values(loop.opener);
      loop.first_way_out = runner_.run(loop.opener, params).first_way_out;
    }
    return value < *loop.first_way_out;
  }

  void visit(Value value) {
    const Inst& inst = body_[value];
    Value ready(0);
    for (const Value arg : inst.args()) ready = std::max(ready, ready_[arg]);
    if (!inst.is_pinned()) ready_[value] = ready;
    // The rest cost nothing, or follow their users.
    const bool is_work = is_arithmetic(inst.op)
                             ? info(inst.op).cost != kFree
                             : inst.op == Op::load && module_.types[inst.type].sort != Sort::none;
    if (!is_work) return;

    Value outermost;
    for (size_t level = 1; level <= std::min(open_.size(), kMostLevels); ++level) {
      Open& construct = open_[open_.size() - level];
      if (construct.is_branch || construct.opener < ready) break;
      if (body_[construct.opener].op != Op::loop) continue;
      if (inst.is_pinned() && !is_surely_reached(construct, value)) break;
      outermost = construct.opener;
    }
    if (!outermost) return;
    moves_.push_back({outermost, value});
    if (inst.is_pinned()) ready_[value] = outermost;
  }

  Module& module_;
  const Body& body_;
  Liveness live_;
  TripRunner runner_;
  Table<Value, Value> ready_;  // The first position before which the value can be computed.
  std::vector<Open> open_;
  std::vector<Move> moves_;
};

}  // namespace

bool hoist_common_code(const Module& module, Function& function) {
  return apply(function, TwinFinder(module, function.body).run());
}

bool hoist_invariants(Module& module, Function& function) {
  return function.body.may_hold(Op::loop) && apply(function, InvariantFinder(module, function.body).run());
}

}  // namespace satura
