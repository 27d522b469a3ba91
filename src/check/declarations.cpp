#include "check/declarations.h"

#include <algorithm>
#include <array>

#include "check/names.h"
#include "ir/spirv_names.h"
#include "ir/type_name.h"

namespace satura::check {
namespace {

// How a value gets from one stage to the next, or into a transform feedback buffer.
constexpr std::array<uint32_t, 18> kQualifiers = {spv::DecorationFlat,
                                                  spv::DecorationNoPerspective,
                                                  spv::DecorationCentroid,
                                                  spv::DecorationSample,
                                                  spv::DecorationPatch,
                                                  spv::DecorationPerPrimitiveNV,
                                                  spv::DecorationPerVertexNV,
                                                  spv::DecorationPerViewNV,
                                                  spv::DecorationPerTaskNV,
                                                  spv::DecorationExplicitInterpAMD,
                                                  spv::DecorationPassthroughNV,
                                                  spv::DecorationOverrideCoverageNV,
                                                  spv::DecorationViewportRelativeNV,
                                                  spv::DecorationSecondaryViewportRelativeNV,
                                                  spv::DecorationStream,
                                                  spv::DecorationXfbBuffer,
                                                  spv::DecorationXfbStride,
                                                  spv::DecorationOffset};
// A module may gain the first kind, and lose the second.
constexpr std::array<uint32_t, 4> kDuties = {spv::DecorationInvariant, spv::DecorationCoherent,
                                             spv::DecorationVolatile, spv::DecorationAliased};
constexpr std::array<uint32_t, 2> kFreedoms = {spv::DecorationRestrict, spv::DecorationRelaxedPrecision};

// Each with its operand, if it has one.
using Decorations = std::map<uint32_t, std::optional<uint32_t>>;

void add_decoration(std::span<const Operand> operands, Decorations& decorations) {
  decorations[operands[0].word] = operands.size() > 1 ? std::optional(operands[1].word) : std::nullopt;
}

Decorations decorations_in(const Annotations& annotations) {
  Decorations decorations;
  for (const Carried& note : annotations) {
    if (note.opcode == spv::OpDecorate) add_decoration(note.operands, decorations);
  }
  return decorations;
}

std::set<uint32_t> kinds_of(const Decorations& decorations) {
  std::set<uint32_t> kinds;
  for (const auto& [kind, operand] : decorations) kinds.insert(kind);
  return kinds;
}

std::string describe_qualifiers(const Decorations& decorations) {
  std::string text;
  for (const uint32_t qualifier : kQualifiers) {
    const auto found = decorations.find(qualifier);
    if (found == decorations.end()) continue;
    text += (text.empty() ? "" : " ") + enumerant_name("Decoration", qualifier);
    if (found->second) text += format(" {}", *found->second);
  }
  return text.empty() ? "the default" : text;
}

bool shades_by_sample(const Decorations& decorations) {
  const auto built_in = decorations.find(spv::DecorationBuiltIn);
  return decorations.contains(spv::DecorationSample) ||
         (built_in != decorations.end() &&
          (built_in->second == spv::BuiltInSampleId || built_in->second == spv::BuiltInSamplePosition));
}

// Null unless it is an image, with or without a sampler.
const Carried* image_in(const Types& types, Type type) {
  constexpr size_t kImageOperands = 7;
  const Carried* inst = &types[type].carried;
  if (inst->opcode == spv::OpTypeSampledImage && inst->operands[0].kind == Operand::Kind::type)
    inst = &types[Type(inst->operands[0].word)].carried;
  const bool is_image = inst->opcode == spv::OpTypeImage && inst->operands.size() >= kImageOperands &&
                        inst->operands[0].kind == Operand::Kind::type;
  return is_image ? inst : nullptr;
}

}  // namespace

InterfaceDeclarations::InterfaceDeclarations(const Program& program, Side side)
    : program_(program),
      module_(program.module()),
      side_(side),
      layout_(program.layout({.keeps_defaults = true})) {
  if (side == Side::original) return;
  for (const Function& function : module_.functions) note_uses(function.body);
}

void InterfaceDeclarations::note_uses(const Body& body) {
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    if (inst.op == Op::global) used_.insert(inst.global());
    if (inst.op == Op::load || inst.op == Op::store || inst.op == Op::carried) {
      for (const Value arg : inst.args()) {
        const TypeInfo& type = module_.types[body[arg].type];
        if (type.kind == TypeKind::pointer) used_whole_.insert(type.element);
      }
    }
    Type type = inst.op == Op::access ? module_.types[body[inst.arg(0)].type].element : Type();
    for (size_t i = 1; i < inst.arg_count && type; ++i) {
      const Inst& index = body[inst.arg(i)];
      const bool is_struct = module_.types[type].kind == TypeKind::structure;
      const uint64_t member =
          is_struct && index.op == Op::constant ? module_.globals[index.global()].lanes[0] : 0;
      if (is_struct) used_members_.emplace(type, member);
      type = module_.types[type].member(member);
    }
  }
}

// Without names, which may be stripped, and without members, which may be dropped.
std::string InterfaceDeclarations::describe_type(Type type) {
  std::string text;
  for (; module_.types[type].kind == TypeKind::array; type = module_.types[type].element)
    text += is_runtime_array(module_.types[type]) ? "an array of "
                                                  : format("an array of {} ", layout_[type].length);
  const TypeInfo& info = module_.types[type];
  if (info.sort != Sort::none) return text + numeric_type_name(module_.types, type);
  if (info.kind != TypeKind::carried) return text + (info.kind == TypeKind::pointer ? "pointer" : "struct");

  const Carried* image = image_in(module_.types, type);
  if (image == nullptr) return text + (info.carried.opcode == spv::OpTypeSampler ? "sampler" : "opaque type");
  // Vulkan ignores whether it says that it holds depths.
  const std::vector<Operand>& operands = image->operands;
  return text + format("{}{}{} {} image of {}{}", enumerant_name("Dim", operands[1].word),
                       operands[3].word != 0 ? " arrayed" : "", operands[4].word != 0 ? " multisampled" : "",
                       operands[5].word == 2 ? "storage" : "sampled",
                       describe(module_.types, Type(operands[0].word)),
                       info.carried.opcode == spv::OpTypeSampledImage ? " with a sampler" : "");
}

void InterfaceDeclarations::add_guarantees(const std::string& key, const std::string& name,
                                           const std::set<uint32_t>& decorations,
                                           Properties& properties) const {
  const auto add = [&](uint32_t decoration, bool is_duty) {
    const bool is_there = decorations.contains(decoration);
    const std::string kind = enumerant_name("Decoration", decoration);
    const auto add_value = [&](bool is_set) {
      properties.add(format("{}: {}", key, kind), format("{} of {}", kind, name), is_set ? "set" : "absent");
    };
    add_value(is_there);
    if (side_ == Side::original && is_there != is_duty) add_value(is_duty);
  };
  for (const uint32_t duty : kDuties) add(duty, true);
  for (const uint32_t freedom : kFreedoms) add(freedom, false);
}

// Members of one type at one offset are compared. Any other change of layout shows in the bytes of a run.
void InterfaceDeclarations::add_layout(const Variable& variable, Type block, Properties& properties) {
  struct Item {
    Type structure;
    uint64_t offset = 0;
    std::string name;
    bool is_used_whole = false;
  };
  std::set<Type> seen;
  for (std::vector<Item> pending = {{.structure = block, .name = variable.name}}; !pending.empty();) {
    const Item item = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(item.structure).second) continue;
    const TypeShape& shape = layout_[item.structure];
    const bool is_whole =
        side_ == Side::original || item.is_used_whole || used_whole_.contains(item.structure);
    for (size_t i = 0; i < shape.members.size(); ++i) {
      const Part& member = shape.members[i];
      const bool is_used = is_whole || used_members_.contains({item.structure, i});
      if (!is_used || !module_.types[member.type].is_aggregate()) continue;
      const std::string name = shape.member_names[i].empty()
                                   ? format("{}[+{}]", item.name, member.offset)
                                   : format("{}.{}", item.name, shape.member_names[i]);
      std::string text;
      Type type = member.type;
      for (; module_.types[type].kind == TypeKind::array; type = module_.types[type].element)
        text += format("{}array stride {}", text.empty() ? "" : ", ", layout_[type].stride);
      if (module_.types[type].kind == TypeKind::matrix) {
        text += format("{}{}-major with stride {}", text.empty() ? "" : ", ",
                       member.matrix.is_row_major ? "row" : "column", member.matrix.stride);
      }
      const uint64_t offset = item.offset + member.offset;
      const bool is_struct = module_.types[type].kind == TypeKind::structure;
      if (is_struct) {
        pending.push_back({.structure = type,
                           .offset = offset,
                           .name = name,
                           .is_used_whole = is_whole || used_whole_.contains(member.type)});
      }
      properties.add(format("{}: {} of {} scalars at {}", variable.key, describe_type(member.type),
                            layout_[type].cells, offset),
                     "the layout of " + name, text);
    }
  }
}

void InterfaceDeclarations::add_descriptor(const Variable& variable, Type type, uint32_t storage,
                                           Properties& properties) {
  const Type element = innermost_element(module_.types, type);
  std::string kind = describe_type(type);
  if (module_.types[element].kind == TypeKind::structure && storage != spv::StorageClassUniformConstant) {
    const bool is_storage = storage == spv::StorageClassStorageBuffer ||
                            has_decoration(module_.types[element].annotations, spv::DecorationBufferBlock);
    kind.replace(kind.rfind("struct"), std::string::npos, is_storage ? "storage buffer" : "uniform buffer");
    add_layout(variable, element, properties);
  }
  properties.add(variable.key + ": type", "the type of " + variable.name, kind);
  if (const Carried* image = image_in(module_.types, element)) {
    properties.add(variable.key + ": format", "the format of " + variable.name,
                   enumerant_name("ImageFormat", image->operands[6].word));
  }
}

Properties InterfaceDeclarations::resources() {
  Properties properties;
  for (const Global global : module_.globals.keys()) {
    const GlobalInfo& info = module_.globals[global];
    if (const auto id = find_decoration(info.annotations, spv::DecorationSpecId)) {
      const std::string key = format("constant {}", id->front().word), name = name_in(info.annotations);
      for (const Cell& cell : layout_.constants()[global])
        properties.add(key, "the default of " + (name.empty() ? key : name), describe(cell));
    }
    if (info.kind != GlobalKind::variable || !matters(global) || !module_.types[info.type].element) continue;
    const TypeInfo& pointer = module_.types[info.type];
    const Variable& variable = program_.variables()[global];
    Decorations decorations = decorations_in(info.annotations);
    if (!decorations.contains(spv::DecorationBinding) && pointer.storage != spv::StorageClassPushConstant &&
        pointer.storage != spv::StorageClassShaderRecordBufferKHR)
      continue;
    add_descriptor(variable, pointer.element, pointer.storage, properties);
    if (const auto index = decorations.find(spv::DecorationInputAttachmentIndex);
        index != decorations.end()) {
      properties.add(variable.key + ": attachment", "the input attachment of " + variable.name,
                     std::to_string(index->second.value_or(0)));
    }
    // A buffer may have these on its members instead, and its accesses show them.
    if (pointer.storage != spv::StorageClassUniformConstant) {
      decorations.erase(spv::DecorationCoherent);
      decorations.erase(spv::DecorationVolatile);
    }
    add_guarantees(variable.key, variable.name, kinds_of(decorations), properties);
  }
  return properties;
}

bool InterfaceDeclarations::add_stage_variable(Global global, bool is_needed, Properties& properties) {
  const GlobalInfo& info = module_.globals[global];
  const Variable& variable = program_.variables()[global];
  const auto add = [&](const std::string& key, const std::string& name, Type type,
                       const Decorations& decorations) {
    if (!is_needed) return;
    properties.add(key + ": type", "the type of " + name, describe_type(type));
    properties.add(key + ": qualifiers", "the interpolation or qualifier of " + name,
                   describe_qualifiers(decorations));
    add_guarantees(key, name, kinds_of(decorations), properties);
  };
  const Type whole = module_.types[info.type].element;
  const Type element = innermost_element(module_.types, whole);
  const Decorations own = decorations_in(info.annotations);
  if (module_.types[element].kind != TypeKind::structure) {
    add(variable.key, variable.name, whole, own);
    return shades_by_sample(own);
  }

  // A member has the decorations of its variable too.
  const TypeShape& shape = layout_[element];
  std::vector<Decorations> members(shape.members.size(), own);
  for (const Carried& note : module_.types[element].annotations) {
    if (note.opcode == spv::OpMemberDecorate && note.operands[0].word < members.size())
      add_decoration(std::span(note.operands).subspan(1), members[note.operands[0].word]);
  }
  if (is_needed)
    properties.add(variable.key + ": type", "the type of " + variable.name, describe_type(whole));
  for (size_t i = 0; i < members.size(); ++i) {
    const Part& member = shape.members[i];
    const std::string& name = shape.member_names[i];
    add(format("{}, member {}", variable.key, member.slot != 0 ? member.slot : i),
        name.empty() ? format("member {} of {}", i, variable.name) : format("{}.{}", variable.name, name),
        member.type, members[i]);
  }
  return std::ranges::any_of(members, shades_by_sample);
}

Properties InterfaceDeclarations::stage_interface(const EntryPoint& entry) {
  Properties properties;
  bool is_per_sample = false;
  for (const Global global : entry.interface) {
    const GlobalInfo& info = module_.globals[global];
    if (info.kind != GlobalKind::variable) continue;
    const uint32_t storage = module_.types[info.type].storage;
    if (storage == spv::StorageClassOutput) add_stage_variable(global, true, properties);
    if (storage == spv::StorageClassInput)
      is_per_sample |= add_stage_variable(global, matters(global), properties);
  }
  // Such an input has this effect even if no code reads it.
  if (entry.model == spv::ExecutionModelFragment)
    properties.add("sample shading", "sample shading", is_per_sample ? "on" : "off");
  return properties;
}

std::map<std::string, StageOutput> InterfaceDeclarations::outputs(const EntryPoint& entry) const {
  std::map<std::string, StageOutput> outputs;
  for (const Global global : entry.interface) {
    const GlobalInfo& info = module_.globals[global];
    if (info.kind != GlobalKind::variable) continue;
    const bool is_passed_on = has_decoration(info.annotations, spv::DecorationPassthroughNV);
    if (module_.types[info.type].storage != spv::StorageClassOutput && !is_passed_on) continue;
    const Variable& variable = program_.variables()[global];
    outputs[variable.key] = {
        .name = variable.name,
        .must_stay = is_passed_on || has_decoration(info.annotations, spv::DecorationLocation)};
  }
  return outputs;
}

}  // namespace satura::check
