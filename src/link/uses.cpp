#include "link/uses.h"

#include <algorithm>
#include <map>

#include "analysis/pointers.h"
#include "analysis/variable_uses.h"
#include "ir/liveness.h"
#include "ir/scalar.h"
#include "ir/spirv_names.h"

namespace satura::linker {
namespace {

// Steps from an aggregate to one of its members.
void descend(Access& access, uint32_t member) {
  if (!std::exchange(access.has_all_vertices, false)) access.path.push_back(member);
}

// What is stored in one lane of a varying that lies at `path` inside `value`. None if it is undefined.
std::optional<LaneStore> find_source(const Module& module, const Body& body, Value value,
                                     std::span<const uint32_t> path, uint32_t lane) {
  for (; !path.empty() && body[value].op == Op::construct; path = path.subspan(1))
    value = body[value].arg(path[0]);
  if (path.empty()) {
    const Scalar scalar(module, body, value, lane);
    value = scalar.value();
    lane = scalar.lane();
  }
  if (body[value].op == Op::undef) return std::nullopt;
  if (body[value].op == Op::constant) {
    const GlobalInfo* constant = &module.globals[body[value].global()];
    for (; !path.empty() && constant->kind == GlobalKind::composite; path = path.subspan(1))
      constant = &module.globals[constant->members[path[0]]];
    if (constant->kind == GlobalKind::null) return LaneStore();
    // What is left of the path picks the column of a matrix.
    const uint32_t column =
        path.empty() ? 0 : path[0] * module.types[module.types[constant->type].element].lanes;
    if (constant->kind == GlobalKind::numeric) return LaneStore{.bits = constant->lanes[column + lane]};
  }
  return LaneStore{.source = value, .bits = lane};
}

class Finder {
 public:
  Finder(const Module& module, const StageInterface& interface, Uses& uses)
      : module_(module), interface_(interface), uses_(uses) {}

  void run() {
    for (uint32_t i = 0; i < interface_.variables.size(); ++i) {
      const GlobalInfo& variable = module_.globals[interface_.variables[i].global];
      if (!variable.members.empty()) mark({.variable = i}, &LaneUse::has_unknown_stores);
    }
    for (const FunctionId id : module_.functions.keys()) {
      if (module_.functions[id].has_body()) visit(id, module_.functions[id].body);
    }
  }

 private:
  template <class Visit>
  void for_each_lane(const Access& access, Visit visit) {
    const VaryingVariable& variable = interface_.variables[access.variable];
    for (uint32_t i = variable.first; i < variable.past; ++i) {
      for (uint32_t lane = 0; lane < interface_.varyings[i].lanes; ++lane) {
        if (access.covers(interface_.varyings[i]) && access.lane.value_or(lane) == lane) visit(i, lane);
      }
    }
  }

  void mark(const Access& access, bool LaneUse::*flag, uint16_t lanes = kAllLanes) {
    for_each_lane(access, [&](uint32_t varying, uint32_t lane) {
      if ((lanes >> lane & 1) != 0) uses_.lanes[varying][lane].*flag = true;
    });
  }

  void visit(FunctionId id, const Body& body) {
    const Liveness live = find_live_lanes(module_, body);
    const EntryPoint& entry = module_.entry_points[0];
    // Such a stage's outputs count only at its end, and code outside any construct runs once at most.
    const bool has_one_stretch =
        id == entry.function && entry.model != spv::ExecutionModelGeometry && !shares_outputs(entry.model);
    aggregates_.clear();
    uint32_t depth = 0;
    for (const Value value : body.values()) {
      const Inst& inst = body[value];
      depth += has(inst.op, kOpens) ? 1 : 0;
      depth -= inst.op == Op::end ? 1 : 0;
      if (is_marker(inst.op) || is_terminator(inst.op) ||
          (inst.op != Op::store && module_.declared_effects(inst).has_any(effect::kObservable)))
        ++stretch_;
      for (size_t i = 0; i < inst.arg_count; ++i) {
        if (live[value] != 0) note_aggregate(body, value, inst.arg(i), live[value]);
        if (module_.types[body[inst.arg(i)].type].kind != TypeKind::pointer) continue;
        const std::optional<Access> access = find_access(module_, body, interface_, inst.arg(i));
        if (!access) continue;
        if (escapes_through(module_, inst, i)) {
          note_escape(access->variable);
        } else if (inst.op == Op::load && live[value] != 0) {
          note_read(*access, body, value, live[value]);
        } else if (inst.op == Op::store) {
          note_store(*access, body, inst.arg(1), has_one_stretch && depth == 0 ? 0 : stretch_);
        }
      }
    }
  }

  void note_escape(uint32_t variable) {
    uses_.variables[variable].escapes = uses_.variables[variable].is_read = true;
    mark({.variable = variable}, &LaneUse::is_read);
    mark({.variable = variable}, &LaneUse::has_unknown_stores);
  }

  void note_read(const Access& access, const Body& body, Value value, uint16_t lanes) {
    uses_.variables[access.variable].is_read = true;
    uses_.variables[access.variable].is_dynamic |= access.is_dynamic;
    if (module_.types[body[value].type].is_aggregate() && !access.is_dynamic) {
      aggregates_.emplace(value, access);
    } else {
      mark(access, &LaneUse::is_read, access.lane || access.is_dynamic ? kAllLanes : lanes);
    }
  }

  // Of a loaded aggregate, only what is extracted is read.
  void note_aggregate(const Body& body, Value user, Value arg, uint16_t lanes) {
    const auto whole = aggregates_.find(arg);
    if (whole == aggregates_.end()) return;
    if (body[user].op != Op::extract) return mark(whole->second, &LaneUse::is_read);
    Access part = whole->second;
    descend(part, static_cast<uint32_t>(body[user].imm));
    note_read(part, body, user, lanes);
  }

  void note_store(const Access& access, const Body& body, Value value, uint32_t stretch) {
    uses_.variables[access.variable].is_dynamic |= access.is_dynamic;
    if (access.is_dynamic || access.has_all_vertices) return mark(access, &LaneUse::has_unknown_stores);
    ++store_count_;
    for_each_lane(access, [&](uint32_t varying, uint32_t lane) {
      const std::span<const uint32_t> path = interface_.varyings[varying].path;
      std::optional<LaneStore> store =
          find_source(module_, body, value, path.subspan(access.path.size()), access.lane ? 0 : lane);
      if (!store) return;
      // The scalars of an aggregate that was not built here are all different.
      if (store->source && module_.types[body[store->source].type].is_aggregate())
        store->bits = 4 * varying + lane;
      store->stretch = stretch;
      store->vertex = access.vertex;
      LaneUse& use = uses_.lanes[varying][lane];
      if (use.stores.empty()) use.first_store = store_count_;
      use.stores.push_back(*store);
    });
  }

  const Module& module_;
  const StageInterface& interface_;
  Uses& uses_;
  std::map<Value, Access> aggregates_;
  uint32_t stretch_ = 1, store_count_ = 0;
};

}  // namespace

bool Access::covers(const Varying& varying) const {
  return varying.variable == variable && path.size() <= varying.path.size() &&
         std::equal(path.begin(), path.end(), varying.path.begin());
}

std::optional<Access> find_access(const Module& module, const Body& body, const StageInterface& interface,
                                  Value pointer) {
  const Inst& root = body[root_of(body, pointer)];
  const auto number = root.op == Op::global ? interface.find(root.global()) : std::nullopt;
  if (!number) return std::nullopt;
  Access access{.variable = *number, .has_all_vertices = bool{interface.variables[*number].per_vertex}};
  Type type = module.types[root.type].element;
  for (const Value index : path_of(body, pointer)) {
    const TypeInfo& whole = module.types[type];
    const uint64_t member = constant_index(module, body[index]).value_or(whole.count);
    if (std::exchange(access.has_all_vertices, false)) {
      access.vertex = index;
    } else if (member >= whole.count) {
      access.is_dynamic = true;
      break;
    } else if (whole.kind == TypeKind::vector) {
      access.lane = static_cast<uint32_t>(member);
    } else {
      access.path.push_back(static_cast<uint32_t>(member));
    }
    type = whole.member(member);
  }
  // An array whose length is a specialization constant cannot be taken apart.
  access.is_dynamic |= access.has_all_vertices && module.types[type].count == 0;
  return access;
}

Uses::Uses(const Module& module, const StageInterface& interface)
    : variables(interface.variables.size()), lanes(interface.varyings.size()) {
  Finder(module, interface, *this).run();
}

bool drop_stores(Module& module, const StageInterface& outputs,
                 const std::function<bool(const Varying&)>& is_unread) {
  const Uses uses(module, outputs);
  const auto is_dead = [&](const Access& access) {
    for (size_t i = 0; i < outputs.varyings.size(); ++i) {
      const Varying& output = outputs.varyings[i];
      if (access.covers(output) && (is_captured(output) || !is_unread(output) ||
                                    std::ranges::any_of(uses.lanes[i], &LaneUse::is_read)))
        return false;
    }
    return true;
  };
  bool has_changed = false;
  for (Function& function : module.functions) {
    for (const Value value : function.body.values()) {
      const Inst& store = function.body[value];
      const auto access =
          store.op == Op::store ? find_access(module, function.body, outputs, store.arg(0)) : std::nullopt;
      if (!access || !is_dead(*access)) continue;
      function.body.edit(value) = {};
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace satura::linker
