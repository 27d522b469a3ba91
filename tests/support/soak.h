// `make soak` sets SATURA_SOAK, which turns a quick share of a random test into a long run.
#pragma once

#include <cstdint>
#include <cstdlib>

namespace satura::test {

// NOLINTBEGIN(concurrency-mt-unsafe): no test changes the environment while another thread runs.
inline bool is_soaking() { return std::getenv("SATURA_SOAK") != nullptr; }

// SATURA_SEED moves a random test on to other cases, or back to one that failed.
inline uint64_t first_seed() {
  const char* text = std::getenv("SATURA_SEED");
  return text != nullptr ? std::strtoull(text, nullptr, 10) : 0;
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace satura::test
