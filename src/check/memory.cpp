#include "check/memory.h"

#include "support/bits.h"

namespace satura::check {

Cell Memory::draw(Address address, const Cell& blank, uint64_t epoch) const {
  if (epoch == 0 && !inputs_.given.empty()) {
    const auto given = inputs_.given.find(objects_.describe(address, size_in_bytes(blank)));
    if (given != inputs_.given.end()) return blank.with_bits(given->second & low_mask(blank.width));
  }
  const uint64_t key = scramble(address, epoch);
  const auto preset = presets_.find(address);
  return preset != presets_.end() ? inputs_.choose(blank.with_bits(preset->second), key)
                                  : inputs_.draw(blank, key);
}

Cell Memory::peek(Address address, const Cell& blank, bool keeps_draw) {
  const ByteMap& contents = area(address).contents;
  if (const std::optional<Cell> written = contents.find(address, blank)) return *written;
  const Realm realm = realm_of(address);
  if (realm == Realm::output) return contents.overlay(address, {.sort = blank.sort, .width = blank.width});

  const uint64_t epoch = realm == Realm::shared ? epoch_ : 0;
  // Handles and pointers have no bytes that another type could share.
  if (blank.sort == Sort::none) return draw(address, blank, epoch);
  ByteMap& drawn = drawn_[epoch];
  std::optional<Cell> found = drawn.find(address, blank);
  if (!found) {
    found = drawn.overlay(address, draw(address, blank, epoch));
    if (keeps_draw) drawn.put(address, *found);
  }
  return contents.overlay(address, *found);
}

Cell Memory::load(Address address, const Cell& blank) { return peek(address, blank, true); }

void Memory::store(Address address, const Cell& cell) {
  Area& own = area(address);
  ByteMap& before = own.unpublished.before;
  if (!before.find(address, cell)) before.put(address, before.overlay(address, peek(address, cell, false)));
  own.unpublished.after.put(address, cell);
  own.contents.put(address, cell);
}

void Memory::publish(Realm realm, Writes& writes) {
  Writes& unpublished = areas_[static_cast<size_t>(realm)].unpublished;
  writes.before.take_all(unpublished.before);
  writes.after.take_all(unpublished.after);
}

void Memory::let_others_write() {
  areas_[static_cast<size_t>(Realm::shared)].contents = {};
  ++epoch_;
}

}  // namespace satura::check
