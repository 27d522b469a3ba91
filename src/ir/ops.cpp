#include "ir/ops.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <initializer_list>
#include <spirv/unified1/spirv.hpp>

namespace satura {
namespace {

// The table's short names for shapes.
// NOLINTBEGIN(readability-identifier-naming)
constexpr Shape I{Sort::integer}, F{Sort::floating}, B{Sort::boolean, 1}, T{};
constexpr Shape AnyI{Sort::integer, Shape::kAny}, AnyF{Sort::floating, Shape::kAny};
constexpr Shape OneI{Sort::integer, Shape::kAny, 1}, AnyOneF{Sort::floating, Shape::kAny, 1};
constexpr Shape OneF{Sort::floating, Shape::kShared, 1}, OneB{Sort::boolean, 1, 1};
constexpr Shape OneT{Sort::none, Shape::kShared, 1}, Number{Sort::none, Shape::kAny, Shape::kAny};
constexpr Shape I32{Sort::integer, 32, 1}, F32x2{Sort::floating, 32, 2}, F32x4{Sort::floating, 32, 4};
constexpr Shape Vec{Sort::floating, Shape::kShared, Shape::kAny};
constexpr Shape Mat{Sort::floating, Shape::kShared, Shape::kMatrix};
// NOLINTEND(readability-identifier-naming)

constexpr OpInfo arithmetic(std::string_view name, Shape result, std::initializer_list<Shape> operands,
                            unsigned traits, Encoding encoding, unsigned cost) {
  OpInfo op{.name = name, .cost = static_cast<uint8_t>(cost), .result = result, .encoding = encoding};
  bool lanewise = result.lanes == Shape::kShared && (traits & kMixesLanes) == 0;
  for (const Shape operand : operands) {
    op.operand_shapes[op.arity++] = operand;
    lanewise = lanewise && operand.lanes == Shape::kShared;
  }
  op.traits = traits | kArithmetic | (lanewise ? kLanewise : 0U);
  return op;
}

// What the shared shapes of one instruction have agreed on so far.
class Agreement {
 public:
  bool admit(Shape shape, const TypeInfo& type) {
    if (type.sort == Sort::none || (type.kind == TypeKind::matrix) != (shape.lanes == Shape::kMatrix)) {
      return false;
    }
    if (shape.sort != Sort::none && shape.sort != type.sort) return false;
    if (shape.sort == Sort::none && shape.bits == Shape::kShared) {
      if (sort_ != Sort::none && sort_ != type.sort) return false;
      sort_ = type.sort;
    }
    return agree(shape.bits, type.bits, bits_) && agree(shape.lanes, type.lanes, lanes_);
  }

  Type infer(Types& types, Shape shape) const {
    if (shape.bits == Shape::kAny) return {};
    return types.numeric(shape.sort == Sort::none ? sort_ : shape.sort,
                         shape.bits == Shape::kShared ? bits_ : shape.bits,
                         shape.lanes == Shape::kShared ? lanes_ : shape.lanes);
  }

 private:
  static bool agree(uint8_t wanted, uint8_t actual, uint8_t& shared) {
    if (wanted != Shape::kShared) return wanted >= Shape::kAny || wanted == actual;
    if (shared == 0) shared = actual;
    return shared == actual;
  }

  Sort sort_ = Sort::none;
  uint8_t bits_ = 0, lanes_ = 0;
};

Type matrix_result(Types& types, Op op, std::span<const Type> operands) {
  const TypeInfo& a = types[operands.front()];
  const TypeInfo& b = types[operands.back()];
  const auto rows = [&](const TypeInfo& matrix) { return types[matrix.element].count; };
  switch (op) {
    case Op::mat_times_vec: return a.count == b.lanes ? a.element : Type();
    case Op::vec_times_mat: return a.lanes == rows(b) ? types.with_lanes(a.scalar, b.count) : Type();
    case Op::mat_times_mat: return a.count == rows(b) ? types.matrix(a.element, b.count) : Type();
    case Op::outer_product:
      if (a.lanes < 2 || a.lanes > 4 || b.lanes < 2 || b.lanes > 4) return {};
      return types.matrix(operands[0], b.lanes);
    case Op::determinant: return a.count == rows(a) ? a.scalar : Type();
    case Op::inverse: return a.count == rows(a) ? operands[0] : Type();
    case Op::transpose: return types.matrix(types.with_lanes(a.scalar, a.count), rows(a));
    default: return operands[0];
  }
}

// The demands that shapes cannot express.
bool fits_special(Op op, const TypeInfo& operand, const TypeInfo& result) {
  if (has(op, kResizes)) return operand.bits != result.bits;
  switch (op) {
    case Op::bitcast:
      return operand.sort != Sort::boolean && result.sort != Sort::boolean &&
             operand.bits * operand.lanes == result.bits * result.lanes;
    case Op::cross: return operand.lanes == 3;
    case Op::dot:
    case Op::any:
    case Op::all:
    case Op::extract_lane:
    case Op::insert_lane: return operand.lanes > 1;
    default: return true;
  }
}

}  // namespace

#define CORE(name) (Encoding{Encoding::Set::core, spv::Op##name})
#define GLSL(name) (Encoding{Encoding::Set::glsl, GLSLstd450##name})
#define SHAPES(...) \
  { __VA_ARGS__ }

constexpr std::array<OpInfo, kOpCount> kOpTable = {
#define STRUCTURAL(identifier, text, op_traits) OpInfo{.name = (text), .traits = (op_traits)},
#define ARITHMETIC(name, result, operands, encoding, cost, traits) \
  arithmetic(#name, result, SHAPES operands, traits, encoding, cost),
#include "ir/ops.def"
};

constexpr std::array<uint32_t, kOpCount> kOpTraits = [] {
  std::array<uint32_t, kOpCount> traits{};
  for (size_t i = 0; i < kOpCount; ++i) traits[i] = kOpTable[i].traits;
  return traits;
}();

static_assert([] {
  for (size_t i = 0; i < kOpCount; ++i) {
    const auto op = static_cast<Op>(i);
    const auto is = [&](uint32_t traits) { return (kOpTraits[i] & traits) != 0; };
    if (is_marker(op) != (is(kOpens | kArm) || op == Op::end) || is_terminator(op) != is(kTerminator) ||
        is_edge_terminator(op) != (is(kTerminator) && is(kEdge)) || is_arithmetic(op) != is(kArithmetic) ||
        is_leaf(op) != (op == Op::constant || op == Op::undef || op == Op::global) ||
        is_landmark(op) != (is_marker(op) || is_terminator(op) || op == Op::call || op == Op::carried))
      return false;
  }
  return true;
}());

std::optional<Op> op_named(std::string_view name) {
  for (size_t i = 0; i < kOpCount; ++i) {
    if (kOpTable[i].name == name) return static_cast<Op>(i);
  }
  return std::nullopt;
}

Type result_type(Types& types, Op op, std::span<const Type> operands, Type wanted) {
  const OpInfo& row = info(op);
  if (operands.size() != row.arity) return {};
  Agreement agreement;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!agreement.admit(row.operand_shapes[i], types[operands[i]])) return {};
  }
  if (has(op, kOfMatrices)) return matrix_result(types, op, operands);

  const bool wanted_fits = wanted && Agreement(agreement).admit(row.result, types[wanted]);
  const Type result = wanted_fits ? wanted : agreement.infer(types, row.result);
  return result && fits_special(op, types[operands[0]], types[result]) ? result : Type();
}

}  // namespace satura
