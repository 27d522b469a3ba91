// Bytes of memory, which may be read as any type.
//
// A scalar stays whole until a write of another width cuts into it, so that a float keeps its error bound.
#pragma once

#include <map>
#include <optional>

#include "check/address.h"
#include "eval/cell.h"

namespace satura::check {

// A handle or a pointer has no bytes of its own to show, and takes the first of its place.
inline uint32_t size_in_bytes(const Cell& cell) {
  return cell.sort == Sort::none || cell.sort == Sort::boolean ? 1 : cell.width / 8;
}

class ByteMap {
 public:
  // The scalar of that width which starts there, in the sort of `blank`.
  std::optional<Cell> find(Address address, const Cell& blank) const;
  // `base`, with each byte replaced that the map holds for its place.
  Cell overlay(Address address, const Cell& base) const;
  void put(Address address, const Cell& cell);
  // The two must not overlap. Leaves `other` empty.
  void take_all(ByteMap& other) { cells_.merge(other.cells_); }

  size_t size() const { return cells_.size(); }
  bool empty() const { return cells_.empty(); }
  auto begin() const { return cells_.begin(); }
  auto end() const { return cells_.end(); }
  auto begin() { return cells_.begin(); }
  auto end() { return cells_.end(); }

 private:
  std::map<Address, Cell>::const_iterator first_ending_after(Address address) const;

  std::map<Address, Cell> cells_;
};

}  // namespace satura::check
