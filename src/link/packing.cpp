#include "link/packing.h"

#include <algorithm>
#include <map>
#include <set>

namespace satura::linker {
namespace {

using LaneList = std::vector<OutputLane>;

// Calls `visit(output, its live lanes)` for each of the cluster's outputs that has any.
template <class Visit>
void for_each_live(const Boundary& boundary, const Cluster& cluster, Visit visit) {
  for (const uint32_t number : cluster.outputs) {
    const VaryingVariable& variable = boundary.producer.interface.variables[number];
    for (uint32_t output = variable.first; output < variable.past; ++output) {
      LaneList lanes;
      for (uint32_t lane = 0; lane < 4; ++lane) {
        if (boundary.fate({output, lane}).kind == Fate::live) lanes.push_back({output, lane});
      }
      if (!lanes.empty()) visit(output, std::move(lanes));
    }
  }
}

// First fit, the widest first, into as few bins as hold all lanes. A vector is split only if it fits none:
// vec3, vec3 and vec2 become two bins, each with a vec3 and half of the vec2.
std::vector<LaneList> fill_bins(std::vector<LaneList> vectors, size_t capacity) {
  size_t total = 0;
  for (const LaneList& lanes : vectors) total += lanes.size();
  std::vector<LaneList> bins((total + capacity - 1) / capacity);
  const auto place = [&](std::span<const OutputLane> lanes) {
    const auto bin = std::ranges::find_if(
        bins, [&](const LaneList& held) { return held.size() + lanes.size() <= capacity; });
    if (bin == bins.end()) return false;
    bin->insert(bin->end(), lanes.begin(), lanes.end());
    return true;
  };
  std::ranges::stable_sort(vectors, std::greater(), [](const LaneList& lanes) { return lanes.size(); });
  LaneList rest;
  for (const LaneList& lanes : vectors) {
    // Three or four lanes of 64 bits take two locations.
    for (size_t first = 0; first < lanes.size(); first += capacity) {
      const auto part = std::span(lanes).subspan(first, std::min(capacity, lanes.size() - first));
      if (!place(part)) rest.insert(rest.end(), part.begin(), part.end());
    }
  }
  for (const OutputLane& lane : rest) place({&lane, 1});
  return bins;
}

class Packer {
 public:
  explicit Packer(const Boundary& boundary)
      : boundary_(boundary), outputs_(boundary.producer.interface.varyings) {}

  std::optional<Layout> run() {
    fill_carriers();
    keep_whole_clusters();
    number_locations();
    uint32_t old_end = 0;
    bool gains = !layout_.carriers.empty();
    for (size_t i = 0; i < boundary_.clusters.size(); ++i) {
      old_end = std::max(old_end, boundary_.clusters[i].last.location() + 1);
      gains |= layout_.kept_at[i] != boundary_.clusters[i].first.location();
    }
    // Lanes that shared a location may differ in precision, and patches may have had locations of their own.
    const bool grows = !taken_.empty() && *taken_.rbegin() >= old_end;
    return gains && !grows ? std::optional(std::move(layout_)) : std::nullopt;
  }

 private:
  void fill_carriers() {
    std::map<LaneClass, std::vector<LaneList>> by_class;
    for (const Cluster& cluster : boundary_.clusters) {
      if (cluster.is_rigid) continue;
      for_each_live(boundary_, cluster, [&](uint32_t output, LaneList lanes) {
        by_class[boundary_.classes[output]].push_back(std::move(lanes));
      });
    }
    for (auto& [lane_class, vectors] : by_class) {
      const size_t capacity = 4 / outputs_[vectors[0][0].varying].lane_width;
      for (LaneList& lanes : fill_bins(std::move(vectors), capacity)) {
        const VaryingSlot slot = outputs_[lanes[0].varying].slot_of(lanes[0].lane);
        layout_.carriers.push_back({std::move(lanes), slot});
      }
    }
  }

  // Those whose carriers would only be their old locations again.
  void keep_whole_clusters() {
    for (const Cluster& cluster : boundary_.clusters) {
      const auto is_inside = [&](OutputLane at) {
        return std::ranges::count(cluster.outputs, outputs_[at.varying].variable) != 0;
      };
      const auto touches = [&](const Carrier& carrier) {
        return std::ranges::any_of(carrier.lanes, is_inside);
      };
      const auto is_mixed = [&](const Carrier& carrier) {
        return touches(carrier) && !std::ranges::all_of(carrier.lanes, is_inside);
      };
      const bool stays =
          cluster.is_rigid ||
          (cluster.is_full && std::ranges::none_of(layout_.carriers, is_mixed) &&
           std::cmp_equal(std::ranges::count_if(layout_.carriers, touches), length_of(cluster)));
      if (stays) std::erase_if(layout_.carriers, touches);
      layout_.kept_at.push_back(stays ? std::optional(cluster.first.location()) : std::nullopt);
    }
  }

  static uint32_t length_of(const Cluster& cluster) {
    return cluster.last.location() - cluster.first.location() + 1;
  }

  uint32_t take(uint32_t first, uint32_t length) {
    while (taken_.lower_bound(first) != taken_.lower_bound(first + length)) ++first;
    for (uint32_t i = 0; i < length; ++i) taken_.insert(first + i);
    return first;
  }

  // In the old order, around what is pinned.
  void number_locations() {
    std::multimap<uint32_t, std::function<void()>> in_order;
    for (size_t i = 0; i < boundary_.clusters.size(); ++i) {
      const Cluster& cluster = boundary_.clusters[i];
      for (uint32_t n = 0; cluster.is_pinned && n < length_of(cluster); ++n)
        taken_.insert(cluster.first.location() + n);
      if (layout_.kept_at[i] && !cluster.is_pinned)
        in_order.emplace(cluster.first.offset, [&, i] { layout_.kept_at[i] = take(0, length_of(cluster)); });
    }
    for (Carrier& carrier : layout_.carriers)
      in_order.emplace(carrier.slot.offset, [&] { carrier.slot.offset = 4 * take(0, 1); });
    for (const auto& [offset, number] : in_order) number();
  }

  const Boundary& boundary_;
  const std::vector<Varying>& outputs_;
  Layout layout_;
  std::set<uint32_t> taken_;
};

}  // namespace

Layout keep_locations(const Boundary& boundary) {
  Layout layout;
  for (const Cluster& cluster : boundary.clusters) {
    const bool stays = cluster.is_rigid || cluster.is_full;
    layout.kept_at.push_back(stays ? std::optional(cluster.first.location()) : std::nullopt);
    if (stays) continue;
    for_each_live(boundary, cluster, [&](uint32_t output, const LaneList& live) {
      Carrier& carrier =
          layout.carriers.emplace_back(Carrier{.slot = boundary.producer.interface.varyings[output].slot});
      for (uint32_t lane = 0; lane <= live.back().lane; ++lane) carrier.lanes.push_back({output, lane});
    });
  }
  return layout;
}

std::optional<Layout> pack(const Boundary& boundary) { return Packer(boundary).run(); }

}  // namespace satura::linker
