#include "passes/table_contents.h"

#include <algorithm>
#include <optional>

#include "analysis/pointers.h"
#include "analysis/variable_uses.h"
#include "ir/constants.h"
#include "ir/consumers.h"

namespace satura {
namespace {

// A store takes about as many words as this many members.
constexpr uint32_t kMembersPerStore = 8;
constexpr size_t kDeepestPath = 8;

std::optional<std::vector<uint32_t>> constant_path(const Module& module, const Body& body, Value pointer) {
  std::vector<uint32_t> path;
  Type type = module.types[body[root_of(body, pointer)].type].element;
  for (const Value index : path_of(body, pointer)) {
    const std::optional<uint64_t> number = constant_index(module, body[index]);
    if (!number || *number >= module.types[type].count || path.size() == kDeepestPath) return std::nullopt;
    path.push_back(static_cast<uint32_t>(*number));
    type = module.types[type].member(*number);
  }
  return path;
}

Global member_at(Module& module, Global constant, std::span<const uint32_t> path) {
  for (const uint32_t index : path) constant = member_of_constant(module, constant, index);
  return constant;
}

}  // namespace

bool TableContents::add(const Path& path, Global constant) {
  if (module_.globals[constant].kind > GlobalKind::null ||
      !may_use(module_, feature::of_constant(module_, constant)))
    return false;
  Type type = type_;
  for (const uint32_t index : path) type = module_.types[type].member(index);
  constant = module_.retype(constant, type);
  return entries_.try_emplace(path, constant).first->second == constant;
}

bool TableContents::add_store(const Body& body, Value store) {
  const Inst& value = body[body[store].arg(1)];
  if (value.op != Op::constant) return value.op == Op::undef;
  const std::optional<Path> path = constant_path(module_, body, body[store].arg(0));
  return path && add(*path, value.global());
}

Global TableContents::finish() {
  return entries_.empty() ? Global() : gather(type_, entries_.begin(), entries_.end(), 0);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by kDeepestPath.
Global TableContents::gather(Type type, Entries::const_iterator first, Entries::const_iterator past,
                             size_t depth) {
  if (first->first.size() == depth) {
    const auto agrees = [&](const auto& entry) {
      return member_at(module_, first->second, std::span(entry.first).subspan(depth)) == entry.second;
    };
    return std::all_of(first, past, agrees) ? first->second : Global();
  }

  const TypeInfo& info = module_.types[type];
  if (info.kind == TypeKind::array && !may_use(module_, feature::kArrayValue)) return {};
  if (info.count > kMembersPerStore * std::distance(first, past)) return {};
  std::vector<Global> members;
  SmallVector<uint64_t, kMaxLanes> lanes;
  for (uint32_t i = 0; i < info.count; ++i) {
    const auto next = std::find_if(first, past, [&](const auto& entry) { return entry.first[depth] != i; });
    const Type member_type = info.member(i);
    if (first == next && module_.types[member_type].sort == Sort::none) return {};
    const Global member =
        first == next ? module_.zero(member_type) : gather(member_type, first, next, depth + 1);
    if (!member) return {};
    members.push_back(member);
    lanes.insert(lanes.end(), module_.globals[member].lanes.begin(), module_.globals[member].lanes.end());
    first = next;
  }
  return info.sort == Sort::none ? module_.globals.composite(type, members)
                                 : module_.globals.numeric(type, lanes);
}

bool fold_table_load(Module& module, Body& body, Value load, Global contents) {
  const auto path = constant_path(module, body, body[load].arg(0));
  if (!path) return false;
  const Global constant = member_at(module, contents, *path);
  const bool is_defined = module.globals[constant].kind != GlobalKind::undef;
  body.edit(load) = {.op = is_defined ? Op::constant : Op::undef,
                     .type = body[load].type,
                     .imm = is_defined ? constant.index : 0};
  return true;
}

}  // namespace satura
