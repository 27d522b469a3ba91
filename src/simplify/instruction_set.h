// The values of a growing body, by what they compute, and which of them are still in sight.
//
// Nothing is ever removed. A value's *anchor* is the latest pinned value that it depends on. Scopes close
// from the inside out, so no other dependency goes out of sight before the anchor does.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "ir/function.h"
#include "support/intern_table.h"

namespace satura {

enum class Sharing : uint8_t {
  across_flags,  // Flags are no part of the key, and the survivor takes the stricter ones.
  equal_flags,   // No instruction changes once it is added.
};

class InstructionSet {
 public:
  struct Key {
    explicit Key(const Inst& inst_with_args)
        : inst(inst_with_args), hash(hash_mix(static_cast<uint64_t>(inst.op) << 32 | inst.type.index, 0)) {
      hash = hash_mix(hash, inst.imm);
      std::span<const Value> args = inst.args();
      if (has(inst.op, kCommutative)) {
        const auto [low, high] = std::minmax(args[0].index, args[1].index);
        hash = hash_mix(hash, uint64_t{high} << 32 | low);
        args = args.subspan(2);
      }
      for (const Value arg : args) hash = hash_mix(hash, arg.index);
    }

    Inst inst;
    uint64_t hash;
  };

  InstructionSet(Body& body, size_t expected_size, Sharing sharing);

  // A visible value that can stand for the key, or none.
  Value find(const Key& key);
  Value add(const Key& key);
  // Adds a value that `find` will never give.
  Value append(const Inst& inst, std::span<const Value> args);
  // Takes in the next value of a body that was filled beforehand.
  void adopt(Value value, bool is_shared);

  size_t scope() const { return pinned_.size(); }
  void close_scope(size_t scope);
  bool is_visible(Value value) const {
    const Value pinned = anchor(value);
    return !pinned || !visibility_[pinned].is_hidden;
  }
  // None if the value depends on nothing pinned.
  Value anchor(Value value) const { return Value(visibility_[value].past_anchor - 1); }

 private:
  struct Visibility {
    uint32_t past_anchor = 0;  // One more than its index, so that none is the earliest.
    bool is_hidden = false;    // Of pinned values.
  };

  bool matches(const Inst& wanted, Value value) const;
  void track(Value value);

  Body& body_;
  Sharing sharing_;
  InternTable<Value> table_;
  Table<Value, Visibility> visibility_;
  std::vector<Value> pinned_;
};

}  // namespace satura
