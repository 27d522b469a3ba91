// Rebuilds the instructions of the old body that are not control flow, and knows what each became.
#pragma once

#include <vector>

#include "ir/cloner.h"
#include "passes/walk/assumptions.h"
#include "passes/walk/lane_loads.h"
#include "passes/walk/variables.h"

namespace satura {

class Code {
 public:
  struct Mark {
    size_t builder, variables, rebuilt, assumed;
    uint32_t assumptions_used;
  };

  Code(Module& module, const Body& old, Body& body, Rulebook& rules, const Liveness& live,
       const WalkOptions& options);

  // What an old value has become. One that floats is rebuilt now, if the walk passed it over.
  Value operator()(Value old);
  Values args(const Inst& inst);
  void bind(Value old, Value value) { new_of_[old] = value; }

  // Once the parameters are in.
  void start();
  void rebuild(Value old);

  // `start` is the new marker that opens the region.
  Mark open_region(Value start, Value old_opener);
  void close_region(const Mark& mark);
  // What the region did stays in force.
  void merge_region() {
    memory.merge_region();
    variables.keep_changes();
  }

  // The bits of `alias_mask` that the old instructions in this range may write.
  uint64_t written_by(HandleRange<Value> values) const;

  Builder builder;
  Locals locals;
  KnownMemory memory;
  Variables variables;
  Assumptions assumptions;
  // Set where the walk finds out too late to use it, as that a loop's param never changes.
  bool needs_another_walk = false;

 private:
  bool is_at_hand(Value old) const { return new_of_[old] && builder.is_visible(new_of_[old]); }
  void rebuild_on_demand(Value old);
  Value compute(Value old);
  Value local_pointer(Value old);
  Value load(const Inst& inst);
  void store(const Inst& inst);
  Value opaque(const Inst& inst);
  Value convergent(const Inst& inst);
  Value swizzle(Value old);
  bool is_read(Value old, size_t arg) const {
    return old_[old].op != Op::swizzle || live_[old] == 0 || (live_[old] >> arg & 1) != 0;
  }

  Module& module_;
  const Body& old_;
  Body& body_;
  const Liveness& live_;
  LaneLoads lane_loads_;
  Table<Value, Value> new_of_;
  Value placeholder_;           // For pointers to places that become values. Nothing is left to use them.
  std::vector<Value> rebuilt_;  // The floating values, which may be wanted outside their region.
  Values convergent_;           // Since the last marker or effect: they run with the same invocations.
  uint32_t assumptions_used_ = 0;
};

}  // namespace satura
