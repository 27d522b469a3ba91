#pragma once

#include "refine/doubts.h"
#include "refine/samples.h"

namespace satura::refine {

// All that the two modules of one proof are written in.
struct Graph {
  explicit Graph(Budget& steps) : budget(steps) {}

  Budget& budget;
  Conditions conditions{budget};
  Terms terms{budget, conditions};
  DoubtSets doubts{budget, conditions, terms};
  Samples samples{terms, conditions};
};

}  // namespace satura::refine
