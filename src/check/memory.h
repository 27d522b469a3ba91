// The memory of one invocation.
//
// A place is a hash of its variable's name and the indices that lead to it. So two modules agree on places
// whatever their ids, no layout is needed, and a runtime array is as long as the program likes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>

#include "check/inputs.h"
#include "eval/cell.h"

namespace satura {

using Address = uint64_t;

// A place's two lowest bits.
enum class Realm : uint8_t {
  local,   // Undefined at first, and seen by nobody else.
  output,  // Undefined at first, and seen when the run ends.
  input,   // Drawn from the inputs, and seen when the run ends.
  shared,  // Drawn from the inputs. Others see and change it wherever they may synchronize.
};

constexpr Realm realm_of(Address place) { return static_cast<Realm>(place % 4); }
constexpr Address in_realm(Realm realm, uint64_t hash) {
  return hash - hash % 4 + static_cast<uint64_t>(realm);
}

// Marks an index that is a member's offset, or its built-in.
constexpr uint64_t kByOffset = uint64_t{1} << 40, kByBuiltIn = uint64_t{1} << 41;

struct Write {
  Cell before, after;
};
using Writes = std::map<std::string, Write>;

class Memory {
 public:
  explicit Memory(const Inputs& inputs) : inputs_(inputs) {}

  // Those of different invocations hold different inputs.
  Address variable(const std::string& name, Realm realm, uint32_t invocation = 0);
  // An input that is not drawn.
  void preset(Address place, uint64_t bits) { presets_[place] = bits; }
  Address fresh_local() { return in_realm(Realm::local, scramble(0, ++local_count_)); }
  Address part(Address whole, uint64_t index);
  std::string name_of(Address place) const;

  // `blank` gives the sort and width.
  Cell load(Address place, const Cell& blank);
  void store(Address place, const Cell& cell);

  // Moves what was written to the realm since the last call into `writes`.
  void publish(Realm realm, Writes& writes);
  // From here on, shared memory holds other values.
  void let_others_write();
  uint64_t epoch() const { return epoch_; }

  // What the run found in the places that it read before anything could have changed them.
  std::map<std::string, Cell> inputs_read() const;

 private:
  struct Step {
    Address whole = 0;
    uint64_t index = 0;
  };

  Cell peek(Address place, const Cell& blank) const;

  const Inputs& inputs_;
  std::unordered_map<Address, Cell> cells_, shared_cells_, inputs_read_;
  std::unordered_map<Address, Write> unpublished_;
  std::unordered_map<Address, std::string> names_;
  std::unordered_map<Address, Step> steps_;
  std::unordered_map<Address, uint64_t> presets_;
  uint64_t local_count_ = 0, epoch_ = 0;
};

}  // namespace satura
