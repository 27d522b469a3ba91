// How each construct of a function is written in SPIR-V, which has no blocks and few ways to leave.
#pragma once

#include "ir/function.h"

namespace satura {

enum class Writing : uint8_t {
  natural,      // An if, loop or switch as itself.
  transparent,  // A block that is left only at its end, and needs no code.
  breakable,    // A block or if that is left from deep inside, and needs a switch with one case.
  continued,    // A block whose end is its loop's continue target.
  latch,        // An if that becomes part of its loop's back edge.
};

class Constructs {
 public:
  explicit Constructs(const Body& body);

  // All take a construct's opening marker.
  Writing writing(Value opener) const { return infos_[opener].writing; }
  Value end(Value opener) const { return infos_[opener].end; }
  // Whether it divides its code from the code around it.
  bool has_own_blocks(Value opener) const {
    return writing(opener) != Writing::transparent && writing(opener) != Writing::latch;
  }

  // Like `edge_params`, in constant time however many arms there are.
  HandleRange<Value> params_of(Value edge) const;

 private:
  struct Info {
    Value end;
    uint32_t depth : 24 = 0;
    Writing writing : 8 = Writing::natural;
  };

  const Body* body_;
  Table<Value, Info> infos_;
};

}  // namespace satura
