// When each conversion runs, and what it needs of the pipeline.
#pragma once

#include "ir/verify_types.h"
#include "satura/optimizer.h"

namespace satura {

// Also true of those that are part of legalization, if that is asked for.
bool asks_for(const Options& options, Conversion conversion);

// Whether the input itself would be a wrong answer.
bool changes_meaning(const Options& options);
bool needs_rewriting(const Options& options);
bool needs_simplifying(const Options& options);
// Whether every use of a resource must name its variable.
bool needs_traced_resources(const Options& options);

// For a module on which they have been done, since some would change it again.
Options without_conversions(Options options);

Strictness strictness_for(const Options& options);
// Makes a module that was read with that strictness right.
void mend_as_read(Module& module, const Options& options);

// In order. Before each but the first, the module has been simplified, if the options need that.
enum class Phase : uint8_t { first, descriptor_indexes, variables, samplers, components, last };

// Returns whether the module may have changed.
bool run_conversions(Module& module, Phase phase, const Options& options, std::vector<std::string>* warnings);

}  // namespace satura
