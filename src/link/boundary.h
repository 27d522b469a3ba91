// Where two stages meet: which output each input matches, and what is to become of each lane.
#pragma once

#include <string>

#include "link/uses.h"

namespace satura::linker {

struct Stage {
  const EntryPoint& entry() const { return module.entry_points[0]; }

  Module& module;
  std::string name;  // For messages.
};

struct Side {
  Side(const Stage& own_stage, uint32_t storage)
      : stage(own_stage),
        module(own_stage.module),
        interface(module, stage.entry(), storage),
        uses(module, interface) {}

  const Stage& stage;
  Module& module;
  StageInterface interface;
  Uses uses;
};

struct OutputLane {
  auto operator<=>(const OutputLane&) const = default;

  uint32_t varying = 0, lane = 0;
};

struct Fate {
  enum Kind : uint8_t { unused, live, constant, repeated };

  Kind kind = unused;
  uint64_t bits = 0;    // Of a constant.
  OutputLane original;  // What it repeats, which is live.
};

// What two lanes must have in common to share a location, or to stand for each other.
struct LaneClass {
  std::strong_ordering operator<=>(const LaneClass&) const = default;

  Type scalar;  // In the producer.
  Annotations of_output, of_input;
  Type output_array,
      input_array;  // The lengths of the per-vertex arrays, each as the first array that has it.
};

// Variables of both stages that share locations. They stay or go together.
struct Cluster {
  std::vector<uint32_t> outputs, inputs;  // Variables.
  VaryingSlot first, last;
  bool is_rigid = false;   // Its variables stay as they are, but for their locations.
  bool is_pinned = false;  // Those stay too.
  bool is_full = true;     // Every lane that either stage declares is live.
};

struct Boundary {
  // Throws InvalidInput if the stages do not match, and Unsupported as StageInterface does.
  Boundary(const Stage& producer_stage, const Stage& consumer_stage);

  const Fate& fate(OutputLane at) const { return fates[at.varying][at.lane]; }

  Side producer, consumer;
  std::vector<std::optional<uint32_t>> output_of, input_of;  // By the other side's varying.
  std::vector<LaneClass> classes;                            // By output that has an input.
  std::vector<std::array<Fate, 4>> fates;                    // By output.
  std::vector<Cluster> clusters;                             // Without the built-ins.
};

}  // namespace satura::linker
