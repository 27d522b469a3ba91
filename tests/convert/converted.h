#pragma once

#include <gmock/gmock.h>

#include <regex>

#include "satura/optimizer.h"
#include "spirv/reader.h"
#include "tests/support/compare.h"
#include "tests/support/tools.h"

namespace satura::test {

using Words = std::vector<uint32_t>;
using Strings = std::vector<std::string>;

// `stage` is a file's extension: "frag", "frag.hlsl".
inline Words shader(const std::string& stage, const std::string& text) {
  const ScratchDir scratch;
  const bool is_hlsl = stage.ends_with("hlsl");
  write_text(scratch / ("a." + stage), is_hlsl ? text : "#version 460\n" + text);
  return compile_glsl(scratch / ("a." + stage), "vulkan1.2",
                      is_hlsl ? Strings{"-D", "-Od", "-e", "main"} : Strings{});
}

inline Result run(const Words& words, const Strings& flags) {
  const ParsedFlags parsed = parse_flags(flags);
  EXPECT_EQ(parsed.error, "");
  return optimize(words, parsed.options);
}

// A module that must be valid.
struct Converted {
  Converted(const Words& input, const Strings& flags, std::string_view environment = "vulkan1.2") {
    const Result result = run(input, flags);
    if (result.status != Status::optimized) throw std::runtime_error(result.message);
    words = result.words;
    text = disassemble(words);
    EXPECT_EQ(validation_errors(words, environment), "") << text;
  }

  // The first group of each match, or else the match.
  Strings all(const std::string& pattern) const {
    const std::regex regex(pattern);
    return {std::sregex_token_iterator(text.begin(), text.end(), regex, regex.mark_count() > 0 ? 1 : 0), {}};
  }
  size_t count(const std::string& pattern) const { return all(pattern).size(); }
  testing::AssertionResult computes_as(const Words& other) const {
    return computes_the_same(read_spirv(other), read_spirv(words));
  }

  Words words;
  std::string text;
};

}  // namespace satura::test
