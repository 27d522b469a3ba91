// A module as the bytes of a file, and messages that name the file.
#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "satura/optimizer.h"

namespace satura::tool {

// Whether the bytes start with SPIR-V's magic number, in either order.
bool is_spirv(std::string_view bytes);
// Throws InvalidInput if the bytes are not whole words of SPIR-V.
std::vector<uint32_t> to_words(std::string_view bytes);
std::string_view to_bytes(std::span<const uint32_t> words);

// `place` names the file that is being read, for the message if that fails.
std::vector<RuleFile> read_rule_files(std::span<const std::string> paths, std::string& place);

std::string input_name(const std::string& path);
std::string output_name(const std::string& path);

// Prints `SEVERITY: TEXT` to standard error, without control characters.
void report(std::string_view severity, std::string_view text);
// `PLACE: cause`. A cause may name its own place.
std::string describe_failure(std::string_view place, const std::exception& error);
// Prints that as an error, and returns the exit status for it.
int report_failure(std::string_view place, const std::exception& error);

}  // namespace satura::tool
