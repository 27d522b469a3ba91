#include "check/byte_map.h"

#include <algorithm>

namespace satura::check {
namespace {

// The bytes of a float that may be a little off can be anything.
Certainty certainty_of_bytes(const Cell& cell) {
  return cell.is_exact() ? Certainty::known : std::max(cell.certainty, Certainty::open);
}

Cell byte_of(const Cell& cell, uint64_t i) {
  return {.bits = cell.bits >> (8 * i) & 0xff,
          .sort = Sort::integer,
          .width = 8,
          .certainty = certainty_of_bytes(cell)};
}

}  // namespace

std::map<Address, Cell>::const_iterator ByteMap::first_ending_after(Address address) const {
  const auto later = cells_.lower_bound(address);
  if (later == cells_.begin()) return later;
  const auto earlier = std::prev(later);
  return earlier->first + size_in_bytes(earlier->second) > address ? earlier : later;
}

std::optional<Cell> ByteMap::find(Address address, const Cell& blank) const {
  const auto found = cells_.find(address);
  if (found == cells_.end()) return std::nullopt;
  const Cell& held = found->second;
  if (held.width != blank.width || size_in_bytes(held) != size_in_bytes(blank)) return std::nullopt;
  if (held.sort == blank.sort) return held;
  Cell seen = blank.with_bits(held.bits);
  seen.certainty = certainty_of_bytes(held);
  seen.term = held.term;
  return seen;
}

Cell ByteMap::overlay(Address address, const Cell& base) const {
  if (const std::optional<Cell> whole = find(address, base)) return *whole;
  const Address end = address + size_in_bytes(base);
  Cell mixed = base.with_bits(base.bits);
  uint32_t replaced = 0;
  for (auto held = first_ending_after(address); held != cells_.end() && held->first < end; ++held) {
    const auto& [start, cell] = *held;
    for (Address at = std::max(start, address); at < std::min(start + size_in_bytes(cell), end); ++at) {
      const uint64_t shift = 8 * (at - address);
      mixed.bits = (mixed.bits & ~(uint64_t{0xff} << shift)) | byte_of(cell, at - start).bits << shift;
      ++replaced;
    }
    mixed.certainty = std::max(mixed.certainty, certainty_of_bytes(cell));
  }
  if (replaced == 0) return base;
  if (replaced < size_in_bytes(base)) mixed.certainty = std::max(mixed.certainty, certainty_of_bytes(base));
  return mixed;
}

void ByteMap::put(Address address, const Cell& cell) {
  const Address end = address + size_in_bytes(cell);
  auto next = first_ending_after(address);
  while (next != cells_.end() && next->first < end) {
    const auto [start, cut] = *next;
    next = cells_.erase(next);
    for (Address at = start; at < start + size_in_bytes(cut); ++at) {
      if (at < address || at >= end) cells_.emplace(at, byte_of(cut, at - start));
    }
  }
  cells_.emplace_hint(next, address, cell);
}

}  // namespace satura::check
