// Asks Z3 whether a condition can hold. It is told only of the terms near the condition's atoms, so "no" is
// a proof and "yes" is not.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "refine/graph.h"

namespace satura::refine {

struct Question {
  Cond focus;                            // What is asked.
  Cond where = kAlways;                  // Holds too. Its atoms are explained only if they bear on the focus.
  std::span<const Doubt> ruled_out;      // None of these has both its `cond` and its `when`.
  std::function<bool(Term)> is_inexact;  // Such a term may not be what its operands make it.
  bool is_thorough = false;
};

class Solver {
 public:
  explicit Solver(Graph& graph);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  bool is_impossible(const Question& question);

 private:
  struct Session;

  Graph& graph_;
  std::unique_ptr<Session> session_;  // Many proofs need none.
};

}  // namespace satura::refine
