// Which memory is Volatile or Coherent, and so must be accessed as written. That follows the pointer or the
// image from its declaration. One of unknown origin may lead to any such memory of its storage class.
#pragma once

#include <span>
#include <vector>

#include "spirv/read/context.h"

namespace satura {

bool is_volatile_or_coherent(const Annotations& annotations);

// For a mask of memory operands.
bool orders_access(uint32_t mask);

// The instruction that an image or a sampled image comes from: a variable, a parameter or whatever hides
// those.
Value origin_of_image(const Module& module, const Body& body, Value image);

class MemoryOrder {
 public:
  // The module's declarations must be complete.
  explicit MemoryOrder(ReadContext& context);

  // Functions pass their own pointers to each other, so all are noted before any is read.
  void note_declarations(std::span<const Instruction> function);

  // For what `root_of` or `origin_of_image` gives.
  bool is_ordered(const Inst& root) const;
  // Whether another declaration may write the texels of an image, for what `origin_of_image` gives.
  bool is_aliased(const Inst& origin) const;

 private:
  bool is_ordered(Global variable) const;
  uint32_t storage_of(Type type) const;

  ReadContext& context_;
  const Module& module_;
  Table<Type, uint8_t> has_ordered_member_;
  // The storage classes in which a whole declaration is ordered, and those in which a member is.
  std::vector<uint32_t> of_declarations_, of_members_;
  bool has_aliased_image_ = false;
};

}  // namespace satura
