#include "passes/place/verify.h"

#include <map>
#include <optional>

#include "analysis/effects.h"
#include "analysis/guards.h"
#include "analysis/trips.h"
#include "ir/constructs.h"
#include "ir/opaque_types.h"
#include "support/error.h"

namespace satura {
namespace {

[[noreturn]] void reject(const Body& body, Value value, std::string_view cause) {
  fail<InternalError>("after placement, instruction {} ({}) {}", value.index, info(body[value].op).name,
                      cause);
}

class MotionVerifier {
 public:
  MotionVerifier(Module& module, const Unplaced& before, const Placed& after, Motion motion)
      : module_(module),
        before_(before),
        body_(after.body),
        sources_(after.sources),
        motion_(motion),
        regions_(body_),
        guards_(find_guards(module, body_)),
        notes_(body_.size()) {}

  void run() {
    Value next_fixed;
    for (Value value = body_.values().past().previous(); value; value = value.previous()) {
      const Inst& inst = body_[value];
      if (is_leaf(inst.op)) continue;
      Notes& notes = notes_[value];
      if (!inst.is_pinned() || is_rematerialized(module_, body_, inst)) {
        check_floating(value);
      } else {
        notes = {.is_sure = true,
                 .feeds_neighbours = module_.declared_effects(inst).has(effect::kReadsNeighbours)};
        check_pinned(value, next_fixed);
      }
      for (const Value arg : inst.args()) {
        notes_[arg].is_sure |= notes.is_sure && guards_[arg] == guards_[value];
        notes_[arg].feeds_neighbours |= notes.feeds_neighbours;
      }
    }
  }

 private:
  struct Notes {
    bool is_sure = false;  // Wherever it runs, the unplaced code needed it.
    bool feeds_neighbours = false;
  };

  Value source_of(Value value) const { return value ? sources_[value] : Value(); }
  bool keeps_its_guard(Value value) const {
    return source_of(guards_[value]) == before_.guards[sources_[value]];
  }

  void check_floating(Value value) {
    Notes& notes = notes_[value];
    const Inst& inst = body_[value];
    notes.is_sure |= motion_ == Motion::none && keeps_its_guard(value);
    if (!notes.is_sure && !can_speculate(module_, body_, inst))
      reject(body_, value, "has left the guard of its user");
    // Neighbours read an image's coordinates, not the image.
    notes.feeds_neighbours = notes.feeds_neighbours && inst.type &&
                             module_.types[inst.type].sort != Sort::none &&
                             can_speculate(module_, body_, inst);
    if (notes.feeds_neighbours && !before_.regions.holds(source_of(regions_.region(value)), sources_[value]))
      reject(body_, value, "has gone into a branch, although a derivative reads it");
  }

  void check_pinned(Value value, Value& next_fixed) {
    if (!is_merely_guarded(module_, body_, body_[value])) {
      if (sources_[value] >= next_fixed || !keeps_its_guard(value)) reject(body_, value, "has moved");
      next_fixed = sources_[value];
    } else if (!keeps_its_guard(value) && !is_reached_in_first_trips(value)) {
      reject(body_, value, "has left its guard");
    }
  }

  // Whether the value has only left loops, whose first trips are sure to reach it.
  bool is_reached_in_first_trips(Value value) {
    const Value source = sources_[value];
    Value position = source;
    for (Value region; (region = before_.regions.region(position)) != source_of(regions_.region(value));
         position = region) {
      if (!region || first_way_out(region) < source) return false;
    }
    return before_.guards[position] == source_of(guards_[value]);
  }

  // Of a region, once control has come to its construct.
  Value first_way_out(Value region) {
    const Body& old = before_.body;
    const auto [known, is_new] = ways_out_.try_emplace(region, region);
    if (!is_new) return known->second;
    if (old[region].op == Op::loop) {
      if (!runner_) runner_.emplace(module_, old, before_.live);
      known->second = runner_->first_way_out(region);
    } else if (old[region].op == Op::block) {
      // The loop around the block answers for the ways that lead further out.
      const std::span<const Value> landmarks = old.landmarks();
      const auto past = std::ranges::lower_bound(landmarks, old[region].link());
      known->second = *std::find_if(std::ranges::lower_bound(landmarks, region), past, [&](Value exit) {
        return old[exit].op == Op::exit && old[exit].link() == region;
      });
    }
    return known->second;
  }

  Module& module_;
  const Unplaced& before_;
  const Body& body_;
  const Table<Value, Value>& sources_;
  Motion motion_;
  RegionTree regions_;
  Table<Value, Value> guards_;
  Table<Value, Notes> notes_;
  std::optional<TripRunner> runner_;
  std::map<Value, Value> ways_out_;
};

void verify_operands(const Module& module, const Body& body) {
  const RegionTree regions(body);
  Value block_start(0);
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    for (const Value arg : inst.args()) {
      const Inst& operand = body[arg];
      if (arg > block_start || is_leaf(operand.op)) continue;
      if (!regions.dominates(arg, value)) reject(body, value, "has an operand that does not dominate it");
      if (arg < block_start && inst.op != Op::case_ && is_handle(module.types[operand.type]) &&
          is_rematerialized(module, body, operand))
        reject(body, value, "takes an image or a sampler from another block");
    }
    if (is_marker(inst.op)) block_start = value;
  }
}

void verify_reconvergence(const Module& module, const Body& body) {
  struct State {
    bool may_diverge =
        false;  // Of a loop: branches that the input joined at a merge block join at its continue target.
  };
  const Constructs constructs(module, body);
  OpenConstructs<State> open;
  Value last_convergent(0);
  for (const Value value : body.landmarks()) {
    const Inst& inst = body[value];
    if (inst.op == Op::block && constructs.writing(value) == Writing::continued &&
        inst.detail() != kEndsAtContinue)
      open.innermost().may_diverge = true;
    if (!is_terminator(inst.op) && module.declared_effects(inst).has_any(effect::kNeedsReconvergence))
      last_convergent = value;
    if (inst.op == Op::end && open.innermost().may_diverge && last_convergent > inst.link())
      reject(body, last_convergent, "runs where invocations have not reconverged");
    open.follow(body, value);
  }
}

}  // namespace

void verify_motion(Module& module, const Unplaced& before, const Placed& after, Motion motion) {
  MotionVerifier(module, before, after, motion).run();
}

void verify_placed(const Module& module, const Body& body) {
  if (!body.may_hold(Op::end)) return;
  verify_operands(module, body);
  if (body.may_hold(Op::block) && body.may_hold(Op::loop)) verify_reconvergence(module, body);
}

}  // namespace satura
