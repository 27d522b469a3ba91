#include <map>

#include "analysis/variable_uses.h"
#include "convert/descriptors.h"
#include "convert/retire.h"
#include "ir/editor.h"
#include "ir/variables.h"
#include "support/error.h"

namespace satura {
namespace {

struct Flattened {
  Global variable;
  std::vector<uint32_t> lengths;  // The first may be zero, for a runtime array.
};

Flattened flatten(Module& module, Global global) {
  const GlobalInfo& info = module.globals[global];
  Flattened flat;
  uint64_t count = 1;
  Type type = module.types[info.type].element;
  for (; module.types[type].kind == TypeKind::array; type = module.types[type].element) {
    const TypeInfo& array = module.types[type];
    count *= flat.lengths.emplace_back(array.count);
    if ((array.count == 0 && (array.length || flat.lengths.size() > 1)) || count > UINT32_MAX)
      fail("cannot flatten {:?}: its lengths are not fixed, or too large", name_in(info.annotations));
  }
  const Type array = count == 0 ? module.types.intern({.kind = TypeKind::array, .element = type})
                                : array_of(module, type, static_cast<uint32_t>(count));
  flat.variable = add_variable_like(module, global, array, info.annotations);
  return flat;
}

Value as_word(Editor& edit, Value index) {
  const Type word = edit.module.types.numeric(Sort::integer, 32);
  return edit.body[index].type == word ? index : edit.add(Op::u2u, word, std::array{index});
}

}  // namespace

bool flatten_descriptor_arrays(Module& module) {
  std::map<Global, Flattened> flattened;
  std::vector<Global> replaced;
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    const Type outer = is_descriptor(info) ? module.types[info.type].element : Type();
    if (!outer || module.types[outer].kind != TypeKind::array ||
        module.types[module.types[outer].element].kind != TypeKind::array)
      continue;
    flattened[replaced.emplace_back(global)] = flatten(module, global);
  }
  if (replaced.empty()) return false;
  edit_functions(module, [&](Editor& edit, Value value) {
    const Inst& access = edit.old[value];
    const Inst& root = edit.old[access.op == Op::access ? root_of(edit.old, value) : value];
    const auto flat =
        access.op == Op::access && root.op == Op::global ? flattened.find(root.global()) : flattened.end();
    if (flat == flattened.end()) return false;
    const std::vector<uint32_t>& lengths = flat->second.lengths;
    Values path = path_of(edit.old, value);
    if (path.size() < lengths.size()) return false;
    for (Value& index : path) index = edit.copy_of(index);
    Value element = as_word(edit, path[0]);
    for (size_t i = 1; i < lengths.size(); ++i) {
      const Type word = edit.body[element].type;
      const Value row = edit.add(Op::imul, word, std::array{element, edit.number(lengths[i])});
      element = edit.add(Op::iadd, word, std::array{row, as_word(edit, path[i])});
    }
    path[lengths.size() - 1] = element;
    return edit.replace(value, edit.access(edit.address_of(flat->second.variable),
                                           std::span<const Value>(path).subspan(lengths.size() - 1),
                                           module.types[access.type].element, access.flags));
  });
  retire_replaced(module, replaced, "flatten");
  return true;
}

}  // namespace satura
