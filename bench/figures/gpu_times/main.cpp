// gpu-times: runs the compute and fragment shaders of two folders on a Vulkan device, and compares their
// times.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "gpu_times/rig.h"
#include "isa_stats/isolate.h"
#include "support/format.h"

namespace satura::isa {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kCpuSeconds = 60;

struct Options {
  std::string before, after, device;
  uint32_t size = 1024, runs = 15;
};

// Sends the two medians. The versions take turns, so that both meet the same clock rates.
void measure(const Options& options, const fs::path& name, const Send& send) {
  const Module before = Module::load(options.before / name), after = Module::load(options.after / name);
  const Rig rig(findDevice(options.device), ModuleIndex(before), options.size);
  const std::array pipelines = {rig.compile(before), rig.compile(after)};
  std::array<std::vector<double>, 2> times;
  for (VkPipeline pipeline : pipelines) rig.microseconds(pipeline);  // A driver may compile on first use.
  for (uint32_t run = 0; run < options.runs; ++run)
    for (const uint32_t side : {run % 2, 1 - run % 2})
      times[side].push_back(rig.microseconds(pipelines[side]));
  for (std::vector<double>& side : times) {
    std::ranges::sort(side);
    send(std::to_string(side[side.size() / 2]));
  }
}

// In a child too, since a process that has loaded a driver must not fork.
std::string describeDevice(const std::string& namePart) {
  const Outcome outcome = isolate(kCpuSeconds, [&](const Send& send) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(findDevice(namePart), &properties);
    const bool isCpu = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    send(properties.deviceName + std::string(isCpu ? ", which is no GPU" : ""));
  });
  if (outcome.status != Outcome::Ok) throw std::runtime_error(outcome.describe());
  return outcome.messages[0];
}

void report(const Options& options) {
  std::set<fs::path> names;
  for (const auto& entry : fs::recursive_directory_iterator(options.before))
    if (entry.path().extension() == ".spv") names.insert(entry.path().lexically_relative(options.before));
  std::puts(
      format("Device: {}\nshader\tbefore (us)\tafter (us)\tratio", describeDevice(options.device)).c_str());
  size_t timed = 0;
  double logarithms = 0;
  for (const fs::path& name : names) {
    const Outcome outcome = isolate(kCpuSeconds, [&](const Send& send) { measure(options, name, send); });
    std::string cells = outcome.describe();
    if (outcome.status == Outcome::Ok) {
      const double before = std::stod(outcome.messages[0]), after = std::stod(outcome.messages[1]);
      const bool counts = before > 0 && after > 0;
      cells = counts ? format("{:.1f}\t{:.1f}\t{:.3f}", before, after, after / before) : "too short to time";
      logarithms += counts ? std::log(after / before) : 0;
      timed += counts ? 1 : 0;
    }
    std::puts(format("{}\t{}", name.string(), cells).c_str());
  }
  if (timed == 0) throw std::runtime_error("no shader was timed");
  std::puts(format("Timed {} of {}. After over before, as a geometric mean: {:.3f}", timed, names.size(),
                   std::exp(logarithms / static_cast<double>(timed)))
                .c_str());
}

}  // namespace
}  // namespace satura::isa

int main(int argc, char** argv) {
  satura::isa::Options options;
  CLI::App app("Times the compute and fragment shaders of two folders, in pairs.");
  app.add_option("before", options.before)->required()->check(CLI::ExistingDirectory);
  app.add_option("after", options.after)->required()->check(CLI::ExistingDirectory);
  app.add_option("--device", options.device, "A part of its name. The default is the first.");
  app.add_option("--size", options.size, "The width and height of a draw or a dispatch.")
      ->check(CLI::Range(1, 4096));
  app.add_option("--runs", options.runs, "Of each version.")->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);
  try {
    satura::isa::report(options);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
