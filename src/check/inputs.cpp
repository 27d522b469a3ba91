#include "check/inputs.h"

#include <array>
#include <cmath>

#include "check/address.h"
#include "check/device.h"
#include "check/tape.h"
#include "eval/numbers.h"
#include "support/bits.h"

namespace satura::check {
namespace {

constexpr size_t kEdges = 12;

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

uint64_t draw_in_style(const Inputs& inputs, const Cell& blank, uint64_t key, uint64_t random) {
  const Style style = inputs.chosen_style();
  if (blank.sort == Sort::boolean) return random;
  // An input takes each edge value in turn, so that none is missed by chance. A third of the turns have none.
  constexpr uint64_t kTurns = kEdges * 3 / 2;
  const uint64_t round = inputs.seed / 8, turn = (scramble(key, round / kTurns) % kTurns + round) % kTurns;
  if (style == Style::edges && turn < kEdges)
    return edge_value(blank.sort, blank.width, turn << 8 | random % 256);
  if (blank.sort == Sort::floating) return encode_float(draw_float(style, inputs.seed, random), blank.width);
  return draw_integer(style, inputs.seed, random);
}

// An entry or one of its two neighbours. Seeds differ in how many inputs get one: all, half, or a quarter.
std::optional<uint64_t> draw_from_dictionary(const Inputs& inputs, const Cell& blank, uint64_t random) {
  if (inputs.dictionary == nullptr || random % (1 << (inputs.seed % 3)) != 0) return std::nullopt;
  const auto& [integers, floats] = *inputs.dictionary;
  const uint64_t pick = random >> 16;
  const int step = std::array{0, 0, 1, -1}[(random >> 8) % 4];
  if (blank.sort == Sort::integer && !integers.empty()) return integers[pick % integers.size()] + step;
  if (blank.sort == Sort::floating && !floats.empty())
    return encode_float(floats[pick % floats.size()] * (1 + step * 0x1p-8), blank.width);
  return std::nullopt;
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
    const std::array<uint64_t, kEdges> edges = {0,       1,     ~uint64_t{0}, 2,     top,    top - 1,
                                                top + 1, width, width - 1,    power, -power, power - 1};
    return edges[choice % edges.size()] & low_mask(width);
  }
  const FloatFormat format{.bits = width};
  const uint64_t one = encode_float(1, width), infinity = encode_float(HUGE_VAL, width);
  const uint64_t normal = uint64_t{1} << format.fraction_bits();
  const std::array<uint64_t, kEdges> edges = {0,       0,        one,          one - normal, one + normal,
                                              one + 1, infinity, infinity - 1, format.nan(), 1,
                                              normal,  one - 1};
  return edges[choice % edges.size()] | (random % 2 == 0 ? 0 : top);
}

Cell Inputs::draw(const Cell& blank, uint64_t key) const {
  const uint64_t random = scramble(seed, key);
  // A handle can be anything, and a pointer leads to a buffer of its own.
  if (blank.sort == Sort::none) return blank.with_bits(object_address(Realm::shared, random));
  const std::optional<uint64_t> listed = draw_from_dictionary(*this, blank, scramble(random, 2));
  return choose(
      blank.with_bits((listed ? *listed : draw_in_style(*this, blank, key, random)) & low_mask(blank.width)),
      key);
}

Cell Inputs::choose(Cell usual, uint64_t key) const {
  if (const auto found = overrides.find(key); found != overrides.end())
    usual.bits = found->second & low_mask(usual.width);
  if (tape != nullptr) usual.term = tape->add_input(key);
  if (device != nullptr) device->add_input(key, usual);
  return usual;
}

}  // namespace satura::check
