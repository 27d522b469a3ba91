// Makes the code of one stage load or store its varyings where a layout has put them.
#pragma once

#include "link/boundary.h"

namespace satura::linker {

// A scalar or vector in a variable of the interface.
struct Port {
  bool operator==(const Port&) const = default;

  Global variable;
  MemberPath path;
  Type type;
};

// Where one lane is now: in a port, or for an input in a constant. With neither, it is gone.
struct Route {
  std::optional<Port> port;
  uint32_t lane = 0;
  std::optional<uint64_t> constant;
};

struct Routing {
  explicit Routing(const StageInterface& interface)
      : routes(interface.varyings.size()), is_rerouted(interface.variables.size()), is_retired(is_rerouted) {}

  std::vector<std::array<Route, 4>> routes;  // By varying.
  // By variable. A retired one leaves the interface, and is private from then on.
  std::vector<uint8_t> is_rerouted, is_retired;
};

// The next walk folds what these leave.
void reroute_inputs(const Side& consumer, const Routing& routing);
void reroute_outputs(const Side& producer, const Routing& routing);

}  // namespace satura::linker
