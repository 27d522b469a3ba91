// The shaders of tests/files/cases give the values that their comments state, at every level.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <string>

#include "satura/optimizer.h"
#include "spirv/reader.h"
#include "support/format.h"
#include "tests/device/lavapipe.h"
#include "tests/support/run_once.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

template <class... Numbers>
Buffer ints(Numbers... numbers) {
  return {static_cast<uint32_t>(numbers)...};
}
template <class... Numbers>
Buffer floats(Numbers... numbers) {
  return {std::bit_cast<uint32_t>(static_cast<float>(numbers))...};
}

NamedEvent last_event(const std::vector<uint32_t>& words, const check::Inputs& inputs) {
  return run_once(read_spirv(words), inputs, 10'000).events.at(0);
}

Buffer written_by(const NamedEvent& event) {
  Buffer words;
  for (const auto& [place, cell] : event.writes) words.push_back(static_cast<uint32_t>(cell.bits));
  return words;
}

class Cases : public testing::TestWithParam<Level> {
 protected:
  static std::vector<uint32_t> optimized(const std::string& file,
                                         std::string_view environment = "vulkan1.1") {
    static std::map<std::pair<std::string, std::string_view>, std::vector<uint32_t>> compiled;
    std::vector<uint32_t>& input = compiled[{file, environment}];
    if (input.empty()) input = compile_glsl(source_dir() / "tests/files/cases" / file, environment);
    const Result result = optimize(input, {GetParam()});
    if (result.status != Status::optimized) throw std::runtime_error(result.message);
    EXPECT_EQ(validation_errors(result.words, environment), "");
    return result.words;
  }

  // The buffer holds `source` and then zeros. Returns what follows `source` afterwards.
  static Buffer run(const std::vector<uint32_t>& module, const Buffer& source, size_t count,
                    const std::map<uint32_t, uint32_t>& constants = {}) {
    Buffer data = source;
    data.resize(source.size() + count);
    data = run_on_lavapipe(module, {.buffers = {data, ints(90, 91, 92)}, .constants = constants})[0];
    return {data.begin() + std::ssize(source), data.end()};
  }

  static void expect(const std::string& file, const Buffer& source, const Buffer& wanted,
                     std::string_view environment = "vulkan1.1") {
    EXPECT_EQ(run(optimized(file, environment), source, wanted.size()), wanted) << file;
  }
};

TEST_P(Cases, Integers) {
  expect("known-bits-dead-binding.comp", ints(6), ints(7, 6, 1));
  expect("narrow-bitcast-fold.comp", ints(0), ints(0x0005fffd, 0x7f0280ff, 65533, 0xffff8001, 4, 0xffffffe0));
  expect("signed-divide-fold.comp", ints(-23, 1073741827, 13, 0),
         ints(-20, -2, 3, -4, 1431655761, -3, 1500000000));
  expect("swizzle-composite-fold.comp", ints(1, 2, 3, 4, 5, 6, 7, 8), ints(43, 6, 8, 4, 7, 3, 4, 1));
}

TEST_P(Cases, Floats) {
  expect("precise-reassociation.comp", floats(16777216, 1, 3, 0.75), floats(0, 1, 1, 50331652));
  expect("select-scalar-condition.comp", ints(3, 0, 0, 0), floats(2, 4, 6, 8), "vulkan1.0");
  expect("select-scalar-condition.comp", ints(0, 0, 0, 0), floats(0.5, 1, 1.5, 2));
}

// Debian 12's lavapipe ignores SignedZeroInfNanPreserve, and fails this one as glslang wrote it.
TEST_P(Cases, FloatControlsOnTheInterpreter) {
  const Buffer source =
      floats(-0.0, std::numeric_limits<float>::infinity(), std::numeric_limits<float>::quiet_NaN(), -3);
  check::Inputs inputs;
  for (size_t i = 0; i < source.size(); ++i) inputs.given[format("Data.src[{}]", i)] = source[i];
  EXPECT_EQ(written_by(last_event(optimized("float-controls-identities.comp"), inputs)),
            ints(0, 1, 1, 0, 0x80000000, 0));
}

TEST_P(Cases, ControlFlow) {
  expect("switch-fallthrough.comp", ints(0, 1, 2, 3, 4, 5, 6, 9), ints(127, 127, 27, 347, 47, 5, 99, 347));
  expect("unroll-trip-counts.comp", ints(1, 2), ints(8, 13, 4710, 12, 951, 1, 2));
}

TEST_P(Cases, Memory) {
  expect("atomic-and-barrier.comp", ints(5), ints(16, 533, 533, 533, 533, 533, 533, 533, 533));
  for (const std::string_view environment : {"vulkan1.0", "vulkan1.1"}) {
    const Dispatch dispatch{.buffers = {ints(2, 6, 0, 0, 7, 0, 0, 0, 0)}};
    EXPECT_EQ(run_on_lavapipe(optimized("buffer-reload-after-store.comp", environment), dispatch)[0],
              ints(2, 6, 0, 0, 64, 0, 7, 8, 64));
  }
}

TEST_P(Cases, SpecializationConstants) {
  const std::vector<uint32_t> module = optimized("spec-constant-not-default.comp");
  EXPECT_EQ(run(module, ints(10), 3), ints(21, 2, 1));
  EXPECT_EQ(run(module, ints(10), 3, {{0, 5}, {1, 3}}), ints(60, 5, 0));
}

// The fragment shaders are interpreted and read, not drawn.
TEST_P(Cases, KillInContinue) {
  const std::vector<uint32_t> module = optimized("kill-in-continue.frag");
  for (int x = 0; x < 16; ++x) {
    const NamedEvent end = last_event(module, {.given = {{"gl_FragCoord.x", floats(x + 0.5)[0]}}});
    EXPECT_EQ(end.what, x % 8 < 3 ? "a discard" : "the return");
    EXPECT_EQ(written_by(end), x % 8 < 3 ? Buffer() : floats(0.75, 0, 0, 1));
  }
}

TEST_P(Cases, NonUniformStaysOnWhatReachesAResource) {
  const std::string text = disassemble(optimized("nonuniform-index-kept.frag"));
  // The operand that follows the result type of each such instruction.
  const auto expect_decorated = [&](const std::string& opcode_and_type, std::string_view only_if_defined_by) {
    size_t count = 0;
    for (size_t at = text.find(opcode_and_type); at != std::string::npos;
         at = text.find(opcode_and_type, at + 1)) {
      const size_t start = at + opcode_and_type.size();
      const std::string id = text.substr(start, text.find_first_of(" \n", start) - start);
      if (text.find(format("{} = {}", id, only_if_defined_by)) == std::string::npos) continue;
      EXPECT_THAT(text, testing::HasSubstr(format("OpDecorate {} NonUniform", id)));
      ++count;
    }
    EXPECT_GT(count, 0) << opcode_and_type << text;
  };
  expect_decorated("OpImageSampleExplicitLod %v4float ", "Op");
  expect_decorated("OpLoad %v4float ", "OpAccessChain %_ptr_StorageBuffer");
}

INSTANTIATE_TEST_SUITE_P(Device, Cases, testing::Values(Level::none, Level::simplify, Level::saturate));

}  // namespace
}  // namespace satura::test
