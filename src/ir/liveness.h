// Which instructions a function needs: its effects, and whatever they depend on for data or control.
#pragma once

#include "ir/module.h"
#include "ir/regions.h"

namespace satura {

// Zero for what is dead. The params of a marker are live one by one, so an argument of a live edge may be
// dead. A construct is live if its opening marker is, and then so are its other markers and its terminators.
// A store to a local is live only if something else uses that local.
using Liveness = Table<Value, uint16_t>;

constexpr uint16_t kAllLanes = 0xffff;

// The body keeps the answer until it changes.
Liveness find_live(const Module& module, const Body& body);
// The same lane by lane, with a bit for each. An argument of a live swizzle may be dead too.
Liveness find_live_lanes(const Module& module, const Body& body);

// What becomes of code and declarations that nothing needs.
enum class Unused : uint8_t { keep, drop };

inline Liveness find_needed(const Module& module, const Body& body, Unused unused) {
  return unused == Unused::keep ? Liveness(body.size(), kAllLanes) : find_live(module, body);
}

}  // namespace satura
