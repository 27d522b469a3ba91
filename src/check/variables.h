// What the outside knows each of a module's variables by, since ids do not survive optimization.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/address.h"
#include "check/layout.h"
#include "ir/variables.h"

namespace satura::check {

struct Variable {
  std::string key;   // The same in any module: "binding 0.1", "Output location 2".
  std::string name;  // For messages: the module's own, or else the key.
  Realm realm = Realm::local;
};

// Whether the variables without a binding, a location or a built-in can be matched by their names.
bool have_the_same_names(const Module& original, const Module& changed);

class Variables {
 public:
  // Unless it `trusts_names`, such variables go by their sizes under `layouts`, and then by their order.
  Variables(const Module& module, std::span<Layout> layouts, bool trusts_names);

  const Variable& operator[](Global variable) const { return variables_.at(variable); }
  // Nobody can see what a workgroup variable holds that no code reads.
  bool is_read(const std::string& workgroup_key) const { return workgroup_reads_.contains(workgroup_key); }

  // An optimizer may reorder the workgroup variables that nothing tells apart. This counts their orders, up
  // to a million.
  uint64_t pairings() const { return pairings_; }
  // In one of these orders, the variable whose key each such variable takes.
  std::map<Global, Global> pairing(uint32_t number) const;

 private:
  std::map<Global, Variable> variables_;
  std::set<std::string> workgroup_reads_;
  std::vector<std::vector<Global>> look_alikes_;
  uint64_t pairings_ = 1;
};

}  // namespace satura::check
