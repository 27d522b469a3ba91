// SPIR-V's enumerations, with those that are missing from the oldest headers that satura builds with.
#pragma once

#include <cstdint>
#include <spirv/unified1/spirv.hpp>

namespace satura::newer {

constexpr uint32_t kOpGraphConstant = 4181, kOpGraphEnd = 4186;
constexpr uint32_t kOpTypeUntypedPointer = 4417, kOpUntypedVariable = 4418, kOpUntypedAccessChain = 4419;
constexpr uint32_t kOpUntypedInBoundsAccessChain = 4420;
constexpr uint32_t kOpFma = 4427, kOpExtInstWithForwardRefs = 4433;
constexpr uint32_t kOpTypeCooperativeMatrix = 4456, kOpCooperativeMatrixLoad = 4457;
constexpr uint32_t kOpCooperativeMatrixStore = 4458;
constexpr uint32_t kOpCooperativeMatrixMulAdd = 4459, kOpCooperativeMatrixLength = 4460;
constexpr uint32_t kOpConstantCompositeReplicate = 4461, kOpCompositeConstructReplicate = 4463;
constexpr uint32_t kOpAbort = 5121, kOpMemberDecorateId = 5127;
constexpr uint32_t kOpTypeTensorLayout = 5370, kOpTypeTensorView = 5371;
constexpr uint32_t kOpCreateTensorLayout = 5372, kOpTensorViewSetStride = 5379, kOpTensorViewSetClip = 5382;
constexpr uint32_t kOpTensorLayoutSetBlockSize = 5384;

constexpr uint32_t kCapabilityLongVector = 5425;
constexpr uint32_t kExecutionModeFPFastMathDefault = 6028;
constexpr uint32_t kFastMathContract = 0x10000, kFastMathReassociate = 0x20000, kFastMathTransform = 0x40000;

}  // namespace satura::newer
