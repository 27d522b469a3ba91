#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace satura {

// A non-semantic instruction that names a later one must be an OpExtInstWithForwardRefsKHR, and any other
// becomes an OpExtInst. For a module that the reader has accepted.
std::vector<uint32_t> fix_forward_references(std::span<const uint32_t> words);

}  // namespace satura
