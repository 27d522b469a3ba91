// Runs a program.
#pragma once

#include <cstdint>
#include <vector>

#include "check/inputs.h"
#include "check/program.h"
#include "check/relaxed.h"
#include "check/trace.h"

namespace satura::check {

class Noise;

struct RunOptions {
  // A step is one instruction, or one scalar that an instruction moves.
  uint64_t most_steps = 1'000'000;
  // They meet at subgroup operations and derivatives, and reconverge as early as they can. Each has its own
  // view of memory. If one does not finish, the others stop where they are.
  uint32_t invocations = 1;
  uint32_t pairing = 0;  // For `Variables::pairing`.
  Relaxed relaxed = Relaxed::in_full;
  Noise* noise = nullptr;
};

// Gives a trace for each invocation, which refers to the program. Arguments are drawn from the inputs, and a
// result is written to an object called "result". Throws Unsupported if a value is too large to hold.
std::vector<Trace> interpret(const Program& program, const Start& start, const Inputs& inputs,
                             DrawnMemory& drawn, const RunOptions& options = {});

}  // namespace satura::check
