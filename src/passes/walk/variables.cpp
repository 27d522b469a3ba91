#include "passes/walk/variables.h"

#include <algorithm>

#include "ir/spirv_names.h"
#include "ir/variables.h"
#include "passes/debug_bindings.h"

namespace satura {

Flags Variables::flags_of(PlaceId place) const {
  const Inst& root = old_[locals_[place].root];
  const bool is_relaxed = root.op == Op::global ? has_decoration(module_.globals[root.global()].annotations,
                                                                 spv::DecorationRelaxedPrecision)
                                                : root.flags.has(flag::kRelaxed);
  return (is_relaxed ? flag::kRelaxed : Flags()) |
         (module_.types[locals_[place].type].is_signed ? flag::kSigned : Flags());
}

Inst Variables::param_for(PlaceId place) const {
  return {.op = Op::param, .flags = flags_of(place), .type = module_.types[locals_[place].type].signless};
}

Value Variables::member(Value whole, size_t index, Origin origin) {
  const Type type = module_.types[builder_.type_of(whole).member(index)].signless;
  return builder_.build({.op = Op::extract, .type = type, .imm = index, .origin = origin}, {whole});
}

// NOLINTBEGIN(misc-no-recursion): places nest to a bounded depth.
void Variables::declare(PlaceId id, Value first_value) {
  const Place& place = locals_[id];
  if (place.memory) {
    const Inst& root = old_[place.root];
    Inst variable = root;
    if (place.parent || root.op == Op::global) {
      variable = {Op::variable, flags_of(id) & flag::kRelaxed,
                  module_.types.pointer(spv::StorageClassFunction, place.type)};
      const Annotations& notes = root.op == Op::global ? module_.globals[root.global()].annotations
                                 : root.origin         ? module_.origins[root.origin].annotations
                                                       : Annotations();
      OriginInfo origin;
      // A variable that holds a physical pointer must say whether that aliases.
      std::ranges::copy_if(notes, std::back_inserter(origin.annotations), [](const Carried& note) {
        return note.opcode == spv::OpName ||
               (note.opcode == spv::OpDecorate && (note.operands[0].word == spv::DecorationAliasedPointer ||
                                                   note.operands[0].word == spv::DecorationRestrictPointer));
      });
      if (!origin.annotations.empty()) variable.origin = module_.origins.add(std::move(origin));
    }
    const bool is_set = first_value && builder_.body()[first_value].op != Op::undef;
    states_[id].value = builder_.append(variable, std::span(&first_value, is_set ? 1 : 0));
    if (place.parent) tell_debugger(id, variable.type);
  } else if (place.first_member) {
    for (const PlaceId part : locals_.members(id)) {
      declare(part, first_value ? member(first_value, part.index - place.first_member.index, {}) : Value());
    }
  } else if (place.last_read) {
    states_[id].value = first_value ? first_value : builder_.undef(place.type);
    tell_debugger(id, place.type);
  }
}

Value Variables::read(PlaceId id, Origin origin) {
  const Place& place = locals_[id];
  const Type type = module_.types[place.type].signless;
  if (place.memory)
    return memory_.load({Op::load, flags_of(id) | flag::kGuarded, type, Form().index, origin}, current(id));
  if (!place.first_member) return current(id);
  SmallVector<Value> parts;
  for (const PlaceId part : locals_.members(id)) parts.push_back(read(part, origin));
  return builder_.build({.op = Op::construct, .flags = flags_of(id), .type = type, .origin = origin}, parts);
}

void Variables::write(PlaceId id, Value value, Origin origin) {
  const Place& place = locals_[id];
  if (place.memory)
    return memory_.store({.op = Op::store, .imm = Form().index, .origin = origin}, current(id), value);
  if (!place.first_member) return set(id, value);
  for (const PlaceId part : locals_.members(id))
    write(part, member(value, part.index - place.first_member.index, origin), origin);
}
// NOLINTEND(misc-no-recursion)

Value Variables::read_lane(PlaceId place, Value lane, Origin origin) {
  const Value vector = current(place);
  return builder_.build({Op::extract_lane, flags_of(place), builder_.type_of(vector).scalar, 0, origin},
                        {vector, lane});
}

void Variables::write_lane(PlaceId place, Value lane, Value value, Origin origin) {
  const Value vector = current(place);
  set(place, builder_.build({Op::insert_lane, flags_of(place), builder_.body()[vector].type, 0, origin},
                            {vector, value, lane}));
}

// Each exit reads the log, so it must not grow with the stores, nor with the temporaries of the region.
bool Variables::needs_entry(PlaceId place, const State& state) const {
  return !regions_.empty() && state.past_entry <= regions_.back().first_entry &&
         locals_[place].birth <= regions_.back().old_opener;
}

void Variables::set(PlaceId place, Value value) {
  State& state = states_[place];
  if (needs_entry(place, state)) {
    log_.push_back({.place = place, .before = state});
    state.past_entry = static_cast<uint32_t>(log_.size());
  }
  state.value = value;
  tell_debugger(place, locals_[place].type);
  if (builder_.rules().witness != nullptr) name_after(place, value);
}

// Only for `satura explain`: in an output, a name for each value would be too many.
void Variables::name_after(PlaceId place, Value value) {
  const Inst& inst = body_[value];
  OriginInfo origin = inst.origin ? module_.origins[inst.origin] : OriginInfo();
  if (is_leaf(inst.op) || inst.op == Op::undef || !name_in(origin.annotations).empty()) return;
  const Inst& root = old_[locals_[place].root];
  const std::string whole = root.op == Op::global ? name_in(module_.globals[root.global()].annotations)
                            : root.origin         ? name_in(module_.origins[root.origin].annotations)
                                                  : "";
  // glslang's own temporaries.
  if (whole.empty() || whole == "param" || whole == "indexable") return;
  std::string path;
  for (PlaceId part = place; locals_[part].parent; part = locals_[part].parent) {
    const Place& parent = locals_[locals_[part].parent];
    const uint32_t index = part.index - parent.first_member.index;
    const TypeInfo& type = module_.types[parent.type];
    const std::string member = type.kind == TypeKind::structure ? name_in(notes_of_member(type, index)) : "";
    path.insert(0, member.empty() ? "[" + std::to_string(index) + "]" : "." + member);
  }
  set_name(origin.annotations, whole + path);
  body_.edit(value).origin = module_.origins.add(std::move(origin));
}

void Variables::tell_debugger(PlaceId id, Type type) {
  const std::span<const Binding> declared = bindings_of(module_, old_[locals_[id].root].origin);
  if (declared.empty()) return;
  std::vector<Binding>& bindings = bindings_[id];
  if (bindings.empty()) {
    std::vector<uint32_t> members;
    for (PlaceId part = id; locals_[part].parent; part = locals_[part].parent)
      members.insert(members.begin(), part.index - locals_[locals_[part].parent].first_member.index);
    for (const Binding& binding : declared) bindings.push_back(rebind(module_, binding, type, members));
  }
  add_bindings(module_, body_, current(id), bindings);
}

size_t Variables::mark(Value old_opener) {
  regions_.push_back({.first_entry = log_.size(), .old_opener = old_opener});
  return log_.size();
}

void Variables::roll_back() {
  for (; log_.size() > regions_.back().first_entry; log_.pop_back())
    states_[log_.back().place] = log_.back().before;
  regions_.pop_back();
}

void Variables::keep_changes() {
  size_t kept = regions_.back().first_entry;
  regions_.pop_back();
  for (const Entry entry : std::span(log_).subspan(kept)) {
    const bool is_needed = needs_entry(entry.place, entry.before);
    if (is_needed) log_[kept++] = entry;
    states_[entry.place].past_entry = is_needed ? static_cast<uint32_t>(kept) : entry.before.past_entry;
  }
  log_.resize(kept);
}

Variables::Changes Variables::changes(size_t mark, Value marker) const {
  Changes changed;
  for (const auto& [place, before] : std::span(log_).subspan(mark)) {
    if (locals_.is_read_after(place, marker)) changed.emplace_back(place, current(place));
  }
  return changed;
}

}  // namespace satura
