// The three ways in which work on a module stops early. The public API turns each into a result.
#pragma once

#include <stdexcept>
#include <utility>

#include "support/compiler.h"
#include "support/format.h"

namespace satura {

// The input is wrong.
struct InvalidInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The input may be right, but satura cannot represent it.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// satura is wrong.
struct InternalError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// By value, so that a caller can keep its variables in registers.
template <class Error = InvalidInput, class... Args>
[[noreturn]] SATURA_COLD SATURA_NOINLINE void fail(fmt::format_string<Args...> pattern, Args... args) {
  throw Error(satura::format(pattern, std::move(args)...));
}

}  // namespace satura
