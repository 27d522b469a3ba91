#include "spirv/effects.h"

#include <spirv/unified1/GLSL.std.450.h>

#include "ir/spirv_names.h"
#include "spirv/instruction_sets.h"

namespace satura {
namespace {

using effect::kConvergent, effect::kDebug, effect::kReads, effect::kReadsNeighbours, effect::kTraps,
    effect::kUnknown, effect::kWrites;

constexpr Effects kPure, kAccesses = kTraps | kReads | kWrites;

struct EffectRange {
  uint32_t first, last;
  Effects effects;
};

constexpr EffectRange only(uint32_t opcode, Effects effects) { return {opcode, opcode, effects}; }

// The first match wins. Arithmetic is here for operands that the op table has no types for.
constexpr EffectRange kEffects[] = {
    only(spv::OpSampledImage, kPure),
    only(spv::OpImage, kPure),
    {spv::OpVectorShuffle, spv::OpTranspose, kPure},
    only(spv::OpCopyLogical, kPure),
    only(spv::OpSelect, kPure),
    only(spv::OpBitcast, kPure),
    only(spv::OpConvertPtrToU, kPure),
    only(spv::OpConvertUToPtr, kPure),
    {spv::OpIAddCarry, spv::OpSMulExtended, kPure},
    {spv::OpSDot, spv::OpSUDotAccSat, kPure},
    only(spv::OpImageSparseTexelsResident, kPure),
    only(spv::OpExpectKHR, kPure),
    only(newer::kOpFma, kPure),
    only(newer::kOpCompositeConstructReplicate, kPure),
    only(newer::kOpCooperativeMatrixLength, kPure),

    {spv::OpDPdx, spv::OpFwidthCoarse, kReadsNeighbours},
    only(spv::OpImageSampleImplicitLod, kTraps | kReadsNeighbours),
    only(spv::OpImageSampleDrefImplicitLod, kTraps | kReadsNeighbours),
    only(spv::OpImageSampleProjImplicitLod, kTraps | kReadsNeighbours),
    only(spv::OpImageSampleProjDrefImplicitLod, kTraps | kReadsNeighbours),
    only(spv::OpImageSparseSampleImplicitLod, kTraps | kReadsNeighbours),
    only(spv::OpImageSparseSampleDrefImplicitLod, kTraps | kReadsNeighbours),
    only(spv::OpImageSparseSampleProjImplicitLod, kTraps | kReadsNeighbours),
    only(spv::OpImageSparseSampleProjDrefImplicitLod, kTraps | kReadsNeighbours),
    only(spv::OpImageQueryLod, kTraps | kReadsNeighbours),
    {spv::OpGroupNonUniformQuadBroadcast, spv::OpGroupNonUniformQuadSwap, kConvergent | kReadsNeighbours},

    {spv::OpVectorExtractDynamic, spv::OpVectorInsertDynamic, kTraps},
    {spv::OpConvertFToU, spv::OpQuantizeToF16, kTraps},
    {spv::OpSNegate, spv::OpBitCount, kTraps},
    {spv::OpImageSampleImplicitLod, spv::OpImageDrefGather, kTraps},
    {spv::OpImageQueryFormat, spv::OpImageQuerySamples, kTraps},
    {spv::OpImageSparseSampleImplicitLod, spv::OpImageSparseDrefGather, kTraps},
    only(spv::OpImageTexelPointer, kTraps),
    {spv::OpConvertUToImageNV, spv::OpConvertSampledImageToUNV, kTraps},
    {spv::OpAccessChain, spv::OpArrayLength, kTraps},
    {spv::OpPtrEqual, spv::OpPtrDiff, kTraps},
    {newer::kOpUntypedAccessChain, newer::kOpUntypedInBoundsAccessChain, kTraps},
    {newer::kOpCreateTensorLayout, newer::kOpTensorViewSetStride, kTraps},
    only(newer::kOpTensorViewSetClip, kTraps),
    only(newer::kOpTensorLayoutSetBlockSize, kTraps),

    {spv::OpGroupNonUniformElect, spv::OpGroupNonUniformLogicalXor, kConvergent},
    {spv::OpGroupAll, spv::OpGroupSMax, kConvergent},
    {spv::OpSubgroupBallotKHR, spv::OpSubgroupFirstInvocationKHR, kConvergent},
    {spv::OpSubgroupAllKHR, spv::OpSubgroupReadInvocationKHR, kConvergent},
    only(newer::kOpCooperativeMatrixMulAdd, kConvergent),

    only(spv::OpImageRead, kTraps | kReads),
    only(spv::OpImageSparseRead, kTraps | kReads),
    only(spv::OpIsHelperInvocationEXT, kTraps | kReads),
    only(spv::OpRayQueryGetIntersectionTypeKHR, kTraps | kReads),
    {spv::OpRayQueryGetRayTMinKHR, spv::OpRayQueryGetIntersectionWorldToObjectKHR, kTraps | kReads},

    {spv::OpLoad, spv::OpCopyMemorySized, kAccesses},
    only(spv::OpImageWrite, kAccesses),
    {spv::OpAtomicLoad, spv::OpAtomicXor, kAccesses},
    {spv::OpAtomicFMinEXT, spv::OpAtomicFMaxEXT, kAccesses},
    only(spv::OpAtomicFAddEXT, kAccesses),
    {spv::OpEmitVertex, spv::OpEndStreamPrimitive, kAccesses},
    {spv::OpRayQueryInitializeKHR, spv::OpRayQueryProceedKHR, kAccesses},
    only(spv::OpMemoryBarrier, kReads | kWrites),
    only(spv::OpControlBarrier, kConvergent | kReads | kWrites),
    {newer::kOpCooperativeMatrixLoad, newer::kOpCooperativeMatrixStore, kConvergent | kAccesses},
};

Effects core_effects(uint32_t opcode) {
  for (const EffectRange& range : kEffects) {
    if (opcode >= range.first && opcode <= range.last) return range.effects;
  }
  return kUnknown;
}

Effects glsl_effects(uint32_t number) {
  switch (number) {
    case GLSLstd450Modf:
    case GLSLstd450Frexp: return kAccesses;
    case GLSLstd450InterpolateAtCentroid:
    case GLSLstd450InterpolateAtSample:
    case GLSLstd450InterpolateAtOffset: return kTraps;
    default: return kPure;
  }
}

}  // namespace

Effects default_effects(const Module& module, const Carried& inst) {
  if (inst.opcode != spv::OpExtInst) return core_effects(inst.opcode);
  switch (instruction_set_of(module, inst.operands[0])) {
    case ExtendedSet::glsl: return glsl_effects(inst.operands[1].word);
    case ExtendedSet::debug_info: return kDebug;
    default: return kUnknown;
  }
}

bool reads_texels(uint32_t opcode) {
  return (opcode >= spv::OpImageSampleImplicitLod && opcode <= spv::OpImageRead) ||
         (opcode >= spv::OpImageSparseSampleImplicitLod && opcode <= spv::OpImageSparseDrefGather) ||
         opcode == spv::OpImageSparseRead;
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
