// What the conditions of the enclosing branches tell about values of the new body.
#pragma once

#include <vector>

#include "simplify/builder.h"

namespace satura {

class Assumptions {
 public:
  explicit Assumptions(Builder& builder) : builder_(builder), body_(builder.body()) {}

  void assume(Value condition, bool truth);
  // Only a constant ever takes a value's place: another value might be less uniform.
  void assume_equal(Value value, Value constant);

  // The constant that a value must be here, or none.
  Value constant_for(Value value) {
    if (assumed_.empty()) return {};
    if (constants_.contains(value) && constants_[value]) return constants_[value];
    return has(body_[value].op, kCompares) ? decide_comparison(value) : Value();
  }

  size_t mark() const { return assumed_.size(); }
  void roll_back(size_t mark);

 private:
  Value boolean(bool truth);
  Value decide_comparison(Value value);

  Builder& builder_;
  const Body& body_;
  Table<Value, Value> constants_;
  std::vector<Value> assumed_;
};

}  // namespace satura
