// Optimizes the stages of one graphics pipeline together. docs/linking.md says what changes.
#pragma once

#include "satura/optimizer.h"

namespace satura {

struct Stage {
  std::span<const uint32_t> words;
  std::string name;  // For messages.
};

enum class VaryingFate {
  kept,      // At the new place, which may be the old one.
  unused,    // The next stage never reads it.
  constant,  // The next stage now holds the constant.
  repeated,  // The next stage now reads an equal one, at the new place.
};

// Neighbouring components of one scalar or vector output, and what became of them.
struct VaryingChange {
  bool operator==(const VaryingChange&) const = default;

  uint32_t writer = 0, reader = 0;  // The positions of the two stages among the arguments.
  std::string name;                 // Empty if the module has none.
  uint32_t location = 0, component = 0, component_count = 0;
  VaryingFate fate = VaryingFate::kept;
  uint32_t new_location = 0, new_component = 0;
};

struct LinkResult {
  // Whether `stages` holds modules that work together.
  bool ok() const { return status == Status::optimized || status == Status::unchanged; }

  // `unchanged` if satura cannot represent a stage or an interface. Each stage is then optimized alone.
  Status status = Status::internal_error;
  std::string message;
  std::vector<Result> stages;           // In the order of the arguments.
  std::vector<VaryingChange> varyings;  // From the first stage to the last, by location.
};

// Takes the stages in any order, and simplifies at least. The outputs work only with each other. Safe to call
// from several threads at once.
SATURA_API LinkResult link(std::span<const Stage> stages, const Options& options = {}) noexcept;

}  // namespace satura
