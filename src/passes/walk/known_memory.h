// Loads and stores of memory that stays memory. Remembers what each pointer was last seen to hold, to
// forward stores and earlier loads to later loads, removes stores that are overwritten unread, and joins
// stores to the lanes of one vector.
#pragma once

#include <vector>

#include "simplify/builder.h"

namespace satura {

class KnownMemory {
 public:
  KnownMemory(Builder& builder, Body& body) : builder_(builder), module_(builder.module()), body_(body) {}

  Value load(Inst inst, Value pointer);
  // For a pointer to a lane.
  Value load_through_vector(Inst inst, Value pointer);
  void store(const Inst& inst, Value pointer, Value value);

  // What was learnt inside a region does not hold after it. `start` is the marker that opened it.
  void open_region(Value start) { regions_.push_back(start); }
  void close_region();
  // Its code joins the region around it.
  void merge_region() { regions_.pop_back(); }

  // Memory with any of these bits of `alias_mask` may be written.
  void forget(uint64_t mask);
  // Any memory may be read, or control may go where it is.
  void expose() { unread_.clear(); }

 private:
  struct Fact {
    Value pointer, value;
    Value since;
    uint64_t mask;
  };

  Value vector_around(Value pointer, Type vector);
  bool store_through_vector(const Inst& inst, Value pointer, Value value);
  bool always_follows(Value earlier) const { return regions_.empty() || regions_.back() < earlier; }
  Value known_value(Value pointer);
  Value member_of(Value whole, std::span<const Value> indices);
  void learn(Value pointer, Value value, Value since, uint64_t mask);
  template <class Predicate>
  void drop_facts(Predicate is_stale);

  Builder& builder_;
  Module& module_;
  Body& body_;
  std::vector<Fact> facts_;       // In the order of `since`.
  Table<Value, Value> value_at_;  // The facts again, by pointer.
  std::vector<Fact> unread_;      // Stores, in `since`, that nothing has read yet.
  std::vector<Value> regions_;
};

}  // namespace satura
