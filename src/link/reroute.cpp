#include "link/reroute.h"

#include <algorithm>

#include "ir/cloner.h"
#include "ir/scalar.h"
#include "ir/spirv_names.h"

namespace satura::linker {
namespace {

// Copies one function.
class Rerouter {
 public:
  Rerouter(const Side& side, const Routing& routing, FunctionId id, bool has_outputs)
      : module_(side.module),
        interface_(side.interface),
        routing_(routing),
        old_(module_.functions[id].body),
        cloner_(old_, body_),
        has_outputs_(has_outputs),
        is_shared_(shares_outputs(side.stage.entry().model)),
        ends_with_outputs_(id == side.stage.entry().function &&
                           side.stage.entry().model != spv::ExecutionModelGeometry) {}

  Body run() {
    for (const Value value : old_.values()) {
      const Inst& inst = old_[value];
      const bool is_pointer = inst.op == Op::global || inst.op == Op::access || inst.op == Op::copy;
      const bool is_access = inst.op == (has_outputs_ ? Op::store : Op::load);
      const auto access = is_pointer || is_access
                              ? find_access(module_, old_, interface_, is_pointer ? value : inst.arg(0))
                              : std::nullopt;
      if (has_outputs_ && !is_shared_ && hands_outputs_on(inst)) copy_out(inst.origin);
      origin_ = inst.origin;
      if (access && is_pointer && routing_.is_retired[access->variable] != 0) {
        Inst retyped = inst;
        retyped.type = module_.types.pointer(spv::StorageClassPrivate, module_.types[inst.type].element);
        cloner_.bind(value, body_.add(retyped, cloner_.args(inst)));
      } else if (!access || !is_access || routing_.is_rerouted[access->variable] == 0 ||
                 !reroute(value, *access)) {
        cloner_.copy(value);
      }
    }
    return std::move(body_);
  }

 private:
  bool hands_outputs_on(const Inst& inst) const {
    if (inst.op != Op::carried) return inst.op == Op::return_ && ends_with_outputs_;
    const uint32_t opcode = module_.forms[inst.form()].inst.opcode;
    return opcode == spv::OpEmitVertex || opcode == spv::OpEmitStreamVertex;
  }

  // A dynamic access is to a variable that is dead as a whole. Returns false if the instruction stays.
  bool reroute(Value value, Access access) {
    const Inst& inst = old_[value];
    if (access.vertex) access.vertex = cloner_(access.vertex);
    flags_ = inst.flags;
    if (!has_outputs_) {
      if (!access.is_dynamic) cloner_.bind(value, gather(access, inst.type));
      return !access.is_dynamic;
    }
    if (is_shared_ && !access.is_dynamic) scatter(access, cloner_(inst.arg(1)));
    return is_shared_;
  }

  Value index(uint32_t number) {
    return add_number(module_, body_, module_.types.numeric(Sort::integer, 32), number);
  }

  Value add(Op op, Type type, std::span<const Value> args, uint64_t imm = 0, Flags flags = {}) {
    if (type && module_.types[type].is_signed) flags |= flag::kSigned;
    return body_.add({.op = op,
                      .flags = flags,
                      .type = type ? module_.types[type].signless : type,
                      .imm = imm,
                      .origin = origin_},
                     args);
  }

  Value point_to(const Port& port, Value vertex, std::optional<uint32_t> lane = {}) {
    const Type whole = module_.globals[port.variable].type;
    Values args = {body_.add({.op = Op::global, .type = whole, .imm = port.variable.index})};
    if (vertex) args.push_back(vertex);
    for (const uint32_t member : port.path) args.push_back(index(member));
    const bool takes_lane = lane && module_.types[port.type].lanes > 1;
    if (takes_lane) args.push_back(index(*lane));
    const Type pointee = takes_lane ? module_.types[port.type].scalar : port.type;
    return args.size() == 1
               ? args[0]
               : add(Op::access, module_.types.pointer(module_.types[whole].storage, pointee), args);
  }

  Value load(const Port& port, Value vertex) {
    return add(Op::load, port.type, std::array{point_to(port, vertex)}, Form().index, flags_);
  }

  void store(Value pointer, Value value) { add(Op::store, {}, std::array{pointer, value}, Form().index); }

  // A lane without a value is undefined.
  Value swizzle(Type type, std::span<const ValueLane> sources) {
    Values args;
    LaneMap lanes;
    for (const ValueLane& source : sources) {
      lanes.set(args.size(), source.index);
      args.push_back(source.value ? source.value : add(Op::undef, module_.types[type].scalar, {}));
    }
    return add(Op::swizzle, type, args, lanes.bits(), flags_ - flag::kGuarded);
  }

  Access member_of(Access access, uint32_t member) {
    if (std::exchange(access.has_all_vertices, false)) {
      access.vertex = index(member);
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
      return add(Op::construct, type, members, 0, flags_ - flag::kGuarded);
    }
    SmallVector<ValueLane> sources;
    for (uint32_t i = 0; i < info.lanes; ++i) {
      const Route& route = routing_.routes[varying_at(access)][access.lane.value_or(i)];
      sources.push_back(
          {route.constant ? add_number(module_, body_, module_.types[info.scalar].signless, *route.constant)
           : route.port   ? load(*route.port, access.vertex)
                          : Value(),
           route.lane});
    }
    return swizzle(type, sources);
  }

  // Other invocations may write the other lanes of a port, so it is stored whole only if the value fills it.
  void scatter(const Access& access, Value value) {
    const TypeInfo& info = module_.types[body_[value].type];
    if (info.is_aggregate()) {
      for (uint32_t i = 0; i < info.count; ++i)
        scatter(member_of(access, i), add(Op::extract, info.member(i), std::array{value}, i));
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
        store(point_to(*route.port, access.vertex, route.lane),
              swizzle(port.scalar, std::array{ValueLane{value, i}}));
      } else if (route.lane == 0) {
        store(point_to(*route.port, access.vertex), swizzle(route.port->type, sources));
      }
    }
  }
  // NOLINTEND(misc-no-recursion)

  // The code goes on writing the retired variables, which become values, and each port gets one store.
  void copy_out(Origin origin) {
    origin_ = origin;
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
      store(point_to(port, {}), swizzle(port.type, sources));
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
  const Body& old_;
  Body body_;
  Cloner cloner_;
  bool has_outputs_, is_shared_, ends_with_outputs_;
  Origin origin_;
  Flags flags_;
};

void retire(Module& module, Global variable) {
  GlobalInfo& info = module.globals.edit(variable);
  info.type = module.types.pointer(spv::StorageClassPrivate, module.types[info.type].element);
  std::erase_if(info.annotations, [](const Carried& note) {
    return note.opcode != spv::OpName && !has_decoration({note}, spv::DecorationRelaxedPrecision);
  });
  constexpr uint32_t kListsAllVariables = 0x10400;
  if (module.version < kListsAllVariables) std::erase(module.entry_points[0].interface, variable);
}

void reroute(const Side& side, const Routing& routing, bool has_outputs) {
  Module& module = side.module;
  for (size_t i = 0; i < routing.is_retired.size(); ++i) {
    if (routing.is_retired[i] != 0) retire(module, side.interface.variables[i].global);
  }
  for (const FunctionId id : module.functions.keys()) {
    if (module.functions[id].has_body())
      module.functions[id].body = Rerouter(side, routing, id, has_outputs).run();
  }
}

}  // namespace

void reroute_inputs(const Side& consumer, const Routing& routing) { reroute(consumer, routing, false); }
void reroute_outputs(const Side& producer, const Routing& routing) { reroute(producer, routing, true); }

}  // namespace satura::linker
