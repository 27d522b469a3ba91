#include "api/conversions.h"

#include <algorithm>

#include "convert/bindings.h"
#include "convert/control.h"
#include "convert/descriptors.h"
#include "convert/interfaces.h"
#include "convert/memory_model.h"
#include "convert/pointer_types.h"
#include "convert/precision.h"
#include "convert/split_variables.h"
#include "ir/spirv_names.h"
#include "passes/merge_returns.h"

namespace satura {
namespace {

using C = Conversion;

bool asks_for_any(const Options& options, std::initializer_list<Conversion> conversions) {
  return std::ranges::any_of(conversions,
                             [&](Conversion conversion) { return asks_for(options, conversion); });
}

bool has_arguments(const Options& options) {
  return !options.combined_samplers.empty() || !options.switched_sets.empty() || options.next_stage;
}

class Converter {
 public:
  Converter(Module& module, const Options& options) : module_(module), options_(options) {}

  void first() {
    for (Function& function : module_.functions) {
      if (asks(C::remove_dont_inline)) function.control &= ~uint32_t{spv::FunctionControlDontInlineMask};
    }
    if (asks(C::spread_volatile)) spread_volatile(module_);
    // While each access still says whether it is coherent, and before any is merged with another.
    if (asks(C::upgrade_memory_model)) upgrade_memory_model(module_);
  }

  void descriptor_indexes() {
    if (asks_for(options_, C::flatten_descriptor_arrays) && !asks_for(options_, C::split_descriptor_arrays))
      has_changed |= flatten_descriptor_arrays(module_);
    if (asks(C::switch_on_descriptor_indexes)) switch_on_descriptor_indexes(module_);
    if (options_.next_stage) {
      drop_unread_output_stores(module_, {options_.next_stage->locations, options_.next_stage->built_ins});
      has_changed = true;
    }
  }

  void variables() {
    const bool arrays = asks(C::split_descriptor_arrays), structs = asks(C::split_descriptor_structs);
    if (arrays || structs) split_descriptors(module_, arrays, structs);
    if (asks(C::split_interface_variables)) split_interface_variables(module_);
  }

  void samplers() {
    has_changed |= !options_.combined_samplers.empty();
    if (has_changed) combine_samplers(module_, options_.combined_samplers);
    if (asks(C::split_samplers)) split_samplers(module_);
  }

  void components() {
    const bool is_vertex =
        !module_.entry_points.empty() && module_.entry_points[0].model == spv::ExecutionModelVertex;
    if (asks(C::trim_inputs) || (is_vertex && asks(C::trim_vertex_inputs)))
      trim_components(module_, spv::StorageClassInput);
    if (asks(C::trim_outputs)) trim_components(module_, spv::StorageClassOutput);
  }

  void last(std::vector<std::string>* warnings) {
    for (std::string& warning :
         asks(C::replace_invalid_opcodes) ? replace_invalid_opcodes(module_) : std::vector<std::string>()) {
      if (warnings != nullptr) warnings->push_back(std::move(warning));
    }
    if (options_.legalize_hlsl) copy_call_arguments(module_, false);
    if (asks(C::relax_floats)) relax_floats(module_);
    if (asks(C::convert_relaxed_to_half)) convert_relaxed_to_half(module_);
    for (const FunctionId id : module_.functions.keys()) {
      if (asks(C::merge_returns)) merge_returns(module_, id);
    }
    if (asks(C::place_interlocks)) place_interlocks(module_);
    for (const auto& [from, to] : options_.switched_sets) switch_descriptor_set(module_, from, to);
    if (asks(C::resolve_binding_conflicts)) resolve_binding_conflicts(module_);
    if (asks(C::remove_unused_outputs)) remove_unused_outputs(module_);
    if (!options_.preserve_interface && asks(C::list_used_variables)) list_used_variables(module_);
  }

  bool has_changed = false;

 private:
  bool asks(Conversion conversion) {
    has_changed |= asks_for(options_, conversion);
    return asks_for(options_, conversion);
  }

  Module& module_;
  const Options& options_;
};

}  // namespace

bool asks_for(const Options& options, Conversion conversion) {
  constexpr std::array kOfLegalization = {C::mend_pointer_types,        C::legalize_operands,
                                          C::flatten_descriptor_arrays, C::place_interlocks,
                                          C::fix_forward_references,    C::list_used_variables};
  return options.conversions.contains(conversion) ||
         (options.legalize_hlsl && std::ranges::count(kOfLegalization, conversion) != 0);
}

bool changes_meaning(const Options& options) {
  return has_arguments(options) ||
         std::ranges::any_of(options.conversions, [](Conversion each) { return each != C::simplify; });
}

bool needs_rewriting(const Options& options) {
  return has_arguments(options) || std::ranges::any_of(options.conversions, [](Conversion each) {
           return each != C::fix_forward_references;
         });
}

bool needs_traced_resources(const Options& options) {
  return !options.combined_samplers.empty() ||
         asks_for_any(options, {C::inline_opaque, C::mend_pointer_types, C::legalize_operands,
                                C::flatten_descriptor_arrays, C::switch_on_descriptor_indexes,
                                C::split_descriptor_arrays, C::split_descriptor_structs, C::split_samplers,
                                C::split_interface_variables});
}

bool needs_simplifying(const Options& options) {
  return needs_traced_resources(options) || options.next_stage ||
         asks_for_any(options, {C::simplify, C::trim_vertex_inputs, C::trim_inputs, C::trim_outputs,
                                C::remove_unused_outputs});
}

Options without_conversions(Options options) {
  options.legalize_hlsl = false;
  options.conversions = {};
  options.combined_samplers = options.switched_sets = {};
  options.next_stage.reset();
  return options;
}

// DXC runs some single passes before it legalizes.
Strictness strictness_for(const Options& options) {
  const bool is_lenient = options.allows_mistyped_pointers ||
                          asks_for_any(options, {C::mend_pointer_types, C::copy_call_arguments,
                                                 C::upgrade_memory_model, C::fix_forward_references});
  return is_lenient ? Strictness::before_legalization : Strictness::full;
}

void mend_as_read(Module& module, const Options& options) {
  if (asks_for(options, C::copy_call_arguments)) copy_call_arguments(module, options.legalize_hlsl);
  if (strictness_for(options) != Strictness::full) mend_pointer_types(module);
}

bool run_conversions(Module& module, Phase phase, const Options& options,
                     std::vector<std::string>* warnings) {
  Converter converter(module, options);
  switch (phase) {
    case Phase::first: converter.first(); break;
    case Phase::descriptor_indexes: converter.descriptor_indexes(); break;
    case Phase::variables: converter.variables(); break;
    case Phase::samplers: converter.samplers(); break;
    case Phase::components: converter.components(); break;
    case Phase::last: converter.last(warnings); break;
  }
  return converter.has_changed;
}

}  // namespace satura
