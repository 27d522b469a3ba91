#include "ir/stages.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "ir/spirv_names.h"
#include "support/error.h"
#include "support/invalid_options.h"

namespace satura {
namespace {

enum Stage : uint8_t { kVertex, kControl, kEvaluation, kGeometry, kTask, kMesh, kFragment, kOther };

Stage stage_of(uint32_t model) {
  switch (model) {
    case spv::ExecutionModelVertex: return kVertex;
    case spv::ExecutionModelTessellationControl: return kControl;
    case spv::ExecutionModelTessellationEvaluation: return kEvaluation;
    case spv::ExecutionModelGeometry: return kGeometry;
    case spv::ExecutionModelTaskNV:
    case spv::ExecutionModelTaskEXT: return kTask;
    case spv::ExecutionModelMeshNV:
    case spv::ExecutionModelMeshEXT: return kMesh;
    case spv::ExecutionModelFragment: return kFragment;
    default: return kOther;
  }
}

bool can_follow(Stage later, Stage earlier) {
  switch (later) {
    case kControl: return earlier == kVertex;
    case kEvaluation: return earlier == kControl;
    case kGeometry: return earlier == kVertex || earlier == kEvaluation;
    case kMesh: return earlier == kTask;
    case kFragment: return earlier != kControl && earlier != kTask && earlier != kFragment;
    default: return false;
  }
}

}  // namespace

std::string_view stage_name(uint32_t model) {
  constexpr std::array<std::string_view, kOther + 1> kNames = {
      "vertex", "tessellation control", "tessellation evaluation", "geometry", "task", "mesh", "fragment",
      ""};
  return kNames[stage_of(model)];
}

std::vector<size_t> order_stages(std::span<const Module> modules, std::span<const std::string> names) {
  if (modules.empty()) fail<InvalidOptions>("a pipeline needs at least one stage");
  const auto model = [&](size_t i) { return modules[i].entry_points[0].model; };
  for (size_t i = 0; i < modules.size(); ++i) {
    if (const size_t count = modules[i].entry_points.size(); count != 1)
      fail<InvalidOptions>("{}: a stage needs one entry point, but this has {}", names[i], count);
    if (stage_of(model(i)) == kOther)
      fail<InvalidOptions>("{}: it is no stage of a graphics pipeline", names[i]);
  }
  std::vector<size_t> order(modules.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::stable_sort(order, {}, [&](size_t i) { return stage_of(model(i)); });
  for (size_t i = 1; i < order.size(); ++i) {
    const size_t earlier = order[i - 1], later = order[i];
    if (!can_follow(stage_of(model(later)), stage_of(model(earlier)))) {
      fail<InvalidOptions>("the {} stage {} cannot follow the {} stage {}", stage_name(model(later)),
                           names[later], stage_name(model(earlier)), names[earlier]);
    }
  }
  return order;
}

}  // namespace satura
