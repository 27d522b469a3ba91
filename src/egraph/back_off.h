// Keeps a rule that explodes, such as associativity, from taking the budget of the others. A rule that uses
// up its allowance of new ways in one generation sits out the next, and then has twice as many.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "rules/rule.h"

namespace satura {

class BackOff {
 public:
  explicit BackOff(uint64_t allowance) : first_allowance_(allowance) {}

  bool is_resting(const Rule& rule) const {
    const auto found = records_.find(&rule);
    return found != records_.end() && generation_ < found->second.wakes;
  }

  void count(const Rule& rule) {
    Record& record = records_.try_emplace(&rule, Record{.allowance = first_allowance_}).first->second;
    if (std::exchange(record.generation, generation_) != generation_) record.used = 0;
    if (++record.used < record.allowance) return;
    record.allowance *= 2;
    record.wakes = generation_ + 2;
  }

  void next_generation() { ++generation_; }

 private:
  struct Record {
    uint64_t allowance = 0, used = 0;
    uint32_t generation = 0, wakes = 0;
  };

  uint64_t first_allowance_;
  uint32_t generation_ = 0;
  std::map<const Rule*, Record> records_;
};

}  // namespace satura
