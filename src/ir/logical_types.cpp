#include "ir/logical_types.h"

#include <algorithm>

#include "ir/spirv_names.h"

namespace satura {
namespace {

bool is_compound(const TypeInfo& type) {
  return type.kind == TypeKind::array || type.kind == TypeKind::structure;
}

}  // namespace

Type LogicalTypes::operator()(Type root) {
  if (!is_compound(types_[root])) return root;
  for (std::vector<Type> stack = {root}; !stack.empty();) {
    const Type type = stack.back();
    const size_t size = stack.size();
    const TypeInfo& info = types_[type];
    if (!twins_.grow_to(type)) {
      if (info.kind == TypeKind::array && !twins_.grow_to(info.element)) stack.push_back(info.element);
      for (const Type member : info.members) {
        if (!twins_.grow_to(member)) stack.push_back(member);
      }
      if (stack.size() > size) continue;
      twins_[type] = make_twin(type);
    }
    stack.pop_back();
  }
  return twins_[root];
}

Type LogicalTypes::make_twin(Type type) {
  const TypeInfo& info = types_[type];
  if (!is_compound(info)) return type;
  const bool has_layout = has_decoration(info.annotations, spv::DecorationArrayStride) ||
                          any_member_has_decoration(info.annotations, spv::DecorationOffset);
  TypeInfo twin{.kind = info.kind, .count = info.count, .length = info.length};
  if (info.kind == TypeKind::array) twin.element = twins_[info.element];
  for (const Type member : info.members) twin.members.push_back(twins_[member]);
  if (!has_layout && twin.element == info.element && twin.members == info.members) return type;
  return info.kind == TypeKind::array ? types_.intern(std::move(twin)) : types_.add_nominal(std::move(twin));
}

}  // namespace satura
