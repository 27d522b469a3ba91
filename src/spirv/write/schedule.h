// Which instructions are written, and where. A floating value goes to the innermost region that holds both
// its position and all its uses.
#pragma once

#include "ir/module.h"
#include "spirv/write/constructs.h"
#include "spirv/writer.h"

namespace satura {

enum class Placement : uint8_t {
  dropped,
  in_place,
  hoisted,   // Before a construct that holds its position.
  each_use,  // Again wherever no earlier copy can serve: leaves, handles, pointers with unproved indices.
  absorbed,  // Its users take its operands instead.
};

class Schedule {
 public:
  Schedule(const Module& module, const Body& body, const Constructs& constructs, Unused unused);

  Placement operator[](Value value) const { return slots_[value].placement; }
  bool is_needed(Value value) const { return (*this)[value] != Placement::dropped; }
  // Whether anything but its terminator is written in the region that a marker opens.
  bool has_code(Value marker) const { return slots_[marker].has_code; }
  // The values that are hoisted to before a construct: from its opener to the first, and from each to the
  // next.
  Value next_hoisted(Value value) const { return slots_[value].next_hoisted; }

 private:
  struct Slot {
    Placement placement = Placement::dropped;
    bool has_code = false;
    Value next_hoisted;
  };

  class Planner;

  Table<Value, Slot> slots_;
};

// Whether all lanes of a vector are the same lane of one value.
bool is_splat(const Inst& inst);

}  // namespace satura
