#include "spirv/opcodes.h"

#include <array>

#include "ir/spirv_names.h"

namespace satura {
namespace {

// The op for each opcode of both sets, or nop.
struct OpsByOpcode {
  OpsByOpcode() {
    for (size_t i = 0; i < kOpCount; ++i) {
      const Encoding encoding = kOpTable[i].encoding;
      if (encoding.set == Encoding::Set::none) continue;
      (encoding.set == Encoding::Set::core ? core : glsl).at(encoding.opcode) = static_cast<Op>(i);
    }
  }

  std::array<Op, 256> core{}, glsl{};
};

}  // namespace

Op op_for(Encoding::Set set, uint32_t opcode) {
  static const OpsByOpcode kOps;
  const auto& ops = set == Encoding::Set::core ? kOps.core : kOps.glsl;
  return opcode < ops.size() ? ops[opcode] : Op::nop;
}

Op mirrored(uint32_t opcode) {
  switch (opcode) {
    case spv::OpUGreaterThan: return Op::ult;
    case spv::OpSGreaterThan: return Op::slt;
    case spv::OpUGreaterThanEqual: return Op::ule;
    case spv::OpSGreaterThanEqual: return Op::sle;
    case spv::OpFOrdGreaterThan: return Op::flt;
    case spv::OpFUnordGreaterThan: return Op::fltu;
    case spv::OpFOrdGreaterThanEqual: return Op::fle;
    case spv::OpFUnordGreaterThanEqual: return Op::fleu;
    default: return Op::nop;
  }
}

}  // namespace satura
