// What a variable holds if no place in it is ever given anything but one constant. A read before that store
// is undefined, so the variable may hold the constant from the start.
#pragma once

#include <map>
#include <vector>

#include "ir/module.h"

namespace satura {

class TableContents {
 public:
  TableContents(Module& module, Type type) : module_(module), type_(type) {}

  // Each returns false if the variable is no such table.
  bool add_first_value(Global constant) { return add({}, constant); }
  bool add_store(const Body& body, Value store);
  // None if the stores disagree, or leave so much undefined that they are shorter than the constant, or if a
  // consumer refuses such a constant.
  Global finish();

 private:
  using Path = std::vector<uint32_t>;
  using Entries = std::map<Path, Global>;

  bool add(const Path& path, Global constant);
  Global gather(Type type, Entries::const_iterator first, Entries::const_iterator past, size_t depth);

  Module& module_;
  Type type_;
  Entries entries_;
};

// Turns a load from the table into a constant, if its indices are constant.
bool fold_table_load(Module& module, Body& body, Value load, Global contents);

}  // namespace satura
