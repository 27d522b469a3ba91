// Estimates by experiment what rounding can do to a run, where worst-case bounds say too little.
//
// Each inexact step is moved by a random part of its own rounding error. A step that the
// other module also takes, on the same operands, is left alone, so a hash that both compute alike stays
// sharp.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>

#include "eval/evaluate_cells.h"

namespace satura::check {

class Noise {
 public:
  // Until this is first called, steps are only recorded. Seed 0 moves nothing.
  void start_run(uint64_t seed) {
    is_recording_ = false;
    seed_ = seed;
  }

  // Like `evaluate_cells`.
  Hazard evaluate(const ModesByWidth& modes, const Inst& inst, std::span<const CellOperand> operands,
                  const TypeInfo& type, std::span<Cell> result);

 private:
  bool is_recording_ = true;
  uint64_t seed_ = 0;
  std::unordered_set<uint64_t> recorded_;
};

}  // namespace satura::check
