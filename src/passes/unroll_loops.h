// Replaces a loop whose number of trips is known by a block that holds each trip in turn. Its exits join at
// the same place as before, so subgroups reconverge as they did.
//
// The same analysis finds the params that keep their first, constant value although the code seems to change
// them.
#pragma once

#include "ir/module.h"

namespace satura {

struct Unrolling {
  uint32_t growth = 0;  // The instructions that may still be added.
  // Which loops may be unrolled at all.
  enum Which : uint8_t { all, marked, none } which = all;
  bool needs_no_hint = false;  // Every loop counts as one that asks for it.
};

// A loop is unrolled if that makes it no larger. One that asks for it is unrolled as long as the growth
// lasts; otherwise it keeps its hint, and the driver decides.
bool unroll_loops(Module& module, Function& function, Unrolling& unrolling);

// For the whole module, before any pass.
uint32_t unrolling_budget(const Module& module);

}  // namespace satura
