#include "analysis/uniformity.h"

#include <algorithm>

#include "analysis/pointers.h"
#include "ir/spirv_names.h"

namespace satura {

bool is_uniform_source(const Module& module, const Body& body, Value value) {
  constexpr int kMostMembers = 4;
  for (int depth = 0; depth < kMostMembers && body[value].op == Op::extract; ++depth)
    value = body[value].arg(0);
  const Inst& inst = body[value];
  if (inst.op != Op::load) return is_leaf(inst.op);
  const Inst& pointer = body[inst.arg(0)];
  const uint32_t storage = module.types[pointer.type].storage;
  return (storage == spv::StorageClassUniform || storage == spv::StorageClassPushConstant) &&
         is_read_only(module, body, inst.arg(0)) &&
         std::ranges::all_of(pointer.args(), [&](Value arg) { return is_leaf(body[arg].op); });
}

}  // namespace satura
