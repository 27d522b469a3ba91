#include "passes/walk/lane_loads.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "analysis/pointers.h"
#include "ir/spirv_names.h"
#include "support/intern_table.h"

namespace satura {
namespace {

struct Vector {
  std::span<const Value> path;  // The root and the indices that lead to it.
  uint32_t count;
  bool is_in_buffer;
  uint32_t lanes = 0;  // Those that are loaded.

  bool should_widen() const {
    // A buffer's range may end inside the vector, unless the shader reads its last lane anyway.
    if (is_in_buffer && lanes >> (count - 1) == 0) return false;
    // A variable needs no pointer made, so even one lane is no cheaper alone.
    return path.size() == 1 || std::popcount(lanes) > 1;
  }
};

}  // namespace

LaneLoads::LaneLoads(const Module& module, const Body& body, const Liveness& live) {
  using Id = Handle<Vector>;
  Table<Id, Vector> vectors;
  InternTable<Id> by_path;
  std::vector<std::pair<Value, Id>> lane_pointers;
  for (const Value value : body.values()) {
    const Inst& load = body[value];
    if (load.op != Op::load || live[value] == 0 || load.form() || load.flags.has(flag::kOrdered)) continue;
    const Value pointer = load.arg(0);
    std::span<const Value> path = body[pointer].op == Op::access ? body[pointer].args() : load.args();
    const TypeInfo& loaded = module.types[load.type];
    if (!loaded.is_scalar_or_vector() || body[path[0]].op != Op::global ||
        !is_read_only(module, body, pointer))
      continue;

    uint32_t count = loaded.lanes;
    uint32_t lanes = (1U << count) - 1;
    if (loaded.is_scalar()) {
      const std::optional<Lane> lane = lane_at(module, body, pointer);
      if (!lane || !module.allows_arithmetic(load.type)) continue;
      path = path.first(path.size() - 1);
      count = module.types[lane->vector].lanes;
      lanes = 1U << lane->index;
    }
    uint64_t hash = 0;
    for (const Value step : path) hash = hash_mix(hash, step.index + 1);
    Id id = by_path.find(hash, [&](Id known) { return std::ranges::equal(vectors[known].path, path); });
    if (!id) {
      const uint32_t storage = module.types[body[pointer].type].storage;
      const bool is_in_buffer = storage != spv::StorageClassInput && storage != spv::StorageClassPushConstant;
      by_path.insert(hash, id = vectors.add({path, count, is_in_buffer}));
    }
    vectors[id].lanes |= lanes;
    if (loaded.is_scalar()) lane_pointers.emplace_back(pointer, id);
  }
  for (const auto& [pointer, id] : lane_pointers) {
    if (vectors[id].should_widen()) widens_.grow_to(pointer) = 1;
  }
}

}  // namespace satura
