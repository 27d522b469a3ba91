// fmt, with its implementation compiled once: distributions ship no static copy to link.
#pragma once

#include <fmt/core.h>

#include <string>

namespace satura {

std::string format_packed(fmt::string_view pattern, fmt::format_args args);

struct Formatter {
  template <class... Args>
  std::string operator()(fmt::format_string<Args...> pattern, Args&&... args) const {
#if FMT_VERSION >= 100000
    return format_packed(pattern.get(), fmt::make_format_args(args...));
#else
    return format_packed(pattern, fmt::make_format_args(args...));
#endif
  }
};

// An object, so that a call gets no argument-dependent lookup, which would also find std::format.
inline constexpr Formatter format;  // NOLINT(readability-identifier-naming)

}  // namespace satura
