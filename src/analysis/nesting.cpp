#include "analysis/nesting.h"

namespace satura {

Nesting::Nesting(const Body& body) : body_(&body), places_(body.size()) {
  Place inside;
  for (const Value value : body.values()) {
    const Op op = body[value].op;
    if (has(op, kArm) || op == Op::end) inside = places_[inside.region];
    places_[value] = inside;
    if (has(op, kOpens | kArm)) inside = {value, op == Op::loop ? value : inside.loop};
  }
}

}  // namespace satura
