#include "check/memory.h"

#include <algorithm>

#include "support/bits.h"
#include "support/format.h"

namespace satura {

Address Memory::variable(const std::string& name, Realm realm, uint32_t invocation) {
  const Address place = in_realm(realm, scramble(1 + invocation, name));
  names_.try_emplace(place, name);
  return place;
}

Address Memory::part(Address whole, uint64_t index) {
  const Address place = in_realm(realm_of(whole), scramble(whole, index));
  if (realm_of(place) != Realm::local) steps_.try_emplace(place, Step{whole, index});
  return place;
}

std::string Memory::name_of(Address place) const {
  std::string indices;
  for (auto step = steps_.find(place); step != steps_.end(); step = steps_.find(place)) {
    const uint64_t index = step->second.index, number = index & low_mask(32);
    indices.insert(0, index - number == kByOffset    ? format("[+{}]", number)
                      : index - number == kByBuiltIn ? format("[built-in {}]", number)
                                                     : format("[{}]", index));
    place = step->second.whole;
  }
  const auto name = names_.find(place);
  return (name != names_.end() ? name->second : format("address {:#x}", place)) + indices;
}

Cell Memory::peek(Address place, const Cell& blank) const {
  const Realm realm = realm_of(place);
  const auto& cells = realm == Realm::shared ? shared_cells_ : cells_;
  if (const auto found = cells.find(place); found != cells.end()) {
    const Cell& held = found->second;
    if (held.sort == blank.sort && held.width == blank.width) return held;
    // Two variables of different types are bound to one buffer.
    Cell seen = blank.with_bits(held.bits & low_mask(blank.width));
    seen.certainty = held.is_exact() ? Certainty::known : std::max(held.certainty, Certainty::open);
    return seen;
  }
  if (realm < Realm::input) return {.sort = blank.sort, .width = blank.width};

  const uint64_t epoch = realm == Realm::shared ? epoch_ : 0;
  if (epoch == 0 && !inputs_.given.empty()) {
    const auto given = inputs_.given.find(name_of(place));
    if (given != inputs_.given.end()) return blank.with_bits(given->second & low_mask(blank.width));
  }
  if (const auto preset = presets_.find(place); preset != presets_.end())
    return blank.with_bits(preset->second);
  Cell drawn = inputs_.draw(blank, scramble(place, epoch));
  if (blank.sort == Sort::none) drawn.bits = in_realm(Realm::shared, drawn.bits);
  return drawn;
}

Cell Memory::load(Address place, const Cell& blank) {
  const Cell cell = peek(place, blank);
  const Realm realm = realm_of(place);
  if ((realm == Realm::input && !cells_.contains(place)) ||
      (realm == Realm::shared && epoch_ == 0 && !shared_cells_.contains(place))) {
    inputs_read_.try_emplace(place, cell);
  }
  return cell;
}

void Memory::store(Address place, const Cell& cell) {
  if (realm_of(place) != Realm::local) {
    unpublished_.try_emplace(place, Write{.before = peek(place, cell)}).first->second.after = cell;
  }
  (realm_of(place) == Realm::shared ? shared_cells_ : cells_)[place] = cell;
}

void Memory::publish(Realm realm, Writes& writes) {
  std::erase_if(unpublished_, [&](const auto& entry) {
    if (realm_of(entry.first) != realm) return false;
    writes.emplace(name_of(entry.first), entry.second);
    return true;
  });
}

void Memory::let_others_write() {
  shared_cells_.clear();
  ++epoch_;
}

std::map<std::string, Cell> Memory::inputs_read() const {
  std::map<std::string, Cell> named;
  for (const auto& [place, cell] : inputs_read_) named.emplace(name_of(place), cell);
  return named;
}

}  // namespace satura
