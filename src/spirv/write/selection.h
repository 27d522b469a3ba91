// Instruction selection: which values of placed code need no SPIR-V instruction of their own.
#pragma once

#include "ir/constructs.h"
#include "ir/liveness.h"

namespace satura {

class Selection {
 public:
  Selection(const Module& module, const Body& body, const Constructs& constructs, Unused unused);

  // Its users take its operands instead, as OpVectorTimesScalar takes the scalar of a splat.
  bool is_absorbed(Value value) const { return notes_[value].is_absorbed; }
  // Whether anything but its terminator is written in the region that a marker opens.
  bool has_code(Value marker) const { return notes_[marker].has_code; }

 private:
  struct Notes {
    bool is_absorbed = false, is_used_whole = false;
    bool has_code = false;
  };

  Table<Value, Notes> notes_;
};

// Whether all lanes of a vector are the same lane of one value.
bool is_splat(const Inst& inst);

}  // namespace satura
