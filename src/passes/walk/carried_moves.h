// Moves of aggregates and resources that the builder cannot see through.
#pragma once

#include "simplify/builder.h"

namespace satura {

// An OpSelect of anything but scalars and vectors.
bool is_carried_select(const Module& module, const Inst& inst);
// What such a select gives, or none if its condition decides that.
Value choose(Builder& builder, std::span<const Value> args);

// Takes a member from the source of an OpCopyLogical, and a descriptor straight from its array.
Value extract_through_copies(Builder& builder, const Inst& extract, Value whole);

}  // namespace satura
