// Facts about a module's interface, in words, so that comparing two modules is comparing strings.
#pragma once

#include <map>
#include <set>
#include <string>

#include "support/format.h"

namespace satura::check {

class Properties {
 public:
  // `key` is the same in any module, and `name` is for messages. Variables that share a binding give one key
  // several values.
  void add(const std::string& key, const std::string& name, const std::string& value) {
    Property& property = properties_.try_emplace(key, Property{.name = name, .first = value}).first->second;
    property.values.insert(value);
  }

  // Each value that `changed` has for a key of these must be among those here.
  std::string difference_of(const Properties& changed) const {
    for (const auto& [key, theirs] : changed.properties_) {
      const auto own = properties_.find(key);
      if (own == properties_.end()) continue;
      for (const std::string& value : theirs.values) {
        if (!own->second.values.contains(value))
          return format("{} is {}, not {}", own->second.name, value, own->second.first);
      }
    }
    return {};
  }

 private:
  struct Property {
    std::string name, first;
    std::set<std::string> values;
  };

  std::map<std::string, Property> properties_;
};

}  // namespace satura::check
