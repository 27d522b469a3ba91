// The objects that a run came across, to put their addresses into words.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "check/address.h"
#include "check/layout.h"

namespace satura::check {

struct Object {
  std::string name;
  Type type;                                   // None if it is not known.
  const std::string* workgroup_key = nullptr;  // If it lies in workgroup memory.
  bool is_located_output = false;
};

class Objects {
 public:
  Objects() = default;
  explicit Objects(std::shared_ptr<Layout> layout) : layout_(std::move(layout)) {}

  Layout& layout() const { return *layout_; }
  // Several variables may be bound to one buffer.
  void add(Address start, Object object);
  // Where part `index` of the `whole` at `address` lies, given that it is an object of its own.
  Address add_part(Address address, Type whole, uint64_t index);

  // Null if the address lies in none.
  const Object* find(Address address) const;
  // "lights[2].colour.x". A member without a name goes by its offset: "binding 0.1[+16][2]".
  // `bytes` is the size of the scalar that is meant, or zero if it may be a whole vector.
  std::string describe(Address address, uint32_t bytes) const;

 private:
  std::shared_ptr<Layout> layout_;
  std::map<Address, SmallVector<Object, 1>> objects_;
};

}  // namespace satura::check
