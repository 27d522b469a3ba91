// One run on the interpreter, with the places in memory put into words.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "check/inputs.h"
#include "check/program.h"
#include "check/trace.h"

namespace satura::test {

struct NamedEvent {
  // Throws std::out_of_range if the event does not show a write there.
  const Cell& written_to(const std::string& place) const;

  std::string what;
  std::vector<Cell> operands;
  std::vector<std::pair<std::string, Cell>> writes;  // Those of one object are in the order of their bytes.
};

struct NamedRun {
  check::Ending ending = check::Ending::finished;
  std::string cause;
  uint64_t steps = 0;
  std::vector<NamedEvent> events;
};

// Starts at the first entry point, or else at the first function.
NamedRun run_once(const Module& module, const check::Inputs& inputs, uint64_t most_steps,
                  check::Placement placement = check::Placement::floating);

}  // namespace satura::test
