// The reader, the writer and the interpreter could be wrong together. A device cannot join in.
#include <gtest/gtest.h>

#include <array>
#include <map>
#include <string>

#include "api/pipeline.h"
#include "api/write.h"
#include "support/format.h"
#include "tests/device/lavapipe.h"
#include "tests/support/property.h"
#include "tests/support/run_once.h"
#include "tests/support/soak.h"

namespace satura::test {
namespace {

// The words of the two buffers of tests/random/portable.comp, as the interpreter calls them.
std::array<std::vector<std::string>, 2> place_names() {
  std::array<std::vector<std::string>, 2> names;
  for (int i = 0; i < 4; ++i) names[0].push_back(format("data.words[{}]", i));
  for (int i = 0; i < 8; ++i) names[0].push_back(format("data.quads[{}].{}", i / 4, "xyzw"[i % 4]));
  for (int i = 0; i < 8; ++i) {
    constexpr std::array kMembers = {"at.x", "at.y", "counts[0]", "counts[1]"};
    names[0].push_back(format("data.items[{}].{}", i / 4, kMembers[i % 4]));
  }
  for (int i = 0; i < 64; ++i) names[1].push_back(format("results.words[{}]", i));
  return names;
}

TEST(RandomPrograms, RunOnTheDeviceAsOnTheInterpreter) {
  const auto names = place_names();
  size_t writes_compared = 0;
  const auto property = [&](const ProgramMaker& make) -> std::string {
    const Module original = make().module;
    check::Inputs inputs{.seed = original.globals.size()};
    Dispatch dispatch;
    for (const std::vector<std::string>& places : names) {
      Buffer& buffer = dispatch.buffers.emplace_back();
      for (const std::string& place : places) {
        buffer.push_back(static_cast<uint32_t>(
            inputs.draw({.sort = Sort::integer, .width = 32}, check::scramble(0, place)).bits));
        inputs.given[place] = buffer.back();
      }
    }
    const NamedRun trace = run_once(original, inputs, 1'000'000);
    if (trace.ending != check::Ending::finished) return {};
    const std::map<std::string, Cell> writes(trace.events.back().writes.begin(),
                                             trace.events.back().writes.end());
    writes_compared += writes.size();

    for (const Level level : {Level::none, Level::saturate}) {
      Module module = make().module;
      run_pipeline(module, {.level = level});
      const auto buffers =
          run_on_lavapipe(write_spirv(module, level == Level::none ? Unused::keep : Unused::drop), dispatch);
      for (size_t binding = 0; binding < names.size(); ++binding) {
        for (size_t i = 0; i < names[binding].size(); ++i) {
          const Cell blank{.sort = Sort::integer, .width = 32};
          const auto write = writes.find(names[binding][i]);
          const Cell wanted =
              write != writes.end() ? write->second : blank.with_bits(dispatch.buffers[binding][i]);
          const Cell got = blank.with_bits(buffers[binding][i]);
          if (refines(got, wanted)) continue;
          return format("the device differs {}\n{} is {}, not {}", level == Level::none ? "at -O0" : "at -O",
                        names[binding][i], describe(got), describe(wanted));
        }
      }
    }
    return {};
  };
  check_programs(is_soaking() ? 3000 : 40, property, Repertoire::portable);
  EXPECT_GT(writes_compared, 100);
}

}  // namespace
}  // namespace satura::test
