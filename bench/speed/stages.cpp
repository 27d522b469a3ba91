// Times each stage on a set of modules. Usage: stages [BENCHMARK FLAGS] FOLDER_OR_FILE...
#include <benchmark/benchmark.h>

#include <chrono>
#include <functional>

#include "api/pipeline.h"
#include "api/write.h"
#include "egraph/saturate.h"
#include "modules.h"
#include "spirv/reader.h"

namespace satura::bench {
namespace {

using Stage = std::function<void(const Words& words, Module& module)>;

void run_read(const Words& words, Module& module) { module = read_spirv(words); }
void run_simplify(const Words& /*words*/, Module& module) {
  run_pipeline(module, {.level = Level::simplify});
}
void run_write(const Words& /*words*/, Module& module) {
  benchmark::DoNotOptimize(write_spirv(module, Unused::drop));
}

void run_search(const Words& /*words*/, Module& module) {
  Rulebook rules;
  for (const FunctionId id : module.functions.keys()) {
    if (module.functions[id].body.size() > module.functions[id].parameters.size())
      saturate(module, id, rules, {});
  }
}

Stage whole(Level level) {
  return
      [level](const Words& words, Module& /*module*/) { benchmark::DoNotOptimize(optimize(words, {level})); };
}

// Only the last stage is timed.
void add(const char* name, const std::vector<Words>& modules, const std::vector<Stage>& stages) {
  const auto run = [&modules, stages](benchmark::State& state) {
    int64_t bytes = 0;
    while (state.KeepRunning()) {
      std::chrono::duration<double> time{};
      for (const Words& words : modules) {
        Module module;
        for (const Stage& stage : std::span(stages).first(stages.size() - 1)) stage(words, module);
        const auto start = std::chrono::steady_clock::now();
        stages.back()(words, module);
        time += std::chrono::steady_clock::now() - start;
        bytes += static_cast<int64_t>(std::span(words).size_bytes());
      }
      state.SetIterationTime(time.count());
    }
    state.SetBytesProcessed(bytes);
  };
  benchmark::RegisterBenchmark(name, run)->UseManualTime()->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace satura::bench

int main(int argc, char** argv) try {
  using namespace satura;
  using namespace satura::bench;
  benchmark::Initialize(&argc, argv);
  const std::vector<Words> modules = load_modules(std::span(argv, argc).subspan(1));
  if (modules.empty()) throw std::runtime_error("no modules were given");
  add("read", modules, {run_read});
  add("simplify", modules, {run_read, run_simplify});
  add("saturate", modules, {run_read, run_simplify, run_search});
  add("write", modules, {run_read, run_simplify, run_write});
  add("O1", modules, {whole(Level::simplify)});
  add("O", modules, {whole(Level::saturate)});
  add("Os", modules, {whole(Level::size)});
  add("O3", modules, {whole(Level::thorough)});
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  return satura::tool::report_failure("", error);
}
