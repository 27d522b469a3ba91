// What each value is made from: its arguments, or for a param, what the edges pass to it.
#pragma once

#include <span>
#include <vector>

#include "ir/function.h"

namespace satura {

class Sources {
 public:
  explicit Sources(const Body& body);

  std::span<const Value> operator[](Value value) const {
    if (body_[value].op != Op::param) return body_[value].args();
    return std::span(passed_).subspan(starts_[value.index], starts_[value.index + 1] - starts_[value.index]);
  }

 private:
  const Body& body_;
  std::vector<uint32_t> starts_;
  std::vector<Value> passed_;
};

}  // namespace satura
