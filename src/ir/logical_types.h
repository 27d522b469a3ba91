// A local may not have a type with offsets or strides (VUID-StandaloneSpirv-None-10684). One that is to hold
// a value from a buffer takes the type's twin without them, by way of OpCopyLogical.
#pragma once

#include "ir/types.h"

namespace satura {

class LogicalTypes {
 public:
  explicit LogicalTypes(Types& types) : types_(types) {}

  // The type itself, if it has no layout.
  Type operator()(Type root);

 private:
  Type make_twin(Type type);

  Types& types_;
  Table<Type, Type> twins_;
};

}  // namespace satura
