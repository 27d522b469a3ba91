// Compares the libraries of satura and SPIRV-Tools, without the cost of starting a program or of validation.
//
//   in_process FOLDER_OR_FILE...                 -O against the performance recipe
//   in_process --specialize FOLDER_OR_FILE...    A prepared module against freezing the same values, then
//   that recipe
#include <cmath>
#include <cstdio>
#include <ctime>
#include <limits>
#include <spirv-tools/optimizer.hpp>

#include "ir/spirv_names.h"
#include "modules.h"
#include "spirv/reader.h"
#include "support/format.h"

namespace satura::bench {
namespace {

struct Timing {
  double seconds = std::numeric_limits<double>::infinity();
  size_t words = 0;  // Zero if it failed.
};

// The least CPU time of three runs, or of fewer if they are long.
template <class Work>
Timing time(Work work) {
  Timing timing;
  double total = 0;
  for (int run = 0; run < 3 && total < 0.05; ++run) {
    const std::clock_t start = std::clock();
    timing.words = work().size();
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    timing.seconds = std::min(timing.seconds, seconds);
    total += seconds;
  }
  return timing;
}

// Every 32-bit or boolean constant of a module, at its default.
struct Values {
  explicit Values(const Words& words) {
    const Module module = read_spirv(words);
    for (const Global global : module.globals.keys()) {
      const GlobalInfo& info = module.globals[global];
      const auto id = find_decoration(info.annotations, spv::DecorationSpecId);
      if (!id || (module.types[info.type].bits != 32 && module.types[info.type].sort != Sort::boolean))
        continue;
      entries.push_back(
          {id->front().word, static_cast<uint32_t>(std::span(data).size_bytes()), sizeof(uint32_t)});
      data.push_back(info.carried.opcode == spv::OpSpecConstant
                         ? info.carried.operands[0].word
                         : (info.carried.opcode == spv::OpSpecConstantTrue ? 1 : 0));
    }
  }

  std::vector<SpecializationEntry> entries;
  Words data;
};

Words run_peer(const Words& words, bool freezes) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  if (freezes) {
    optimizer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
    optimizer.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
  }
  optimizer.RegisterPerformancePasses();
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words result;
  return optimizer.Run(words.data(), words.size(), &result, options) ? result : Words();
}

Timing time_specializing(const Words& words) {
  const Values values(words);
  const PreparedModule prepared(words);
  return time(
      [&] { return prepared.specialize(values.entries, std::as_bytes(std::span(values.data))).words; });
}

void compare(const std::vector<Words>& modules, bool specializes) {
  double ours = 0, theirs = 0, log_speed = 0, log_size = 0, count = 0;
  for (const Words& words : modules) {
    const Timing own = specializes ? time_specializing(words) : time([&] { return optimize(words).words; });
    const Timing peer = time([&] { return run_peer(words, specializes); });
    if (own.words == 0 || peer.words == 0) continue;
    ours += own.seconds;
    theirs += peer.seconds;
    log_speed += std::log(peer.seconds / own.seconds);
    log_size += std::log(static_cast<double>(own.words) / static_cast<double>(peer.words));
    ++count;
  }
  if (count == 0) throw std::runtime_error("there is no module that both can optimize");
  std::fputs(
      format(
          "{} modules, against SPIRV-Tools {}\nsatura {:.4f} s, SPIRV-Tools {:.4f} s: {:.1f} times as fast\n"
          "geometric mean by module: {:.1f} times as fast, {:.3f} of the words\n",
          count, spvSoftwareVersionString(), ours, theirs, theirs / ours, std::exp(log_speed / count),
          std::exp(log_size / count))
          .c_str(),
      stdout);
}

}  // namespace
}  // namespace satura::bench

int main(int argc, char** argv) try {
  const bool specializes = argc > 1 && std::string_view(argv[1]) == "--specialize";
  satura::bench::compare(satura::bench::load_modules(std::span(argv, argc).subspan(specializes ? 2 : 1)),
                         specializes);
} catch (const std::exception& error) {
  return satura::tool::report_failure("", error);
}
