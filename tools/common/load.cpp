#include "common/load.h"

#include "api/transform.h"
#include "common/module_file.h"
#include "text/parser.h"

namespace satura::tool {
namespace {

// A binary module whose magic number is damaged should not be answered as bad IR text.
bool is_text(std::string_view bytes) {
  const bool is_utf16 = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  return is_utf16 || (!is_spirv(bytes) && !bytes.empty() && bytes.find('\0') == std::string_view::npos);
}

}  // namespace

bool is_ir_text(std::string_view bytes) {
  if (!is_text(bytes)) return false;
  for (size_t at = bytes.find("fn"); at != std::string_view::npos; at = bytes.find("fn", at + 1)) {
    const size_t next = bytes.find_first_not_of(" \t", at + 2);
    if (next != std::string_view::npos && bytes[next] == '@') return true;
  }
  return false;
}

Module load_module(std::string_view bytes, const std::string& place, const Options& options) {
  if (is_text(bytes)) return parse_module(bytes, place);
  SpecConstants constants = chosen_constants(options);
  return read_as_asked(to_words(bytes), options, constants);
}

}  // namespace satura::tool
