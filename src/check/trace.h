// What can be seen of one run from outside.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/memory.h"
#include "eval/cell.h"

namespace satura {

// An effect whose order matters: a barrier, an atomic, an image write, a volatile access, or the end.
struct Event {
  std::string what;
  std::vector<Cell> operands;
  Writes writes;  // Those that become visible here.
};

enum class Ending : uint8_t { finished, undefined_behaviour, out_of_steps };

struct Trace {
  Ending ending = Ending::finished;
  std::string cause;  // Of undefined behaviour.
  // A branch or an address depended on something that devices may differ in, so others may run quite
  // differently.
  bool took_open_path = false;
  uint64_t steps = 0;
  std::vector<Event> events;
  std::map<std::string, Cell> inputs_read;
  // The workgroup variables that some code of the module may read. Nobody can see what the others hold.
  std::set<std::string> workgroup_reads;
  uint64_t pairings = 1;  // How many values of `Inputs::pairing` differ, or at least a million.
  // The instructions that took derivatives while part of the quad was elsewhere.
  std::set<std::string> lone_derivatives;
  std::map<FunctionId, std::vector<bool>> reached;  // The pinned instructions that ran.
};

}  // namespace satura
