// A set of named bits. Sets with different tags do not mix.
#pragma once

#include <cstdint>

namespace satura {

// Bytes that need no alignment, so that a set fills what an opcode leaves of a word.
class Bits24 {
 public:
  constexpr explicit Bits24(uint32_t bits)
      : low_(static_cast<uint8_t>(bits)),
        middle_(static_cast<uint8_t>(bits >> 8)),
        high_(static_cast<uint8_t>(bits >> 16)) {}
  constexpr explicit operator uint32_t() const {
    return low_ | uint32_t{middle_} << 8 | uint32_t{high_} << 16;
  }

 private:
  uint8_t low_, middle_, high_;
};

template <class Tag, class Storage = uint16_t>
class BitSet {
 public:
  constexpr BitSet() = default;
  constexpr explicit BitSet(uint32_t bits) : bits_(static_cast<Storage>(bits)) {}

  constexpr uint32_t bits() const { return static_cast<uint32_t>(bits_); }
  constexpr bool empty() const { return bits() == 0; }
  constexpr bool has(BitSet all) const { return (bits() & all.bits()) == all.bits(); }
  constexpr bool has_any(BitSet any) const { return (bits() & any.bits()) != 0; }
  constexpr bool has_only(BitSet allowed) const { return allowed.has(*this); }
  constexpr BitSet operator|(BitSet other) const { return BitSet(bits() | other.bits()); }
  constexpr BitSet operator&(BitSet other) const { return BitSet(bits() & other.bits()); }
  constexpr BitSet operator-(BitSet other) const { return BitSet(bits() & ~other.bits()); }
  constexpr void operator|=(BitSet other) { *this = *this | other; }
  constexpr void operator-=(BitSet other) { *this = *this - other; }
  constexpr bool operator==(const BitSet& other) const { return bits() == other.bits(); }

 private:
  Storage bits_{0};
};

}  // namespace satura
