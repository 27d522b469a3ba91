// The carried types that SPIR-V restricts.
#pragma once

#include "ir/spirv_names.h"
#include "ir/types.h"

namespace satura {

// A descriptor's value. It must be loaded in the block that uses it, and cannot be stored or selected.
inline bool is_handle(const TypeInfo& type) {
  const uint32_t opcode = type.carried.opcode;
  return (opcode >= spv::OpTypeImage && opcode <= spv::OpTypeSampledImage) ||
         opcode == spv::OpTypeAccelerationStructureKHR;
}

inline bool is_cooperative_matrix(const TypeInfo& type) {
  return type.carried.opcode == newer::kOpTypeCooperativeMatrix ||
         type.carried.opcode == spv::OpTypeCooperativeMatrixNV;
}

// Only physical pointers are values like any other.
inline bool is_pointer_or_handle(const TypeInfo& type) {
  return type.kind == TypeKind::pointer
             ? type.storage != spv::StorageClassPhysicalStorageBuffer
             : is_handle(type) || type.carried.opcode == newer::kOpTypeUntypedPointer;
}

// Whether a value of this type may be a phi, a parameter or undefined: it holds no logical pointer, handle
// or hidden state.
inline bool is_plain_data(const Types& types, Type type) { return !types[type].holds_opaque; }

}  // namespace satura
