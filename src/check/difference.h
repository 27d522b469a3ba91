// Where two traces part.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "check/trace.h"

namespace satura::check {

// By the original's names, unless only the other module knows the address.
std::string name_of(Address address, uint32_t bytes, const Trace& original, const Trace& changed);

// A scalar of memory that others can see: what it held, and what each run leaves there.
struct Written {
  Address address = 0;
  Cell before, original, changed;
};
std::vector<Written> written_by_either(const Trace& original, const Trace& changed, size_t event);

// Whether a cell may stand for the original's.
using Tolerance = bool (*)(const Cell& cell, const Cell& original);

// Whether the two agree to four digits, whatever rounding could have done to the original.
bool is_near(const Cell& cell, const Cell& original);

// For cells that `widen` has loosened on both sides.
bool overlaps(const Cell& cell, const Cell& original);

// Why the trace says nothing of what the module computes. Empty if it does.
std::string obstacle_in(const Trace& trace);

// The first difference, or nothing.
std::string difference_of(const Trace& original, const Trace& changed, Tolerance tolerance);

// An access past all that the original's invocations show of a buffer's size, or nothing.
std::string access_out_of_bounds(std::span<const Trace> original, const Trace& changed);

// Loosens each value of `envelope` until it covers that of `other` with room to spare. False if the two
// differ in more than values.
bool widen(Trace& envelope, const Trace& other);

// Whether the trace has values, and none of them is known to two digits.
bool is_blurred(const Trace& trace);

// A line for each input that the runs read. `drawn` is the memory of the first epoch.
std::string list_inputs(const Trace& original, const Trace& changed, const ByteMap& drawn);

}  // namespace satura::check
