#pragma once

#include <stdexcept>

namespace satura::isa {

// The module needs something that this tool or the device does not offer.
struct Unsupported : std::runtime_error {
  using runtime_error::runtime_error;
};

// The file is not a SPIR-V module, or the driver turned it down.
struct Refused : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace satura::isa
