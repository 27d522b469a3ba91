// satura: a SPIR-V optimizer.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace satura {

enum class Level {
  none,      // -O0: through the IR and back.
  simplify,  // -O1
  saturate,  // -O
};

struct Options {
  Level level = Level::saturate;
};

enum class Status {
  optimized,
  unchanged,  // satura cannot represent the module, so `words` is the input.
  invalid_input,
  out_of_memory,
  internal_error,
};

struct Result {
  // Whether `words` holds a module.
  bool ok() const { return status == Status::optimized || status == Status::unchanged; }

  Status status = Status::internal_error;
  std::string message;  // The cause, for every status but `optimized`.
  std::vector<uint32_t> words;
};

// Takes either byte order, and writes the host's. Safe to call from several threads at once.
Result optimize(std::span<const uint32_t> words, const Options& options = {}) noexcept;

// satura's version, and that of the SPIR-V grammar it was built with.
std::string version();

}  // namespace satura
