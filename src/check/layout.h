// How each type of a module lies in cells, and what its constants hold. Both depend on the run, since
// specialization constants are inputs and may be the lengths of arrays.
#pragma once

#include <span>
#include <vector>

#include "check/inputs.h"
#include "eval/cell.h"
#include "ir/module.h"

namespace satura {

class Layout {
 public:
  Layout(const Module& module, const Inputs& inputs);

  // Members, columns or lanes. Zero for a runtime array, and for what has no parts.
  uint64_t length(Type type) const { return shapes_[type].length; }
  size_t size(Type type) const { return shapes_[type].size; }
  size_t offset(Type aggregate, uint64_t member) const;
  // What memory knows a part by.
  uint64_t key(Type aggregate, uint64_t member) const {
    return member < shapes_[aggregate].keys.size() ? shapes_[aggregate].keys[member] : member;
  }

  // Appends undefined cells. Throws Unsupported if the type is too large to hold.
  void append_blank(Type type, std::vector<Cell>& cells) const;
  // For any global but a variable. `cells` must come from `append_blank`.
  void fill_constant(Global constant, std::span<Cell> cells) const;

  // Calls `visit(type, place)` for each cell in order, where `descend(place, key)` is a part's place.
  template <class Descend, class Visit>
  void for_each_cell(Type type, uint64_t place, Descend descend, Visit visit) const {
    struct Level {
      Type type;
      uint64_t place = 0, next = 0;
    };
    SmallVector<Level> levels = {{type, place}};
    while (!levels.empty()) {
      Level& level = levels.back();
      if (level.next < length(level.type)) {
        const uint64_t i = level.next++;
        levels.push_back({module_.types[level.type].member(i), descend(level.place, key(level.type, i))});
        continue;
      }
      if (level.next == 0 && size(level.type) == 1) visit(module_.types[level.type], level.place);
      levels.pop_back();
    }
  }

 private:
  struct Shape {
    uint64_t length = 0;
    size_t size = 0;
    std::vector<uint64_t> keys;  // None if the members go by number.
  };

  Shape measure(const TypeInfo& type) const;
  std::vector<Cell> specialize(const GlobalInfo& constant) const;
  std::vector<Cell> specialize_op(const GlobalInfo& constant) const;

  const Module& module_;
  const Inputs& inputs_;
  Table<Global, std::vector<Cell>> numbers_;  // The constants that are scalars, vectors or matrices.
  Table<Type, Shape> shapes_;
};

inline Cell blank_cell(const TypeInfo& type) {
  return {.sort = type.sort, .width = type.sort == Sort::none ? uint8_t{64} : type.bits};
}

}  // namespace satura
