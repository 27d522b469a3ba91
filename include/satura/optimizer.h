// satura: a SPIR-V optimizer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "satura/export.h"

namespace satura {

enum class Level {
  copy = -1,  // No pass flag: the module is checked, and changed only as the other options ask.
  none,       // -O0: through the IR and back.
  simplify,   // -O1
  saturate,   // -O
  thorough,   // -O3: the same search with a larger budget.
  size,       // -Os: the same search for the fewest words.
};

// Which float results no rewrite may change, besides those that are `precise` or `Invariant`.
enum class Exactness {
  as_declared,
  position,  // --invariant-position: the same, since what feeds `Position` always stays as written.
  all,       // --exact
};

// Rewrite rules, as docs/rules.md describes them.
struct RuleFile {
  std::string name;  // For messages. If it ends in `.py`, the text is in NIR's notation.
  std::string text;
};

// A value for a specialization constant, as text: "true", "-3", "0x10" or "0.5".
struct ConstantValue {
  uint32_t id = 0;  // Its SpecId.
  std::string value;
  std::vector<uint32_t> words;  // If there are any, they are the value: its bits, the low word first.
};

// Work that no level does unasked. docs/switching.md gives each one's flag, and what it does.
enum class Conversion : uint8_t {
  simplify,  // As -O1, but no float rewrite is inexact, and only what is asked for is inlined or unrolled.
  inline_opaque,
  remove_dont_inline,
  merge_returns,
  mend_pointer_types,
  legalize_operands,
  flatten_descriptor_arrays,
  place_interlocks,
  fix_forward_references,
  copy_call_arguments,
  replace_invalid_opcodes,
  spread_volatile,
  upgrade_memory_model,
  switch_on_descriptor_indexes,
  split_descriptor_arrays,
  split_descriptor_structs,
  split_samplers,
  resolve_binding_conflicts,
  split_interface_variables,
  trim_vertex_inputs,
  trim_inputs,
  trim_outputs,
  remove_unused_outputs,
  list_used_variables,
  relax_floats,
  convert_relaxed_to_half,
};

// What a stage reads of the one before it.
struct LiveInputs {
  std::set<uint32_t> locations;
  std::set<uint32_t> built_ins;  // Among PointSize, ClipDistance and CullDistance.
};

struct Options {
  Level level = Level::saturate;
  std::vector<RuleFile> rules;              // Tried before the built-in ones.
  std::vector<std::string> target_options;  // Those that guard rules, such as "lower_idiv".
  Exactness exactness = Exactness::as_declared;
  bool out_of_ssa = false;                // Variables take the place of every OpPhi.
  std::vector<ConstantValue> specialize;  // These become plain constants.
  bool legalize_hlsl = false;  // Takes resources out of locals, structs and parameters. Simplifies, too.

  // These do what the flags of the same names do; see docs/switching.md.
  bool preserve_bindings = false, preserve_interface = false, preserve_spec_constants = false;
  bool strip_debug = false, strip_nonsemantic = false;
  bool trim_capabilities = false, canonicalize_ids = false;
  bool freeze_spec_constants = false;
  std::vector<ConstantValue> default_values;  // These constants can still be specialized.
  std::string target_env;                     // Such as "vulkan1.2". A newer module is invalid input.
  bool remove_unused = false;     // Drops unused functions and declarations, as -O1 and above do anyway.
  bool inline_all = false;        // Every call but those of `DontInline` functions. Simplifies, too.
  bool unroll_marked = false;     // Every loop that says `Unroll`, within a limit. Simplifies, too.
  bool verify_each_pass = false;  // Turns a pass that breaks the IR into an internal error that names it.

  // For finding the rewrite that spoils a picture; see docs/troubleshooting.md.
  std::vector<std::string> disabled_rules;  // Rules, or generators of the search.
  std::optional<uint64_t> rewrite_limit;    // A warning names the last rewrite within it.

  // --eliminate-dead-members. GLSL may be unable to express the gaps that it leaves. Simplifies, too.
  bool remove_unused_members = false;

  bool keep_locations = false;  // For `link`: the varyings that are left are not packed.

  std::set<Conversion> conversions;
  std::vector<std::pair<uint32_t, uint32_t>> combined_samplers;  // Each a set and a binding.
  std::vector<std::pair<uint32_t, uint32_t>> switched_sets;      // Each from and to, one after the other.
  std::optional<LiveInputs> next_stage;                          // The stores to other outputs go.
  bool allows_mistyped_pointers = false;  // They are mended, if anything is done at all.
};

enum class Status {
  optimized,
  unchanged,  // satura cannot represent the module, so `words` is the input, less what was stripped.
  invalid_input,
  out_of_memory,
  internal_error,
  invalid_options,  // A mistake in a rule file, an unknown target option, or a value of the wrong type.
};

struct RuleCount {
  std::string rule;
  uint64_t count = 0;
};

struct Result {
  // Whether `words` holds a module.
  bool ok() const { return status == Status::optimized || status == Status::unchanged; }

  Status status = Status::internal_error;
  std::string message;  // The cause, for every status but `optimized`.
  std::vector<uint32_t> words;
  std::vector<std::string> warnings;   // Of rules that were skipped or that loop, and of unknown constants.
  std::vector<RuleCount> rule_counts;  // How often each rule fired, the most frequent first.
  // How many functions the search saturated, and in how many it spent its budget first.
  uint32_t saturated_functions = 0, spent_functions = 0;
};

// Takes either byte order, and writes the host's. Safe to call from several threads at once.
SATURA_API Result optimize(std::span<const uint32_t> words, const Options& options = {}) noexcept;

struct FoundInputs {
  Status status = Status::internal_error;  // `optimized` if there is an answer.
  std::string message;
  LiveInputs inputs;
};

// For `Options::next_stage`. The module has one entry point.
SATURA_API FoundInputs find_live_inputs(std::span<const uint32_t> words) noexcept;

struct ParsedFlags {
  Options options;
  std::string error;  // Empty if the flags are right.
};

// Takes the flags of satura-opt, except those that name files or print.
SATURA_API ParsedFlags parse_flags(std::span<const std::string> flags) noexcept;

// Laid out like VkSpecializationMapEntry.
struct SpecializationEntry {
  uint32_t constant_id = 0;
  uint32_t offset = 0;
  size_t size = 0;
};

// A module that has been optimized as far as it can be without the values of its specialization constants.
class PreparedModule {
 public:
  SATURA_API explicit PreparedModule(std::span<const uint32_t> words, const Options& options = {}) noexcept;

  // Of preparing it. `specialize` repeats a failure, and passes on a module that was left unchanged.
  const Result& result() const noexcept { return prepared_; }

  // Takes the two arrays of a VkSpecializationInfo. The constants that they list become plain ones, and what
  // that makes dead goes; the others stay as they are. Safe to call from several threads at once.
  SATURA_API Result specialize(std::span<const SpecializationEntry> entries,
                               std::span<const std::byte> data) const noexcept;
  // The same, with values that are checked against the constants' types.
  SATURA_API Result specialize(std::span<const ConstantValue> values) const noexcept;

 private:
  struct Code;

  Options options_;
  std::shared_ptr<const Code> code_;
  Result prepared_;
};

// satura's version, and that of the SPIR-V grammar it was built with.
SATURA_API std::string version();

}  // namespace satura
