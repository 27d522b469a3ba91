#include "support/printable.h"

#include <algorithm>

#include "support/format.h"

namespace satura {
namespace {

std::string escape_all_but(std::string_view text, std::string_view kept) {
  const auto is_plain = [&](char c) {
    return (c >= ' ' && c <= '~') || kept.find(c) != std::string_view::npos;
  };
  std::string result;
  for (std::string_view::iterator next = text.begin(); next != text.end();) {
    const std::string_view::iterator first = std::find_if_not(next, text.end(), is_plain);
    result.append(next, first);
    next = std::find_if(first, text.end(), is_plain);
    if (first == next) break;
    // fmt knows which code points can be printed. It gets no backslash or quote, which it would escape too.
    const std::string quoted = format("{:?}", std::string_view(first, next));
    result.append(quoted, 1, quoted.size() - 2);
  }
  return result;
}

}  // namespace

std::string printable(std::string_view name) { return escape_all_but(name, ""); }
std::string printable_lines(std::string_view text) { return escape_all_but(text, "\n\t"); }

}  // namespace satura
