#include "analysis/neighbours.h"

#include "ir/opaque_types.h"

namespace satura {

Table<Value, uint8_t> find_read_by_neighbours(const Module& module, const Body& body) {
  Table<Value, uint8_t> is_read(body.size());
  const auto mark_operands = [&](const Inst& user) {
    // Neighbours read an image's coordinates, not the image.
    for (const Value arg : user.args()) {
      if (!body[arg].is_pinned() && !is_pointer_or_handle(module.types[body[arg].type])) is_read[arg] = 1;
    }
  };
  Value last;
  for (const Value value : body.landmarks()) {
    if (!module.declared_effects(body[value]).has(effect::kReadsNeighbours)) continue;
    mark_operands(body[value]);
    last = value;
  }
  for (Value value = last; value; value = value.previous()) {
    if (is_read[value] != 0) mark_operands(body[value]);
  }
  return is_read;
}

}  // namespace satura
