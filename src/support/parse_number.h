// Numbers from text. Each function takes the whole text, and gives nothing for a number out of range.
#pragma once

#include <charconv>
#include <concepts>
#include <optional>
#include <string_view>

namespace satura {

// Digits with no prefix. A signed type also takes a minus sign.
template <std::integral Integer>
std::optional<Integer> parse_digits(std::string_view text, int base = 10) {
  Integer number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// As C, GLSL and spirv-opt spell it: 16, 0x10 and 020 are one number.
template <std::unsigned_integral Integer>
std::optional<Integer> parse_c_integer(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X")) return parse_digits<Integer>(text.substr(2), 16);
  return parse_digits<Integer>(text, text.starts_with('0') ? 8 : 10);
}

// A float or a double as C spells it, in any locale: "-1.5e3", "0x1.8p3", "inf" or "nan".
template <std::floating_point Float>
std::optional<Float> parse_real(std::string_view text);

}  // namespace satura
