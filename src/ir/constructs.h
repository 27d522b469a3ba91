// The form that each construct of a function takes in SPIR-V, which has no blocks and few ways to leave.
#pragma once

#include "ir/module.h"

namespace satura {

enum class Writing : uint8_t {
  natural,      // An if, loop or switch as itself.
  transparent,  // A block that is left only at its end, and needs no code.
  breakable,    // A block or if that is left from deep inside, and needs a switch with one case.
  continued,    // A block whose end is its loop's continue target.
  latch,        // An if that becomes part of its loop's back edge.
};

// Whether the module's consumers take a loop whose continue construct starts at this position.
bool may_start_continue(const Module& module, const Body& body, Value loop, Value start);

class Constructs {
 public:
  Constructs(const Module& module, const Body& body);

  // Takes a construct's opening marker.
  Writing writing(Value opener) const { return writings_[opener]; }
  // Whether it divides its code from the code around it.
  bool has_own_blocks(Value opener) const {
    return writing(opener) != Writing::transparent && writing(opener) != Writing::latch;
  }

 private:
  Table<Value, Writing> writings_;
};

}  // namespace satura
