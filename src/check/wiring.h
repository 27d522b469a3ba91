// Carries varyings from the runs of one stage to those of the next. To the interpreter they are locals, so
// two pipelines may lay them out as they like.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "eval/cell.h"
#include "ir/varyings.h"

namespace satura::check {

// What a stage has written.
struct Passed {
  using Cells = std::map<VaryingSlot, Cell>;

  std::vector<Cells> vertices;  // A mesh stage's primitives go with the vertices of the same number.
  Cells patch;
};

class Wiring {
 public:
  // `next` is the model of the stage that follows, if one does.
  Wiring(const Module& module, bool has_previous, std::optional<uint32_t> next);

  bool is_wired(Global variable) const { return inputs_.contains(variable) || outputs_.contains(variable); }
  const std::map<Global, uint32_t>& outputs() const { return outputs_; }
  uint32_t model() const { return model_; }
  bool shades_by_sample() const;
  // In words that are the same for any locations.
  std::string describe_captures() const;

  // The cells of a wired input, which bring their sorts. A fragment lies on one of the vertices, which is
  // another for each kind of interpolation. So nothing is rounded, and a wrong kind shows.
  void feed(Global input, const Passed& passed, uint64_t seed, uint32_t invocation,
            std::span<Cell> cells) const;
  // An output without an element for each vertex joins the last vertex. What transform feedback takes of it
  // goes into `captured`, by buffer and offset.
  void collect(Global output, std::span<const Cell> cells, Passed& passed,
               std::multimap<std::pair<uint32_t, uint32_t>, Cell>& captured) const;

 private:
  uint32_t model_;
  std::optional<StageInterface> in_, out_;
  std::map<Global, uint32_t> inputs_, outputs_;  // To their numbers in those.
};

// Both ends, for one run of a stage.
struct Wires {
  const Wiring& wiring;
  const Passed& fed;
  Passed& passed;
};

}  // namespace satura::check
