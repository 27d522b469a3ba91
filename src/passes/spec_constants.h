// Settles specialization constants while a module is read, or after: gives them the user's values, folds the
// expressions that no longer depend on any, and makes one of equal expressions.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include "ir/module.h"

namespace satura {

class SpecConstants {
 public:
  struct Setting {
    // As text, as a device would get it, or as the words of a literal.
    std::variant<std::string_view, std::span<const std::byte>, std::span<const uint32_t>> value;
    bool freezes = true;  // Or else it is a new default.
    bool is_used = false;
  };

  // For `read_spirv`. Throws InvalidOptions for a value that does not fit its constant.
  Global declare(Module& module, GlobalInfo constant);
  // The same for a module that has been read, with settings that all freeze. Types keep the lengths they
  // have.
  void freeze(Module& module);

  std::map<uint32_t, Setting> settings;  // By SpecId.
  bool freezes_all = false;
  bool folds = true;
  bool keeps_repeats = false;  // Of one SpecId.

 private:
  Global declare_scalar(Module& module, GlobalInfo constant);
  Global declare_once(Module& module, GlobalInfo constant);

  std::map<std::pair<Type, Carried>, Global> expressions_;
};

// Whether a type, such as an array's, depends on a specialization constant.
bool has_specializable_type(const Module& module);

}  // namespace satura
