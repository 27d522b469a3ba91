#include "refine/declarations.h"

#include <algorithm>
#include <set>

#include "check/names.h"
#include "refine/budget.h"

namespace satura::refine {
namespace {

bool is_restrict(const Carried& note) {
  const size_t at = note.opcode == spv::OpMemberDecorate ? 1 : 0;
  if (note.opcode != spv::OpDecorate && at == 0) return false;
  return note.operands[at].word == spv::DecorationRestrict ||
         note.operands[at].word == spv::DecorationRestrictPointer;
}

// Variables go by their keys. Parameters and locals cannot be told apart, so they are counted.
std::multiset<std::string> restricted_in(const check::Program& program) {
  const Module& module = program.module();
  std::multiset<std::string> found;
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    if (info.kind != GlobalKind::variable || !module.types[info.type].element) continue;
    const TypeInfo& block = module.types[innermost_element(module.types, module.types[info.type].element)];
    if (std::ranges::any_of(info.annotations, is_restrict) ||
        std::ranges::any_of(block.annotations, is_restrict))
      found.insert(program.variables()[global].key);
  }
  for (const Function& function : module.functions) {
    for (const Value value : function.body.values()) {
      const Origin origin = function.body[value].origin;
      if (origin && std::ranges::any_of(module.origins[origin].annotations, is_restrict))
        found.insert("a parameter or a local");
    }
  }
  return found;
}

// SPIR-V wants one of the two on a parameter that is a physical pointer, and drivers assume `Restrict`.
bool has_unmarked_pointer_parameter(const Module& module) {
  return std::ranges::any_of(module.functions, [&](const Function& function) {
    for (const Value value : function.body.parameters()) {
      const Inst& param = function.body[value];
      if (module.types[param.type].storage != spv::StorageClassPhysicalStorageBuffer) continue;
      const Annotations notes = param.origin ? module.origins[param.origin].annotations : Annotations();
      if (!has_decoration(notes, spv::DecorationAliased) && !has_decoration(notes, spv::DecorationRestrict))
        return true;
    }
    return false;
  });
}

}  // namespace

void expect_no_new_promise(const check::Program& original, const check::Program& changed) {
  const Module &before = original.module(), &after = changed.module();
  if (before.version != after.version) fail<NoProof>("the versions of SPIR-V differ");
  if (original.starts().size() != changed.starts().size()) fail<NoProof>("an entry point is new");
  for (const auto& [module, other, what] : {std::tuple(&before, &after, "gone"), {&after, &before, "new"}}) {
    for (const uint32_t capability : module->capabilities) {
      if (std::ranges::count(other->capabilities, capability) == 0)
        fail<NoProof>("the capability {} is {}", check::enumerant_name("Capability", capability), what);
    }
  }
  if (!std::ranges::includes(restricted_in(original), restricted_in(changed)) ||
      (has_unmarked_pointer_parameter(after) && !has_unmarked_pointer_parameter(before)))
    fail<NoProof>("the changed module promises that more pointers do not alias");
}

std::vector<std::string> shared_variables(const check::Program& program) {
  std::set<std::string> keys;
  for (const Global global : program.module().globals.keys()) {
    if (program.module().globals[global].kind == GlobalKind::variable &&
        program.variables().is_read(program.variables()[global].key))
      keys.insert(program.variables()[global].key);
  }
  return {keys.begin(), keys.end()};
}

}  // namespace satura::refine
