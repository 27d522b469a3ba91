// The cells of an array or a struct, as a persistent radix tree.
//
// Copies and slices share their nodes, and a write copies only the path to its leaf. So passing a struct of
// any size by value takes one step, and changing one member of the copy takes a few.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "eval/cell.h"
#include "support/small_vector.h"

namespace satura::check {

class CellArray {
 public:
  CellArray() = default;
  // All cells are undefined.
  explicit CellArray(uint64_t size);
  explicit CellArray(std::span<const Cell> cells);

  uint64_t size() const { return size_; }

  // The ranges must lie inside the array. `cells` bring their sorts, since undefined ones are not stored.
  void read(uint64_t first, std::span<Cell> cells) const;
  void write(uint64_t first, std::span<const Cell> cells);
  CellArray slice(uint64_t first, uint64_t size) const;
  // Returns how many cells it had to copy.
  uint64_t write(uint64_t first, const CellArray& part);

 private:
  struct Node {
    std::vector<std::shared_ptr<Node>> children;
    SmallVector<Cell, 4> cells;  // Of a leaf.
  };

  const Cell* find(uint64_t position) const;
  Cell& edit(uint64_t position);

  std::shared_ptr<Node> root_;
  uint64_t first_ = 0, size_ = 0;  // The part of the tree that this array is.
  uint32_t root_shift_ = 0;        // Where the digit that picks a child of the root starts.
};

}  // namespace satura::check
