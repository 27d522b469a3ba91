#include "check/tangle.h"

#include <algorithm>
#include <bit>

#include "check/unknown.h"
#include "ir/spirv_names.h"

namespace satura::check {

bool takes_derivatives(const FormInfo& form) {
  switch (form.inst.opcode) {
    case spv::OpImageSampleImplicitLod:
    case spv::OpImageSampleDrefImplicitLod:
    case spv::OpImageSampleProjImplicitLod:
    case spv::OpImageSampleProjDrefImplicitLod:
    case spv::OpImageSparseSampleImplicitLod:
    case spv::OpImageSparseSampleDrefImplicitLod:
    case spv::OpImageQueryLod: return true;
    default: return form.inst.opcode >= spv::OpDPdx && form.inst.opcode <= spv::OpFwidthCoarse;
  }
}

bool needs_neighbours(const Module& module) {
  for (const Form form : module.forms.keys()) {
    if (needs_neighbours(module.forms[form])) return true;
  }
  return false;
}

void run_subgroup_operation(const Module& module, const FormInfo& form, const Inputs& inputs,
                            const Tangle& tangle, uint32_t invocation, std::span<Cell> result) {
  const uint32_t opcode = form.inst.opcode;
  const std::vector<Cell>& first = tangle.operands.front();
  if (opcode == spv::OpGroupNonUniformElect) {
    result[0] = result[0].with_bits(std::countr_zero(tangle.mask) == static_cast<int>(invocation) ? 1 : 0);
  } else if (opcode == spv::OpGroupNonUniformBroadcastFirst && first.size() >= result.size()) {
    std::ranges::copy(std::span(first).last(result.size()), result.begin());
  } else if ((opcode == spv::OpGroupNonUniformAll || opcode == spv::OpGroupNonUniformAny) && !first.empty()) {
    Cell& vote = result[0] = first.back();
    for (const std::vector<Cell>& operands : tangle.operands) {
      const Cell& cell = operands.back();
      vote.bits = opcode == spv::OpGroupNonUniformAll ? vote.bits & cell.bits : vote.bits | cell.bits;
      vote.certainty = std::max(vote.certainty, cell.certainty);
    }
  } else {
    std::vector<Cell> all;
    for (const std::vector<Cell>& operands : tangle.operands)
      all.insert(all.end(), operands.begin(), operands.end());
    const uint64_t key = scramble(scramble(tangle.mask, invocation), signature_of(module, form.inst));
    unknown_function(inputs, key, all, result);
  }
}

}  // namespace satura::check
