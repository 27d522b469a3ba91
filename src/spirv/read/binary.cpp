#include "spirv/read/binary.h"

#include <algorithm>

#include "ir/spirv_names.h"
#include "support/bits.h"
#include "support/limits.h"

namespace satura {
namespace {

constexpr uint32_t kHeaderWords = 5;
constexpr uint32_t kLargestId = 0x3fffff;
constexpr uint32_t kNewestVersion = 0x10600;

}  // namespace

Binary::Binary(std::span<const uint32_t> words) : words_(words) {
  check_header();
  instructions_.reserve(words_.size() / 4);
  for (size_t offset = kHeaderWords; offset < words_.size();) {
    const uint32_t length = words_[offset] >> spv::WordCountShift;
    if (length == 0) fail("word {}: an instruction has a length of zero", offset);
    if (length > words_.size() - offset)
      fail("word {}: the module is cut short inside an instruction", offset);
    add(static_cast<uint32_t>(offset), words_.subspan(offset, length));
    offset += length;
  }
}

void Binary::check_header() {
  if (words_.empty()) fail("not SPIR-V: it is empty");
  if (words_.size() > kMostWords) fail<Unsupported>("the module has more than {} words", kMostWords);
  if (words_[0] == byte_swap(spv::MagicNumber)) {
    for (const uint32_t word : words_) swapped_.push_back(byte_swap(word));
    words_ = swapped_;
  }
  if (words_[0] != spv::MagicNumber) fail("not SPIR-V: it does not start with the magic number");
  if (words_.size() < kHeaderWords) fail("the module is cut short inside its header");
  if ((version() & 0xff0000ff) != 0 || version() < 0x10000)
    fail("word 1: {:#x} is no SPIR-V version", version());
  if (version() > kNewestVersion) {
    fail<Unsupported>("SPIR-V {}.{} is newer than satura", version() >> 16, (version() >> 8) & 0xff);
  }
}

inline void Binary::add(uint32_t offset, std::span<const uint32_t> words) {
  const uint32_t opcode = words[0] & spv::OpCodeMask;
  const grammar::InstructionSpec* spec = grammar::find_instruction(opcode);
  if (spec == nullptr) fail<Unsupported>("word {}: opcode {} is newer than the grammar", offset, opcode);

  const size_t head = 1 + (spec->has_type ? 1 : 0) + (spec->has_result ? 1 : 0);
  if (words.size() < head) fail("word {} ({}): it has too few operands", offset, spec->name);
  Instruction inst{.spec = spec, .operands = words.subspan(head), .offset = offset, .number = opcode};
  if (spec->has_type) inst.type = words[1];
  if (spec->has_result) {
    inst.result = words[head - 1];
    if (inst.result == 0 || inst.result >= words_[3] || inst.result > kLargestId) {
      fail("word {} ({}): result id %{} is out of bounds", offset, spec->name, inst.result);
    }
    id_count_ = std::max(id_count_, inst.result + 1);
  }
  instructions_.push_back(inst);
}

}  // namespace satura
