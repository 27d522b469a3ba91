#include "api/pipeline.h"

#include <string_view>

#include "analysis/effects.h"
#include "analysis/find_consumers.h"
#include "api/conversions.h"
#include "egraph/saturate.h"
#include "ir/call_graph.h"
#include "ir/verify.h"
#include "passes/assigned_resources.h"
#include "passes/debug_bindings.h"
#include "passes/inline_calls.h"
#include "passes/leave_unset.h"
#include "passes/legalize.h"
#include "passes/legalize_operands.h"
#include "passes/local_decorations.h"
#include "passes/lower_for_consumers.h"
#include "passes/mark_tolerances.h"
#include "passes/merge_functions.h"
#include "passes/merge_returns.h"
#include "passes/module_variables.h"
#include "passes/narrow_loads.h"
#include "passes/out_of_ssa.h"
#include "passes/place/place.h"
#include "passes/private_variables.h"
#include "passes/protect_exact.h"
#include "passes/simplify.h"
#include "passes/simplify_fully.h"
#include "passes/trim_signatures.h"
#include "passes/unroll_loops.h"
#include "passes/unused_members.h"
#include "simplify/rewrite.h"

namespace satura {
namespace {

constexpr int kMostModuleRounds = 3;
constexpr uint32_t kGrowthToLegalize = 1 << 16;

}  // namespace

class Pipeline {
 public:
  Pipeline(Module& module, const PipelineOptions& options, Rulebook& rules)
      : module_(module),
        options_(options),
        rules_(rules),
        traces_resources_(options.legalizes ||
                          (options.conversions != nullptr && needs_traced_resources(*options.conversions))) {}

  void start() {
    module_.consumers = find_consumers(module_);
    convert(Phase::first);
    if (options_.level == Level::none) return;
    if (traces_resources_) load_texel_pointer_images(module_);
    simplify_functions();
    simplify_module_fully();
    for (const Phase phase :
         {Phase::descriptor_indexes, Phase::variables, Phase::samplers, Phase::components}) {
      if (convert(phase)) simplify_again(true);
    }
    if (options_.after_stage) options_.after_stage("exact simplification");
    simplify_floats();
    if (options_.after_stage) options_.after_stage("simplification of floats");
  }

  void simplify_again(bool has_only_moves) {
    simplify_callees_first(Table<FunctionId, uint8_t>(module_.functions.size(), 1));
    simplify_module_fully();
    if (!has_only_moves) simplify_floats();
  }

  void complete() {
    if (options_.level != Level::none) {
      for_each_function(&Pipeline::finish);
    } else if (options_.removes_unused) {
      count_calls(module_);
    }
    if (options_.drops_members) drop_unused_members(module_);
    if (options_.out_of_ssa && options_.level != Level::none) for_each_function(&Pipeline::use_registers);
    if (rules_.tables().has_any(RuleKind::lowering) && options_.level != Level::none)
      for_each_function(&Pipeline::lower);
    if (options_.inlining == Inlining::always) expect_no_calls();
    if (options_.level == Level::saturate || options_.level == Level::thorough)
      for_each_function(&Pipeline::spare_return_flags);
    convert(Phase::last);
    for_each_function(&Pipeline::fit_consumers);
    if (options_.level != Level::none || options_.out_of_ssa) for_each_function(&Pipeline::place_code);
  }

 private:
  bool has_body(FunctionId id) const { return module_.functions[id].has_body(); }
  Inlining inlining() const {
    return options_.inlining.value_or(options_.level == Level::size       ? Inlining::for_size
                                      : options_.level == Level::thorough ? Inlining::for_top_speed
                                                                          : Inlining::for_speed);
  }
  bool may_inline() const { return !options_.is_recipe || options_.legalizes || options_.inlining; }

  // Returns whether the module may have changed.
  bool convert(Phase phase) {
    if (options_.conversions == nullptr ||
        !run_conversions(module_, phase, *options_.conversions, options_.warnings))
      return false;
    for (const FunctionId id : module_.functions.keys()) {
      if (has_body(id)) check(id, "a conversion");
    }
    return true;
  }

  void expect_no_calls() const {
    for (const FunctionId id : module_.functions.keys()) {
      const bool is_meant = (module_.functions[id].control & spv::FunctionControlDontInlineMask) != 0;
      if (has_body(id) && plan_[id].call_count != 0 && !is_meant)
        fail<Unsupported>("a function would be nested too deep, or has a volatile or coherent parameter");
    }
  }

  void for_each_function(void (Pipeline::*pass)(FunctionId)) {
    for (const FunctionId id : module_.functions.keys()) {
      if (has_body(id)) (this->*pass)(id);
    }
  }

  void simplify_functions() {
    plan_ = count_calls(module_);
    if (options_.level != Level::size) unrolling_.growth = unrolling_budget(module_);
    if (options_.unrolls_marked) unrolling_.growth = kGrowthToLegalize;
    if (options_.is_recipe && !options_.legalizes)
      unrolling_.which = options_.unrolls_marked ? Unrolling::marked : Unrolling::none;
    attach_debug_bindings(module_);
    if (options_.exactness == Exactness::all) {
      make_all_exact(module_);
    } else {
      protect_exact(module_);
    }
    if (merge_equal_functions(module_, plan_)) plan_ = count_calls(module_);
    find_copied_arguments(module_, plan_);
    simplify_callees_first(Table<FunctionId, uint8_t>(module_.functions.size(), 1));
  }

  // The analysis needs values in place of variables, so the walks before it fire only exact rules.
  void simplify_floats() {
    if (options_.is_recipe) return;
    mark_tolerances(module_);
    Table<FunctionId, uint8_t> is_changed(module_.functions.size());
    for (const FunctionId id : module_.functions.keys())
      is_changed[id] = has_body(id) && awaits_float_rule(module_, module_.functions[id].body, rules_) ? 1 : 0;
    // A `mix` by a test that has become a select, say, shows the search that the test is harmless.
    if (simplify_callees_first(std::move(is_changed)) && options_.level != Level::simplify)
      mark_tolerances(module_);
  }

  void simplify_module_fully() {
    for (int round = 0; round < kMostModuleRounds && simplify_module();) ++round;
  }

  // What only shows once every function has been simplified. Returns whether it found anything.
  bool simplify_module() {
    Table<FunctionId, uint8_t> is_changed(module_.functions.size());
    for (const FunctionId id : simplify_module_variables(module_)) is_changed[id] = 1;
    for (const FunctionId id : trim_signatures(module_, plan_)) is_changed[id] = 1;
    return simplify_callees_first(std::move(is_changed));
  }

  bool simplify_callees_first(Table<FunctionId, uint8_t> is_changed) {
    bool has_worked = false;
    for (const FunctionId id : callees_first(module_)) {
      if (!has_body(id)) continue;
      // A function with one call is simplified where it lands.
      Callee& callee = plan_[id];
      const bool fits = may_inline() && callee.call_count > 0 && can_inline(module_.functions[id]) &&
                        fits_into_callers(module_, id, plan_);
      callee.is_inlined = fits && callee.call_count == 1 && !callee.is_root;
      if (callee.is_inlined || (is_changed[id] == 0 && !has_calls_to_inline(module_.functions[id], plan_)))
        continue;
      simplify_function(id);
      callee.is_inlined = (fits && is_worth_inlining(module_, id, plan_, inlining())) ||
                          (traces_resources_ && must_be_inlined(module_, module_.functions[id]));
      has_worked = true;
    }
    if (has_worked) plan_ = count_calls(module_);
    return has_worked;
  }

  void simplify_function(FunctionId id) {
    Function& function = module_.functions[id];
    inline_calls(module_, id, plan_);
    check(id, "inline_calls");
    Rounds rounds{&rules_,
                  {.owned = find_owned_privates(module_, id, plan_), .promotes_resources = traces_resources_},
                  &unrolling_,
                  [&](std::string_view pass) { check(id, pass); }};
    simplify_and_trace(id, rounds);
    if (options_.legalizes && !must_be_inlined(module_, function) && find_unresolved(module_, function)) {
      Unrolling whatever_it_takes{.growth = kGrowthToLegalize, .needs_no_hint = true};
      rounds.unrolling = &whatever_it_takes;
      simplify_and_trace(id, rounds);
    }
    if (plan_[id].call_count > 0) module_.set_effects(id, find_effects(module_, function));
  }

  // Each round mends an operand for good, or takes a resource out of one more construct.
  void simplify_and_trace(FunctionId id, const Rounds& rounds) {
    do {
      simplify_fully(module_, module_.functions[id], rounds);
    } while (traces_resources_ &&
             (rebuild_assigned_resources(module_, id) || legalize_operands(module_, id)));
  }

  void finish(FunctionId id) {
    Function& function = module_.functions[id];
    if (const Value left = options_.legalizes ? find_unresolved(module_, function) : Value())
      fail_unresolved(module_, function, left);
    if (make_gather_offsets_constant(module_, id)) check(id, "make_gather_offsets_constant");
    if (options_.level != Level::simplify) {
      // The search prices a value by the loops that it is in, so what does not change in them leaves first.
      if (function.body.may_hold(Op::loop)) {
        place(module_, function, {.motion = Motion::hoist});
        check(id, "place");
      }
      saturate(module_, id, rules_,
               {.goal = options_.level == Level::size ? Goal::size : Goal::speed,
                .effort = options_.level == Level::thorough ? kThoroughEffort : kUsualEffort,
                .checks_generators = options_.verify_each_pass,
                .on_search = options_.on_search});
      check(id, "saturate");
    }
    if (narrow_loads(module_, function)) check(id, "narrow_loads");
  }

  void spare_return_flags(FunctionId id) {
    if (plan_[id].call_count == 0 || !has_costly_returns(module_, module_.functions[id])) return;
    merge_returns(module_, id);
    check(id, "merge_returns");
  }

  void use_registers(FunctionId id) {
    Function& function = module_.functions[id];
    if (!leave_ssa(module_, function, Unused::drop)) return;
    check(id, "leave_ssa");
    simplify(module_, function, rules_, {.may_add_phis = false});
    check(id, "simplify");
  }

  void place_code(FunctionId id) {
    Function& function = module_.functions[id];
    const Level level = options_.level;
    const PlaceOptions placing{
        .motion = level == Level::none                               ? Motion::none
                  : level == Level::simplify || level == Level::size ? Motion::hoist
                                                                     : Motion::hoist_and_sink,
        .unused = level == Level::none && !options_.removes_unused ? Unused::keep : Unused::drop};
    // Placement can make an exit illegal, and its flag is a new phi.
    do {
      place(module_, function, placing);
      check(id, "place");
    } while (options_.out_of_ssa && leave_ssa(module_, function, placing.unused));
  }

  // No simplification runs on what a lowering builds, so none can undo it.
  void lower(FunctionId id) {
    rules_.applied_kind = RuleKind::lowering;
    simplify(module_, module_.functions[id], rules_);
    rules_.applied_kind = RuleKind::simplification;
    check(id, "lower");
  }

  void fit_consumers(FunctionId id) {
    if (lower_for_consumers(module_, module_.functions[id])) check(id, "lower_for_consumers");
    const bool is_for_speed = options_.level == Level::saturate || options_.level == Level::thorough;
    if (is_for_speed && !options_.out_of_ssa && leave_unset(module_, module_.functions[id]))
      check(id, "leave_unset");
    mend_local_decorations(module_, module_.functions[id]);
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
  bool traces_resources_;  // To their variables, whatever must be inlined for that.
  CallPlan plan_;
  Unrolling unrolling_;
};

void run_pipeline(Module& module, const PipelineOptions& options) {
  Rulebook builtin;
  Pipeline pipeline(module, options, options.rules != nullptr ? *options.rules : builtin);
  pipeline.start();
  pipeline.complete();
}

StagedPipeline::StagedPipeline(Module& module, PipelineOptions options)
    : options_(std::move(options)), pipeline_(std::make_unique<Pipeline>(module, options_, *options_.rules)) {
  pipeline_->start();
}

StagedPipeline::~StagedPipeline() = default;

void StagedPipeline::simplify_again(bool has_only_moves) { pipeline_->simplify_again(has_only_moves); }

void StagedPipeline::finish() { pipeline_->complete(); }

}  // namespace satura
