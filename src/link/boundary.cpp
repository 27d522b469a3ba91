#include "link/boundary.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "ir/spirv_names.h"
#include "ir/stages.h"
#include "ir/type_name.h"
#include "ir/variables.h"
#include "support/bits.h"
#include "support/disjoint_sets.h"
#include "support/error.h"

namespace satura::linker {
namespace {

uint32_t kind_of(const Carried& decoration) { return decoration.operands[0].word; }

bool is_interpolation(uint32_t decoration) {
  return decoration == spv::DecorationFlat || decoration == spv::DecorationNoPerspective ||
         decoration == spv::DecorationCentroid || decoration == spv::DecorationSample;
}

// Of the decorations that a new variable takes over, or may do without.
bool is_understood(const Carried& decoration) {
  switch (kind_of(decoration)) {
    case spv::DecorationLocation:
    case spv::DecorationComponent:
    case spv::DecorationRelaxedPrecision:
    case spv::DecorationInvariant:
    case spv::DecorationPatch:
    case spv::DecorationPerPrimitiveEXT:
    case spv::DecorationPerVertexKHR:
    case spv::DecorationXfbBuffer:
    case spv::DecorationXfbStride: return true;
    case spv::DecorationStream: return decoration.operands.back().word == 0;
    default: return is_interpolation(kind_of(decoration));
  }
}

// "f32x3 `normal`"
std::string describe(const Side& side, const Varying& varying) {
  return format("{}{}", describe(side.module.types, varying.type),
                varying.name.empty() ? "" : format(" `{}`", varying.name));
}

class Matcher {
 public:
  explicit Matcher(Boundary& boundary)
      : boundary_(boundary),
        producer_(boundary.producer),
        consumer_(boundary.consumer),
        outputs_(producer_.interface.varyings),
        inputs_(consumer_.interface.varyings) {}

  void run() {
    keep_sample_shading();
    match();
    find_live_lanes();
    find_constants_and_repeats();
    find_clusters();
  }

 private:
  bool is_rigid(const Side& side, uint32_t number) const {
    const VaryingVariable& variable = side.interface.variables[number];
    const VariableUse& use = side.uses.variables[number];
    return is_pinned(side, number) || use.escapes ||
           std::ranges::any_of(varyings_of(side, variable), [&](const Varying& varying) {
             return is_captured(varying) || !std::ranges::all_of(varying.decorations, is_understood);
           });
  }

  // Whether its lanes cannot be taken apart, though it can go as a whole.
  static bool is_indivisible(const Side& side, uint32_t number) {
    return side.uses.variables[number].is_dynamic ||
           std::ranges::any_of(
               varyings_of(side, side.interface.variables[number]),
               [&](const Varying& varying) { return !side.module.allows_arithmetic(varying.type); });
  }

  // The members of a block may have the locations, and another variable may have the same block.
  static bool is_pinned(const Side& side, uint32_t number) {
    const auto block_of = [&](Global global) {
      return innermost_element(side.module.types,
                               side.module.types[side.module.globals[global].type].element);
    };
    const Global own = side.interface.variables[number].global;
    if (side.module.globals[own].is_kept ||
        side.module.has_capability(spv::CapabilityGeometryShaderPassthroughNV))
      return true;
    return any_member_has_decoration(side.module.types[block_of(own)].annotations, spv::DecorationLocation) &&
           std::ranges::any_of(side.stage.entry().interface, [&](Global other) {
             const uint32_t storage = side.module.types[side.module.globals[other].type].storage;
             return other != own && block_of(other) == block_of(own) &&
                    (storage == spv::StorageClassInput || storage == spv::StorageClassOutput);
           });
  }

  static std::span<const Varying> varyings_of(const Side& side, const VaryingVariable& variable) {
    return std::span(side.interface.varyings).subspan(variable.first, variable.past - variable.first);
  }

  bool is_read(uint32_t input) const {
    return std::ranges::any_of(consumer_.uses.lanes[input], &LaneUse::is_read);
  }

  // An input with `Sample` runs the shader once a sample, so one lane of one stays, whatever it holds.
  void keep_sample_shading() {
    if (consumer_.stage.entry().model != spv::ExecutionModelFragment) return;
    for (uint32_t i = 0; i < inputs_.size(); ++i) {
      if (!has_decoration(inputs_[i].decorations, spv::DecorationSample) || inputs_[i].slot.is_built_in())
        continue;
      if (!sampled_ || (!is_read(sampled_->varying) && is_read(i))) sampled_ = {i, 0};
    }
    if (!sampled_) return;
    auto& lanes = consumer_.uses.lanes[sampled_->varying];
    sampled_->lane =
        static_cast<uint32_t>(std::ranges::find_if(lanes, &LaneUse::is_read) - lanes.begin()) % 4;
    lanes[sampled_->lane].is_read = true;
  }

  [[noreturn]] void fail_to_match(const Varying& input, const Varying* output) const {
    const auto place = [](VaryingSlot slot) {
      return format("location {}{}{}", slot.location(),
                    slot.component() == 0 ? "" : format(", component {}", slot.component()),
                    slot.space == VaryingSlot::per_patch ? " of the patch" : "");
    };
    const std::string written = output == nullptr ? "nothing there"
                                : output->slot == input.slot
                                    ? describe(producer_, *output)
                                    : format("{} from {}", describe(producer_, *output), place(output->slot));
    fail("the stages do not match at {}: the {} stage {} reads {}, but the {} stage {} writes {}",
         place(input.slot), stage_name(consumer_.stage.entry().model), consumer_.stage.name,
         describe(consumer_, input), stage_name(producer_.stage.entry().model), producer_.stage.name,
         written);
  }

  bool fits(const Varying& input, const Varying& output) const {
    const TypeInfo& read = consumer_.module.types[input.type];
    const TypeInfo& written = producer_.module.types[output.type];
    const auto is_per_primitive = [](const Varying& varying) {
      return has_decoration(varying.decorations, spv::DecorationPerPrimitiveEXT);
    };
    return input.slot == output.slot && read.sort == written.sort && read.bits == written.bits &&
           read.is_signed == written.is_signed && read.lanes <= written.lanes &&
           is_per_primitive(input) == is_per_primitive(output);
  }

  // An input that nothing writes is no mistake if it can go.
  void match() {
    for (uint32_t i = 0; i < inputs_.size(); ++i) {
      const Varying& input = inputs_[i];
      if (input.slot.is_built_in()) continue;
      const auto output = std::ranges::find_if(outputs_, [&](const Varying& candidate) {
        return candidate.slot < input.slot_of(input.lanes) && input.slot < candidate.slot_of(candidate.lanes);
      });
      if (output == outputs_.end()) {
        if (is_read(i) || is_rigid(consumer_, input.variable)) fail_to_match(input, nullptr);
        continue;
      }
      if (!fits(input, *output)) fail_to_match(input, &*output);
      const auto number = static_cast<uint32_t>(output - outputs_.begin());
      boundary_.output_of[i] = number;
      boundary_.input_of[number] = i;
      boundary_.classes[number] = class_of(*output, input);
    }
  }

  static Type first_array_like(const Side& side, const Varying& varying) {
    const Type own = side.interface.variables[varying.variable].per_vertex;
    for (const VaryingVariable& other : side.interface.variables) {
      if (own && other.per_vertex &&
          side.module.types[other.per_vertex].length == side.module.types[own].length)
        return other.per_vertex;
    }
    return {};
  }

  // Only the fragment stage's interpolation counts, and translators want it on both sides.
  LaneClass class_of(const Varying& output, const Varying& input) const {
    LaneClass result{.scalar = producer_.module.types[output.type].scalar,
                     .output_array = first_array_like(producer_, output),
                     .input_array = first_array_like(consumer_, input)};
    for (const auto& [varying, notes] : {std::pair(&output, &result.of_output), {&input, &result.of_input}}) {
      for (const Carried& note : varying->decorations) {
        const uint32_t kind = kind_of(note);
        if (is_interpolation(kind)) {
          if (varying != &input || consumer_.stage.entry().model != spv::ExecutionModelFragment) continue;
          if (kind != spv::DecorationSample ||
              producer_.module.has_capability(spv::CapabilitySampleRateShading))
            result.of_output.push_back(note);
        }
        if (kind != spv::DecorationLocation && kind != spv::DecorationComponent &&
            kind != spv::DecorationXfbBuffer && kind != spv::DecorationXfbStride)
          notes->push_back(note);
      }
    }
    for (Annotations* notes : {&result.of_output, &result.of_input}) {
      std::ranges::sort(*notes);
      notes->erase(std::unique(notes->begin(), notes->end()), notes->end());
    }
    return result;
  }

  void find_live_lanes() {
    for (uint32_t i = 0; i < inputs_.size(); ++i) {
      const std::optional<uint32_t> output = boundary_.output_of[i];
      for (uint32_t lane = 0; output && lane < inputs_[i].lanes; ++lane) {
        if (!consumer_.uses.lanes[i][lane].is_read) continue;
        boundary_.fates[*output][lane].kind = Fate::live;
        const uint32_t variable = inputs_[i].variable;
        if (!is_rigid(consumer_, variable) && !is_indivisible(consumer_, variable) &&
            std::ranges::all_of(outputs_[*output].decorations, is_understood_or_captured) &&
            !producer_.uses.lanes[*output][lane].has_unknown_stores && sampled_ != OutputLane{i, lane})
          replaceable_.push_back({*output, lane});
      }
    }
  }

  static bool is_understood_or_captured(const Carried& note) {
    return is_understood(note) || kind_of(note) == spv::DecorationOffset;
  }

  // A lane that nothing writes is undefined, and may be zero.
  std::optional<uint64_t> constant_in(OutputLane at, const LaneUse& use) const {
    const uint64_t bits = use.stores.empty() ? 0 : use.stores[0].bits;
    if (!std::ranges::all_of(use.stores,
                             [&](const LaneStore& store) { return !store.source && store.bits == bits; }))
      return std::nullopt;
    // Interpolation makes a NaN of an infinity.
    const TypeInfo& type = producer_.module.types[outputs_[at.varying].type];
    const bool is_odd = type.sort == Sort::floating && !std::isfinite(decode_float(bits, type.bits));
    return is_odd ? std::nullopt : std::optional(bits);
  }

  void find_constants_and_repeats() {
    const auto use_of = [&](OutputLane at) -> const LaneUse& {
      return producer_.uses.lanes[at.varying][at.lane];
    };
    // The stage may return between two stores, so the earlier one stands for the later.
    std::ranges::stable_sort(replaceable_, {}, [&](OutputLane at) { return use_of(at).first_store; });
    std::map<std::pair<LaneClass, std::vector<LaneStore>>, OutputLane> originals;
    for (const OutputLane at : replaceable_) {
      Fate& fate = boundary_.fates[at.varying][at.lane];
      const LaneUse& use = use_of(at);
      if (const auto bits = constant_in(at, use)) {
        fate = {.kind = Fate::constant, .bits = *bits};
      } else if (use.stores.size() == 1 || std::ranges::count(use.stores, 0U, &LaneStore::stretch) == 0) {
        const auto [original, is_new] =
            originals.try_emplace({boundary_.classes[at.varying], use.stores}, at);
        if (!is_new) fate = {.kind = Fate::repeated, .original = original->second};
      }
    }
  }

  void find_clusters() {
    const auto output_count = static_cast<uint32_t>(producer_.interface.variables.size());
    DisjointSets sets(output_count + consumer_.interface.variables.size());
    std::map<std::pair<uint32_t, uint32_t>, uint32_t> owners;  // By space and location.
    const auto for_each_varying = [&](auto visit) {
      for (const auto& [side, base] : {std::pair(&producer_, 0U), {&consumer_, output_count}}) {
        for (uint32_t i = 0; i < side->interface.varyings.size(); ++i) {
          const Varying& varying = side->interface.varyings[i];
          VaryingSlot last = varying.slot_of(varying.lanes);
          --last.offset;
          if (!varying.slot.is_built_in()) visit(*side, i, base + varying.variable, varying.slot, last);
        }
      }
    };
    for_each_varying([&](const Side&, uint32_t, uint32_t node, VaryingSlot first, VaryingSlot last) {
      for (const uint32_t location : {first.location(), last.location()})
        sets.unite(node, owners.try_emplace({first.space, location}, node).first->second);
    });
    std::map<uint32_t, Cluster> clusters;
    for_each_varying([&](const Side& side, uint32_t i, uint32_t node, VaryingSlot first, VaryingSlot last) {
      Cluster& cluster =
          clusters.try_emplace(sets.find(node), Cluster{.first = first, .last = last}).first->second;
      cluster.first = std::min(cluster.first, first);
      cluster.last = std::max(cluster.last, last);
      add_to(cluster, side, i);
    });
    for (auto& [root, cluster] : clusters) {
      check_rigid(cluster);
      boundary_.clusters.push_back(std::move(cluster));
    }
    std::ranges::sort(boundary_.clusters, {}, &Cluster::first);
  }

  void add_to(Cluster& cluster, const Side& side, uint32_t index) const {
    const bool is_output = &side == &producer_;
    const Varying& varying = side.interface.varyings[index];
    const std::optional<uint32_t> output = is_output ? index : boundary_.output_of[index];
    const auto live = output ? std::ranges::count(boundary_.fates[*output], Fate::live, &Fate::kind) : 0;
    cluster.is_full &= std::cmp_equal(live, varying.lanes);

    const uint32_t number = varying.variable;
    std::vector<uint32_t>& variables = is_output ? cluster.outputs : cluster.inputs;
    if (variables.empty() || variables.back() != number) {
      variables.push_back(number);
      cluster.is_pinned |= is_pinned(side, number);
      cluster.is_rigid |= is_rigid(side, number);
    }
    // An output that its stage reads back becomes private, unless other invocations may read it.
    const bool is_read = side.uses.variables[number].is_read;
    const bool is_shared = is_output && shares_outputs(side.stage.entry().model);
    const bool has_first_value =
        is_shared && !side.module.globals[side.interface.variables[number].global].members.empty();
    cluster.is_rigid |=
        ((live > 0 || is_read) && is_indivisible(side, number)) || (is_shared && is_read) || has_first_value;
  }

  // A rigid variable keeps all its members, so each of them needs an output.
  void check_rigid(const Cluster& cluster) const {
    for (const uint32_t number : cluster.inputs) {
      const VaryingVariable& variable = consumer_.interface.variables[number];
      for (uint32_t i = variable.first; i < variable.past; ++i) {
        if (cluster.is_rigid && consumer_.uses.variables[number].is_read && !boundary_.output_of[i])
          fail_to_match(inputs_[i], nullptr);
      }
    }
  }

  Boundary& boundary_;
  Side &producer_, &consumer_;
  const std::vector<Varying>&outputs_, &inputs_;
  std::optional<OutputLane> sampled_;  // Of the inputs.
  std::vector<OutputLane> replaceable_;
};

}  // namespace

Boundary::Boundary(const Stage& producer_stage, const Stage& consumer_stage)
    : producer(producer_stage, spv::StorageClassOutput),
      consumer(consumer_stage, spv::StorageClassInput),
      output_of(consumer.interface.varyings.size()),
      input_of(producer.interface.varyings.size()),
      classes(input_of.size()),
      fates(input_of.size()) {
  Matcher(*this).run();
}

}  // namespace satura::linker
