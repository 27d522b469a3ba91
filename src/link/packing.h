// Chooses the variables that carry a boundary's live lanes, and their locations.
#pragma once

#include "link/boundary.h"

namespace satura::linker {

// A new scalar or vector, in both stages. Its lanes share a class. Without packing, some may not be live.
struct Carrier {
  std::vector<OutputLane> lanes;
  VaryingSlot slot;
};

struct Layout {
  // By cluster: its first location, if its variables stay. Otherwise they give way to carriers.
  std::vector<std::optional<uint32_t>> kept_at;
  std::vector<Carrier> carriers;
};

// Every live lane stays in its slot.
Layout keep_locations(const Boundary& boundary);

// The fewest locations, from 0 up. Lanes are merged into vectors, since most translators refuse `Component`.
// None if that gains nothing.
std::optional<Layout> pack(const Boundary& boundary);

}  // namespace satura::linker
