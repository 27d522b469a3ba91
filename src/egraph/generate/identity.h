// Checks that a generator's step is an identity, with no code of the generators. The interpreter's arithmetic
// evaluates both sides at random points, with a bound on the rounding error. Two different polynomials agree
// at hardly any point.
//
// One side is the nodes that the generator says it took apart, and the other is the ops that it asked for.
// Everything else is an unknown. So a step also fails if it reads a node whose flags it has not heeded.
#pragma once

#include <string_view>
#include <vector>

#include "egraph/graph.h"

namespace satura {

struct GeneratorStep {
  // The builder may have answered with something simpler, by rules that are proved on their own.
  struct Request {
    Inst inst;
    SmallVector<Value, kMaxArity> args;
    Value answer;
  };

  std::vector<Value> opened;
  std::vector<Request> requests;
};

// Throws InternalError unless `other` computes what `root` does.
void check_identity(const Graph& graph, const GeneratorStep& step, Value root, Value other,
                    const Derivation& derivation);

}  // namespace satura
