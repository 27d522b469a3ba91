#include "link/link.h"

#include <algorithm>

#include "ir/spirv_names.h"
#include "link/apply.h"

namespace satura::linker {
namespace {

class Linker {
 public:
  Linker(std::span<const Stage> stages, const LinkOptions& options)
      : stages_(stages), options_(options), live_(stages.size()) {}

  std::vector<LaneHistory> run() {
    const size_t count = stages_.size() - 1;  // Boundary i follows stage i.
    std::vector<uint8_t> is_pending(count, 1);
    // From the last, since more dies backwards than is found constant forwards.
    for (size_t i = count; i > 0;) {
      if (std::exchange(is_pending[--i], 0) == 0) continue;
      const Applied applied = prune(i);
      for (const size_t stage : {i, i + 1}) {
        if (!(stage == i ? applied.changed_producer : applied.changed_consumer)) continue;
        options_.simplify(stage, false);
        if (stage > 0) is_pending[stage - 1] = 1;
        if (stage < count) is_pending[stage] = 1;
      }
      i = count;
    }
    if (options_.packs) pack_all();
    std::ranges::stable_sort(history_, {},
                             [](const LaneHistory& lane) { return std::pair(lane.stage, lane.slot); });
    return std::move(history_);
  }

 private:
  // Each round that changes a stage leaves fewer live lanes or fewer stores, so the rounds end.
  Applied prune(size_t i) {
    const Boundary boundary(stages_[i], stages_[i + 1]);
    if (!live_[i]) start_history(i, boundary);
    std::vector<VaryingSlot> live;
    bool has_replacements = false;
    for (size_t output = 0; output < boundary.fates.size(); ++output) {
      for (uint32_t lane = 0; lane < 4; ++lane) {
        const Fate::Kind fate = boundary.fates[output][lane].kind;
        if (fate == Fate::live) live.push_back(boundary.producer.interface.varyings[output].slot_of(lane));
        has_replacements |= fate >= Fate::constant;
      }
    }
    std::ranges::sort(live);
    const bool drops_built_ins = drop_unread_built_ins(i, boundary);
    Applied applied;
    if (std::exchange(live_[i], live) != live || has_replacements)
      applied = change(i, boundary, keep_locations(boundary));
    applied.changed_producer |= drops_built_ins;
    return applied;
  }

  // Only the last stage before the rasterizer gives its built-ins to the fixed functions.
  bool drop_unread_built_ins(size_t i, const Boundary& boundary) {
    const Side& consumer = boundary.consumer;
    if (consumer.stage.entry().model == spv::ExecutionModelFragment ||
        consumer.module.has_capability(spv::CapabilityGeometryShaderPassthroughNV))
      return false;
    std::vector<uint32_t> unread;
    for (const uint32_t built_in :
         {spv::BuiltInPosition, spv::BuiltInPointSize, spv::BuiltInClipDistance, spv::BuiltInCullDistance})
      unread.push_back(VaryingSlot::first_built_in + built_in);
    for (size_t input = 0; input < consumer.uses.lanes.size(); ++input) {
      if (std::ranges::any_of(consumer.uses.lanes[input], &LaneUse::is_read))
        std::erase(unread, consumer.interface.varyings[input].slot.space);
    }
    Module& module = stages_[i].module;
    const StageInterface& outputs = boundary.producer.interface;
    return !unread.empty() && drop_stores(module, outputs, [&](const Varying& output) {
      return std::ranges::count(unread, output.slot.space) != 0 &&
             !module.globals[outputs.variables[output.variable].global].is_kept;
    });
  }

  void pack_all() {
    std::vector<uint8_t> is_changed(stages_.size());
    for (size_t i = 0; i < stages_.size(); ++i) {
      if (i + 1 < stages_.size()) {
        const Boundary boundary(stages_[i], stages_[i + 1]);
        const std::optional<Layout> layout = pack(boundary);
        const Applied applied = layout ? change(i, boundary, *layout) : Applied();
        is_changed[i] |= applied.changed_producer ? 1 : 0;
        is_changed[i + 1] = applied.changed_consumer ? 1 : 0;
      }
      if (is_changed[i] != 0) options_.simplify(i, true);
    }
  }

  void start_history(size_t i, const Boundary& boundary) {
    const std::vector<Varying>& outputs = boundary.producer.interface.varyings;
    for (uint32_t number = 0; number < outputs.size(); ++number) {
      const Varying& output = outputs[number];
      for (uint32_t lane = 0; lane < output.lanes && !output.slot.is_built_in(); ++lane) {
        history_.push_back({.stage = static_cast<uint32_t>(i),
                            .varying = number,
                            .name = output.name,
                            .slot = output.slot_of(lane),
                            .width = output.lane_width,
                            .now = output.slot_of(lane)});
      }
    }
  }

  Applied change(size_t i, const Boundary& boundary, const Layout& layout) {
    const std::vector<Varying>& outputs = boundary.producer.interface.varyings;
    std::map<VaryingSlot, Fate> fates;
    for (uint32_t output = 0; output < outputs.size(); ++output) {
      for (uint32_t lane = 0; lane < outputs[output].lanes; ++lane)
        fates[outputs[output].slot_of(lane)] = boundary.fate({output, lane});
    }
    Applied applied = apply(boundary, layout);
    for (LaneHistory& lane : history_) {
      if (lane.stage != i || lane.fate == Fate::unused || lane.fate == Fate::constant) continue;
      const Fate& fate = fates[lane.now];
      if (!applied.slots.contains(lane.now)) {
        lane.fate = fate.kind;
        if (fate.kind != Fate::repeated) continue;
        lane.now = outputs[fate.original.varying].slot_of(fate.original.lane);
      }
      lane.now = applied.slots[lane.now];
    }
    return applied;
  }

  std::span<const Stage> stages_;
  const LinkOptions& options_;
  std::vector<std::optional<std::vector<VaryingSlot>>> live_;  // By boundary, as of its last round.
  std::vector<LaneHistory> history_;
};

}  // namespace

std::vector<LaneHistory> link_stages(std::span<const Stage> stages, const LinkOptions& options) {
  return Linker(stages, options).run();
}

}  // namespace satura::linker
