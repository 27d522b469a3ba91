#include "api/pipeline.h"

#include <string_view>

#include "analysis/liveness.h"
#include "egraph/saturate.h"
#include "ir/call_graph.h"
#include "ir/verify.h"
#include "passes/inline_calls.h"
#include "passes/private_variables.h"
#include "passes/protect_exact.h"
#include "passes/simplify.h"
#include "passes/simplify_fully.h"

namespace satura {
namespace {

class Pipeline {
 public:
  Pipeline(Module& module, const PipelineOptions& options, Rulebook& rules)
      : module_(module), options_(options), rules_(rules) {}

  void run() {
    plan_ = count_calls(module_);
    for (const Function& function : module_.functions) growth_ += function.body.size() / 32;
    protect_exact(module_, options_.exactness);
    find_copied_arguments(module_, plan_);
    for (const FunctionId id : callees_first(module_)) {
      const Function& function = module_.functions[id];
      if (function.body.size() == function.parameters.size()) continue;
      // A function with one call is optimized where it lands.
      plan_[id].is_inlined = plan_[id].call_count == 1 && !plan_[id].is_root && can_inline(function);
      if (plan_[id].is_inlined) continue;
      optimize(id);
      plan_[id].is_inlined = plan_[id].call_count > 0 && can_inline(function) && is_worth_inlining(id);
    }
    count_calls(module_);

    for (const FunctionId id : module_.functions.keys()) {
      const Function& function = module_.functions[id];
      if (function.body.size() == function.parameters.size()) continue;
      if (options_.level >= Level::saturate) {
        saturate(module_, id, rules_, {.is_thorough = options_.level == Level::thorough});
        check(id, "saturate");
      }
      if (rules_.tables().has_any(RuleKind::lowering)) lower(id);
    }
  }

 private:
  // No simplification runs on what a lowering builds, so none can undo it.
  void lower(FunctionId id) {
    rules_.applied_kind = RuleKind::lowering;
    simplify(module_, module_.functions[id], rules_, {});
    rules_.applied_kind = RuleKind::simplification;
    check(id, "lower");
  }

  void optimize(FunctionId id) {
    Function& function = module_.functions[id];
    inline_calls(module_, id, plan_);
    check(id, "inline_calls");
    simplify_fully(module_, function,
                   {&rules_, find_owned_privates(module_, id, plan_), &growth_,
                    [&](std::string_view pass) { check(id, pass); }});
  }

  bool is_worth_inlining(FunctionId id) const {
    const uint64_t size = count_live(module_, module_.functions[id].body);
    constexpr uint64_t kGrowth = 30;
    return size * (plan_[id].call_count - 1) <= kGrowth + 4 * plan_[id].call_count;
  }

  void check(FunctionId id, std::string_view pass) {
    if (!options_.verify_each_pass) return;
    try {
      verify(module_, id);
    } catch (const InvalidInstruction& error) {
      fail<InternalError>("after {}, instruction {} of function {}: {}", pass, error.value.index, id.index,
                          error.what());
    }
  }

  Module& module_;
  const PipelineOptions& options_;
  Rulebook& rules_;
  CallPlan plan_;
  uint32_t growth_ = 24;
};

}  // namespace

void run_pipeline(Module& module, const PipelineOptions& options) {
  if (options.level == Level::none) return;
  Rulebook builtin;
  Pipeline(module, options, options.rules != nullptr ? *options.rules : builtin).run();
}

}  // namespace satura
