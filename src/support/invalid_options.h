#pragma once

#include <stdexcept>

namespace satura {

// The module may be right, but what the caller asks for does not fit it.
struct InvalidOptions : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace satura
