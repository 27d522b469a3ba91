#pragma once

#include <string>

#include "text/print/terms.h"
#include "text/printer.h"

namespace satura::text {

std::string function_text(const TermPrinter& terms, FunctionId function, Naming naming);

}  // namespace satura::text
