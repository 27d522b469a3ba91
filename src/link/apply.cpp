#include "link/apply.h"

#include <algorithm>

#include "ir/spirv_names.h"
#include "ir/variables.h"
#include "link/reroute.h"
#include "support/format.h"

namespace satura::linker {
namespace {

void shift_locations(Module& module, Global variable, uint32_t distance) {
  const auto shift = [&](Annotations& notes, uint32_t opcode, size_t position) {
    for (Carried& note : notes) {
      if (note.opcode == opcode && note.operands[position].word == spv::DecorationLocation)
        note.operands.back().word += distance;
    }
  };
  shift(module.globals.edit(variable).annotations, spv::OpDecorate, 0);
  const Type block = innermost_element(module.types, module.types[module.globals[variable].type].element);
  shift(module.types.annotations(block), spv::OpMemberDecorate, 1);
}

// It tells the outputs of a stage from its inputs, which may have had the same members.
std::string_view prefix_of(uint32_t model) {
  switch (model) {
    case spv::ExecutionModelVertex: return "vert_";
    case spv::ExecutionModelTessellationControl: return "tesc_";
    case spv::ExecutionModelTessellationEvaluation: return "tese_";
    case spv::ExecutionModelGeometry: return "geom_";
    default: return "mesh_";
  }
}

class Applier {
 public:
  explicit Applier(const Boundary& boundary)
      : boundary_(boundary),
        producer_(boundary.producer),
        consumer_(boundary.consumer),
        outputs_(producer_.interface.varyings),
        of_outputs_(producer_.interface),
        of_inputs_(consumer_.interface),
        sources_(outputs_.size()) {}

  Applied run(const Layout& layout) {
    for (size_t i = 0; i < boundary_.clusters.size(); ++i) {
      if (const std::optional<uint32_t> location = layout.kept_at[i]) {
        keep(boundary_.clusters[i], *location);
      } else {
        retire(boundary_.clusters[i]);
      }
    }
    for (const Carrier& carrier : layout.carriers) add(carrier);
    route_inputs();
    applied_.changed_producer = std::ranges::count(of_outputs_.is_rerouted, 1) != 0;
    applied_.changed_consumer = std::ranges::count(of_inputs_.is_rerouted, 1) != 0;
    if (applied_.changed_producer) reroute_outputs(producer_, of_outputs_);
    if (applied_.changed_consumer) reroute_inputs(consumer_, of_inputs_);
    return std::move(applied_);
  }

 private:
  void keep(const Cluster& cluster, uint32_t location) {
    const uint32_t distance = location - cluster.first.location();
    for (const uint32_t number : cluster.inputs)
      shift_locations(consumer_.module, consumer_.interface.variables[number].global, distance);
    for (const uint32_t number : cluster.outputs) {
      const VaryingVariable& variable = producer_.interface.variables[number];
      shift_locations(producer_.module, variable.global, distance);
      for (uint32_t output = variable.first; output < variable.past; ++output) {
        for (uint32_t lane = 0; lane < outputs_[output].lanes; ++lane) {
          const VaryingSlot slot = outputs_[output].slot_of(lane);
          applied_.slots[slot] = {slot.space, slot.offset + 4 * distance};
          if (const std::optional<uint32_t> input = boundary_.input_of[output]) {
            const Varying& own = consumer_.interface.varyings[*input];
            sources_[output][lane] = {
                Port{consumer_.interface.variables[own.variable].global, own.path, own.type}, lane};
          }
        }
      }
    }
  }

  void retire(const Cluster& cluster) {
    for (const uint32_t number : cluster.outputs)
      of_outputs_.is_retired[number] = of_outputs_.is_rerouted[number] = 1;
    for (const uint32_t number : cluster.inputs)
      of_inputs_.is_retired[number] = of_inputs_.is_rerouted[number] = 1;
  }

  // GLSL ES matches varyings by name, so both stages get the same: "vert_uv_fog" for `uv` and `light.fog`.
  std::string name_of(const Carrier& carrier) {
    const std::string_view prefix = prefix_of(producer_.stage.entry().model);
    const Varying* previous = nullptr;
    std::string name;
    for (const OutputLane at : carrier.lanes) {
      const Varying& output = outputs_[at.varying];
      if (std::exchange(previous, &output) == &output) continue;
      std::string_view part = output.name;
      part.remove_prefix(part.rfind('.') + 1);
      if (part.starts_with(prefix)) part.remove_prefix(prefix.size());
      for (const char letter : format("{}_", part)) {
        const bool is_plain =
            (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
        if (is_plain || (!name.empty() && name.back() != '_')) name += is_plain ? letter : '_';
      }
    }
    if (name.empty()) return name;
    name.pop_back();
    const uint32_t repeats = names_[name]++;
    return format("{}{}{}", prefix, name, repeats == 0 ? "" : format("_{}", repeats + 1));
  }

  static Port declare(const Side& side, const Varying& like, const Carrier& carrier, Annotations notes,
                      const std::string& name) {
    Module& module = side.module;
    const VaryingVariable& old = side.interface.variables[like.variable];
    const Type type = module.types.with_lanes(like.type, static_cast<uint32_t>(carrier.lanes.size()));
    set_decoration(notes, spv::DecorationLocation, carrier.slot.location());
    if (carrier.slot.component() != 0)
      set_decoration(notes, spv::DecorationComponent, carrier.slot.component());
    set_name(notes, name);
    const Global variable = add_variable_like(
        module, old.global, old.per_vertex ? array_like(module.types, old.per_vertex, type) : type,
        std::move(notes));
    return {.variable = variable, .type = type};
  }

  void add(const Carrier& carrier) {
    const uint32_t first = carrier.lanes[0].varying;
    const Varying& output = outputs_[first];
    const Varying& input = consumer_.interface.varyings[boundary_.input_of[first].value_or(0)];
    // A variable that only loses lanes keeps its names.
    const bool is_trimmed =
        output.path.empty() && input.path.empty() && carrier.lanes[0].lane == 0 &&
        std::ranges::all_of(carrier.lanes, [&](OutputLane at) { return at.varying == first; });
    const std::string name = is_trimmed ? "" : name_of(carrier);
    const LaneClass& lane_class = boundary_.classes[first];
    const Port out =
        declare(producer_, output, carrier, lane_class.of_output, is_trimmed ? output.name : name);
    const Port in = declare(consumer_, input, carrier, lane_class.of_input, is_trimmed ? input.name : name);
    for (uint32_t lane = 0; lane < carrier.lanes.size(); ++lane) {
      const OutputLane at = carrier.lanes[lane];
      if (boundary_.fate(at).kind != Fate::live) continue;
      of_outputs_.routes[at.varying][at.lane] = {out, lane};
      sources_[at.varying][at.lane] = {in, lane};
      applied_.slots[outputs_[at.varying].slot_of(at.lane)] = {
          carrier.slot.space, carrier.slot.offset + lane * output.lane_width};
    }
  }

  void route_inputs() {
    for (size_t input = 0; input < boundary_.output_of.size(); ++input) {
      const std::optional<uint32_t> output = boundary_.output_of[input];
      for (uint32_t lane = 0; output && lane < 4; ++lane) {
        const Fate& fate = boundary_.fate({*output, lane});
        Route& route = of_inputs_.routes[input][lane];
        if (fate.kind == Fate::live) route = sources_[*output][lane];
        if (fate.kind == Fate::constant) route.constant = fate.bits;
        if (fate.kind == Fate::repeated) route = sources_[fate.original.varying][fate.original.lane];
        if (fate.kind >= Fate::constant)
          of_inputs_.is_rerouted[consumer_.interface.varyings[input].variable] = 1;
      }
    }
  }

  const Boundary& boundary_;
  const Side &producer_, &consumer_;
  const std::vector<Varying>& outputs_;
  Routing of_outputs_, of_inputs_;
  std::vector<std::array<Route, 4>> sources_;  // By output: where the consumer finds it.
  std::map<std::string, uint32_t> names_;
  Applied applied_;
};

}  // namespace

Applied apply(const Boundary& boundary, const Layout& layout) { return Applier(boundary).run(layout); }

}  // namespace satura::linker
