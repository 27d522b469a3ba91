// fmt, with its implementation compiled once: distributions ship no static copy to link.
#pragma once

#include <fmt/core.h>

#include <string>

namespace satura {

std::string format_packed(fmt::string_view pattern, fmt::format_args args);

template <class... Args>
std::string format(fmt::format_string<Args...> pattern, Args&&... args) {
  return format_packed(pattern, fmt::make_format_args(args...));
}

}  // namespace satura
