// Where a pointer leads, and what may change the memory there.
#pragma once

#include <optional>

#include "ir/module.h"

namespace satura {

// Whether the root is a variable that no other declaration can overlap.
bool is_own_memory(const Module& module, const Inst& root);

// Whether loads through the pointer give the same throughout the invocation, unless they are ordered.
bool is_read_only(const Module& module, const Body& body, Value pointer);

// Whether forming the pointer is defined for any operands. A logical access chain out of bounds is not, even
// if nothing loads through it.
bool is_safe_access(const Module& module, const Body& body, const Inst& access);

// Whether a load through the pointer is harmless even where the program would not have run it.
bool can_load_anywhere(const Module& module, const Body& body, Value pointer);

// Whether a pointer in this operand goes where its uses cannot be followed. Loading from it or storing to it
// does not count, unless that must stay as written; nor do indexing it, copying it and showing it to a
// debugger.
inline bool escapes_through(const Module& module, const Inst& user, size_t operand) {
  if (user.op == Op::access || user.op == Op::copy || is_debug(module, user)) return false;
  return (user.op != Op::load && user.op != Op::store) || operand != 0 || user.flags.has(flag::kOrdered);
}

constexpr uint64_t kLocalMemory = 1, kAllMemory = ~uint64_t{0};

// One bit, which two pointers share if they may overlap; or several, for a pointer of unknown origin.
uint64_t alias_mask(const Module& module, const Body& body, Value pointer);

// For pointers whose masks meet, and whose chains of accesses have been joined into one.
bool may_overlap(const Module& module, const Body& body, Value a, Value b);

// The number that a constant index holds.
inline std::optional<uint64_t> constant_index(const Module& module, const Inst& index) {
  return index.op == Op::constant ? std::optional(module.globals[index.global()].lanes[0]) : std::nullopt;
}

// The declared type of what the first `depth` indices of an access lead to.
Type type_reached(const Module& module, const Body& body, const Inst& access, size_t depth);

struct Lane {
  Type vector;  // As declared.
  uint32_t index;
};

// If the pointer's last step picks a fixed lane of a vector.
std::optional<Lane> lane_at(const Module& module, const Body& body, Value pointer);

// The indices of an access, or none for a root.
inline std::span<const Value> indices_of(const Inst& pointer) {
  return pointer.op == Op::access ? pointer.args().subspan(1) : std::span<const Value>();
}

}  // namespace satura
