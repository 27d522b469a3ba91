#pragma once

#include "support/handle.h"

namespace satura {

using Type = Handle<struct TypeTag>;
using Global = Handle<struct GlobalTag>;  // A constant, a variable or another module-level id.
using FunctionId = Handle<struct FunctionTag>;
using Value = Handle<struct ValueTag>;  // An instruction of one function, and its result.
using Form = Handle<struct FormTag>;
using Origin = Handle<struct OriginTag>;
using CaseLabels = Handle<struct CaseLabelsTag>;

}  // namespace satura
