#include "support/bits.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace satura {
namespace {

// Both directions work on bits, so that the host's rounding mode and denormal handling cannot matter.
struct Layout {
  int fraction_bits, exponent_bits;
  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  uint64_t infinity() const { return low_mask(exponent_bits) << fraction_bits; }
};

constexpr Layout kDouble{52, 11};
Layout layout_of(uint32_t bits) { return bits == 16 ? Layout{10, 5} : Layout{23, 8}; }

}  // namespace

double decode_float(uint64_t word, uint32_t bits) {
  if (bits == 64) return std::bit_cast<double>(word);
  // No mode of the host touches a normal number.
  if (const auto single = std::bit_cast<float>(static_cast<uint32_t>(word));
      bits == 32 && std::isnormal(single))
    return single;
  const Layout from = layout_of(bits);
  const uint64_t sign = (word >> (bits - 1)) << 63;
  const uint64_t magnitude = word & low_mask(bits - 1);
  const int widen = kDouble.fraction_bits - from.fraction_bits;
  if (magnitude == 0) return std::bit_cast<double>(sign);
  if (magnitude >= from.infinity())
    return std::bit_cast<double>(sign | kDouble.infinity() | magnitude << widen);

  const int normalize = std::max(0, from.fraction_bits + 1 - static_cast<int>(std::bit_width(magnitude)));
  const auto rebias = static_cast<uint64_t>(kDouble.bias() - from.bias() - normalize);
  return std::bit_cast<double>(sign |
                               ((magnitude << (widen + normalize)) + (rebias << kDouble.fraction_bits)));
}

uint64_t encode_float(double value, uint32_t bits) {
  const auto word = std::bit_cast<uint64_t>(value);
  if (bits == 64) return word;
  const Layout to = layout_of(bits);
  const uint64_t sign = (word >> 63) << (bits - 1);
  const uint64_t magnitude = word & low_mask(63);
  if (magnitude > kDouble.infinity()) return sign | to.infinity() | uint64_t{1} << (to.fraction_bits - 1);

  const int exponent = static_cast<int>(magnitude >> kDouble.fraction_bits) - kDouble.bias() + to.bias();
  const int dropped = kDouble.fraction_bits - to.fraction_bits + std::max(0, 1 - exponent);
  if (dropped > 54) return sign;
  const uint64_t significand = (magnitude & low_mask(kDouble.fraction_bits)) | uint64_t{1}
                                                                                   << kDouble.fraction_bits;
  const uint64_t rounded = (significand + low_mask(dropped - 1) + ((significand >> dropped) & 1)) >> dropped;
  // The significand's leading one carries into the exponent field.
  const uint64_t result = (static_cast<uint64_t>(std::max(0, exponent - 1)) << to.fraction_bits) + rounded;
  return sign | std::min(result, to.infinity());
}

}  // namespace satura
