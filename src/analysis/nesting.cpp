#include "analysis/nesting.h"

#include <algorithm>

namespace satura {

Nesting::Nesting(const Body& body) : body_(&body), places_(body.size()) {
  Place inside;
  auto unplaced = places_.begin();
  for (const Value marker : body.landmarks()) {
    const Op op = body[marker].op;
    if (!is_marker(op)) continue;
    unplaced = std::fill_n(unplaced, places_.begin() + marker.index - unplaced, inside);
    if (!has(op, kOpens)) inside = places_[inside.region];
    *unplaced++ = inside;
    if (op != Op::end) inside = {marker, op == Op::loop ? marker : inside.loop};
  }
}

}  // namespace satura
