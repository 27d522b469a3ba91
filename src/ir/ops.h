// The ops of the IR and what is known of each. They are declared in ops.def.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "ir/types.h"

namespace satura {

enum class Op : uint8_t {
#define STRUCTURAL(identifier, ...) identifier,
#define ARITHMETIC(name, ...) name,
#include "ir/ops.def"
};

constexpr size_t kOpCount = static_cast<size_t>(Op::transpose) + 1;
constexpr size_t kMaxArity = 4;

enum Trait : uint32_t {
  kPinned = 1 << 0,  // Always runs where it stands.
  kOpens = 1 << 1,
  kArm = 1 << 2,
  kTerminator = 1 << 3,
  kArithmetic = 1 << 4,
  kLanewise = 1 << 5,     // Lane i of the result depends on lane i of each operand alone.
  kMixesLanes = 1 << 6,   // Not lanewise, although its shapes would allow it.
  kCommutative = 1 << 7,  // In its first two operands.
  kTraps = 1 << 8,        // Some operands cause undefined behaviour, so it needs its guard.
  kApproximate = 1 << 9,  // Vulkan only bounds its error, so two devices may differ.
  kUnsigned = 1 << 10,    // SPIR-V wants an unsigned result type.
  kSameSign = 1 << 11,    // SPIR-V wants the result's sign on each operand that shares its width.
  kEdge = 1 << 12,        // Its arguments go to params.
  kOnly32 = 1 << 13,      // Vulkan has it for 32 bits alone.
  kNo64 = 1 << 14,        // GLSL.std.450 has no 64-bit form of it.
  kShift = 1 << 15,       // Its last operand counts bits.
  kBitField = 1 << 16,    // Its last two operands count bits.
  kCompares = 1 << 17,    // Orders two numbers.
  kKeepsNan = 1 << 18,    // Drivers give it its IEEE result whatever the flags say, and shaders rely on that.
  kBounded = 1 << 19,     // A float that is finite if its operands are.
  kRounds = 1 << 20,      // A float that is a whole number.
  kConverts = 1 << 21,    // Gives its operand's number in another type.
  kResizes = 1 << 22,     // A conversion that must change the width, and changes nothing else.
  kOfMatrices = 1 << 23,  // Its result's shape follows from linear algebra.
  kRanged = 1 << 24,      // The analyses work out its range from those of its operands.
  kSums = 1 << 25,        // It adds or subtracts floats, which may cancel.
};

// The types that a result or an operand may have. Within one instruction, all shapes that say "shared"
// agree on the width or on the number of lanes.
struct Shape {
  static constexpr uint8_t kShared = 0, kAny = 254, kMatrix = 255;

  Sort sort = Sort::none;  // None is any sort, the same in all such shapes that share their width.
  uint8_t bits = kShared;  // A boolean's is 1.
  uint8_t lanes = kShared;
};

// GPU work for each lane of the widest operand or result, in quarters of a plain instruction.
constexpr uint8_t kFree = 0, kAlu = 4, kSlow = 8;

struct Encoding {
  enum class Set : uint8_t { none, core, glsl };
  Set set = Set::none;
  uint16_t opcode = 0;
};

struct OpInfo {
  std::span<const Shape> operands() const { return {operand_shapes.data(), arity}; }

  std::string_view name;
  uint32_t traits = 0;
  // The rest is for arithmetic only.
  uint8_t arity = 0;
  uint8_t cost = 0;
  Shape result;
  std::array<Shape, kMaxArity> operand_shapes{};
  Encoding encoding;
};

extern const std::array<OpInfo, kOpCount> kOpTable;
// The column of the table that every sweep reads.
extern const std::array<uint32_t, kOpCount> kOpTraits;

inline const OpInfo& info(Op op) { return kOpTable[static_cast<size_t>(op)]; }
inline bool has(Op op, uint32_t any_of_traits) {
  return (kOpTraits[static_cast<size_t>(op)] & any_of_traits) != 0;
}

// Every sweep asks these, and a range is quicker than the table. ops.cpp asserts that the two agree.
constexpr bool is_marker(Op op) { return op >= Op::block && op <= Op::end; }
constexpr bool is_terminator(Op op) { return op >= Op::exit && op <= Op::halt; }
// The terminators that stay in the function, and name a construct by link().
constexpr bool is_edge_terminator(Op op) { return op >= Op::exit && op <= Op::fallthrough; }
constexpr bool is_arithmetic(Op op) { return op > Op::halt; }
constexpr bool is_leaf(Op op) { return op >= Op::constant && op <= Op::global; }
// See `Body::landmarks`.
constexpr bool is_landmark(Op op) { return op >= Op::call && op <= Op::halt; }

// Whether float freedoms mean anything on the op. They do not on one that only moves bits.
inline bool computes_with_floats(Op op) {
  return info(op).result.sort == Sort::floating || info(op).operand_shapes[0].sort == Sort::floating;
}

std::optional<Op> op_named(std::string_view name);

// The result type of an arithmetic op, or none if the operands do not fit it. Where they leave the
// result open, as for a conversion, `wanted` settles it.
Type result_type(Types& types, Op op, std::span<const Type> operands, Type wanted = {});

}  // namespace satura
