// One scalar as the interpreter holds it. A value of any type is a flat row of cells.
#pragma once

#include <cstdint>
#include <string>

#include "ir/types.h"

namespace satura {

// Ordered from best to worst.
enum class Certainty : uint8_t {
  known,
  open,       // The bits are what one device may give. Others may give anything.
  undefined,  // Poison: it spreads to all that is computed from it.
};

struct Cell {
  // Whether every device and every allowed rewrite gives these very bits.
  bool is_exact() const { return certainty == Certainty::known && error == 0 && !is_loose; }
  Cell with_bits(uint64_t word) const { return {word, 0, sort, width, Certainty::known}; }

  uint64_t bits = 0;
  double error = 0;        // How far from this float an allowed result may lie.
  Sort sort = Sort::none;  // None for a pointer or a handle.
  uint8_t width = 64;
  Certainty certainty = Certainty::undefined;
  bool is_loose = false;  // A zero of either sign, or a NaN with any payload.
  uint32_t term = 0;      // How it follows from the inputs, for whoever records that. Zero if it does not.
};

// Whether a program that gave `original` may give `cell` instead.
bool refines(const Cell& cell, const Cell& original);

std::string describe(const Cell& cell);

}  // namespace satura
