// Removes the capabilities that nothing in a module needs, and the extensions that only they needed. Only
// those are candidates whose every use shows in the grammar or in a rule here; all others stay.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace satura {

// Takes a module that the reader has accepted.
std::vector<uint32_t> trim_capabilities(std::span<const uint32_t> words);

}  // namespace satura
