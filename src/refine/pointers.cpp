// Variables, access chains, loads and stores. What is the invocation's own and has a fixed size is held in
// cells, one for each scalar. All else lies in memory, by bytes.
#include <algorithm>

#include "ir/opaque_types.h"
#include "ir/varyings.h"
#include "refine/executor.h"

namespace satura::refine {
namespace {

constexpr uint64_t kMostCells = 1 << 15;
constexpr Slot kBuffers{0, 1};

// glslang puts it on each member of a block.
bool says(const Module& module, const GlobalInfo& variable, uint32_t decoration) {
  const TypeInfo& block = module.types[innermost_element(module.types, module.types[variable.type].element)];
  const auto is_on_member = [&](const Carried& note) {
    return note.opcode == spv::OpMemberDecorate && note.operands[1].word == decoration;
  };
  return has_decoration(variable.annotations, decoration) ||
         (block.kind == TypeKind::structure && block.count != 0 &&
          std::ranges::count_if(block.annotations, is_on_member) == block.count);
}

}  // namespace

void Executor::add_variables(const EntryPoint& entry) {
  LaneList shared = {{terms_.apply({"the world"}, kToken, {})}, {terms_.apply({"buffers"}, kToken, {})}};
  for (const std::string& key : workspace_.shared_variables)
    shared.push_back({terms_.apply({"memory of " + key}, kToken, {})});
  path_.objects = {std::make_shared<LaneList>(std::move(shared))};

  std::set<Global> used = variables_used_by(module_, entry.function, true);
  used.insert(entry.interface.begin(), entry.interface.end());
  for (const Global global : used) {
    const GlobalInfo& info = module_.globals[global];
    if (info.kind != GlobalKind::variable) continue;
    const TypeInfo& type = module_.types[info.type];
    if (!type.element) stop("a variable has no type");
    const check::Variable& variable = program_.variables()[global];
    const bool is_output = variable.realm == check::Realm::output;
    Pointer pointer{.pointee = type.element};
    if (variable.realm == check::Realm::local || (is_output && !shares_outputs(entry.model))) {
      pointer = add_local(type.element, info.members.empty() ? nullptr : &constant(info.members[0]));
      if (is_output && pointer.place.object) stop("the size of an output is specialized");
      if (is_output) outputs_.push_back(global);
    } else {
      const bool is_workgroup = type.storage == spv::StorageClassWorkgroup;
      if (!info.members.empty() && !is_workgroup) stop("a variable that others can see has an initializer");
      // That of a workgroup variable can only be zero.
      pointer.place = {terms_.apply({variable.key + (info.members.empty() ? "" : ", zeroed")}, kToken, {}),
                       word(0)};
      pointer.is_bound = pointer.is_bounded = has_decoration(info.annotations, spv::DecorationBinding);
      if (variable.realm != check::Realm::input) pointer.slot = kBuffers;
      if (is_output || says(module_, info, spv::DecorationRestrict))
        workspace_.memory.set_apart(pointer.place.object);
      if (is_workgroup) {
        const auto known = std::ranges::find(workspace_.shared_variables, variable.key);
        pointer.is_unseen = known == workspace_.shared_variables.end();
        pointer.slot =
            pointer.is_unseen
                ? Slot{static_cast<uint32_t>(path_.objects.size()), 0}
                : Slot{0, static_cast<uint32_t>(2 + (known - workspace_.shared_variables.begin()))};
        if (pointer.is_unseen)
          path_.objects.push_back(std::make_shared<LaneList>(1, Lane{pointer.place.object}));
      }
    }
    pointer.is_relaxed = has_decoration(info.annotations, spv::DecorationRelaxedPrecision) &&
                         variable.realm == check::Realm::local;
    pointer.is_writable =
        !says(module_, info, spv::DecorationNonWritable) && variable.realm != check::Realm::input;
    variables_[global] = pointer;
  }
  global_objects_ = path_.objects.size();
}

Executor::Pointer Executor::add_local(Type pointee, const LaneList* initializer) {
  Pointer pointer{.pointee = pointee, .slot = Slot{static_cast<uint32_t>(path_.objects.size()), 0}};
  LaneList cells;
  if (initializer != nullptr) {
    cells = *initializer;
  } else if (has_fixed_size(pointee)) {
    for (const Format format : formats_of(pointee)) cells.push_back(doubts_.undefined(format));
  } else {
    pointer.place = {terms_.apply({"a local"}, kToken, {}), word(0)};
    cells = {{pointer.place.object}};
    pointer.is_whole_local = true;
  }
  path_.objects.push_back(std::make_shared<LaneList>(std::move(cells)));
  return pointer;
}

Executor::Pointer Executor::pointer_to(Global variable) {
  const auto found = variables_.find(variable);
  if (found == variables_.end()) stop("a variable is not one of the entry point's");
  return found->second;
}

Executor::Pointer Executor::pointer_in(const Datum& datum, Type type) {
  const TypeInfo& info = module_.types[type];
  if (info.storage != spv::StorageClassPhysicalStorageBuffer) {
    if (!datum.pointer.pointee) stop("a pointer is of a kind that the prover does not know");
    return datum.pointer;
  }
  add_hazards(datum.lanes[0].doubts);
  return {.pointee = info.element,
          .matrix = datum.pointer.matrix,
          .slot = kBuffers,
          .place = {terms_.apply({"device memory"}, kToken, {}), datum.lanes[0].term},
          .is_bound = true};
}

Executor::Datum Executor::access(const Inst& inst) {
  Datum result = datum_of(inst.arg(0));
  Pointer& pointer = result.pointer = pointer_in(result, frame_->body[inst.arg(0)].type);
  const uint32_t storage = module_.types[inst.type].storage;
  for (const Value arg : inst.args().subspan(1)) {
    const Term index = decided_by(arg);
    const TypeInfo& whole = module_.types[pointer.pointee];
    const bool picks_descriptor =
        pointer.is_bound && storage != spv::StorageClassPhysicalStorageBuffer &&
        whole.kind == TypeKind::array &&
        (layout_[pointer.pointee].is_block || storage == spv::StorageClassUniformConstant);
    if (picks_descriptor && !terms_.bits_of(index))
      result.descriptor =
          result.descriptor ? terms_.apply({"indices"}, kToken, {result.descriptor, index}) : index;
    descend(pointer, index);
  }
  if (storage == spv::StorageClassPhysicalStorageBuffer) {
    if (inst.imm != 0)
      add_hazard({{Flaw::performed, terms_.apply({"in bounds"}, kToken, {pointer.place.offset})}});
    result.lanes = {plain(pointer.place.offset)};
  }
  // A handle is checked where it is used.
  if (result.descriptor && storage != spv::StorageClassUniformConstant && !inst.flags.has(flag::kNonUniform))
    add_hazard({{Flaw::divergent, result.descriptor}});
  return result;
}

void Executor::descend(Pointer& pointer, Term index) {
  const TypeInfo& whole = module_.types[pointer.pointee];
  if (!whole.is_aggregate() && whole.kind != TypeKind::vector) stop("an index goes into an opaque type");
  const std::optional<uint64_t> number = terms_.bits_of(index);
  const bool is_struct = whole.kind == TypeKind::structure;
  const bool is_physical = pointer.place.object && terms_[pointer.place.offset].format == kAddress;
  if (is_struct && !number) stop("the index of a member is not constant");
  // A length that is specialized is at least one.
  const bool is_inside = number && *number < std::max<uint64_t>(whole.count, whole.length ? 1 : 0);
  if (!is_struct && !is_physical && !is_inside) trap_unless_below(index, length_of(pointer));

  pointer.is_whole_local = false;
  const Type type = pointer.pointee;
  const check::Part part = layout_.part(type, is_struct ? *number : 1, pointer.matrix);
  pointer.pointee = part.type;
  pointer.matrix = part.matrix;
  if (!pointer.place.object) {
    const uint64_t step = is_struct ? 1 : std::min<uint64_t>(number.value_or(0), whole.count - 1);
    pointer.slot->cell += static_cast<uint32_t>(step * part.first_cell);
    if (!number) pointer.steps.push_back({index, part.first_cell, whole.count});
    return;
  }

  Place& place = pointer.place;
  const Format format = terms_[place.offset].format;
  if (check::is_runtime_array(whole) && part.slot == 0) pointer.is_bounded = false;
  if (whole.kind == TypeKind::vector) pointer.vector_start = place.offset;
  if (part.slot != 0) {
    place.object = is_struct ? terms_.apply({satura::format("member {}", part.slot)}, kToken, {place.object})
                             : terms_.apply({"element"}, kToken,
                                            {place.object, terms_.make(Kind::resize_signed, kWord, {index})});
  } else if (is_struct) {
    const bool has_offsets = any_member_has_decoration(whole.annotations, spv::DecorationOffset);
    if (!has_offsets && !has_fixed_size(type)) stop("the size of a struct is specialized");
    place.offset = terms_.plus(place.offset, part.offset);
  } else {
    const bool has_stride =
        has_fixed_size(part.type) || has_decoration(whole.annotations, spv::DecorationArrayStride);
    const Term stride = has_stride ? terms_.constant(format, part.offset) : size_of(part.type);
    const Term distance =
        terms_.make(Kind::multiply, {terms_.make(Kind::resize_signed, format, {index}), stride});
    place.offset = terms_.make(Kind::add, {place.offset, distance});
  }
}

// An array that starts elsewhere in the buffer, or has another stride, has another length.
Term Executor::length_of(const Pointer& array) {
  const TypeInfo& type = module_.types[array.pointee];
  if (type.count != 0) return word(type.count);
  if (type.length) return terms_.make(Kind::resize, kWord, {constant(type.length)[0].term});
  return terms_.apply({"length"}, kWord,
                      {array.place.object, array.place.offset, word(layout_[array.pointee].stride)});
}

Term Executor::size_of(Type type) {
  if (has_fixed_size(type)) return word(layout_[type].bytes);
  const Budget::Level level(graph_.budget);
  const TypeInfo& info = module_.types[type];
  if (info.kind != TypeKind::array) stop("the size of a struct is specialized");
  return terms_.make(Kind::multiply, {length_of({.pointee = type}), size_of(info.element)});
}

std::vector<Format> Executor::formats_of(Type type) {
  if (!has_fixed_size(type)) stop("the size of a value is specialized");
  if (layout_[type].cells > kMostCells) stop("a value has too many scalars");
  graph_.budget.spend(4 * layout_[type].cells);
  std::vector<Format> formats;
  layout_.for_each_cell(
      type, 0, [](int, Type, uint64_t) { return 0; },
      [&](const TypeInfo& scalar, int) {
        const bool is_known = scalar.kind == TypeKind::carried
                                  ? is_handle(scalar) || scalar.carried.opcode == spv::OpTypeRayQueryKHR
                                  : !is_pointer_or_handle(scalar);
        if (!is_known) stop("a type is of a kind that the prover does not know");
        formats.push_back(format_of(scalar));
      });
  return formats;
}

std::vector<Executor::Pointer> Executor::scalars_at(const Pointer& pointer) {
  std::vector<Pointer> scalars;
  scalars.reserve(formats_of(pointer.pointee).size());
  const auto part_of = [&](Pointer whole, Type, uint64_t index) {
    descend(whole, word(index));
    return whole;
  };
  layout_.for_each_cell(pointer.pointee, pointer, part_of,
                        [&](const TypeInfo&, const Pointer& scalar) { scalars.push_back(scalar); });
  return scalars;
}

// A buffer may be unbound, or end anywhere but inside a vector.
void Executor::check_access(const Pointer& pointer, std::span<const Pointer> scalars, Form form) {
  if (!pointer.is_bound || is_probing_) return;
  const bool is_physical = terms_[pointer.place.offset].format == kAddress;
  for (const Pointer& scalar : scalars) {
    const Term start = scalar.vector_start ? scalar.vector_start : scalar.place.offset;
    if (is_physical || format_of(module_.types[scalar.pointee]) == kToken) {
      add_hazard({{Flaw::performed,
                   terms_.apply({"access"}, kToken,
                                {scalar.place.object, is_physical ? scalar.place.offset : start})}});
    } else if (scalar.is_bounded) {
      trap_unless_below(start, terms_.apply({"size"}, kWord, {scalar.place.object}));
    } else {
      add_hazard({{Flaw::performed, scalar.place.object}});
    }
  }
  const std::vector<Operand>* words = form ? &module_.forms[form].inst.operands : nullptr;
  if (!is_physical || words == nullptr || ((*words)[0].word & spv::MemoryAccessAlignedMask) == 0) return;
  const Term low_bits =
      terms_.make(Kind::bit_and, {pointer.place.offset, terms_.constant(kAddress, (*words)[1].word - 1)});
  add_hazard({{Flaw::trapped,
               {},
               conditions_.negation(terms_.test(Kind::equal, {low_bits, terms_.constant(kAddress, 0)}))}});
}

Lane Executor::read(Slot slot) {
  Lane lane = (*path_.objects[slot.object])[slot.cell];
  lane.term = terms_.narrow(lane.term, path_.guard);
  settle(lane);
  return lane;
}

Lane& Executor::edit(Slot slot) {
  std::shared_ptr<LaneList>& cells = path_.objects[slot.object];
  if (cells.use_count() > 1) {
    graph_.budget.spend(cells->size());
    cells = std::make_shared<LaneList>(*cells);
  }
  return (*cells)[slot.cell];
}

LaneList Executor::load(const Pointer& pointer, Form form) {
  if (pointer.is_whole_local) return {read(*pointer.slot)};
  LaneList value;
  if (!pointer.place.object) {
    for (uint64_t i = 0; i < layout_[pointer.pointee].cells; ++i)
      value.push_back(load_cell(*path_.objects[pointer.slot->object], pointer.slot->cell + i, pointer.steps));
    return value;
  }
  std::vector<Pointer> scalars = scalars_at(pointer);
  const Term state = pointer.slot ? read(*pointer.slot).term : Term();
  for (Pointer& scalar : scalars) {
    Lane& lane = value.emplace_back(
        workspace_.memory.load(state, scalar.place, format_of(module_.types[scalar.pointee])));
    lane.home = path_.guard;
    // Others may have written what the changed module does not read, and a local may hold nothing yet.
    if (pointer.slot && pointer.slot->object != 0 && terms_[lane.term].kind == Kind::apply &&
        terms_.name_of(lane.term).text == "load" && terms_[lane.term].args[0] == scalar.place.object)
      lane.doubts = doubts_.with(lane.doubts, {{Flaw::performed, lane.term}});
  }
  check_access(pointer, scalars, form);
  return value;
}

Lane Executor::load_cell(const LaneList& cells, uint64_t first, std::span<const Step> steps) {
  if (steps.empty()) return cells[first];
  const Budget::Level level(graph_.budget);
  LaneList elements(steps[0].count);
  graph_.budget.spend(2 * elements.size());
  for (uint64_t i = 0; i < elements.size(); ++i)
    elements[i] = load_cell(cells, first + i * steps[0].stride, steps.subspan(1));
  return pick({steps[0].index}, elements);
}

void Executor::store(const Pointer& pointer, const LaneList& value, Form form) {
  if (pointer.is_whole_local && value.size() == 1 && terms_[value[0].term].format == kToken &&
      !pointer.is_relaxed) {
    edit(*pointer.slot) = {value[0].term};
    return;
  }
  if (value.size() != layout_[pointer.pointee].cells) stop("a pointer is stored");
  if (!pointer.is_writable) add_hazard({{Flaw::trapped}});
  if (!pointer.slot) stop("a store goes to memory that cannot be written");
  LaneList lanes = value;
  for (Lane& lane : lanes) lane = pointer.is_relaxed ? as_relaxed(lane) : lane;
  if (!pointer.place.object)
    return store_cells(pointer.slot->object, pointer.slot->cell, pointer.steps, kAlways, lanes);

  const std::vector<Pointer> scalars = scalars_at(pointer);
  check_access(pointer, scalars, form);
  const auto is_unset = [&](const Lane& lane) { return doubts_.where_undefined(lane.doubts) == kAlways; };
  const auto state_after = [&](bool skips_unset) {
    Lane state = read(*pointer.slot);
    for (size_t i = 0; i < scalars.size(); ++i) {
      if (skips_unset && is_unset(lanes[i])) continue;
      state.term = workspace_.memory.store(state.term, scalars[i].place, doubts_.observed(lanes[i]));
    }
    settle(state);
    return state;
  };
  Lane state = state_after(false);
  // What was there before will do for an undefined value.
  if (side_ == Side::original && !is_probing_ && !workspace_.sweeper.is_offered(state.term) &&
      std::ranges::any_of(lanes, is_unset))
    state = state_after(true);
  edit(*pointer.slot) = state;
}

void Executor::store_cells(uint32_t object, uint64_t first, std::span<const Step> steps, Cond when,
                           const LaneList& value) {
  if (conditions_.both(when, path_.guard) == kNever) return;
  if (steps.empty()) {
    for (size_t i = 0; i < value.size(); ++i) {
      Lane& cell = edit({object, static_cast<uint32_t>(first + i)});
      cell = when == kAlways ? value[i]
                             : doubts_.choose(std::array{LaneCase{when, value[i]},
                                                         LaneCase{conditions_.negation(when), cell}},
                                              path_.guard);
    }
    return;
  }
  const Budget::Level level(graph_.budget);
  const Step& step = steps[0];
  Cond rest = when;
  for (uint64_t i = 0; i < step.count; ++i) {
    const Cond is_hit =
        i + 1 == step.count
            ? rest
            : conditions_.both(
                  when,
                  terms_.test(Kind::equal, {step.index, terms_.constant(terms_[step.index].format, i)}));
    rest = conditions_.unless(rest, is_hit);
    store_cells(object, first + i * step.stride, steps.subspan(1), is_hit, value);
  }
}

std::map<std::string, Output> Executor::outputs() {
  struct Label {
    std::string key, name;
    uint64_t offset = 0;
    bool is_invariant = false;
  };
  const auto part_of = [&](Label label, Type whole, uint64_t index) {
    const check::Part part = layout_.part(whole, index);
    const bool is_struct = module_.types[whole].kind == TypeKind::structure;
    if (part.slot != 0) label.key += format(" at {} part {}", std::exchange(label.offset, 0), part.slot);
    if (part.slot == 0) label.offset += part.offset;
    label.is_invariant |=
        is_struct && has_decoration(notes_of_member(module_.types[whole], index), spv::DecorationInvariant);
    const std::string member = is_struct ? layout_[whole].member_names[index] : "";
    label.name += member.empty() ? format("[{}]", index) : "." + member;
    return label;
  };
  std::map<std::string, Output> found;
  for (const Global global : outputs_) {
    const Pointer& pointer = variables_.at(global);
    const check::Variable& variable = program_.variables()[global];
    const bool is_invariant = has_decoration(module_.globals[global].annotations, spv::DecorationInvariant);
    Slot slot = *pointer.slot;
    layout_.for_each_cell(pointer.pointee, Label{variable.key, variable.name, 0, is_invariant}, part_of,
                          [&](const TypeInfo&, const Label& label) {
                            const Lane lane = doubts_.in_full(read(slot));
                            ++slot.cell;
                            if (conditions_.implies(path_.guard, doubts_.where_undefined(lane.doubts)))
                              return;
                            if (!found
                                     .try_emplace(format("{} at {}", label.key, label.offset),
                                                  Output{label.name, lane, label.is_invariant})
                                     .second)
                              stop("two outputs overlap");
                          });
  }
  return found;
}

}  // namespace satura::refine
