#include "spirv/effects.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "ir/spirv_names.h"

namespace satura {
namespace {

struct EffectRange {
  uint32_t first, last;
  Effect effect;
};

constexpr EffectRange only(uint32_t opcode, Effect effect) { return {opcode, opcode, effect}; }

// The first match wins. Arithmetic is here for operands that the op table has no types for.
constexpr EffectRange kEffects[] = {
    only(spv::OpSampledImage, Effect::pure),
    only(spv::OpImage, Effect::pure),
    {spv::OpVectorShuffle, spv::OpTranspose, Effect::pure},
    only(spv::OpCopyLogical, Effect::pure),
    only(spv::OpSelect, Effect::pure),
    only(spv::OpBitcast, Effect::pure),
    only(spv::OpConvertPtrToU, Effect::pure),
    only(spv::OpConvertUToPtr, Effect::pure),
    {spv::OpIAddCarry, spv::OpSMulExtended, Effect::pure},
    {spv::OpSDot, spv::OpSUDotAccSat, Effect::pure},
    only(spv::OpImageSparseTexelsResident, Effect::pure),
    only(spv::OpExpectKHR, Effect::pure),
    only(newer::kOpFma, Effect::pure),
    only(newer::kOpCompositeConstructReplicate, Effect::pure),
    only(newer::kOpCooperativeMatrixLength, Effect::pure),

    {spv::OpVectorExtractDynamic, spv::OpVectorInsertDynamic, Effect::guarded},
    {spv::OpConvertFToU, spv::OpQuantizeToF16, Effect::guarded},
    {spv::OpSNegate, spv::OpFwidthCoarse, Effect::guarded},
    {spv::OpImageSampleImplicitLod, spv::OpImageDrefGather, Effect::guarded},
    {spv::OpImageQueryFormat, spv::OpImageQuerySamples, Effect::guarded},
    {spv::OpImageSparseSampleImplicitLod, spv::OpImageSparseDrefGather, Effect::guarded},
    only(spv::OpImageTexelPointer, Effect::guarded),
    {spv::OpAccessChain, spv::OpArrayLength, Effect::guarded},
    {spv::OpPtrEqual, spv::OpPtrDiff, Effect::guarded},
    {newer::kOpUntypedAccessChain, newer::kOpUntypedInBoundsAccessChain, Effect::guarded},
    {newer::kOpCreateTensorLayout, newer::kOpTensorViewSetStride, Effect::guarded},
    only(newer::kOpTensorViewSetClip, Effect::guarded),
    only(newer::kOpTensorLayoutSetBlockSize, Effect::guarded),

    {spv::OpGroupNonUniformElect, spv::OpGroupNonUniformQuadSwap, Effect::convergent},
    {spv::OpGroupAll, spv::OpGroupSMax, Effect::convergent},
    {spv::OpSubgroupBallotKHR, spv::OpSubgroupFirstInvocationKHR, Effect::convergent},
    {spv::OpSubgroupAllKHR, spv::OpSubgroupReadInvocationKHR, Effect::convergent},
    only(newer::kOpCooperativeMatrixMulAdd, Effect::convergent),

    only(spv::OpImageRead, Effect::reads),
    only(spv::OpImageSparseRead, Effect::reads),
    only(spv::OpIsHelperInvocationEXT, Effect::reads),
    only(spv::OpRayQueryGetIntersectionTypeKHR, Effect::reads),
    {spv::OpRayQueryGetRayTMinKHR, spv::OpRayQueryGetIntersectionWorldToObjectKHR, Effect::reads},
};

}  // namespace

Effect core_effect(uint32_t opcode) {
  for (const EffectRange& range : kEffects) {
    if (opcode >= range.first && opcode <= range.last) return range.effect;
  }
  return Effect::unknown;
}

Effect glsl_effect(uint32_t number) {
  switch (number) {
    case GLSLstd450Modf:
    case GLSLstd450Frexp: return Effect::unknown;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset: return Effect::guarded;
    default: return Effect::pure;
  }
}

bool ends_block(uint32_t opcode) {
  switch (opcode) {
    case spv::OpTerminateInvocation:
    case spv::OpIgnoreIntersectionKHR:
    case spv::OpTerminateRayKHR:
    case spv::OpEmitMeshTasksEXT:
    case newer::kOpAbort: return true;
    default: return opcode >= spv::OpBranch && opcode <= spv::OpUnreachable;
  }
}

}  // namespace satura
