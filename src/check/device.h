// Computes the floats of one run as a GPU does, whatever the instructions' flags let a compiler assume: NaN
// and infinity follow IEEE 754, the root of a negative number is NaN, and denormals are flushed.
//
// As the reference, it also computes each float at 64 bits, and those values decide ordered comparisons. A
// rounding, a conversion, a bitcast or a test for equality or NaN goes by the value at its own width, since
// what the author gets from `fract(sin(x) * 43758.5)` is the 32-bit result.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "check/float_tape.h"
#include "eval/evaluate_cells.h"

namespace satura::check {

// Where GPUs and their drivers differ.
struct Quirks {
  bool operator==(const Quirks&) const = default;

  bool sums_backwards = false, mixes_by_difference = false, splits_fma = false;
  bool flushes_halves = false;
  bool halves_relaxed = false;    // RelaxedPrecision means 16 bits.
  bool drops_zero_signs = false;  // Every zero is +0.
};

// An ordered comparison, known by its sides.
struct Tie {
  bool operator==(const Tie&) const = default;

  Op op = Op::flt;
  double left = 0, right = 0;
};

class Device {
 public:
  enum Mode : uint8_t { plain, recording, reference };  // The last records too.

  // The comparisons in `flipped` give the opposite result.
  Device(Quirks quirks, Mode mode, std::span<const Tie> flipped = {})
      : quirks_(quirks), mode_(mode), flipped_(flipped) {}

  // Like `evaluate_cells`.
  Hazard evaluate(const ModesByWidth& modes, const Inst& inst, std::span<const CellOperand> operands,
                  const TypeInfo& type, std::span<Cell> result);
  // For the result of a relaxed instruction.
  void relax(std::span<Cell> cells);

  // These two set the cell's term.
  void add_input(uint64_t key, Cell& cell);
  void add_unknown(Cell& cell, double wide, std::span<const Cell> operands);
  // A result that the run did not compute, such as a texel.
  void note_unknown(const Cell& cell);

  bool is_recording() const { return mode_ != plain; }
  const FloatTape& tape() const { return tape_; }
  const std::vector<Cell>& unknowns() const { return unknowns_; }
  // Zero unless the cell still holds what its step gave.
  Term term_of(const Cell& cell) const;
  double wide_value(const Cell& cell) const;

 private:
  friend class DeviceDomain;

  Term add(const FloatStep& step);
  Term read_as_float(Cell word);

  Quirks quirks_;
  Mode mode_;
  std::span<const Tie> flipped_;
  FloatTape tape_;
  std::vector<Cell> unknowns_;
  std::map<Term, uint64_t> words_;  // The keys of the integer inputs that no bitcast has made floats.
};

}  // namespace satura::check
