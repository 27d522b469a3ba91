#include "ir/globals.h"

#include <algorithm>
#include <utility>

namespace satura {

Global Globals::numeric(Type type, std::span<const uint64_t> lanes) {
  return intern(GlobalKind::numeric, type, lanes, {});
}

Global Globals::composite(Type type, std::span<const Global> members) {
  return intern(GlobalKind::composite, type, {}, members);
}

Global Globals::add(GlobalInfo&& info) { return infos_.add(std::move(info)); }

Global Globals::intern(GlobalKind kind, Type type, std::span<const uint64_t> lanes,
                       std::span<const Global> members) {
  uint64_t hash = hash_mix(static_cast<uint64_t>(kind) << 32, type.index);
  for (const uint64_t lane : lanes) hash = hash_mix(hash, lane);
  for (const Global member : members) hash = hash_mix(hash, member.index);

  const Global known = interned_.find(hash, [&](Global global) {
    const GlobalInfo& info = (*this)[global];
    return info.kind == kind && info.type == type &&
           std::equal(lanes.begin(), lanes.end(), info.lanes.begin(), info.lanes.end()) &&
           std::ranges::equal(info.members, members);
  });
  if (known) return known;

  const Global global = add({.kind = kind, .type = type});
  for (const uint64_t lane : lanes) edit(global).lanes.push_back(lane);
  edit(global).members.assign(members.begin(), members.end());
  interned_.insert(hash, global);
  return global;
}

}  // namespace satura
