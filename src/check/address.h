// Addresses that two modules agree on, whatever their ids and types.
//
// An object, such as a buffer, starts at a hash of what the outside knows it by: its binding, location or
// built-in. Its bytes follow. Objects lie so far apart that a runtime array is as long as the program likes.
#pragma once

#include <cstdint>

namespace satura::check {

using Address = uint64_t;

// An address's two highest bits.
enum class Realm : uint8_t {
  local,   // Undefined at first, and seen by nobody else. It is counted in cells, not in bytes.
  output,  // Undefined at first, and seen when the run ends.
  input,   // Drawn from the inputs, and seen when the run ends.
  shared,  // Drawn from the inputs. Others see and change it wherever they may synchronize.
};

constexpr uint64_t kLargestObject = uint64_t{1} << 35;

constexpr Realm realm_of(Address address) { return static_cast<Realm>(address >> 62); }

// One bit stays clear, so that no offset carries into the realm.
constexpr Address object_address(Realm realm, uint64_t hash) {
  return static_cast<uint64_t>(realm) << 62 | hash >> 11 << 8;
}

// Whether `later` is `earlier`, or lies after it in the same object.
constexpr bool follows(Address later, Address earlier) { return later - earlier < 2 * kLargestObject; }

}  // namespace satura::check
