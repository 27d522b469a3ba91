// A module as bare instructions. Edits that work on these need no IR, and leave all else as it was.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace satura {

struct RawInstruction {
  uint32_t opcode() const { return words[0] & 0xffff; }
  // Zero past the end: it is for the reader to refuse a short instruction.
  uint32_t operator[](size_t i) const { return i < words.size() ? words[i] : 0; }
  std::span<const uint32_t> from(size_t i) const {
    return i < words.size() ? words.subspan(i) : words.last(0);
  }
  std::string string_at(size_t i) const;

  std::span<const uint32_t> words;  // The first holds the opcode.
};

class RawModule {
 public:
  // Takes either byte order. Throws InvalidInput.
  explicit RawModule(std::span<const uint32_t> words);
  RawModule(const RawModule&) = delete;
  RawModule& operator=(const RawModule&) = delete;

  // The header and the instructions that are left, in the host's byte order.
  std::vector<uint32_t> assemble() const;

  std::vector<RawInstruction> instructions;

 private:
  std::vector<uint32_t> words_;
};

}  // namespace satura
