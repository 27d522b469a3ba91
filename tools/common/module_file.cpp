#include "common/module_file.h"

#include <cstdio>
#include <cstring>
#include <new>

#include "common/system.h"
#include "support/error.h"

namespace satura::tool {

bool is_spirv(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

std::vector<uint32_t> to_words(std::string_view bytes) {
  if (bytes.size() % sizeof(uint32_t) != 0) {
    if (!is_spirv(bytes)) fail("not SPIR-V: it does not start with the magic number");
    fail("the module is cut short: its {} bytes are not a whole number of words", bytes.size());
  }
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::string_view to_bytes(std::span<const uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

std::vector<RuleFile> read_rule_files(std::span<const std::string> paths, std::string& place) {
  std::vector<RuleFile> files;
  for (const std::string& path : paths) {
    place = input_name(path);
    files.push_back({place, read_file(path)});
  }
  return files;
}

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }
std::string output_name(const std::string& path) { return path == "-" ? "standard output" : path; }

void report(std::string_view severity, std::string_view text) {
  const std::string line = format("{}: {}\n", severity, text);
  std::fwrite(line.data(), 1, line.size(), stderr);
}

std::string describe_failure(std::string_view place, const std::exception& error) {
  const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const bool is_internal = dynamic_cast<const InternalError*>(&error) != nullptr;
  return format("{}{}{}{}", place, place.empty() ? "" : ": ", is_internal ? "internal error: " : "",
                is_memory ? "out of memory" : error.what());
}

int report_failure(std::string_view place, const std::exception& error) {
  report("error", describe_failure(place, error));
  return 1;
}

}  // namespace satura::tool
