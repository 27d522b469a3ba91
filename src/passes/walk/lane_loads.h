// Finds the loads of single lanes of read-only vectors that are better served by one load of the vector.
#pragma once

#include "ir/liveness.h"
#include "ir/module.h"

namespace satura {

class LaneLoads {
 public:
  LaneLoads(const Module& module, const Body& body, const Liveness& live);

  bool should_widen(const Inst& load) const {
    return !load.flags.has(flag::kOrdered) && widens_.contains(load.arg(0)) && widens_[load.arg(0)] != 0;
  }

 private:
  Table<Value, uint8_t> widens_;  // By pointer.
};

}  // namespace satura
