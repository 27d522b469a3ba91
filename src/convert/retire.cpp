#include "convert/retire.h"

#include <algorithm>

#include "ir/spirv_names.h"
#include "ir/variables.h"
#include "support/error.h"

namespace satura {

bool is_descriptor(const GlobalInfo& global) {
  return global.kind == GlobalKind::variable && has_decoration(global.annotations, spv::DecorationBinding);
}

void retire_replaced(Module& module, std::span<const Global> variables, std::string_view verb) {
  for (const FunctionId id : module.functions.keys()) {
    for (const Global used : variables.empty() ? std::set<Global>() : variables_used_by(module, id)) {
      if (std::ranges::count(variables, used) == 0) continue;
      const Annotations& notes = module.globals[used].annotations;
      fail("cannot {} {:?} at binding {}: it is used whole, by a varying index, or with another resource",
           verb, name_in(notes), decoration_number(notes, spv::DecorationBinding).value_or(0));
    }
  }
  for (const Global variable : variables) retire_variable(module, variable);
}

}  // namespace satura
