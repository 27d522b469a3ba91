#include "passes/walk/locals.h"

#include <algorithm>

#include "analysis/pointers.h"
#include "ir/opaque_types.h"
#include "passes/legalize.h"
#include "passes/walk/phi_budget.h"

namespace satura {
namespace {

// They bound what one load or store of a whole variable can turn into.
constexpr uint32_t kMostMembers = 256, kDeepestPlace = 12;

}  // namespace

Locals::Locals(const Module& module, const Body& body, const Liveness& live, const WalkOptions& options)
    : module_(module),
      body_(body),
      promotes_resources_(options.promotes_resources),
      targets_(body.size()),
      owned_roots_(options.owned.size()) {
  if (options.owned.empty() && !body.may_hold(Op::variable)) return;
  for (const Value value : body.values()) {
    if (live[value] != 0 && !is_arithmetic(body[value].op)) divide(value, options.owned);
  }
  if (places_.size() == 0) return;
  for (Place& place : places_) {
    if (place.parent && places_[place.parent].memory) place.memory = places_[place.parent].memory;
  }
  trace(live);
  keep_costly_places_in_memory();
}

HandleRange<PlaceId> Locals::members(PlaceId place) const {
  const PlaceId first = places_[place].first_member;
  return {first, first ? first.next(module_.types[places_[place].type].count) : first};
}

PlaceId Locals::add_root(Value root, Type type) {
  const PlaceId place = places_.add({.type = type, .root = root});
  const bool can_be_value =
      is_plain_data(module_.types, type) || (promotes_resources_ && holds_resources(module_.types, type));
  if (!can_be_value || body_[root].flags.has(flag::kOrdered)) places_[place].memory = place;
  return place;
}

void Locals::divide(Value value, const std::vector<Global>& owned) {
  const Inst& inst = body_[value];
  switch (inst.op) {
    case Op::variable: targets_[value].place = add_root(value, module_.types[inst.type].element); return;
    case Op::copy: targets_[value] = targets_[inst.arg(0)]; return;
    case Op::access:
      if (targets_[inst.arg(0)].place) targets_[value] = follow(inst);
      return;
    case Op::global: {
      const auto found = std::ranges::lower_bound(owned, inst.global());
      if (found == owned.end() || *found != inst.global()) return;
      PlaceId& root = owned_roots_[found - owned.begin()];
      if (!root) private_roots_.push_back(root = add_root(value, module_.types[inst.type].element));
      targets_[value].place = root;
      return;
    }
    default: break;
  }
  for (size_t i = 0; i < inst.arg_count; ++i) {
    const PlaceId place = targets_[inst.arg(i)].place;
    if (place && escapes_through(module_, inst, i)) places_[place].memory = place;
  }
}

Target Locals::follow(const Inst& access) {
  Target target = targets_[access.arg(0)];
  for (const Value index : access.args().subspan(1)) {
    if (target.is_inside) break;
    const Place place = places_[target.place];
    const TypeInfo& type = module_.types[place.type];
    const bool is_constant = body_[index].op == Op::constant;
    const uint64_t number = is_constant ? module_.globals[body_[index].global()].lanes[0] : 0;
    if (type.kind == TypeKind::vector && number < type.count) return {target.place, index, true};
    if (!is_constant || number >= type.count || type.count > kMostMembers || place.depth == kDeepestPlace) {
      places_[target.place].memory = target.place;
      return {target.place, {}, true};
    }
    if (!place.first_member) {
      places_[target.place].first_member = PlaceId(places_.size());
      for (uint32_t i = 0; i < type.count; ++i)
        places_.add({type.member(i), place.root, target.place, {}, place.depth + 1});
    }
    target.place = places_[target.place].first_member.next(static_cast<uint32_t>(number));
  }
  return target;
}

void Locals::trace(const Liveness& live) {
  for (const PlaceId root : private_roots_) {
    if (!module_.globals[body_[places_[root].root].global()].members.empty())
      note(root, Value(0), false, true);
  }
  for (const Value value : body_.values()) {
    const Inst& inst = body_[value];
    if (is_marker(inst.op)) {
      if (!has(inst.op, kOpens)) open_regions_.pop_back();
      if (inst.op != Op::end) open_regions_.push_back(value);
      if (inst.op == Op::loop) open_loops_.push_back(value);
      if (inst.op == Op::end && body_[inst.link()].op == Op::loop) open_loops_.pop_back();
    } else if (live[value] == 0) {
      continue;
    } else if (inst.op == Op::variable && inst.arg_count != 0) {
      note(targets_[value].place, value, false, true);
    } else if (inst.op == Op::load || inst.op == Op::store) {
      const Target& target = targets_[inst.arg(0)];
      if (target.place)
        note(target.place, value, inst.op == Op::load || target.is_inside, inst.op == Op::store);
    }
  }
}

void Locals::keep_costly_places_in_memory() {
  for (const PlaceId id : find_costly_places(body_, places_, writes_)) {
    // Legalization needs a resource to become a value, at any price.
    if (is_plain_data(module_.types, places_[id].type)) places_[id].memory = id;
  }
  std::erase_if(writes_, [&](const Write& write) { return bool{places_[write.place].memory}; });
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepestPlace.
void Locals::note(PlaceId id, Value position, bool reads, bool writes) {
  Place& place = places_[id];
  if (place.memory) return;
  if (place.first_member) {
    for (const PlaceId member : members(id)) note(member, position, reads, writes);
    return;
  }
  ++place.access_count;
  if (!place.birth && !reads) {
    place.birth = position;
    if (!open_regions_.empty()) place.birth_region_end = body_[open_regions_.back()].link();
  } else if (!place.birth || position > place.birth_region_end) {
    place.birth = body_[place.root].op == Op::variable ? place.root : Value(0);
    place.birth_region_end = {};
  }
  if (writes) writes_.push_back({position, id});
  if (!reads) return;
  // The next trip of a loop reads it again, unless it is born in that loop.
  const auto loop = std::ranges::lower_bound(open_loops_, place.birth);
  const Value last = loop == open_loops_.end() ? position : body_[*loop].link();
  place.last_read = place.last_read ? std::max(place.last_read, last) : last;
}

std::vector<PlaceId> Locals::carried_by(Value loop, Value end) const {
  std::vector<PlaceId> places;
  for (auto write = std::ranges::upper_bound(writes_, loop, {}, &Write::position);
       write != writes_.end() && write->position < end; ++write) {
    if (places_[write->place].birth <= loop && is_read_after(write->place, loop))
      places.push_back(write->place);
  }
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
  return places;
}

}  // namespace satura
