#include "check/world.h"

#include <algorithm>
#include <optional>

#include "analysis/outputs.h"
#include "check/unknown.h"
#include "check/wiring.h"
#include "ir/spirv_names.h"
#include "support/bits.h"
#include "support/error.h"

namespace satura::check {
namespace {

// A local's address is its number, followed by this many bits that count cells.
constexpr uint32_t kCellBits = 32;

uint64_t first_cell(const Pointer& local) { return local.address & low_mask(kCellBits); }

bool reads_outputs(uint32_t opcode) {
  return (opcode >= spv::OpEmitVertex && opcode <= spv::OpEndStreamPrimitive) ||
         opcode == spv::OpControlBarrier;
}

bool is_same_for_all(uint32_t built_in) {
  return built_in == spv::BuiltInNumWorkgroups || built_in == spv::BuiltInWorkgroupId ||
         built_in == spv::BuiltInSubgroupSize || built_in == spv::BuiltInNumSubgroups ||
         built_in == spv::BuiltInSubgroupId;
}

// Shaders index arrays by their ids and stride loops by their sizes, so wild ones seldom give a defined run.
std::optional<uint64_t> ordinary_built_in(uint32_t built_in, uint32_t lane, const Inputs& inputs,
                                          uint32_t invocation) {
  const uint64_t random = scramble(scramble(inputs.seed, built_in), lane);
  const bool is_first = inputs.seed / 8 % 3 != 2;
  switch (built_in) {
    case spv::BuiltInSubgroupSize: return 32;
    case spv::BuiltInNumSubgroups: return 1;
    case spv::BuiltInSubgroupId: return 0;
    case spv::BuiltInWorkgroupId: return is_first ? 0 : random % 2;
    case spv::BuiltInGlobalInvocationId:
    case spv::BuiltInLocalInvocationId:
    case spv::BuiltInLocalInvocationIndex:
    case spv::BuiltInSubgroupLocalInvocationId:
      return (lane == 0 ? invocation : 0) + (is_first ? 0 : random % 2);
    default: return std::nullopt;
  }
}

uint32_t built_in_of(const GlobalInfo& variable) {
  const auto decoration = find_decoration(variable.annotations, spv::DecorationBuiltIn);
  return decoration ? decoration->front().word : uint32_t{spv::BuiltInMax};
}

}  // namespace

World::World(const Program& program, const Inputs& inputs, DrawnMemory& drawn, uint32_t invocation,
             uint32_t pairing, Trace& trace)
    : program_(program),
      module_(program.module()),
      inputs_(inputs),
      invocation_(invocation),
      trace_(trace),
      layout_(trace.objects.layout()),
      memory_(inputs, drawn, trace.objects),
      partners_(program.variables().pairing(pairing)) {}

Pointer World::pointer_to(Address address, Type pointer_type, MatrixLayout matrix) const {
  const TypeInfo& type = module_.types[pointer_type];
  return {.address = address,
          .pointee = type.element,
          .matrix = matrix,
          .is_physical = type.storage == spv::StorageClassPhysicalStorageBuffer};
}

Pointer World::part_of(const Pointer& whole, uint64_t index) {
  const Part part = layout_.part(whole.pointee, index, whole.matrix);
  Pointer pointer{.pointee = part.type, .matrix = part.matrix, .is_physical = whole.is_physical};
  if (realm_of(whole.address) == Realm::local) {
    pointer.address = whole.address + part.first_cell;
  } else if (part.slot != 0) {
    pointer.address = trace_.objects.add_part(whole.address, whole.pointee, index);
  } else {
    pointer.address = whole.address + part.offset;
  }
  return pointer;
}

template <class Visit>
void World::for_each_scalar(const Pointer& pointer, Visit visit) {
  size_t next = 0;
  layout_.for_each_cell(
      pointer.pointee, pointer, [&](const Pointer& whole, Type, uint64_t i) { return part_of(whole, i); },
      [&](const TypeInfo& scalar, const Pointer& part) {
        if (part.is_physical) trace_.accessed.extend_to(part.address + size_in_bytes(blank_cell(scalar)) - 1);
        visit(part.address, next++);
      });
  trace_.steps += next;
}

Address World::add_object(const std::string& name, Realm realm, Type type) {
  const Address address = object_address(realm, scramble(1, name));
  trace_.objects.add(address, {.name = name, .type = type});
  return address;
}

Address World::make_local(Type type, Address existing) {
  const uint64_t size = layout_[type].cells;
  if (size > low_mask(kCellBits))
    fail<Unsupported>("a variable has more than {} scalars", low_mask(kCellBits));
  const uint64_t number = existing != 0 ? existing >> kCellBits : locals_.size();
  if (existing == 0) locals_.emplace_back();
  locals_[number] = CellArray(size);
  opaque_parts_.erase(opaque_parts_.lower_bound({number << kCellBits, 0}),
                      opaque_parts_.lower_bound({(number + 1) << kCellBits, 0}));
  return number << kCellBits;
}

Address World::opaque_part(Address whole, uint64_t index, Type type) {
  if (realm_of(whole) != Realm::local) return object_address(realm_of(whole), scramble(whole, index));
  const auto known = opaque_parts_.find({whole, index});
  if (known != opaque_parts_.end()) return known->second;
  const Address part = make_local(type);
  return opaque_parts_[{whole, index}] = part;
}

// Null unless all of the pointee lies in one variable.
CellArray* World::local_at(const Pointer& pointer) {
  const size_t number = pointer.address >> kCellBits;
  const bool fits = number < locals_.size() &&
                    first_cell(pointer) + layout_[pointer.pointee].cells <= locals_[number].size();
  return fits ? &locals_[number] : nullptr;
}

const CellArray& World::constant(Global global) {
  const auto [entry, is_new] = constants_.try_emplace(global);
  if (is_new) {
    entry->second = CellArray(layout_.value_of(global));
    trace_.steps += entry->second.size();
  }
  return entry->second;
}

void World::preset_built_in(const GlobalInfo& variable, Address address) {
  const TypeInfo& type = module_.types[module_.types[variable.type].element];
  for (uint32_t lane = 0; lane < type.lanes && inputs_.is_ordinary(); ++lane) {
    if (const auto bits = ordinary_built_in(built_in_of(variable), lane, inputs_, invocation_))
      memory_.preset(address + uint64_t{lane} * type.bits / 8, *bits);
  }
}

Address World::add_wired(Global variable) {
  const Type pointer = module_.globals[variable].type;
  const Address address = make_local(module_.types[pointer].element);
  std::vector<Cell> cells = layout_.blank(module_.types[pointer].element);
  inputs_.wires->wiring.feed(variable, inputs_.wires->fed, inputs_.seed, invocation_, cells);
  store(pointer_to(address, pointer), cells);
  return address;
}

void World::pass_outputs_on(Event& event) {
  const Wires& wires = *inputs_.wires;
  if (!shares_outputs(wires.wiring.model())) wires.passed.vertices.emplace_back();
  std::multimap<std::pair<uint32_t, uint32_t>, Cell> captured;
  for (const auto& [output, number] : wires.wiring.outputs()) {
    const Pointer pointer = pointer_to(address_of(output), module_.globals[output].type);
    std::vector<Cell> cells = layout_.blank(pointer.pointee);
    load(pointer, cells);
    wires.wiring.collect(output, cells, wires.passed, captured);
  }
  for (const auto& [place, cell] : captured) event.operands.push_back(cell);
}

Address World::add_variable(Global variable) {
  if (inputs_.wires != nullptr && inputs_.wires->wiring.is_wired(variable)) return add_wired(variable);
  const GlobalInfo& info = module_.globals[variable];
  const TypeInfo& pointer = module_.types[info.type];
  const Variable& own = program_.variables()[variable];
  if (own.realm == Realm::local) return make_local(pointer.element);

  const auto partner = partners_.find(variable);
  const std::string& key = partner != partners_.end() ? program_.variables()[partner->second].key : own.key;
  const bool is_input = pointer.storage == spv::StorageClassInput && own.realm == Realm::input;
  const uint32_t invocation = is_input && !is_same_for_all(built_in_of(info)) ? invocation_ : 0;
  const Address address = object_address(own.realm, scramble(1 + invocation, key));
  trace_.objects.add(
      address, {.name = own.name,
                .type = pointer.element,
                .workgroup_key = pointer.storage == spv::StorageClassWorkgroup ? &key : nullptr,
                .is_located_output =
                    own.realm == Realm::output && has_decoration(info.annotations, spv::DecorationLocation)});
  if (is_input) preset_built_in(info, address);
  // It picks the vertex to write.
  if (inputs_.wires != nullptr && built_in_of(info) == spv::BuiltInInvocationId)
    memory_.preset(address, invocation_);
  return address;
}

Address World::address_of(Global variable) {
  const auto [entry, is_new] = addresses_.try_emplace(variable);
  if (!is_new) return entry->second;
  const Address address = entry->second = add_variable(variable);
  const GlobalInfo& info = module_.globals[variable];
  if (info.members.empty()) return address;

  const Pointer pointer = pointer_to(address, info.type);
  const Realm realm = realm_of(address);
  if (realm == Realm::local || realm == Realm::output) {
    store_aggregate(pointer, constant(info.members[0]));
  } else if (realm == Realm::shared && memory_.epoch() == 0) {
    // It is no write, since an unused variable may go with its initializer.
    const std::vector<Cell> value = layout_.value_of(info.members[0]);
    for_each_scalar(pointer, [&](Address at, size_t i) { memory_.initialize(at, value[i]); });
  }
  return address;
}

void World::initialize_outputs(const Start& start) {
  for (const Global output : program_.initialized_outputs(start)) address_of(output);
}

void World::load(const Pointer& pointer, std::span<Cell> value) {
  if (realm_of(pointer.address) != Realm::local)
    return for_each_scalar(pointer, [&](Address at, size_t i) { value[i] = memory_.load(at, value[i]); });
  if (const CellArray* local = local_at(pointer)) return local->read(first_cell(pointer), value);
  for (Cell& cell : value) cell.certainty = Certainty::undefined;
}

void World::store(const Pointer& pointer, std::span<const Cell> value) {
  if (realm_of(pointer.address) != Realm::local)
    return for_each_scalar(pointer, [&](Address at, size_t i) { memory_.store(at, value[i]); });
  if (CellArray* local = local_at(pointer)) local->write(first_cell(pointer), value);
}

CellArray World::load_aggregate(const Pointer& pointer) {
  if (realm_of(pointer.address) == Realm::local) {
    const CellArray* local = local_at(pointer);
    const uint64_t size = layout_[pointer.pointee].cells;
    return local != nullptr ? local->slice(first_cell(pointer), size) : CellArray(size);
  }
  std::vector<Cell> value = layout_.blank(pointer.pointee);
  load(pointer, value);
  return CellArray(value);
}

void World::store_aggregate(const Pointer& pointer, const CellArray& value) {
  if (realm_of(pointer.address) == Realm::local) {
    if (CellArray* local = local_at(pointer)) trace_.steps += local->write(first_cell(pointer), value);
    return;
  }
  std::vector<Cell> cells = layout_.blank(pointer.pointee);
  value.read(0, cells);
  store(pointer, cells);
}

void World::load_ordered(const Pointer& pointer, std::span<Cell> value) {
  const Realm realm = realm_of(pointer.address);
  trace_.events.push_back(
      {.what = "an ordered load", .address = realm == Realm::local ? 0 : pointer.address});
  if (realm < Realm::input) return load(pointer, value);
  unknown_function(inputs_, trace_.events.size(), {}, value);
}

void World::store_ordered(const Pointer& pointer, std::span<const Cell> value) {
  trace_.events.push_back({.what = "an ordered store",
                           .address = realm_of(pointer.address) == Realm::local ? 0 : pointer.address,
                           .operands = {value.begin(), value.end()}});
  store(pointer, value);
}

bool World::has_no_reader(const Pointer& pointer) const {
  const Object* object = trace_.objects.find(pointer.address);
  return object != nullptr && object->workgroup_key != nullptr &&
         !program_.changed().variables().is_read(*object->workgroup_key);
}

const std::string& World::signature(Form form) {
  const auto [entry, is_new] = signatures_.try_emplace(form);
  if (is_new) entry->second = signature_of(module_, module_.forms[form].inst);
  return entry->second;
}

// The address of such memory means nothing outside the module, so an instruction is given its contents.
bool World::points_to_own_memory(const Argument& arg) const {
  const TypeInfo& type = module_.types[arg.type];
  if (type.kind != TypeKind::pointer) return false;
  const bool is_wired = inputs_.wires != nullptr && realm_of(arg.cells[0].bits) == Realm::local &&
                        (type.storage == spv::StorageClassInput || type.storage == spv::StorageClassOutput);
  return is_wired || type.storage == spv::StorageClassFunction || type.storage == spv::StorageClassPrivate;
}

std::vector<Cell> World::pointee_of(const Argument& pointer) {
  std::vector<Cell> value = layout_.blank(module_.types[pointer.type].element);
  load(pointer_in(pointer), value);
  trace_.steps += value.size();
  return value;
}

std::vector<Cell> World::operands_of(std::span<const Argument> args) {
  std::vector<Cell> operands;
  for (const Argument& arg : args) {
    if (points_to_own_memory(arg)) {
      const std::vector<Cell> pointee = pointee_of(arg);
      operands.insert(operands.end(), pointee.begin(), pointee.end());
    } else {
      operands.insert(operands.end(), arg.cells.begin(), arg.cells.end());
    }
  }
  return operands;
}

// An array that starts elsewhere in the buffer, or has another stride, has another length.
Cell World::array_length(const Argument& block, uint32_t member, const Cell& blank) {
  const Pointer array = part_of(pointer_in(block), member);
  const uint64_t stride = layout_[array.pointee].stride;
  Cell length = inputs_.draw(blank, scramble(scramble(array.address, stride), "length"));
  length.certainty = block.cells[0].certainty;
  if (length.bits != 0 && is_runtime_array(module_.types[array.pointee]))
    trace_.vouched_for.extend_to(part_of(array, length.bits - 1).address);
  return length;
}

bool World::run_carried(Form form, std::span<const Argument> args, std::span<Cell> result) {
  const FormInfo& info = module_.forms[form];
  const uint32_t opcode = info.inst.opcode;
  const auto pointee = [&](size_t i) {
    const bool is_pointer = i < args.size() && module_.types[args[i].type].kind == TypeKind::pointer;
    return is_pointer ? module_.types[args[i].type].element : Type();
  };
  if (opcode == spv::OpCopyMemory && info.inst.operands.size() == 2 && pointee(0) &&
      pointee(0) == pointee(1)) {
    // An optimizer turns it into and out of a load and a store.
    if (!args[0].cells[0].is_exact() || !args[1].cells[0].is_exact()) return false;
    store(pointer_in(args[0]), pointee_of(args[1]));
  } else if (opcode == spv::OpArrayLength && pointee(0) && result.size() == 1 &&
             info.inst.operands[1].word < module_.types[pointee(0)].members.size()) {
    result[0] = array_length(args[0], info.inst.operands[1].word, result[0]);
  } else if (info.effects.has_any(effect::kObservable)) {
    run_effect(signature(form), args, result, reads_outputs(opcode));
    trace_.events.back().writes_colour = !args.empty() && is_colour_write(module_, form, args[0].type);
    if (inputs_.wires != nullptr && (opcode == spv::OpEmitVertex || opcode == spv::OpEmitStreamVertex))
      pass_outputs_on(trace_.events.back());
  } else {
    const uint64_t epoch = info.effects.has(effect::kReads) ? memory_.epoch() : 0;
    unknown_function(inputs_, scramble(epoch, signature(form)), operands_of(args), result);
  }

  // A pointer that is made from another stays in its realm. Any other leads to shared memory.
  if (info.result && module_.types[info.result].kind == TypeKind::pointer && pointee(0)) {
    const Realm realm = realm_of(args[0].cells[0].bits);
    if (realm != Realm::local) result[0].bits = object_address(realm, scramble(result[0].bits, 0));
  }
  return true;
}

// The operands are in the trace, so the results need not depend on them.
void World::run_effect(const std::string& what, std::span<const Argument> args, std::span<Cell> result,
                       bool sees_outputs) {
  Event& event = trace_.events.emplace_back(Event{.what = what, .operands = operands_of(args)});
  memory_.publish(Realm::shared, event.writes);
  if (sees_outputs) memory_.publish(Realm::output, event.writes);
  memory_.let_others_write();

  uint64_t key = memory_.epoch();
  unknown_function(inputs_, key, {}, result);
  for (const Argument& arg : args) {
    if (!points_to_own_memory(arg)) continue;
    std::vector<Cell> value = pointee_of(arg);
    key = scramble(key, 0);
    unknown_function(inputs_, key, {}, value);
    store(pointer_in(arg), value);
  }
}

void World::finish(const std::string& what, std::span<const Argument> args, bool keeps_outputs) {
  Event& event = trace_.events.emplace_back(Event{.what = what, .operands = operands_of(args)});
  memory_.publish(Realm::shared, event.writes);
  if (!keeps_outputs) return;
  if (inputs_.wires != nullptr && inputs_.wires->wiring.model() != spv::ExecutionModelGeometry)
    pass_outputs_on(event);
  memory_.publish(Realm::input, event.writes);
  memory_.publish(Realm::output, event.writes);
}

}  // namespace satura::check
