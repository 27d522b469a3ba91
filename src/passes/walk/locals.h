// Divides a function's variables into *places*, as finely as its constant indices do. A place becomes a
// value, unless it is indexed by a variable, has its address taken, or would take too many phis: then it
// becomes a variable of its own.
#pragma once

#include <vector>

#include "ir/liveness.h"
#include "ir/module.h"
#include "passes/walk/options.h"

namespace satura {

using PlaceId = Handle<struct PlaceTag>;

struct Place {
  Type type;   // As declared.
  Value root;  // The variable, or the first leaf of a private one.
  PlaceId parent;
  PlaceId first_member;  // None if it is only used whole.
  uint32_t depth = 0;
  PlaceId memory;  // Itself or the place around it that stays in memory.

  // Of a place that becomes one value: nothing from before `birth`, or from after `last_read`, is read.
  Value birth, last_read;
  Value birth_region_end;
  uint32_t access_count = 0;
};

struct Write {
  Value position;
  PlaceId place;
};

// What a pointer points to, or into.
struct Target {
  PlaceId place;
  Value lane;  // The index, if that is one lane of a vector.
  bool is_inside = false;
};

class Locals {
 public:
  Locals(const Module& module, const Body& body, const Liveness& live, const WalkOptions& options);

  const Place& operator[](PlaceId place) const { return places_[place]; }
  uint32_t size() const { return places_.size(); }
  const Target& target(Value pointer) const { return targets_[pointer]; }
  HandleRange<PlaceId> members(PlaceId place) const;
  const std::vector<PlaceId>& private_roots() const { return private_roots_; }

  // Whether a value that the place holds at this marker may still be read.
  bool is_read_after(PlaceId place, Value marker) const {
    return places_[place].last_read && places_[place].last_read > marker;
  }
  // The places that may carry a value from one trip of a loop to the next, or out of it.
  std::vector<PlaceId> carried_by(Value loop, Value end) const;

 private:
  void divide(Value value, const std::vector<Global>& owned);
  PlaceId add_root(Value root, Type type);
  Target follow(const Inst& access);
  void trace(const Liveness& live);
  void keep_costly_places_in_memory();
  void note(PlaceId id, Value position, bool reads, bool writes);

  const Module& module_;
  const Body& body_;
  bool promotes_resources_;
  Table<PlaceId, Place> places_;
  Table<Value, Target> targets_;
  std::vector<PlaceId> private_roots_;
  std::vector<PlaceId> owned_roots_;  // For each of `owned`.
  std::vector<Write> writes_;
  std::vector<Value> open_regions_, open_loops_;
};

}  // namespace satura
