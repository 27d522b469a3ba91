// Where the parts of each type lie: among the cells of a value, and among the bytes of memory.
//
// Offsets, strides and the order of matrices are the module's own. A type without them is packed tightly.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "check/constants.h"
#include "ir/module.h"

namespace satura::check {

// A struct's member declares it, and it holds for the matrices and columns inside that member.
struct MatrixLayout {
  uint32_t stride = 0;  // Zero if none is declared.
  bool is_row_major = false;
};

// A slot is one of these plus the built-in, or plus four times the location and the component.
constexpr uint64_t kBuiltInSlot = uint64_t{1} << 40, kLocationSlot = uint64_t{1} << 41;

// A member, an element, a column or a lane.
struct Part {
  Type type;
  uint64_t first_cell = 0, offset = 0;
  MatrixLayout matrix;
  // Not zero for a part that is an object of its own, and has no offset: a block in an array of blocks, or a
  // member with a built-in or a location. It tells the part from the others of its whole.
  uint64_t slot = 0;
};

struct TypeShape {
  uint64_t length = 0;  // Members, elements, columns or lanes. Zero for a runtime array.
  uint64_t cells = 0, bytes = 0;
  uint64_t stride = 0;          // Of an array; zero if its elements are objects of their own.
  bool is_block = false;        // Or an array of blocks.
  uint32_t matrix_vectors = 0;  // Of a matrix or an array of them: the most rows or columns that it has.
  std::vector<Part> members;
  std::vector<std::string> member_names;
};

// The shapes that no specialization constant can change. All runs share them.
using FixedShapes = Table<Type, std::optional<TypeShape>>;
FixedShapes measure_fixed_shapes(const Module& module);

inline bool is_runtime_array(const TypeInfo& type) {
  return type.kind == TypeKind::array && type.count == 0 && !type.length;
}

// For one run, since specialization constants may be the lengths of arrays.
class Layout {
 public:
  Layout(const Module& module, const FixedShapes& fixed, Constants constants)
      : module_(module), fixed_(fixed), constants_(std::move(constants)) {}

  const Module& module() const { return module_; }
  Constants& constants() { return constants_; }
  const TypeShape& operator[](Type type) { return fixed_[type] ? *fixed_[type] : specialize(type); }
  // `matrix` is that of the whole.
  Part part(Type whole, uint64_t index, MatrixLayout matrix = {});

  // Undefined cells. These two throw Unsupported if the type is too large to hold.
  std::vector<Cell> blank(Type type);
  // For any global but a variable.
  std::vector<Cell> value_of(Global constant);

  // Calls `visit(type, state)` for each cell in order. `descend(state, whole, index)` gives a part's state.
  template <class State, class Descend, class Visit>
  void for_each_cell(Type type, State state, Descend descend, Visit visit) {
    struct Level {
      Type type;
      State state;
      uint64_t next = 0;
    };
    SmallVector<Level> levels = {{type, state}};
    while (!levels.empty()) {
      Level& level = levels.back();
      const TypeShape& shape = (*this)[level.type];
      if (level.next < shape.length && shape.cells != 0) {
        const uint64_t i = level.next++;
        levels.push_back({module_.types[level.type].member(i), descend(level.state, level.type, i)});
        continue;
      }
      if (level.next == 0 && shape.cells == 1) visit(module_.types[level.type], level.state);
      levels.pop_back();
    }
  }

 private:
  const TypeShape& specialize(Type type);

  const Module& module_;
  const FixedShapes& fixed_;
  Constants constants_;
  std::map<Type, TypeShape> specialized_;
};

}  // namespace satura::check
