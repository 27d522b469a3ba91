// Where each instruction stands in the tree of regions.
#pragma once

#include "ir/function.h"

namespace satura {

class Nesting {
 public:
  explicit Nesting(const Body& body);

  // The marker that opens its region, or none at the top. A construct's markers lie in the region around it.
  Value region(Value value) const { return places_[value].region; }
  // The innermost loop around it, or none.
  Value loop(Value value) const { return places_[value].loop; }
  // Whether `later` can be reached only by way of `earlier`.
  bool precedes(Value earlier, Value later) const {
    return earlier < later && (!region(earlier) || later < (*body_)[region(earlier)].link());
  }

 private:
  struct Place {
    Value region, loop;
  };

  const Body* body_;
  Table<Value, Place> places_;
};

}  // namespace satura
