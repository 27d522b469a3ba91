#include "ir/varyings.h"

#include <algorithm>
#include <set>

#include "ir/spirv_names.h"
#include "ir/variables.h"
#include "support/error.h"

namespace satura {
namespace {

// Devices offer 32 locations or so. These bound the work for a module that asks for far more.
constexpr uint32_t kMostLocations = 1024, kDeepest = 64;

bool passes_on(std::optional<uint32_t> built_in) {
  return built_in == spv::BuiltInPosition || built_in == spv::BuiltInPointSize ||
         built_in == spv::BuiltInClipDistance || built_in == spv::BuiltInCullDistance;
}

bool is_varying(const Annotations& notes) {
  return has_decoration(notes, spv::DecorationLocation) ||
         std::ranges::any_of(notes, [](const Carried& note) {
           return passes_on(decoration_number({note}, spv::DecorationBuiltIn));
         });
}

class LayOut {
 public:
  LayOut(const Module& module, std::vector<Varying>& varyings) : module_(module), varyings_(varyings) {}

  // `part` describes the whole of which this is a member, and `notes` are the member's own.
  // NOLINTNEXTLINE(misc-no-recursion): kDeepest bounds it.
  void add(Varying part, Type type, const Annotations& notes) {
    if (part.path.size() > kDeepest) fail<Unsupported>("a varying is nested more than {} deep", kDeepest);
    take_notes(part, notes);
    const TypeInfo& info = module_.types[type];
    if (info.is_scalar_or_vector()) return add_leaf(std::move(part), type);
    if (!info.is_aggregate() || info.count == 0)
      fail<Unsupported>("the varying at location {} has no fixed size", next_.location());
    for (uint32_t i = 0; i < info.count; ++i) {
      Varying member = part;
      member.path.push_back(i);
      const bool is_struct = info.kind == TypeKind::structure;
      if (!is_struct && !member.name.empty()) member.name += format("[{}]", i);
      add(std::move(member), info.member(i), is_struct ? notes_of_member(info, i) : Annotations());
    }
  }

 private:
  void take_notes(Varying& part, const Annotations& notes) {
    if (const std::string name = name_in(notes); !name.empty())
      part.name += part.name.empty() ? name : "." + name;
    std::ranges::copy_if(notes, std::back_inserter(part.decorations),
                         [](const Carried& note) { return note.opcode == spv::OpDecorate; });
    if (const auto location = decoration_number(notes, spv::DecorationLocation))
      next_ = {.offset = 4 * std::min(*location, kMostLocations)};
    if (const auto built_in = decoration_number(notes, spv::DecorationBuiltIn))
      next_ = {.space = VaryingSlot::first_built_in + (*built_in & 0xffffff)};
  }

  void add_leaf(Varying leaf, Type type) {
    const TypeInfo& info = module_.types[type];
    leaf.type = type;
    leaf.lanes = info.lanes;
    leaf.lane_width = info.bits == 64 ? 2 : 1;
    leaf.slot = next_;
    leaf.slot.offset += decoration_number(leaf.decorations, spv::DecorationComponent).value_or(0) % 4;
    if (!next_.is_built_in() && has_decoration(leaf.decorations, spv::DecorationPatch))
      leaf.slot.space = VaryingSlot::per_patch;
    next_.offset = (leaf.slot_of(leaf.lanes).offset + 3) / 4 * 4;
    if (next_.location() > kMostLocations || leaf.lanes > 4)
      fail<Unsupported>("a varying has more than four lanes, or lies past location {}", kMostLocations - 1);
    for (VaryingSlot slot = leaf.slot; slot < leaf.slot_of(leaf.lanes); ++slot.offset) {
      if (!taken_.insert(slot).second)
        fail<Unsupported>("two varyings overlap at location {}", slot.location());
    }
    varyings_.push_back(std::move(leaf));
  }

  const Module& module_;
  std::vector<Varying>& varyings_;
  VaryingSlot next_;
  std::set<VaryingSlot> taken_;
};

}  // namespace

StageInterface::StageInterface(const Module& module, const EntryPoint& entry, uint32_t storage) {
  LayOut layout(module, varyings);
  for (const Global global : entry.interface) {
    const GlobalInfo& info = module.globals[global];
    if (info.kind != GlobalKind::variable || module.types[info.type].storage != storage || find(global) ||
        !module.types[info.type].element)
      continue;
    const Annotations notes = notes_with_members(module, info);
    if (!is_varying(notes)) continue;
    VaryingVariable variable{.global = global, .first = static_cast<uint32_t>(varyings.size())};
    Type type = module.types[info.type].element;
    if (is_arrayed(entry.model, storage, notes)) {
      if (module.types[type].kind != TypeKind::array)
        fail<Unsupported>("a varying that needs an element for each vertex is not an array");
      variable.per_vertex = std::exchange(type, module.types[type].element);
    }
    layout.add({.variable = static_cast<uint32_t>(variables.size())}, type, info.annotations);
    variable.past = static_cast<uint32_t>(varyings.size());
    variables.push_back(variable);
  }
}

std::optional<uint32_t> StageInterface::find(Global global) const {
  const auto found = std::ranges::find(variables, global, &VaryingVariable::global);
  if (found == variables.end()) return std::nullopt;
  return static_cast<uint32_t>(found - variables.begin());
}

Annotations notes_with_members(const Module& module, const GlobalInfo& variable) {
  Annotations notes = variable.annotations;
  for (const Carried& note :
       module.types[innermost_element(module.types, module.types[variable.type].element)].annotations) {
    if (note.opcode == spv::OpMemberDecorate)
      notes.push_back({spv::OpDecorate, {note.operands.begin() + 1, note.operands.end()}});
  }
  return notes;
}

bool is_arrayed(uint32_t model, uint32_t storage, const Annotations& notes) {
  if (has_decoration(notes, spv::DecorationPatch) || has_decoration(notes, spv::DecorationPerTaskNV))
    return false;
  if (storage == spv::StorageClassOutput) return shares_outputs(model);
  return model == spv::ExecutionModelFragment ? has_decoration(notes, spv::DecorationPerVertexKHR)
                                              : model != spv::ExecutionModelVertex;
}

bool shares_outputs(uint32_t model) {
  return model == spv::ExecutionModelTessellationControl || model == spv::ExecutionModelMeshEXT ||
         model == spv::ExecutionModelMeshNV;
}

bool is_captured(const Varying& output) { return has_decoration(output.decorations, spv::DecorationOffset); }

}  // namespace satura
