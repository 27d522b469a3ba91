// What must hold of whatever a parser accepts.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

#include "satura/optimizer.h"

namespace satura::fuzz {

// libFuzzer keeps the input that makes a program abort.
[[noreturn]] inline void found(const std::string& fault) {
  std::fputs((fault + "\n").c_str(), stderr);
  std::abort();
}

inline Result optimize_or_refuse(std::span<const uint32_t> words, const Options& options) {
  Result result = optimize(words, options);
  if (result.status == Status::internal_error || result.status == Status::out_of_memory)
    found(result.message);
  return result;
}

}  // namespace satura::fuzz
