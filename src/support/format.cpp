#define FMT_HEADER_ONLY
#include "support/format.h"

#include <fmt/format.h>

namespace satura {

std::string format_packed(fmt::string_view pattern, fmt::format_args args) {
  return fmt::vformat(pattern, args);
}

}  // namespace satura
