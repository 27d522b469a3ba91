// What can be seen of one run from outside, and what it tells of the code.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/decisions.h"
#include "check/extents.h"
#include "check/memory.h"
#include "check/objects.h"
#include "eval/cell.h"

namespace satura::check {

class Program;

// An effect whose order matters: a barrier, an atomic, an image write, a volatile access, or the end.
struct Event {
  std::string what;
  Address address = 0;  // Of a volatile or coherent access.
  std::vector<Cell> operands;
  Writes writes;  // Those that become visible here.
  bool writes_colour = false;
};

enum class Ending : uint8_t { finished, undefined_behaviour, out_of_steps };

struct Trace {
  const Program* program = nullptr;
  Ending ending = Ending::finished;
  std::string cause;  // Of undefined behaviour.
  // A branch or an address depended on something that devices may differ in, so others may run quite
  // differently.
  bool took_open_path = false;
  uint64_t steps = 0;
  std::vector<Event> events;
  Objects objects;
  // What must lie inside its buffer for the run to be defined, and what else is known to.
  Extents accessed, vouched_for;
  // The instructions that took derivatives while part of the quad was elsewhere.
  std::set<std::string> lone_derivatives;
  // How often each instruction ran, up to 255.
  std::map<FunctionId, std::vector<uint8_t>> visits;
  std::vector<Decision> decisions;
};

}  // namespace satura::check
