// A set of up to 16 named bits. Sets with different tags do not mix.
#pragma once

#include <cstdint>

namespace satura {

template <class Tag>
class BitSet {
 public:
  constexpr BitSet() = default;
  constexpr explicit BitSet(unsigned bits) : bits_(static_cast<uint16_t>(bits)) {}

  constexpr uint16_t bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool has(BitSet all) const { return (bits_ & all.bits_) == all.bits_; }
  constexpr bool has_any(BitSet any) const { return (bits_ & any.bits_) != 0; }
  constexpr bool has_only(BitSet allowed) const { return allowed.has(*this); }
  constexpr BitSet operator|(BitSet other) const { return BitSet(bits_ | other.bits_); }
  constexpr BitSet operator&(BitSet other) const { return BitSet(bits_ & other.bits_); }
  constexpr BitSet operator-(BitSet other) const { return BitSet(bits_ & ~other.bits_); }
  constexpr void operator|=(BitSet other) { bits_ |= other.bits_; }
  constexpr void operator-=(BitSet other) { *this = *this - other; }
  constexpr bool operator==(const BitSet&) const = default;

 private:
  uint16_t bits_ = 0;
};

}  // namespace satura
