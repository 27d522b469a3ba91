// Runs a loop one trip at a time on what is constant in it, to find how often it repeats and how much of its
// code the trips leave over. Inner loops are passed through once, with nothing known of their params.
#pragma once

#include <vector>

#include "ir/liveness.h"
#include "support/small_vector.h"

namespace satura {

struct Trip {
  bool may_repeat = false;
  bool knows_a_truth = false;  // Some boolean is constant in it, so the params may decide when the loop ends.
  uint32_t size =
      0;  // Roughly the SPIR-V instructions of this trip that neither fold nor are the same in each.
  Value first_way_out;  // The first instruction that may leave the loop or end the invocation.
};

class TripRunner {
 public:
  using Constants = SmallVector<Global>;  // None for what is not known.

  TripRunner(Module& module, const Body& body, const Liveness& live);

  Constants first_values(Value loop) const;
  // Turns the values of the loop's params into those of the next trip. Takes a step for each instruction.
  Trip run(Value loop, Constants& params);
  // Of the first trip, which is sure to reach all before it that is in no branch. None if it has no way out.
  Value first_way_out(Value loop) {
    Constants params = first_values(loop);
    return run(loop, params).first_way_out;
  }

 private:
  struct Known {
    Global constant;
    bool varies = false;       // From trip to trip.
    bool is_reached = false;   // Of an `end`: some exit has led here.
    bool is_in_local = false;  // A pointer to a fixed place in a local, which can become a value.
  };

  struct Open {
    Value opener, end;
    bool was_reached = false;
    Global condition;
  };

  Global constant_of(Value value) const;
  bool is_true(Global condition) const { return module_.globals[condition].lanes[0] != 0; }
  Global evaluate_arithmetic(const Inst& inst) const;
  Global evaluate_swizzle(const Inst& inst) const;
  void compute(Value value, Trip& trip);
  void follow_marker(Value marker, Trip& trip);
  void follow_exit(const Inst& exit, Trip& trip);

  Module& module_;
  const Body& body_;
  const Liveness& live_;
  Table<Value, Known> known_;
  std::vector<Open> open_;
  Value loop_;
  bool is_reached_ = true;
};

}  // namespace satura
