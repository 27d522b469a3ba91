// Random structured programs. Each is valid, ends, and writes what it computes to a buffer.
#pragma once

#include <string_view>

#include "ir/module.h"
#include "tests/support/choices.h"

namespace satura::test {

enum class Repertoire : uint8_t {
  everything,
  // A compute shader of one invocation that a device must run just as the interpreter does: integers only,
  // and two storage buffers of 32-bit scalars without padding.
  portable,
};

struct RandomProgram {
  Module module;
  std::string_view environment;  // For the validator.
};

RandomProgram random_program(Choices& choices, Repertoire repertoire = Repertoire::everything);

}  // namespace satura::test
