#include "support/parse_number.h"

#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace satura {
namespace {

// That of the host program's locale. `localeconv` would tell too, but is not safe among threads.
std::string decimal_point() {
  std::array<char, 16> zero{};
  const int size = std::snprintf(zero.data(), zero.size(), "%.1f", 0.0);
  return {&zero[1], static_cast<size_t>(size - 2)};
}

}  // namespace

// By `strtod`, since libc++ 19 has no `from_chars` for floats.
template <std::floating_point Float>
std::optional<Float> parse_real(std::string_view text) {
  constexpr std::string_view kAlphabet = "0123456789.+-abcdefinptxyABCDEFINPTXY";
  if (text.empty() || text.starts_with('+') || text.find_first_not_of(kAlphabet) != std::string_view::npos)
    return std::nullopt;
  std::string local(text);
  if (const size_t point = local.find('.'); point != std::string::npos)
    local.replace(point, 1, decimal_point());

  char* end = nullptr;
  errno = 0;
  Float number = 0;
  if constexpr (std::same_as<Float, float>) {
    number = std::strtof(local.c_str(), &end);
  } else {
    number = std::strtod(local.c_str(), &end);
  }
  // A denormal result sets ERANGE as well.
  const bool is_out_of_range = errno == ERANGE && (number == 0 || std::isinf(number));
  return *end == '\0' && !is_out_of_range ? std::optional(number) : std::nullopt;
}

template std::optional<float> parse_real(std::string_view text);
template std::optional<double> parse_real(std::string_view text);

}  // namespace satura
