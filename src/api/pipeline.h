#pragma once

#include <memory>
#include <string_view>

#include "egraph/saturate.h"
#include "ir/module.h"
#include "passes/call_plan.h"
#include "rules/rulebook.h"
#include "satura/optimizer.h"

namespace satura {

struct PipelineOptions {
  Level level = Level::saturate;
  bool verify_each_pass = false;  // Throws InternalError, naming the pass.
  Rulebook* rules = nullptr;      // None for the built-in ones.
  Exactness exactness = Exactness::as_declared;
  bool out_of_ssa = false;
  bool legalizes = false;            // Needs a level above none.
  std::optional<Inlining> inlining;  // In place of the level's.
  bool drops_members = false;        // Of blocks.
  bool unrolls_marked = false;       // Whatever the module's budget.
  bool removes_unused = false;       // Also at the level none.
  bool is_recipe = false;            // It makes no inexact rewrite, and inlines and unrolls only as asked.
  const Options* conversions = nullptr;
  std::vector<std::string>* warnings = nullptr;
  std::function<void(const Search& search)> on_search;
  std::function<void(std::string_view name)>
      after_stage;  // But for the last. The module could be written then.
};

// Functions that no entry point reaches are removed, unless the module has no entry point at all.
void run_pipeline(Module& module, const PipelineOptions& options);

class Pipeline;

// The same in steps, between which the linker changes the module. The options need rules, and a level above
// none.
class StagedPipeline {
 public:
  // Simplifies.
  StagedPipeline(Module& module, PipelineOptions options);
  StagedPipeline(const StagedPipeline&) = delete;
  StagedPipeline& operator=(const StagedPipeline&) = delete;
  ~StagedPipeline();

  void simplify_again(bool has_only_moves);
  void finish();

 private:
  PipelineOptions options_;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace satura
