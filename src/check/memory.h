// The bytes outside of one invocation, as it sees them.
#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "check/byte_map.h"
#include "check/inputs.h"
#include "check/objects.h"

namespace satura::check {

// What memory holds where a run has not written, in each epoch: others may write between two of these.
//
// A byte is drawn by the first load that needs it, to suit that load's type. The runs that are compared share
// it, so they find the same bytes whatever types they read them as.
using DrawnMemory = std::map<uint64_t, ByteMap>;

// The bytes that were written, with their old and their new values.
struct Writes {
  ByteMap before, after;
};

class Memory {
 public:
  Memory(const Inputs& inputs, DrawnMemory& drawn, const Objects& objects)
      : inputs_(inputs), drawn_(drawn), objects_(objects) {}

  // `blank` gives the sort and width.
  Cell load(Address address, const Cell& blank);
  void store(Address address, const Cell& cell);
  // A store that nobody sees as a write.
  void initialize(Address address, const Cell& cell) { area(address).contents.put(address, cell); }
  // An input that is not drawn in the usual style.
  void preset(Address address, uint64_t bits) { presets_[address] = bits; }

  // Moves what was written to the realm since the last call into `writes`.
  void publish(Realm realm, Writes& writes);
  // From here on, shared memory holds other values.
  void let_others_write();
  uint64_t epoch() const { return epoch_; }

 private:
  struct Area {
    ByteMap contents;
    Writes unpublished;
  };

  Area& area(Address address) { return areas_[static_cast<size_t>(realm_of(address))]; }
  Cell draw(Address address, const Cell& blank, uint64_t epoch) const;
  Cell peek(Address address, const Cell& blank, bool keeps_draw);

  const Inputs& inputs_;
  DrawnMemory& drawn_;
  const Objects& objects_;
  std::array<Area, 4> areas_;  // By realm.
  std::map<Address, uint64_t> presets_;
  uint64_t epoch_ = 0;
};

}  // namespace satura::check
