#include "check/world.h"

#include <algorithm>
#include <optional>

#include "check/unknown.h"
#include "ir/spirv_names.h"
#include "ir/type_name.h"
#include "spirv/grammar.h"
#include "support/format.h"

namespace satura {
namespace {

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
std::optional<uint64_t> ordinary_built_in(uint32_t built_in, uint32_t lane, const Inputs& inputs) {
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
      return (lane == 0 ? inputs.invocation : 0) + (is_first ? 0 : random % 2);
    default: return std::nullopt;
  }
}

}  // namespace

World::World(const Module& module, const Inputs& inputs, bool is_entry_point, Trace& trace)
    : module_(module),
      inputs_(inputs),
      is_entry_point_(is_entry_point),
      trace_(trace),
      layout_(module, inputs),
      memory_(inputs) {
  for (const Function& function : module.functions) note_workgroup_reads(function.body);
  number_workgroup_variables();
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    if (info.kind != GlobalKind::variable || info.members.empty() || realm_for(info) == Realm::input)
      continue;
    const Type type = module.types[info.type].element;
    std::vector<Cell> value;
    layout_.append_blank(type, value);
    layout_.fill_constant(info.members[0], value);
    store(address_of(global), type, value);
  }
  // An unused variable may go with its initializer, unless it is an output.
  Writes ignored;
  memory_.publish(Realm::shared, ignored);
}

void World::note_workgroup_reads(const Body& body) {
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    if (inst.op == Op::access || inst.op == Op::copy) continue;
    for (Value root : inst.args().subspan(inst.op == Op::store ? 1 : 0)) {
      while (body[root].op == Op::access || body[root].op == Op::copy) root = body[root].arg(0);
      if (body[root].op == Op::global && module_.types[body[root].type].storage == spv::StorageClassWorkgroup)
        workgroup_reads_.try_emplace(body[root].global());
    }
  }
}

std::string World::label_of(const GlobalInfo& variable) const {
  const auto name = std::ranges::find(variable.annotations, uint32_t{spv::OpName}, &Carried::opcode);
  if (name != variable.annotations.end() && inputs_.trusts_names) return decode_string(name->operands);
  const Type whole = module_.types[variable.type].element;
  if (!whole) return "variable";
  Type element = whole;
  while (module_.types[element].kind == TypeKind::array) element = module_.types[element].element;
  const TypeInfo& type = module_.types[element];
  return format("variable of {} scalars{}", layout_.size(whole),
                type.sort == Sort::none ? "" : " in " + describe(module_.types, type.signless));
}

// The pairing is read as a number whose digits pick one of the variables that are left.
void World::number_workgroup_variables() {
  constexpr uint64_t kMostPairings = 1 << 20;
  std::map<std::string, std::vector<Global>> namesakes;
  for (const auto& [variable, number] : workgroup_reads_)
    namesakes[label_of(module_.globals[variable])].push_back(variable);
  uint32_t pairing = inputs_.pairing;
  for (auto& [label, left] : namesakes) {
    for (size_t number = 0; !left.empty(); ++number) {
      const auto picked = left.begin() + static_cast<ptrdiff_t>(pairing % left.size());
      pairing /= left.size();
      trace_.pairings = std::min<uint64_t>(trace_.pairings * left.size(), kMostPairings);
      workgroup_reads_[*picked] = number;
      trace_.workgroup_reads.insert(name_of(*picked));
      left.erase(picked);
    }
  }
}

// What the outside knows a variable by, since ids do not survive optimization.
std::string World::name_of(Global variable) const {
  const GlobalInfo& info = module_.globals[variable];
  const auto number = [&](uint32_t decoration) {
    const auto operands = find_decoration(info.annotations, decoration);
    return operands ? operands->front().word : 0;
  };
  if (has_decoration(info.annotations, spv::DecorationBinding)) {
    return format("binding {}.{}", number(spv::DecorationDescriptorSet), number(spv::DecorationBinding));
  }
  const TypeInfo& pointer = module_.types[info.type];
  const grammar::Enumerant* storage = grammar::find_enum("StorageClass")->find(pointer.storage);
  const std::string_view storage_name = storage != nullptr ? storage->name : "Storage";
  if (has_decoration(info.annotations, spv::DecorationBuiltIn)) {
    return format("{} built-in {}", storage_name, number(spv::DecorationBuiltIn));
  }
  if (has_decoration(info.annotations, spv::DecorationLocation)) {
    return format("{} location {}.{}.{}", storage_name, number(spv::DecorationLocation),
                  number(spv::DecorationComponent), number(spv::DecorationIndex));
  }

  // An entry point has one of each.
  if (pointer.storage == spv::StorageClassPushConstant) return "push constants";
  Type block = pointer.element;
  while (block && module_.types[block].kind == TypeKind::array) block = module_.types[block].element;
  if (block && any_member_has_decoration(module_.types[block].annotations, spv::DecorationBuiltIn))
    return format("{} block", storage_name);

  const std::string label = label_of(info);
  size_t namesakes = 0;
  if (pointer.storage == spv::StorageClassWorkgroup) {
    const auto read = workgroup_reads_.find(variable);
    if (read == workgroup_reads_.end()) return "Workgroup memory that nothing reads";
    namesakes = read->second;
  } else {
    for (const Global earlier : HandleRange(Global(0), variable)) {
      const GlobalInfo& other = module_.globals[earlier];
      if (other.kind != GlobalKind::variable || module_.types[other.type].storage != pointer.storage)
        continue;
      if (label_of(other) == label) ++namesakes;
    }
  }
  return format("{} {}{}", storage_name, label, std::string(namesakes, '\''));
}

Address World::place_input(Global variable) {
  const GlobalInfo& info = module_.globals[variable];
  const auto decoration = find_decoration(info.annotations, spv::DecorationBuiltIn);
  const uint32_t built_in = decoration ? decoration->front().word : uint32_t{spv::BuiltInMax};
  const Address place =
      memory_.variable(name_of(variable), Realm::input, is_same_for_all(built_in) ? 0 : inputs_.invocation);
  const uint32_t lanes = module_.types[module_.types[info.type].element].lanes;
  for (uint32_t lane = 0; lane < lanes && inputs_.is_ordinary(); ++lane) {
    if (const auto bits = ordinary_built_in(built_in, lane, inputs_))
      memory_.preset(lanes == 1 ? place : memory_.part(place, lane), *bits);
  }
  return place;
}

Realm World::realm_for(const GlobalInfo& variable) const {
  const TypeInfo& pointer = module_.types[variable.type];
  if (!pointer.element) return Realm::shared;
  const TypeInfo* block = &module_.types[pointer.element];
  while (block->kind == TypeKind::array) block = &module_.types[block->element];
  switch (pointer.storage) {
    case spv::StorageClassPrivate: return is_entry_point_ ? Realm::local : Realm::input;
    case spv::StorageClassOutput: return Realm::output;
    case spv::StorageClassInput:
    case spv::StorageClassUniformConstant:
    case spv::StorageClassPushConstant:
    case spv::StorageClassShaderRecordBufferKHR: return Realm::input;
    case spv::StorageClassUniform:
      return has_decoration(block->annotations, spv::DecorationBufferBlock) ? Realm::shared : Realm::input;
    default: return Realm::shared;
  }
}

Address World::address_of(Global variable) {
  const auto [entry, is_new] = addresses_.try_emplace(variable);
  if (!is_new) return entry->second;
  const GlobalInfo& info = module_.globals[variable];
  const Realm realm = realm_for(info);
  if (realm == Realm::input && module_.types[info.type].storage == spv::StorageClassInput) {
    entry->second = place_input(variable);
  } else {
    entry->second =
        realm == Realm::local ? memory_.fresh_local() : memory_.variable(name_of(variable), realm);
  }
  return entry->second;
}

void World::load(Address place, Type type, std::span<Cell> value) {
  size_t next = 0;
  layout_.for_each_cell(
      type, place, [&](Address whole, uint64_t i) { return memory_.part(whole, i); },
      [&](const TypeInfo& scalar, Address part) { value[next++] = memory_.load(part, blank_cell(scalar)); });
}

void World::store(Address place, Type type, std::span<const Cell> value) {
  size_t next = 0;
  layout_.for_each_cell(
      type, place, [&](Address whole, uint64_t i) { return memory_.part(whole, i); },
      [&](const TypeInfo&, Address part) { memory_.store(part, value[next++]); });
}

void World::load_ordered(Address place, Type type, std::span<Cell> value) {
  const Realm realm = realm_of(place);
  trace_.events.push_back(
      {"an ordered load from " + (realm == Realm::local ? "a local" : memory_.name_of(place))});
  if (realm < Realm::input) return load(place, type, value);
  unknown_function(inputs_, trace_.events.size(), {}, value);
}

void World::store_ordered(Address place, Type type, std::span<const Cell> value) {
  const std::string name = realm_of(place) == Realm::local ? "a local" : memory_.name_of(place);
  trace_.events.push_back({"an ordered store to " + name, {value.begin(), value.end()}});
  store(place, type, value);
}

const std::string& World::signature(Form form) {
  const auto [entry, is_new] = signatures_.try_emplace(form);
  if (is_new) entry->second = signature_of(module_, module_.forms[form].inst);
  return entry->second;
}

// The address of such memory means nothing outside the module, so an instruction is given its contents.
bool World::points_to_own_memory(const Argument& arg) const {
  const TypeInfo& type = module_.types[arg.type];
  return type.kind == TypeKind::pointer &&
         (type.storage == spv::StorageClassFunction || type.storage == spv::StorageClassPrivate);
}

std::vector<Cell> World::pointee_of(const Argument& pointer) {
  const Type type = module_.types[pointer.type].element;
  std::vector<Cell> value;
  layout_.append_blank(type, value);
  load(pointer.cells[0].bits, type, value);
  return value;
}

std::vector<Cell> World::operands_of(std::span<const Argument> args) {
  std::vector<Cell> operands;
  for (const Argument& arg : args) {
    const std::vector<Cell> cells =
        points_to_own_memory(arg) ? pointee_of(arg) : std::vector(arg.cells.begin(), arg.cells.end());
    operands.insert(operands.end(), cells.begin(), cells.end());
  }
  return operands;
}

bool World::run_carried(Form form, std::span<const Argument> args, std::span<Cell> result) {
  const FormInfo& info = module_.forms[form];
  const uint32_t opcode = info.inst.opcode;
  if (info.effects.has(effect::kDebug)) return true;

  // An optimizer turns these into and out of plain moves.
  if (opcode == spv::OpCopyLogical && args[0].cells.size() == result.size()) {
    std::ranges::copy(args[0].cells, result.begin());
  } else if (opcode == spv::OpSelect && args[0].cells.size() == 1) {
    const Cell& condition = args[0].cells[0];
    std::ranges::copy(args[condition.bits != 0 ? 1 : 2].cells, result.begin());
    for (Cell& cell : result) cell.certainty = std::max(cell.certainty, condition.certainty);
  } else if (opcode == spv::OpCopyMemory && info.inst.operands.size() == 2 &&
             module_.types[args[1].type].element) {
    if (!args[0].cells[0].is_exact() || !args[1].cells[0].is_exact()) return false;
    store(args[0].cells[0].bits, module_.types[args[1].type].element, pointee_of(args[1]));
  } else if (info.effects.has_any(effect::kObservable)) {
    run_effect(signature(form), args, result, reads_outputs(opcode));
  } else {
    const uint64_t epoch = info.effects.has(effect::kReads) ? memory_.epoch() : 0;
    unknown_function(inputs_, scramble(epoch, signature(form)), operands_of(args), result);
  }

  // A pointer that is made from another stays in its realm, and a physical one leads to shared memory.
  if (info.result && module_.types[info.result].kind == TypeKind::pointer && opcode != spv::OpSelect) {
    const bool is_derived = !args.empty() && module_.types[args[0].type].kind == TypeKind::pointer;
    result[0].bits = in_realm(is_derived ? realm_of(args[0].cells[0].bits) : Realm::shared, result[0].bits);
  }
  return true;
}

// The operands are in the trace, so the results need not depend on them.
void World::run_effect(const std::string& what, std::span<const Argument> args, std::span<Cell> result,
                       bool sees_outputs) {
  Event& event = trace_.events.emplace_back(Event{what, operands_of(args)});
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
    store(arg.cells[0].bits, module_.types[arg.type].element, value);
  }
}

void World::finish(const std::string& what, std::span<const Argument> args, bool keeps_outputs) {
  Event& event = trace_.events.emplace_back(Event{what, operands_of(args)});
  memory_.publish(Realm::shared, event.writes);
  if (!keeps_outputs) return;
  memory_.publish(Realm::input, event.writes);
  memory_.publish(Realm::output, event.writes);
}

}  // namespace satura
