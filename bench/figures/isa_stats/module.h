// A SPIR-V module as three editable instruction lists.
#pragma once

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace satura::isa {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

struct Inst {
  spv::Op op;
  Id type = 0;
  Id id = 0;
  Words args;  // Operands after the result type and the result id.
};

struct Module {
  uint32_t version = 0x10000;
  Id bound = 1;
  std::vector<Inst> preamble;  // From capabilities to decorations.
  std::vector<Inst> globals;   // Types, constants and global variables.
  std::vector<Inst> code;      // Functions.

  static Module load(const std::string& path);
  Words serialize() const;

  Id newId() { return bound++; }
  // Finds or appends a type or a constant.
  Id intern(spv::Op op, Id type, const Words& args);
  Id uintType() { return intern(spv::OpTypeInt, 0, {32, 0}); }
  Id uintConstant(uint32_t value) { return intern(spv::OpConstant, uintType(), {value}); }
  // Appends an instruction with a fresh result id to `code`.
  Id emit(spv::Op op, Id type, Words args);
};

std::string decodeString(const Words& words, size_t first);
Words encodeString(const std::string& text);

}  // namespace satura::isa
