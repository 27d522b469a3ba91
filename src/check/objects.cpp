#include "check/objects.h"

#include <algorithm>

#include "check/names.h"
#include "ir/spirv_names.h"
#include "support/format.h"

namespace satura::check {
namespace {

std::string describe_step(Layout& layout, Type whole, uint64_t index) {
  const TypeInfo& type = layout.module().types[whole];
  if (type.kind == TypeKind::vector && index < 4) return format(".{}", "xyzw"[index]);
  if (type.kind != TypeKind::structure) return format("[{}]", index);
  const TypeShape& shape = layout[whole];
  if (!shape.member_names[index].empty()) return "." + shape.member_names[index];
  const Part& member = shape.members[index];
  if (member.slot >= kLocationSlot) return format("[location {}]", (member.slot - kLocationSlot) / 4);
  if (member.slot != 0) return "." + enumerant_name("BuiltIn", member.slot - kBuiltInSlot);
  return format("[+{}]", member.offset);
}

// The part that holds a byte of the whole, if any.
std::optional<uint64_t> index_at(Layout& layout, Type whole, MatrixLayout matrix, uint64_t offset) {
  const TypeInfo& type = layout.module().types[whole];
  const TypeShape& shape = layout[whole];
  if (type.kind == TypeKind::structure) {
    std::optional<uint64_t> last;
    for (size_t i = 0; i < shape.members.size(); ++i) {
      const Part& member = shape.members[i];
      if (member.slot == 0 && member.offset <= offset &&
          (!last || member.offset >= shape.members[*last].offset))
        last = i;
    }
    return last;
  }
  if (shape.length == 0 && !is_runtime_array(type)) return std::nullopt;
  const uint64_t stride = layout.part(whole, 1, matrix).offset;
  if (stride == 0) return std::nullopt;
  // The columns of a row-major matrix interleave.
  if (type.kind == TypeKind::matrix && matrix.is_row_major) offset %= matrix.stride;
  if (offset / stride >= shape.length && !is_runtime_array(type)) return std::nullopt;
  return offset / stride;
}

struct Description {
  std::string text;
  bool fits = false;  // The object's type has a scalar of that size there.
};

Description describe_in(Layout& layout, const Object& object, uint64_t offset, uint32_t bytes) {
  // Each block of an array lies elsewhere, so its own bytes serve to count them.
  if (object.type && layout.module().types[object.type].kind == TypeKind::array &&
      layout[object.type].stride == 0 && offset != 0)
    return {.text = format("{}[{}]", object.name, offset), .fits = true};
  std::string text = object.name;
  Part part{.type = object.type};
  while (part.type && (offset != 0 || bytes != 0 || layout.module().types[part.type].is_aggregate())) {
    const std::optional<uint64_t> index = index_at(layout, part.type, part.matrix, offset);
    if (!index) break;
    text += describe_step(layout, part.type, *index);
    part = layout.part(part.type, *index, part.matrix);
    offset -= part.offset;
  }
  if (offset != 0) return {.text = format("{} + {} bytes", text, offset)};
  return {.text = text, .fits = bytes == 0 || (part.type && layout[part.type].bytes == bytes)};
}

}  // namespace

void Objects::add(Address start, Object object) {
  constexpr size_t kMostViews = 8;
  SmallVector<Object, 1>& views = objects_[start];
  if (views.size() < kMostViews && std::ranges::count(views, object.type, &Object::type) == 0)
    views.push_back(std::move(object));
}

Address Objects::add_part(Address address, Type whole, uint64_t index) {
  const Part part = layout_->part(whole, index);
  const Address start = object_address(realm_of(address), scramble(address, part.slot));
  if (objects_.contains(start)) return start;
  // Several blocks may share the address of the whole.
  std::string name = describe(address, 0);
  if (const auto views = objects_.find(address); views != objects_.end()) {
    const auto own = std::ranges::find(views->second, whole, &Object::type);
    if (own != views->second.end()) name = own->name;
  }
  const Object* outer = find(address);
  add(start, {.name = name + describe_step(*layout_, whole, index),
              .type = part.type,
              .workgroup_key = outer != nullptr ? outer->workgroup_key : nullptr});
  return start;
}

const Object* Objects::find(Address address) const {
  const auto later = objects_.upper_bound(address);
  if (later == objects_.begin() || !follows(address, std::prev(later)->first)) return nullptr;
  return &std::prev(later)->second.front();
}

std::string Objects::describe(Address address, uint32_t bytes) const {
  if (find(address) == nullptr) return format("address {:#x}", address);
  const auto& [start, views] = *std::prev(objects_.upper_bound(address));
  for (const Object& view : views) {
    if (Description found = describe_in(*layout_, view, address - start, bytes); found.fits)
      return found.text;
  }
  return describe_in(*layout_, views.front(), address - start, bytes).text;
}

}  // namespace satura::check
