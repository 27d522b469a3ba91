#include "check/cell_array.h"

#include "support/error.h"

namespace satura::check {
namespace {

constexpr uint32_t kDigitBits = 4;
constexpr uint64_t kFanOut = 1 << kDigitBits;
constexpr uint64_t kMostCopied = 1 << 20;

}  // namespace

CellArray::CellArray(uint64_t size) : size_(size) {
  while (size > kFanOut << root_shift_) root_shift_ += kDigitBits;
}

CellArray::CellArray(std::span<const Cell> cells) : CellArray(cells.size()) { write(0, cells); }

const Cell* CellArray::find(uint64_t position) const {
  position += first_;
  const Node* node = root_.get();
  for (uint32_t shift = root_shift_; shift > 0 && node != nullptr; shift -= kDigitBits) {
    const size_t digit = (position >> shift) % kFanOut;
    node = digit < node->children.size() ? node->children[digit].get() : nullptr;
  }
  const size_t digit = position % kFanOut;
  return node != nullptr && digit < node->cells.size() ? &node->cells[digit] : nullptr;
}

Cell& CellArray::edit(uint64_t position) {
  position += first_;
  std::shared_ptr<Node>* link = &root_;
  for (uint32_t shift = root_shift_;; shift -= kDigitBits) {
    if (link->use_count() != 1) *link = *link ? std::make_shared<Node>(**link) : std::make_shared<Node>();
    Node& node = **link;
    const size_t digit = (position >> shift) % kFanOut;
    if (shift == 0) {
      if (node.cells.size() <= digit) node.cells.resize(digit + 1);
      return node.cells[digit];
    }
    if (node.children.size() <= digit) node.children.resize(digit + 1);
    link = &node.children[digit];
  }
}

void CellArray::read(uint64_t first, std::span<Cell> cells) const {
  for (Cell& cell : cells) {
    const Cell* held = find(first++);
    const bool is_defined = held != nullptr && held->certainty != Certainty::undefined;
    cell = is_defined ? *held : Cell{.sort = cell.sort, .width = cell.width};
  }
}

void CellArray::write(uint64_t first, std::span<const Cell> cells) {
  for (const Cell& cell : cells) edit(first++) = cell;
}

CellArray CellArray::slice(uint64_t first, uint64_t size) const {
  CellArray part = *this;
  part.first_ += first;
  part.size_ = size;
  return part;
}

uint64_t CellArray::write(uint64_t first, const CellArray& part) {
  if (part.size_ == size_) {
    *this = part;
    return 0;
  }
  if (part.size_ > kMostCopied) fail<Unsupported>("a value has more than {} scalars", kMostCopied);
  for (uint64_t i = 0; i < part.size_; ++i) {
    const Cell* held = part.find(i);
    edit(first + i) = held != nullptr ? *held : Cell();
  }
  return part.size_;
}

}  // namespace satura::check
