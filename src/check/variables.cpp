#include "check/variables.h"

#include <algorithm>

#include "check/names.h"
#include "ir/memory_operands.h"
#include "ir/spirv_names.h"
#include "ir/type_name.h"
#include "support/format.h"

namespace satura::check {
namespace {

constexpr uint64_t kMostPairings = 1 << 20;

bool is_variable(const GlobalInfo& global) { return global.kind == GlobalKind::variable; }

const Annotations& block_annotations(const Module& module, const GlobalInfo& variable) {
  static const Annotations kNone;
  const Type pointee = module.types[variable.type].element;
  return pointee ? module.types[innermost_element(module.types, pointee)].annotations : kNone;
}

// Empty if the variable has no binding, location or built-in.
std::string interface_key(const Module& module, const GlobalInfo& variable) {
  const auto has = [&](uint32_t decoration) { return has_decoration(variable.annotations, decoration); };
  const auto number = [&](uint32_t decoration) {
    const auto operands = find_decoration(variable.annotations, decoration);
    return operands ? operands->front().word : 0;
  };
  if (has(spv::DecorationBinding))
    return format("binding {}.{}", number(spv::DecorationDescriptorSet), number(spv::DecorationBinding));
  const uint32_t storage = module.types[variable.type].storage;
  // An entry point has one block of these.
  if (storage == spv::StorageClassPushConstant) return "push constants";
  if (storage == spv::StorageClassPrivate) return {};

  std::string key = enumerant_name("StorageClass", storage);
  if (has(spv::DecorationBuiltIn))
    return format("{} {}", key, enumerant_name("BuiltIn", number(spv::DecorationBuiltIn)));
  if (has(spv::DecorationLocation)) {
    key += format(" location {}", number(spv::DecorationLocation));
    if (number(spv::DecorationComponent) != 0)
      key += format(" component {}", number(spv::DecorationComponent));
    if (number(spv::DecorationIndex) != 0) key += format(" index {}", number(spv::DecorationIndex));
    return key;
  }
  // Members with built-ins or locations are told apart by those. Workgroup blocks all overlap.
  const Annotations& block = block_annotations(module, variable);
  const bool is_block =
      any_member_has_decoration(block, spv::DecorationBuiltIn) ||
      any_member_has_decoration(block, spv::DecorationLocation) ||
      (storage == spv::StorageClassWorkgroup && has_decoration(block, spv::DecorationBlock));
  return is_block ? key + " block" : "";
}

std::string describe_size(const Module& module, const GlobalInfo& variable, std::span<Layout> layouts) {
  const Type whole = module.types[variable.type].element;
  if (!whole) return "variable";
  // Specialization may tell arrays apart whose lengths are the same by default.
  std::vector<uint64_t> sizes;
  for (Layout& layout : layouts) sizes.push_back(layout[whole].cells);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  std::string text;
  for (const uint64_t size : sizes) text += format("{}{}", text.empty() ? "" : " or ", size);
  const TypeInfo& element = module.types[innermost_element(module.types, whole)];
  return format("variable of {} scalars{}", text,
                element.sort == Sort::none ? "" : " in " + describe(module.types, element.signless));
}

Realm realm_for(const Module& module, const GlobalInfo& variable) {
  if (!module.types[variable.type].element) return Realm::shared;
  switch (module.types[variable.type].storage) {
    // A library's callers may set and read them.
    case spv::StorageClassPrivate: return module.entry_points.empty() ? Realm::input : Realm::local;
    case spv::StorageClassOutput: return Realm::output;
    case spv::StorageClassInput:
    case spv::StorageClassUniformConstant:
    case spv::StorageClassPushConstant:
    case spv::StorageClassShaderRecordBufferKHR: return Realm::input;
    case spv::StorageClassUniform: {
      const bool may_change =
          has_decoration(block_annotations(module, variable), spv::DecorationBufferBlock) ||
          has_decoration(variable.annotations, spv::DecorationAliased);
      return may_change ? Realm::shared : Realm::input;
    }
    default: return Realm::shared;
  }
}

// Those that some code does more with than to store to them in the plain way.
std::set<Global> find_read_variables(const Module& module) {
  std::set<Global> read;
  for (const Function& function : module.functions) {
    const Body& body = function.body;
    Table<Value, Global> roots(body.size());
    for (const Value value : body.values()) {
      const Inst& inst = body[value];
      if (inst.op == Op::global) {
        roots[value] = inst.global();
      } else if (inst.op == Op::access || inst.op == Op::copy) {
        roots[value] = roots[inst.arg(0)];
      } else {
        const bool is_plain_store =
            (inst.op == Op::store && !inst.flags.has(flag::kOrdered)) || only_publishes(module, inst);
        for (const Value arg : inst.args().subspan(is_plain_store ? 1 : 0)) {
          if (roots[arg]) read.insert(roots[arg]);
        }
      }
    }
  }
  return read;
}

// Of the variables that only a name could tell apart, and that the outside can see.
std::set<std::string> names_of_unbound(const Module& module) {
  std::set<std::string> names;
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    if (is_variable(info) && realm_for(module, info) != Realm::local && interface_key(module, info).empty())
      names.insert(name_in(info.annotations));
  }
  return names;
}

}  // namespace

// Unused ones may be gone.
bool have_the_same_names(const Module& original, const Module& changed) {
  return std::ranges::includes(names_of_unbound(original), names_of_unbound(changed));
}

Variables::Variables(const Module& module, std::span<Layout> layouts, bool trusts_names) {
  const std::set<Global> read = find_read_variables(module);
  std::map<std::string, std::vector<Global>> namesakes;
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    if (!is_variable(info)) continue;
    Variable& variable = variables_[global] = {.key = interface_key(module, info),
                                               .name = name_in(info.annotations),
                                               .realm = realm_for(module, info)};
    const uint32_t storage = module.types[info.type].storage;
    const bool is_workgroup = storage == spv::StorageClassWorkgroup;
    if (variable.key.empty() && is_workgroup && !read.contains(global)) {
      variable.key = "Workgroup memory that nothing reads";
    } else if (variable.key.empty()) {
      const bool goes_by_name = trusts_names && !variable.name.empty();
      variable.key = format("{} {}", enumerant_name("StorageClass", storage),
                            goes_by_name ? variable.name : describe_size(module, info, layouts));
      std::vector<Global>& group = namesakes[variable.key];
      group.push_back(global);
      if (group.size() > 1) variable.key += format(" #{}", group.size());
    }
    if (is_workgroup && read.contains(global)) workgroup_reads_.insert(variable.key);
    // GLSL lets a block go without a name of its own.
    if (variable.name.empty()) variable.name = name_in(block_annotations(module, info));
    if (variable.name.empty()) variable.name = variable.key;
  }
  for (auto& [key, group] : namesakes) {
    if (group.size() == 1 || !is_read(key)) continue;
    for (size_t count = 2; count <= group.size(); ++count)
      pairings_ = std::min(pairings_ * count, kMostPairings);
    look_alikes_.push_back(std::move(group));
  }
}

// The number's digits each pick one of the variables that are left.
std::map<Global, Global> Variables::pairing(uint32_t number) const {
  std::map<Global, Global> partners;
  for (size_t i = 0; i < look_alikes_.size() && number != 0; ++i) {
    std::vector<Global> left = look_alikes_[i];
    for (const Global partner : look_alikes_[i]) {
      const auto picked = left.begin() + static_cast<ptrdiff_t>(number % left.size());
      number /= left.size();
      partners[*picked] = partner;
      left.erase(picked);
    }
  }
  return partners;
}

}  // namespace satura::check
