#include "analysis/neighbours.h"

#include "ir/opaque_types.h"
#include "ir/spirv_names.h"

namespace satura {

Table<Value, uint8_t> find_read_by_neighbours(const Module& module, const Body& body) {
  Table<Value, uint8_t> is_read(body.size());
  const auto mark_operands = [&](const Inst& user) {
    // Neighbours read an image's coordinates, not the image.
    for (const Value arg : user.args()) {
      if (!body[arg].is_pinned() && !is_pointer_or_handle(module.types[body[arg].type])) is_read[arg] = 1;
    }
  };
  // In a construct, an operand may also arrive by way of a phi or a local, so all that those are given
  // counts.
  const auto passes_values_on = [&](const Inst& inst) {
    if (inst.op != Op::store) return has(inst.op, kEdge);
    const uint32_t storage = module.types[body[inst.arg(0)].type].storage;
    return storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate;
  };
  Value last;
  Value unseen;  // The first instruction of the outermost open construct that has not been looked at.
  size_t depth = 0;
  for (const Value value : body.landmarks()) {
    const Inst& inst = body[value];
    if (has(inst.op, kOpens) && depth++ == 0) unseen = value;
    if (inst.op == Op::end) --depth;
    if (is_terminator(inst.op) || !module.declared_effects(inst).has(effect::kReadsNeighbours)) continue;
    mark_operands(inst);
    last = value;
    for (; depth > 0 && unseen < value; unseen = unseen.next()) {
      if (passes_values_on(body[unseen])) mark_operands(body[unseen]);
    }
  }
  for (Value value = last; value; value = value.previous()) {
    if (is_read[value] != 0) mark_operands(body[value]);
  }
  return is_read;
}

}  // namespace satura
