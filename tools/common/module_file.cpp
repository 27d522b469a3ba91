#include "common/module_file.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <new>

#include "common/system.h"
#include "support/error.h"
#include "support/printable.h"
#include "text/parser.h"

namespace satura::tool {

namespace {

// What a file is that people take for a module, and what to run first.
std::string_view advice_for(std::string_view bytes) {
  constexpr size_t kEnough = 1 << 16;
  // Without its zero bytes, UTF-16 reads as ASCII.
  std::string text(bytes.substr(0, kEnough));
  std::erase(text, '\0');
  const auto has = [&](std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks,
                               [&](std::string_view mark) { return text.find(mark) != std::string::npos; });
  };
  if (has({"OpCapability", "; SPIR-V"})) return "it is assembly text; run spirv-as first";
  if (has({"SV_", "numthreads"})) return "it is HLSL source; run dxc -spirv or glslang -V -D first";
  if (has({"#version", "void main"})) return "it is GLSL source; run glslang -V or glslc first";
  return "it does not start with the magic number";
}

}  // namespace

bool is_spirv(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

std::vector<uint32_t> to_words(std::string_view bytes) {
  if (!bytes.empty() && !is_spirv(bytes)) fail("not SPIR-V: {}", advice_for(bytes));
  if (bytes.size() % sizeof(uint32_t) != 0)
    fail("the module is cut short: its {} bytes are not a whole number of words", bytes.size());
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
  const std::string line = format("{}: {}\n", severity, printable_lines(text));
  std::fwrite(line.data(), 1, line.size(), stderr);
}

std::string describe_failure(std::string_view place, const std::exception& error) {
  if (dynamic_cast<const InvalidText*>(&error) != nullptr) return error.what();
  const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const bool is_internal = dynamic_cast<const InternalError*>(&error) != nullptr;
  return format("{}{}{}{}", printable(place), place.empty() ? "" : ": ",
                is_internal ? "internal error: " : "", is_memory ? "out of memory" : error.what());
}

int report_failure(std::string_view place, const std::exception& error) {
  report("error", describe_failure(place, error));
  return 1;
}

}  // namespace satura::tool
