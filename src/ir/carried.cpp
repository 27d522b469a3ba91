#include "ir/carried.h"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

namespace satura {

std::optional<std::span<const Operand>> find_decoration(const Annotations& annotations, uint32_t decoration) {
  for (const Carried& note : annotations) {
    if (note.opcode == spv::OpDecorate && note.operands[0].word == decoration) {
      return std::span(note.operands).subspan(1);
    }
  }
  return std::nullopt;
}

bool has_decoration(const Annotations& annotations, uint32_t decoration) {
  return find_decoration(annotations, decoration).has_value();
}

bool any_member_has_decoration(const Annotations& annotations, uint32_t decoration) {
  return std::ranges::any_of(annotations, [&](const Carried& note) {
    return note.opcode == spv::OpMemberDecorate && note.operands[1].word == decoration;
  });
}

std::string decode_string(std::span<const Operand> operands) {
  std::string text;
  for (const Operand& operand : operands) {
    for (int shift = 0; shift < 32; shift += 8) {
      const auto byte = static_cast<char>(operand.word >> shift);
      if (byte == 0) return text;
      text += byte;
    }
  }
  return text;
}

void encode_string(std::string_view text, std::vector<Operand>& operands) {
  for (size_t i = 0; i <= text.size(); ++i) {
    if (i % 4 == 0) operands.emplace_back();
    if (i < text.size()) operands.back().word |= uint32_t{static_cast<uint8_t>(text[i])} << (8 * (i % 4));
  }
}

}  // namespace satura
