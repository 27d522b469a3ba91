// Checks a property of random programs, and shrinks the first program that lacks it.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tests/support/random_program.h"

namespace satura::test {

// Gives the same program each time, since modules cannot be copied.
using ProgramMaker = std::function<RandomProgram()>;
// Returns a complaint or nothing. An exception is a complaint too.
using Property = std::function<std::string(const ProgramMaker&)>;

struct Failure {
  uint64_t seed = 0;
  std::string complaint, program;
};

std::optional<Failure> find_failure(uint64_t first, uint64_t count, const Property& property,
                                    Repertoire repertoire = Repertoire::everything);
// Fails the current test.
void check_programs(uint64_t count, const Property& property, Repertoire repertoire = Repertoire::everything);

}  // namespace satura::test
