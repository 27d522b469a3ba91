// isa-stats: compiles SPIR-V modules for an AMD GPU that need not exist and prints their cost.
#include <ctime>
#include <iostream>

#include "isa_stats/executable.h"
#include "isa_stats/isolate.h"
#include "isa_stats/pipeline.h"

namespace satura::isa {
namespace {

constexpr char kUsage[] =
    "usage: isa-stats [--header] [--disasm] [--timeout SECONDS] [--layout-from ORIGINAL.spv] "
    "A.spv...\n"
    "       isa-stats [--header] [--disasm] [--timeout SECONDS] --pairs ORIGINAL.spv "
    "OPTIMIZED.spv...\n";

struct Column {
  const char* heading;
  std::vector<const char*> statistics;  // Added up.
};

const Column kColumns[] = {{"instructions", {"Instructions"}},
                           {"code_size", {"Code size"}},
                           {"vgprs", {"VGPRs"}},
                           // Demand, because this GPU allocates 128 to every wave.
                           {"sgprs", {"Pre-Sched SGPRs"}},
                           {"spills", {"Spilled SGPRs", "Spilled VGPRs"}},
                           {"latency", {"Latency"}},
                           {"inv_throughput", {"Inverse Throughput"}},
                           {"subgroups_per_simd", {"Subgroups per SIMD"}}};
const Column kColumnsAfterTime[] = {{"scratch", {"Scratch size"}}, {"vgpr_demand", {"Pre-Sched VGPRs"}}};

struct Options {
  bool header = false, disasm = false, pairs = false;
  unsigned timeout = 60;
  std::string layoutFrom;
  std::vector<std::string> paths;
};

Options parseOptions(const std::vector<std::string>& args) {
  Options options;
  for (size_t i = 0; i < args.size(); ++i) {
    if (args[i] == "--header")
      options.header = true;
    else if (args[i] == "--disasm")
      options.disasm = true;
    else if (args[i] == "--pairs")
      options.pairs = true;
    else if (args[i] == "--timeout")
      options.timeout = std::stoul(args.at(++i));
    else if (args[i] == "--layout-from")
      options.layoutFrom = args.at(++i);
    else if (args[i].starts_with("-"))
      throw std::invalid_argument(args[i]);
    else
      options.paths.push_back(args[i]);
  }
  if (options.paths.empty() || (options.pairs && options.paths.size() % 2))
    throw std::invalid_argument("modules");
  return options;
}

void selectNullDevice() {
  // The environment's choice of driver is meant for running shaders, so it is overridden here.
  const char* chosen = getenv("ISA_STATS_ICD");
  const char* icd = chosen ? chosen : "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json";
  setenv("VK_DRIVER_FILES", icd, 1);
  setenv("VK_ICD_FILENAMES", icd, 1);
  setenv("RADV_FORCE_FAMILY", "navi21", 0);
  // Primitive culling would add a second copy of the position code to vertex shaders.
  setenv("RADV_DEBUG", "nocache,nonggc", 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

double threadMilliseconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e3 * now.tv_sec + 1e-6 * now.tv_nsec;
}

// The loops that the driver did not unroll, read from its final NIR.
size_t countLoops(const std::string& code) {
  size_t count = 0;
  for (size_t at = 0; (at = code.find("loop {", at)) != std::string::npos; ++at) ++count;
  return count;
}

// Sends the numeric columns, then the disassembly if it is wanted.
void measure(const Device& device, const std::string& path, const std::string& layoutPath, bool disasm,
             const Send& send) {
  const Module module = Module::load(path), original = Module::load(layoutPath);
  const Interface interface = reflect(ModuleIndex(original));
  const PipelineOptions options{VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                                    VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR,
                                true};
  const PipelineFactory factory(device, interface, options);

  const double start = threadMilliseconds();
  const Executable executable(device, factory.compile(module), interface.stage);
  char milliseconds[32];
  snprintf(milliseconds, sizeof milliseconds, "\t%.1f", threadMilliseconds() - start);

  const auto statistics = executable.statistics();
  const auto cell = [&](const Column& column) {
    uint64_t sum = 0;
    for (const char* name : column.statistics) sum += statistics.at(name);
    return "\t" + std::to_string(sum);
  };
  std::string line;
  for (const Column& column : kColumns) line += cell(column);
  line += milliseconds;
  for (const Column& column : kColumnsAfterTime) line += cell(column);
  const std::string code = executable.disassembly();
  send(line + "\t" + std::to_string(countLoops(code)));
  if (disasm) send(code);
}

std::vector<std::string> numericHeadings() {
  std::vector<std::string> headings;
  for (const Column& column : kColumns) headings.push_back(column.heading);
  headings.push_back("compile_ms");
  for (const Column& column : kColumnsAfterTime) headings.push_back(column.heading);
  headings.push_back("loops");
  return headings;
}

void report(const Options& options) {
  selectNullDevice();
  // Without a shader cache the null device starts no threads, so children can inherit it.
  const Device device(findDevice("RADV"));
  std::string header = "path\tstatus", blanks;
  for (const std::string& heading : numericHeadings()) {
    header += "\t" + heading;
    blanks += "\t-";
  }
  if (options.header) std::cout << header << std::endl;
  for (size_t i = 0; i < options.paths.size(); ++i) {
    const std::string& path = options.paths[i];
    const std::string& layoutPath = options.pairs                ? options.paths[i - i % 2]
                                    : options.layoutFrom.empty() ? path
                                                                 : options.layoutFrom;
    const Outcome outcome = isolate(
        options.timeout, [&](const Send& send) { measure(device, path, layoutPath, options.disasm, send); });
    const bool ok = outcome.status == Outcome::Ok;
    std::cout << path << '\t' << outcome.describe() << (ok ? outcome.messages[0] : blanks) << '\n';
    if (ok && options.disasm) std::cout << outcome.messages[1];
    std::cout.flush();
  }
}

}  // namespace
}  // namespace satura::isa

int main(int argc, char** argv) {
  try {
    satura::isa::report(satura::isa::parseOptions({argv + 1, argv + argc}));
    return 0;
  } catch (const std::logic_error&) {
    std::cerr << satura::isa::kUsage;
  } catch (const std::exception& error) {
    std::cerr << "isa-stats: " << error.what() << '\n';
  }
  return 2;
}
