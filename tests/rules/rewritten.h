#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace satura::test {

struct Rewritten {
  std::string text;
  std::vector<std::pair<std::string, uint64_t>> counts;
  std::vector<std::string> warnings;
};

// Runs -O1 with the rules of one file and no others, on a function that returns %r. `;` ends a line.
Rewritten rewritten(std::string_view file_name, std::string_view rules, std::string_view parameters,
                    std::string_view lines, const std::vector<std::string>& options = {});

}  // namespace satura::test
