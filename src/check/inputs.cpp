#include "check/inputs.h"

#include <array>
#include <cmath>

#include "eval/numbers.h"
#include "support/bits.h"

namespace satura {
namespace {

uint64_t draw_integer(Style style, uint64_t seed, uint64_t random) {
  switch (style) {
    case Style::small: return 1 + random % 4;
    case Style::sizes: return uint64_t{1} << (random % 7);
    case Style::flags: return random % 2;
    case Style::equal: return uint64_t{1} << (seed / 8 % 9);
    case Style::wild: return random % 2 == 0 ? scramble(random, 0) : random / 2 % 64 - 16;
    case Style::repeating: return random % 3;
    default: return random % 8;
  }
}

double draw_float(Style style, uint64_t seed, uint64_t random) {
  const double fraction = fraction_of(random);
  switch (style) {
    case Style::wild: return std::ldexp(2 * fraction - 1, static_cast<int>(random % 25) - 12);
    case Style::repeating: return static_cast<double>(random % 5) * 0.75 - 0.75;
    case Style::tame:
    case Style::edges: return random % 2 == 0 ? fraction : 8 * fraction - 4;
    case Style::sizes: return std::ldexp(fraction, static_cast<int>(seed / 8 % 10));
    default: return fraction;
  }
}

}  // namespace

Style style_in_turn(uint64_t seed) { return static_cast<Style>(seed / 2 % 4 + seed % 2 * 4); }

uint64_t scramble(uint64_t key, uint64_t word) { return hash_mix(hash_mix(hash_mix(key, 0x5a7), word), key); }

uint64_t scramble(uint64_t key, std::string_view text) {
  for (const char letter : text) key = scramble(key, static_cast<uint8_t>(letter));
  return key;
}

uint64_t edge_value(Sort sort, uint32_t width, uint64_t random) {
  const uint64_t top = uint64_t{1} << (width - 1), choice = random >> 8;
  if (sort != Sort::floating) {
    const uint64_t power = uint64_t{1} << (random % width);
    const std::array<uint64_t, 12> edges = {0,       1,     ~uint64_t{0}, 2,     top,    top - 1,
                                            top + 1, width, width - 1,    power, -power, power - 1};
    return edges[choice % edges.size()] & low_mask(width);
  }
  const FloatFormat format{.bits = width};
  const uint64_t one = encode_float(1, width), infinity = encode_float(HUGE_VAL, width);
  const uint64_t normal = uint64_t{1} << format.fraction_bits();
  const std::array<uint64_t, 12> edges = {0,       0,        one,          one - normal, one + normal,
                                          one + 1, infinity, infinity - 1, format.nan(), 1,
                                          normal,  one - 1};
  return edges[choice % edges.size()] | (random % 2 == 0 ? 0 : top);
}

Cell Inputs::draw(const Cell& blank, uint64_t key) const {
  const uint64_t random = scramble(seed, key);
  const Style chosen = chosen_style();
  if (blank.sort == Sort::none || blank.sort == Sort::boolean)
    return blank.with_bits(random & low_mask(blank.width));
  if (chosen == Style::edges && scramble(random, 1) % 3 != 0) {
    return blank.with_bits(edge_value(blank.sort, blank.width, random));
  }
  if (blank.sort == Sort::floating)
    return blank.with_bits(encode_float(draw_float(chosen, seed, random), blank.width));
  return blank.with_bits(draw_integer(chosen, seed, random) & low_mask(blank.width));
}

}  // namespace satura
