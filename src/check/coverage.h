// Which of a program's instructions the runs that could be compared have reached.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "check/program.h"
#include "check/trace.h"

namespace satura::check {

// Code that no entry point calls, or that a constant condition skips, is not counted.
struct Reach {
  uint32_t percent() const {
    return instructions == 0 ? 100 : static_cast<uint32_t>(uint64_t{100} * reached / instructions);
  }

  uint32_t instructions = 0, reached = 0;
  // Where the others are: "light.frag:12-14, 20", or by function if the module has no lines.
  std::string missed;
};

class Coverage {
 public:
  explicit Coverage(const Program& program) : program_(program) {}

  const Program& program() const { return program_; }
  void add(std::span<const Trace> traces);
  // Whether the region that follows the marker has been entered.
  bool has_entered(FunctionId function, Value marker) const;
  Reach measure() const;

 private:
  bool has_reached(FunctionId function, Value value) const;

  const Program& program_;
  std::map<FunctionId, std::vector<uint8_t>> reached_;
};

}  // namespace satura::check
