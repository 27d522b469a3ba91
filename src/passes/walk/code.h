// Rebuilds the instructions of the old body that are not control flow, and knows what each became.
#pragma once

#include <vector>

#include "passes/cloner.h"
#include "passes/walk/variables.h"

namespace satura {

class Code {
 public:
  struct Mark {
    size_t builder, variables, rebuilt, assumed;
    uint32_t assumptions_used;
  };

  Code(Module& module, const Body& old, Body& body, Rulebook& rules, const Liveness& live,
       const std::vector<Global>& owned);

  // What an old value has become. One that floats is rebuilt now, if the walk passed it over.
  Value operator()(Value old);
  Values args(const Inst& inst);
  void bind(Value old, Value value) { new_of_[old] = value; }

  // Once the parameters are in.
  void start();
  void rebuild(Value old);

  // For the rest of the region.
  void assume(Value condition, bool truth);
  Value boolean(bool truth);

  // `start` is the new marker that opens the region.
  Mark open_region(Value start);
  void close_region(const Mark& mark);
  // What the region did stays in force.
  void merge_region() { memory.merge_region(); }

  // The bits of `alias_mask` that the old instructions in this range may write.
  uint64_t written_by(HandleRange<Value> values) const;

  Builder builder;
  Locals locals;
  KnownMemory memory;
  Variables variables;
  // Whether something was found that the next walk can use.
  bool has_news = false;

 private:
  enum class Truth : uint8_t { unknown, yes, no };

  bool is_at_hand(Value old) const { return new_of_[old] && builder.is_visible(new_of_[old]); }
  Value compute(Value old);
  Value local_pointer(Value old);
  Value load(const Inst& inst);
  void store(const Inst& inst);
  Value carried(const Inst& inst);

  Module& module_;
  const Body& old_;
  Table<Value, Value> new_of_;
  Value placeholder_;           // For pointers to places that become values. Nothing is left to use them.
  std::vector<Value> rebuilt_;  // The floating values, which may be wanted outside their region.
  Table<Value, Truth> truths_;  // By new value.
  std::vector<Value> assumed_;
  uint32_t assumptions_used_ = 0;
};

}  // namespace satura
