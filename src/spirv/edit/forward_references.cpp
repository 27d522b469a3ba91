#include "spirv/edit/forward_references.h"

#include <algorithm>
#include <deque>
#include <set>

#include "ir/carried.h"
#include "ir/spirv_names.h"
#include "spirv/edit/raw_module.h"
#include "spirv/grammar.h"
#include "support/error.h"

namespace satura {

std::vector<uint32_t> fix_forward_references(std::span<const uint32_t> words) {
  constexpr std::string_view kExtension = "SPV_KHR_relaxed_extended_instruction";
  RawModule module(words);
  std::set<uint32_t> sets, later;
  const auto is_non_semantic = [&](const RawInstruction& inst) {
    return (inst.opcode() == spv::OpExtInst || inst.opcode() == newer::kOpExtInstWithForwardRefs) &&
           sets.contains(inst[3]);
  };
  for (const RawInstruction& inst : module.instructions) {
    if (inst.opcode() == spv::OpExtInstImport && inst.string_at(2).starts_with("NonSemantic."))
      sets.insert(inst[1]);
    if (is_non_semantic(inst)) later.insert(inst[2]);
  }
  std::deque<std::vector<uint32_t>> changed;
  bool needs_extension = false;
  for (RawInstruction& inst : module.instructions) {
    if (!is_non_semantic(inst)) continue;
    const bool looks_ahead =
        std::ranges::any_of(inst.from(5), [&](uint32_t id) { return later.contains(id); });
    later.erase(inst[2]);
    needs_extension |= looks_ahead;
    std::vector<uint32_t>& own = changed.emplace_back(inst.words.begin(), inst.words.end());
    own[0] = (own[0] & ~uint32_t{spv::OpCodeMask}) |
             (looks_ahead ? newer::kOpExtInstWithForwardRefs : uint32_t{spv::OpExtInst});
    inst.words = own;
  }
  const auto is_extension = [&](const RawInstruction& inst) {
    return inst.opcode() == spv::OpExtension && inst.string_at(1) == kExtension;
  };
  if (needs_extension && std::ranges::none_of(module.instructions, is_extension)) {
    std::vector<Operand> name;
    encode_string(kExtension, name);
    std::vector<uint32_t>& extension =
        changed.emplace_back(1, (name.size() + 1) << spv::WordCountShift | spv::OpExtension);
    for (const Operand& word : name) extension.push_back(word.word);
    const auto place = std::ranges::find_if(
        module.instructions, [](const RawInstruction& inst) { return inst.opcode() != spv::OpCapability; });
    module.instructions.insert(place, {extension});
  }
  if (needs_extension && grammar::find_instruction(newer::kOpExtInstWithForwardRefs) == nullptr)
    fail<Unsupported>("OpExtInstWithForwardRefsKHR is newer than the grammar");
  return module.assemble();
}

}  // namespace satura
