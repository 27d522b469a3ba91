// Counts references among priced steps, and keeps the total price of those that are needed. Moving one
// reference costs only as much time as there are steps that start or stop being needed.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "support/handle.h"

namespace satura {

using StepId = Handle<struct StepTag>;

// What a user can do for its first operand, which is free if all its users can.
enum class Use : uint8_t {
  plain,
  fused,   // An addition multiplies too.
  scaled,  // A multiplication by a constant takes in another.
};

struct Step {
  static constexpr size_t kUses = 3;
  static constexpr uint8_t bit(Use use) { return 1 << static_cast<uint8_t>(use); }

  std::array<StepId, 4> operands;
  uint16_t price = 0;
  uint8_t instructions = 0;  // Of SPIR-V.
  Use first_use = Use::plain;
  uint8_t free_for = 0;     // Uses, as bits.
  bool is_wire = false;     // Free, and its users are those of its operand.
  bool is_watched = false;  // Its references go into the journal.

  std::array<uint32_t, kUses> users{};
};

struct Total {
  int64_t price = 0, instructions = 0;
};

class Ledger {
 public:
  struct Entry {
    StepId step;
    int32_t change;
  };

  struct Mark {
    size_t counted, redirected, journal;
    Total total;
  };

  void reserve(size_t size) { steps_.reserve(size); }
  StepId add(const Step& step) { return steps_.add(step); }
  const Step& operator[](StepId step) const { return steps_[step]; }
  uint32_t users(StepId step) const {
    return steps_[step].users[0] + steps_[step].users[1] + steps_[step].users[2];
  }

  // For good.
  void need(StepId step);
  // Leads each wire to its new source.
  void redirect(std::span<const StepId> wires, std::span<const StepId> sources);

  Mark mark() const { return {counted_.size(), redirected_.size(), journal_.size(), total_}; }
  // Is charged the same work as the changes were, but needs no search.
  void roll_back(const Mark& to);
  // Empties the journal, and voids all marks.
  void commit();

  const Total& total() const { return total_; }
  uint64_t work() const { return work_ + counted_.size(); }
  std::span<const Entry> journal() const { return journal_; }

 private:
  struct Reference {
    StepId step;
    Use use = Use::plain;
  };

  struct Counted {
    StepId step;
    Use use;
    int8_t change;
  };

  struct Redirected {
    StepId wire, old_source;
  };

  template <int kChange>
  void count(StepId first, Use first_use);
  template <int kChange>
  void count_through(StepId wire, StepId source);

  Table<StepId, Step> steps_;
  Total total_;
  uint64_t work_ = 0;  // Besides what `counted_` holds.
  std::vector<Counted> counted_;
  std::vector<Redirected> redirected_;
  std::vector<Entry> journal_;
  std::vector<Reference> stack_;
};

}  // namespace satura
