#include "spirv/edit/raw_module.h"

#include "ir/spirv_names.h"
#include "support/bits.h"
#include "support/error.h"

namespace satura {

constexpr size_t kHeaderWords = 5;

std::string RawInstruction::string_at(size_t i) const {
  std::string text;
  for (const uint32_t word : from(i)) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
      if ((word >> shift & 0xff) == 0) return text;
      text += static_cast<char>(word >> shift);
    }
  }
  return text;
}

RawModule::RawModule(std::span<const uint32_t> words) : words_(words.begin(), words.end()) {
  if (words_.size() < kHeaderWords) fail("the module is cut short inside its header");
  if (words_[0] != spv::MagicNumber) {
    for (uint32_t& word : words_) word = byte_swap(word);
  }
  if (words_[0] != spv::MagicNumber) fail("not SPIR-V: it does not start with the magic number");
  for (size_t offset = kHeaderWords; offset < words_.size();) {
    const size_t length = words_[offset] >> spv::WordCountShift;
    if (length == 0 || length > words_.size() - offset)
      fail("word {}: an instruction has a wrong length", offset);
    instructions.push_back({std::span(words_).subspan(offset, length)});
    offset += length;
  }
}

std::vector<uint32_t> RawModule::assemble() const {
  std::vector<uint32_t> words(words_.begin(), words_.begin() + kHeaderWords);
  words.reserve(words_.size());
  for (const RawInstruction& inst : instructions)
    words.insert(words.end(), inst.words.begin(), inst.words.end());
  return words;
}

}  // namespace satura
