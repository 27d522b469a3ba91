#include "link/reroute.h"

#include <algorithm>

#include "ir/editor.h"
#include "ir/scalar.h"
#include "ir/spirv_names.h"
#include "ir/variables.h"

namespace satura::linker {
namespace {

// Copies one function.
class Rerouter {
 public:
  Rerouter(const Side& side, const Routing& routing, FunctionId id, bool has_outputs)
      : module_(side.module),
        interface_(side.interface),
        routing_(routing),
        edit_(module_, id),
        has_outputs_(has_outputs),
        is_shared_(shares_outputs(side.stage.entry().model)),
        ends_with_outputs_(id == side.stage.entry().function &&
                           side.stage.entry().model != spv::ExecutionModelGeometry) {}

  void run() {
    edit_.run([&](Value value) { return visit(value); });
  }

 private:
  bool visit(Value value) {
    const Inst& inst = edit_.old[value];
    if (has_outputs_ && !is_shared_ && hands_outputs_on(inst)) copy_out();
    const bool is_pointer = inst.op == Op::global || inst.op == Op::access || inst.op == Op::copy;
    if (!is_pointer && inst.op != (has_outputs_ ? Op::store : Op::load)) return false;
    const std::optional<Access> access =
        find_access(module_, edit_.old, interface_, is_pointer ? value : inst.arg(0));
    if (!access || (is_pointer ? routing_.is_retired : routing_.is_rerouted)[access->variable] == 0)
      return false;
    if (!is_pointer) return reroute(value, *access);
    Inst retyped = inst;
    retyped.type = module_.types.pointer(spv::StorageClassPrivate, module_.types[inst.type].element);
    return edit_.replace(value, edit_.body.add(retyped, edit_.copy_of.args(inst)));
  }

  bool hands_outputs_on(const Inst& inst) const {
    if (inst.op != Op::carried) return inst.op == Op::return_ && ends_with_outputs_;
    const uint32_t opcode = module_.forms[inst.form()].inst.opcode;
    return opcode == spv::OpEmitVertex || opcode == spv::OpEmitStreamVertex;
  }

  // A dynamic access is to a variable that is dead as a whole. Returns false if the instruction stays.
  bool reroute(Value value, Access access) {
    const Inst& inst = edit_.old[value];
    if (access.vertex) access.vertex = edit_.copy_of(access.vertex);
    flags_ = inst.flags;
    if (!has_outputs_) {
      if (!access.is_dynamic) edit_.replace(value, gather(access, inst.type));
      return !access.is_dynamic;
    }
    if (is_shared_ && !access.is_dynamic) scatter(access, edit_.copy_of(inst.arg(1)));
    return is_shared_;
  }

  Value point_to(const Port& port, Value vertex, std::optional<uint32_t> lane = {}) {
    Values indices;
    if (vertex) indices.push_back(vertex);
    for (const uint32_t member : port.path) indices.push_back(edit_.number(member));
    const bool takes_lane = lane && module_.types[port.type].lanes > 1;
    if (takes_lane) indices.push_back(edit_.number(*lane));
    return edit_.access(edit_.address_of(port.variable), indices,
                        takes_lane ? module_.types[port.type].scalar : port.type);
  }

  Value load(const Port& port, Value vertex) { return edit_.load(point_to(port, vertex), flags_); }

  // A lane without a value is undefined.
  Value swizzle(Type type, std::span<const ValueLane> sources) {
    Values args;
    LaneMap lanes;
    for (const ValueLane& source : sources) {
      lanes.set(args.size(), source.index);
      args.push_back(source.value ? source.value : edit_.add(Op::undef, module_.types[type].scalar, {}));
    }
    return edit_.add(Op::swizzle, type, args, lanes.bits(), flags_ - flag::kGuarded);
  }

  Access member_of(Access access, uint32_t member) {
    if (std::exchange(access.has_all_vertices, false)) {
      access.vertex = edit_.number(member);
    } else {
      access.path.push_back(member);
    }
    return access;
  }

  uint32_t varying_at(const Access& access) const {
    const auto found = std::ranges::find_if(interface_.varyings,
                                            [&](const Varying& varying) { return access.covers(varying); });
    return static_cast<uint32_t>(found - interface_.varyings.begin());
  }

  // NOLINTBEGIN(misc-no-recursion): StageInterface bounds the depth.
  Value gather(const Access& access, Type type) {
    const TypeInfo& info = module_.types[type];
    if (info.is_aggregate()) {
      Values members;
      for (uint32_t i = 0; i < info.count; ++i)
        members.push_back(gather(member_of(access, i), info.member(i)));
      return edit_.add(Op::construct, type, members, 0, flags_ - flag::kGuarded);
    }
    SmallVector<ValueLane> sources;
    for (uint32_t i = 0; i < info.lanes; ++i) {
      const Route& route = routing_.routes[varying_at(access)][access.lane.value_or(i)];
      sources.push_back({route.constant ? add_number(module_, edit_.body, module_.types[info.scalar].signless,
                                                     *route.constant)
                         : route.port   ? load(*route.port, access.vertex)
                                        : Value(),
                         route.lane});
    }
    return swizzle(type, sources);
  }

  // Other invocations may write the other lanes of a port, so it is stored whole only if the value fills it.
  void scatter(const Access& access, Value value) {
    const TypeInfo& info = edit_.type_of(value);
    if (info.is_aggregate()) {
      for (uint32_t i = 0; i < info.count; ++i) scatter(member_of(access, i), edit_.extract(value, i));
      return;
    }
    const auto routes =
        std::span(routing_.routes[varying_at(access)]).subspan(access.lane.value_or(0), info.lanes);
    for (uint32_t i = 0; i < routes.size(); ++i) {
      const Route& route = routes[i];
      if (!route.port) continue;
      const TypeInfo& port = module_.types[route.port->type];
      SmallVector<ValueLane> sources(port.lanes);
      for (uint32_t k = 0; k < routes.size(); ++k) {
        if (routes[k].port == route.port) sources[routes[k].lane] = {value, k};
      }
      if (std::ranges::count(sources, ValueLane()) != 0) {
        edit_.store(point_to(*route.port, access.vertex, route.lane),
                    swizzle(port.scalar, std::array{ValueLane{value, i}}));
      } else if (route.lane == 0) {
        edit_.store(point_to(*route.port, access.vertex), swizzle(route.port->type, sources));
      }
    }
  }
  // NOLINTEND(misc-no-recursion)

  // The code goes on writing the retired variables, which become values, and each port gets one store.
  void copy_out() {
    std::vector<std::pair<Port, SmallVector<ValueLane>>> ports;
    for (size_t i = 0; i < interface_.varyings.size(); ++i) {
      const Varying& varying = interface_.varyings[i];
      for (uint32_t lane = 0; lane < varying.lanes && routing_.is_retired[varying.variable] != 0; ++lane) {
        const Route& route = routing_.routes[i][lane];
        if (!route.port) continue;
        auto port =
            std::ranges::find_if(ports, [&](const auto& known) { return known.first == *route.port; });
        if (port == ports.end())
          port =
              ports.emplace(port, *route.port, SmallVector<ValueLane>(module_.types[route.port->type].lanes));
        flags_ = precision_of(route.port->variable) | flag::kGuarded;
        port->second[route.lane] = {
            load({interface_.variables[varying.variable].global, varying.path, varying.type}, {}), lane};
      }
    }
    for (const auto& [port, sources] : ports) {
      flags_ = precision_of(port.variable);
      edit_.store(point_to(port, {}), swizzle(port.type, sources));
    }
  }

  Flags precision_of(Global variable) const {
    return has_decoration(module_.globals[variable].annotations, spv::DecorationRelaxedPrecision)
               ? flag::kRelaxed
               : Flags();
  }

  Module& module_;
  const StageInterface& interface_;
  const Routing& routing_;
  Editor edit_;
  bool has_outputs_, is_shared_, ends_with_outputs_;
  Flags flags_;
};

void reroute(const Side& side, const Routing& routing, bool has_outputs) {
  Module& module = side.module;
  for (size_t i = 0; i < routing.is_retired.size(); ++i) {
    if (routing.is_retired[i] != 0) retire_variable(module, side.interface.variables[i].global);
  }
  for (const FunctionId id : module.functions.keys()) {
    if (module.functions[id].has_body()) Rerouter(side, routing, id, has_outputs).run();
  }
}

}  // namespace

void reroute_inputs(const Side& consumer, const Routing& routing) { reroute(consumer, routing, false); }
void reroute_outputs(const Side& producer, const Routing& routing) { reroute(producer, routing, true); }

}  // namespace satura::linker
