// Whether a loop ends within a few trips on every input.
#pragma once

#include <optional>
#include <span>

#include "refine/graph.h"

namespace satura::refine {

struct Recurrence {
  Term symbol, first, next;
};

// An upper bound, if there is one up to `most`. The loop goes on while `repeats` holds.
std::optional<uint32_t> count_trips(Graph& graph, std::span<const Recurrence> variables, Cond repeats,
                                    uint32_t most);

// The term that a boolean symbol's condition tests, and any other symbol itself.
inline Term atom_of(const Graph& graph, Term symbol) {
  return graph.terms[symbol].kind == Kind::truth ? graph.conditions[graph.terms.cond_of(symbol)].atom
                                                 : symbol;
}

}  // namespace satura::refine
