// What a stage's code does with its inputs or its outputs.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "ir/varyings.h"

namespace satura::linker {

// The part of a variable that a pointer leads to.
struct Access {
  // Whether the varying lies in that part.
  bool covers(const Varying& varying) const;

  uint32_t variable = 0;
  Value vertex;  // The index into a per-vertex array.
  bool has_all_vertices = false;
  MemberPath path;  // As far as the indices are constant, and no further than a varying.
  std::optional<uint32_t> lane;
  bool is_dynamic = false;  // More indices follow, which are not constant or not in range.
};

// None if the pointer leads to no variable of the interface.
std::optional<Access> find_access(const Module& module, const Body& body, const StageInterface& interface,
                                  Value pointer);

// One store to one lane. Lanes with equal lists of these hold equal values wherever both are defined.
struct LaneStore {
  auto operator<=>(const LaneStore&) const = default;

  uint32_t stretch = 0;  // Stores with the same number run together, or not at all.
  Value vertex, source;  // The source is none for a constant.
  uint64_t bits = 0;     // The constant, or which scalar of the source.
};

struct LaneUse {
  bool is_read = false;
  bool has_unknown_stores = false;
  std::vector<LaneStore> stores;  // Without those of an undefined value.
  uint32_t first_store = 0;       // Later stores have higher numbers.
};

struct VariableUse {
  bool is_read = false, is_dynamic = false;
  bool escapes = false;  // To anything but a plain load or store, such as `interpolateAtSample`.
};

struct Uses {
  Uses(const Module& module, const StageInterface& interface);

  std::vector<VariableUse> variables;
  std::vector<std::array<LaneUse, 4>> lanes;  // By varying.
};

// Deletes the stores to each output for which `is_unread` holds, unless the stage reads it back or transform
// feedback captures it. A store that also writes another output stays. Returns whether any went.
bool drop_stores(Module& module, const StageInterface& outputs,
                 const std::function<bool(const Varying&)>& is_unread);

}  // namespace satura::linker
