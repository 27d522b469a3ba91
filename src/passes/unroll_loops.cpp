#include "passes/unroll_loops.h"

#include <algorithm>
#include <vector>

#include "analysis/trips.h"
#include "ir/cloner.h"
#include "ir/spirv_names.h"

namespace satura {
namespace {

// The header, the back edge and the merge block.
constexpr uint32_t kLoopOverhead = 4;
constexpr uint32_t kMostTrips = 1024, kMostGuesses = 4;
// In instructions visited, which also bounds those that are copied.
constexpr uint64_t kBaseWork = 16384, kWorkPerInstruction = 16;

class Planner {
 public:
  Planner(Module& module, Body& body, Unrolling& unrolling)
      : module_(module),
        body_(body),
        live_(find_live(module, body)),
        runner_(module, body, live_),
        growth_(unrolling.growth),
        which_(unrolling.which),
        needs_no_hint_(unrolling.needs_no_hint),
        work_(kBaseWork + kWorkPerInstruction * body.size() +
              (unrolling.needs_no_hint ? unrolling.growth : 0)),
        trips_(body.size()) {}

  // For each loop that is to be unrolled, how often it starts its body. Empty if there is none.
  Table<Value, uint32_t> run() {
    Value last_unrolled;
    for (const Value end : body_.landmarks()) {
      const Value loop = body_[end].link();
      if (body_[end].op != Op::end || body_[loop].op != Op::loop || live_[loop] == 0) continue;
      // Its size is not known until the inner loop has been simplified.
      if (last_unrolled && last_unrolled > loop) continue;
      trips_[loop] = count_trips(loop);
      if (trips_[loop] != 0) last_unrolled = loop;
    }
    return last_unrolled ? std::move(trips_) : Table<Value, uint32_t>();
  }

  bool has_fixed_params = false;

 private:
  std::optional<Trip> run_trip(Value loop, TripRunner::Constants& params) {
    const uint32_t length = body_[loop].link().index - loop.index;
    if (work_ < length) return std::nullopt;
    work_ -= length;
    return runner_.run(loop, params);
  }

  uint32_t hints(Value loop) const {
    if (needs_no_hint_) return spv::LoopControlUnrollMask;
    const Form control(body_[loop].detail());
    return control ? module_.forms[control].inst.operands[0].word : 0;
  }

  uint32_t count_trips(Value loop) {
    if (which_ == Unrolling::none ||
        (which_ == Unrolling::marked && (hints(loop) & spv::LoopControlUnrollMask) == 0))
      return 0;
    const TripRunner::Constants first = runner_.first_values(loop);
    if (std::ranges::count(first, Global()) == std::ssize(first)) return 0;
    TripRunner::Constants params = first;
    std::optional<Trip> trip = run_trip(loop, params);
    if (!trip || !trip->may_repeat) return trip ? 1 : 0;
    fix_params(loop, first, params);
    if (!trip->knows_a_truth || (hints(loop) & spv::LoopControlDontUnrollMask) != 0) return 0;

    TripRunner::Constants unknown(first.size());
    const std::optional<Trip> any_trip = run_trip(loop, unknown);
    if (!any_trip) return 0;
    const auto rolled = static_cast<uint32_t>(any_trip->size + first.size() + kLoopOverhead);
    const uint32_t limit = rolled + ((hints(loop) & spv::LoopControlUnrollMask) != 0 ? growth_ : 0);
    uint32_t size = trip->size;
    for (uint32_t count = 2; count <= kMostTrips && size <= limit; ++count) {
      const TripRunner::Constants before = params;
      trip = run_trip(loop, params);
      if (!trip || (trip->may_repeat && params == before)) return 0;
      size += trip->size;
      if (trip->may_repeat || size > limit) continue;
      growth_ -= std::max(size, rolled) - rolled;
      return count;
    }
    return 0;
  }

  // Guesses that the params which the first trip kept are kept by all, and drops those that a trip disproves.
  void fix_params(Value loop, TripRunner::Constants guess, TripRunner::Constants next) {
    for (uint32_t round = 0; round <= kMostGuesses; ++round) {
      bool holds = true;
      for (size_t i = 0; i < guess.size(); ++i) {
        if (!guess[i] || guess[i] == next[i]) continue;
        guess[i] = {};
        holds = false;
      }
      if (std::ranges::count(guess, Global()) == std::ssize(guess)) return;
      if (holds) return pass_unchanged(loop, guess);
      if (!run_trip(loop, next = guess)) return;
    }
  }

  void pass_unchanged(Value loop, const TripRunner::Constants& fixed) {
    const Value repeat = Loop(body_, loop).repeat;
    Values args(body_[repeat].args());
    for (size_t i = 0; i < fixed.size(); ++i) {
      const Value param = body_.params(loop)[i];
      if (!fixed[i] || live_[param] == 0) continue;
      args[i] = param;
      has_fixed_params = true;
    }
    body_.set_args(repeat, args);
  }

  Module& module_;
  Body& body_;
  Liveness live_;
  TripRunner runner_;
  uint32_t& growth_;
  Unrolling::Which which_;
  bool needs_no_hint_;
  uint64_t work_;
  Table<Value, uint32_t> trips_;
};

Body unroll(const Body& old, Table<Value, uint32_t> trips) {
  Body body(2 * size_t{old.size()});
  Cloner cloner(old, body);
  for (Value at(0); at != old.values().past();) {
    const Inst& inst = old[at];
    const Value loop = inst.op == Op::loop ? at : inst.op == Op::repeat ? inst.link() : Value();
    if (!loop || trips[loop] == 0) {
      cloner.copy(at);
      at = at.next();
    } else if (inst.op == Op::repeat && --trips[loop] == 0) {
      body.add({.op = Op::unreachable});
      at = at.next();
    } else {
      const Values args = cloner.args(inst);
      if (inst.op == Op::loop) cloner.bind(loop, body.add({.op = Op::block}));
      cloner.bind(old.params(loop), args);
      at = old.params(loop).past();
    }
  }
  return body;
}

}  // namespace

bool unroll_loops(Module& module, Function& function, Unrolling& unrolling) {
  Planner planner(module, function.body, unrolling);
  Table<Value, uint32_t> trips = planner.run();
  if (trips.size() == 0) return planner.has_fixed_params;
  function.body = unroll(function.body, std::move(trips));
  return true;
}

uint32_t unrolling_budget(const Module& module) {
  constexpr uint32_t kLeast = 24, kOperationsEach = 16;
  uint32_t operations = 0;
  for (const Function& function : module.functions) {
    for (const Value value : function.body.values())
      operations += is_arithmetic(function.body[value].op) ? 1 : 0;
  }
  return kLeast + operations / kOperationsEach;
}

}  // namespace satura
