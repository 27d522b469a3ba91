#include "api/flags.h"

#include <new>
#include <numeric>

#include "api/target_env.h"
#include "support/error.h"
#include "support/invalid_options.h"
#include "support/parse_number.h"

namespace satura {
namespace {

using Value = std::string_view;

std::optional<ConstantValue> parse_constant(std::string_view pair, char separator) {
  const size_t middle = pair.find(separator);
  const std::optional<uint32_t> id = parse_c_integer<uint32_t>(pair.substr(0, middle));
  if (!id || middle == std::string_view::npos) return std::nullopt;
  return ConstantValue{*id, std::string(pair.substr(middle + 1))};
}

void add_specialized(OptionFlags& flags, Value pair) {
  const std::optional<ConstantValue> constant = parse_constant(pair, '=');
  if (!constant) fail<InvalidOptions>("--specialize takes ID=VALUE, not {:?}", pair);
  flags.options.specialize.push_back(*constant);
  flags.implies_level = true;
}

void need_level(OptionFlags& flags, Level level) {
  flags.pass_level = std::max(flags.pass_level.value_or(level), level);
}

void add_defaults(OptionFlags& flags, Value list) {
  constexpr std::string_view kSpace = " \t\r\n";
  size_t start = list.find_first_not_of(kSpace);
  do {
    const Value rest = list.substr(std::min(start, list.size()));
    const Value pair = rest.substr(0, rest.find_first_of(kSpace));
    const std::optional<ConstantValue> constant = parse_constant(pair, ':');
    if (!constant)
      fail<InvalidOptions>("--set-spec-const-default-value takes \"ID:VALUE ...\", not {:?}", pair);
    flags.options.default_values.push_back(*constant);
    start = list.find_first_not_of(kSpace, start + pair.size());
  } while (start != std::string_view::npos);
  need_level(flags, Level::copy);
}

void set_target_env(OptionFlags& flags, Value name) {
  check_target_env(name.empty() ? " " : name);
  flags.options.target_env = name;
}

// satura reuses ids, so it never comes near the bound.
void check_id_bound(OptionFlags& /*flags*/, Value bound) {
  if (parse_digits<uint32_t>(bound).value_or(0) < 0x3fffff)
    fail<InvalidOptions>("--max-id-bound takes a number of at least 4194303, not {:?}", bound);
}

void disable_rule(OptionFlags& flags, Value name) { flags.options.disabled_rules.emplace_back(name); }

void limit_rewrites(OptionFlags& flags, Value count) {
  flags.options.rewrite_limit = parse_digits<uint32_t>(count);
  if (!flags.options.rewrite_limit) fail<InvalidOptions>("--rewrite-limit takes a number, not {:?}", count);
}

template <Level kLevel>
void set_level(OptionFlags& flags, Value /*value*/) {
  flags.level = kLevel;
}

template <Exactness kLeast>
void raise_exactness(OptionFlags& flags, Value /*value*/) {
  flags.options.exactness = std::max(flags.options.exactness, kLeast);
}

template <bool Options::*kOption>
void set(OptionFlags& flags, Value /*value*/) {
  flags.options.*kOption = true;
}

// An option that is work of its own.
template <bool Options::*kOption>
void run(OptionFlags& flags, Value /*value*/) {
  flags.options.*kOption = true;
  need_level(flags, Level::copy);
}

void round_trip(OptionFlags& flags, Value /*value*/) { need_level(flags, Level::none); }

// The number is a threshold of spirv-opt's; satura has its own.
void simplify(OptionFlags& flags, Value number) {
  if (number.find_first_not_of("0123456789.") != Value::npos)
    fail<InvalidOptions>("the value of a pass must be a number, not {:?}", number);
  need_level(flags, Level::simplify);
}

template <void (*kPass)(OptionFlags&, Value)>
void removing_variables(OptionFlags& flags, Value value) {
  kPass(flags, value);
  flags.removes_variables = true;
}

constexpr Flag<OptionFlags> kFlags[] = {
    {"-O", set_level<Level::saturate>},
    {"-Os", set_level<Level::size>},
    {"-O0", set_level<Level::none>},
    {"-O1", set_level<Level::simplify>},
    {"-O3", set_level<Level::thorough>},
    {"--exact", raise_exactness<Exactness::all>},
    {"--invariant-position", raise_exactness<Exactness::position>},
    {"--specialize", add_specialized, Takes::value},
    {"--disable-rule", disable_rule, Takes::value},
    {"--rewrite-limit", limit_rewrites, Takes::value},
    {"--keep-locations", set<&Options::keep_locations>},
    {"--out-of-ssa",
     [](OptionFlags& flags, Value) { flags.options.out_of_ssa = flags.implies_level = true; }},
    {"--option",
     [](OptionFlags& flags, Value name) {
       flags.options.target_options.emplace_back(name);
       flags.implies_level = true;
     },
     Takes::value},

    {"--target-env", set_target_env, Takes::value},
    {"--preserve-bindings", set<&Options::preserve_bindings>},
    {"--preserve-interface", set<&Options::preserve_interface>},
    {"--preserve-spec-constants", set<&Options::preserve_spec_constants>},
    {"--validate-after-all", set<&Options::verify_each_pass>},
    {"--skip-validation", [](OptionFlags&, Value) {}},
    {"--max-id-bound", check_id_bound, Takes::value},
    {"--strip-debug", run<&Options::strip_debug>},
    {"--strip-nonsemantic", run<&Options::strip_nonsemantic>},
    {"--strip-reflect", run<&Options::strip_nonsemantic>},
    {"--trim-capabilities", run<&Options::trim_capabilities>},
    {"--canonicalize-ids", run<&Options::canonicalize_ids>},
    {"--compact-ids",
     [](OptionFlags& flags, Value) {
       flags.options.canonicalize_ids = false;
       need_level(flags, Level::none);
     }},
    {"--legalize-hlsl", removing_variables<run<&Options::legalize_hlsl>>},
    {"--set-spec-const-default-value", add_defaults, Takes::value},
    {"--freeze-spec-const", run<&Options::freeze_spec_constants>},
    {"--fold-spec-const-op-composite", run<&Options::remove_unused>},

    {"--flatten-decorations", round_trip},
    {"--remove-duplicates", round_trip},
    {"--unify-const", round_trip},
    {"--cfg-cleanup", round_trip},
    {"--eliminate-dead-const", run<&Options::remove_unused>},
    {"--eliminate-dead-functions", run<&Options::remove_unused>},
    {"--eliminate-dead-variables", removing_variables<run<&Options::remove_unused>>},
    {"--remove-unused-interface-variables", removing_variables<run<&Options::remove_unused>>},
    {"--eliminate-dead-code-aggressive", removing_variables<simplify>},
    {"--inline-entry-points-exhaustive", run<&Options::inline_all>},
    {"--inline-entry-points-opaque", run<&Options::inline_all>},
    {"--loop-unroll", run<&Options::unroll_marked>},
    {"--ccp", simplify},
    {"--code-sink", simplify},
    {"--combine-access-chains", simplify},
    {"--convert-local-access-chains", simplify},
    {"--copy-propagate-arrays", simplify},
    {"--eliminate-dead-branches", simplify},
    {"--eliminate-dead-inserts", simplify},
    {"--eliminate-dead-members", run<&Options::remove_unused_members>},
    {"--eliminate-insert-extract", simplify},
    {"--eliminate-local-multi-store", simplify},
    {"--eliminate-local-single-block", simplify},
    {"--eliminate-local-single-store", simplify},
    {"--if-conversion", simplify},
    {"--local-redundancy-elimination", simplify},
    {"--loop-fission", simplify, Takes::optional},
    {"--loop-fusion", simplify, Takes::optional},
    {"--loop-invariant-code-motion", simplify},
    {"--loop-peeling", simplify},
    {"--loop-peeling-threshold", simplify, Takes::optional},
    {"--loop-unroll-partial", simplify, Takes::optional},
    {"--loop-unswitch", simplify},
    {"--merge-blocks", simplify},
    {"--merge-return", simplify},
    {"--private-to-local", simplify},
    {"--reduce-load-size", simplify, Takes::optional},
    {"--redundancy-elimination", simplify},
    {"--scalar-replacement", simplify, Takes::optional},
    {"--simplify-instructions", simplify},
    {"--ssa-rewrite", simplify},
    {"--strength-reduction", simplify},
    {"--vector-dce", simplify},
    {"--wrap-opkill", simplify},
};

constexpr std::string_view kValidatorFlags[] = {
    "--scalar-block-layout",           "--relax-block-layout", "--skip-block-layout",
    "--workgroup-scalar-block-layout", "--relax-struct-store", "--relax-logical-pointer",
    "--before-hlsl-legalization"};

// To ignore one of these would give the user a module that is not what was asked for.
constexpr std::string_view kRefusedFlags[] = {"--amd-ext-to-khr",
                                              "--convert-relaxed-to-half",
                                              "--convert-to-sampled-image",
                                              "--descriptor-array-scalar-replacement",
                                              "--descriptor-composite-scalar-replacement",
                                              "--descriptor-scalar-replacement",
                                              "--eliminate-dead-input-components",
                                              "--fix-func-call-param",
                                              "--fix-opextinst-opcodes",
                                              "--fix-storage-class",
                                              "--graphics-robust-access",
                                              "--interpolate-fixup",
                                              "--legalize-multidim-array",
                                              "--modify-maximal-reconvergence",
                                              "--relax-float-ops",
                                              "--remove-dont-inline",
                                              "--replace-desc-array-access-using-var-index",
                                              "--replace-invalid-opcode",
                                              "--resolve-binding-conflicts",
                                              "--split-combined-image-sampler",
                                              "--spread-volatile-semantics",
                                              "--struct-packing",
                                              "--switch-descriptorset",
                                              "--upgrade-memory-model",
                                              "--workaround-1209"};

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view flag_name(std::string_view argument) { return argument.substr(0, argument.find('=')); }

std::string_view take_value(Arguments& rest, Takes takes) {
  const std::string_view argument = rest.front();
  const std::string_view name = flag_name(argument);
  rest = rest.subspan(1);
  if (name != argument) {
    if (takes == Takes::nothing) fail<InvalidOptions>("{} takes no value", name);
    return argument.substr(name.size() + 1);
  }
  if (takes != Takes::value) return {};
  if (rest.empty()) fail<InvalidOptions>("{} needs a value", name);
  const std::string_view value = rest.front();
  rest = rest.subspan(1);
  return value;
}

bool OptionFlags::take(Arguments& rest) {
  if (take_flag(kFlags, *this, rest)) return true;
  const std::string_view name = flag_name(rest.front());
  if (std::ranges::count(kRefusedFlags, name) > 0) {
    fail<InvalidOptions>(
        "satura does not do {0}, which changes what a module means or offers; run spirv-opt {0} first", name);
  }
  if (std::ranges::count(kValidatorFlags, name) == 0) return false;
  validator_flags.emplace_back(name);
  take_value(rest, Takes::nothing);
  return true;
}

Options OptionFlags::finish(Level unasked) const {
  Options result = options;
  const std::optional<Level> whole = level || !implies_level ? level : Level::saturate;
  result.level =
      whole || pass_level ? std::max(whole.value_or(Level::copy), pass_level.value_or(Level::copy)) : unasked;
  // A recipe of single passes leaves alone the interface that none of them would touch.
  if (pass_level && whole.value_or(Level::none) == Level::none && !removes_variables)
    result.preserve_bindings = result.preserve_interface = result.preserve_spec_constants = true;
  return result;
}

void fail_unknown_flag(std::string_view argument, std::vector<std::string_view> others) {
  const std::string_view name = flag_name(argument);
  if (name.starts_with("-O") && name.size() <= 3)
    fail<InvalidOptions>("unknown level {}: use -O0, -O1, -O, -Os or -O3", name);
  for (const Flag<OptionFlags>& flag : kFlags) others.push_back(flag.name);
  others.insert(others.end(), std::begin(kValidatorFlags), std::end(kValidatorFlags));
  others.insert(others.end(), std::begin(kRefusedFlags), std::end(kRefusedFlags));
  // The start of a longer flag is nearly as good as the flag.
  const auto distance = [&](std::string_view known) {
    return std::min(edit_distance(name, known), known.starts_with(name) ? size_t{2} : name.size());
  };
  const std::string_view closest = std::ranges::min(others, {}, distance);
  if (distance(closest) > name.size() / 3) fail<InvalidOptions>("unknown flag {}", name);
  fail<InvalidOptions>("unknown flag {}; did you mean {}?", name, closest);
}

ParsedFlags parse_flags(std::span<const std::string> flags) noexcept {
  try {
    try {
      OptionFlags parsed;
      for (Arguments rest = flags; !rest.empty();) {
        if (!parsed.take(rest)) fail_unknown_flag(rest.front());
      }
      return {parsed.finish()};
    } catch (const InvalidOptions& error) {
      return {.error = error.what()};
    }
  } catch (const std::bad_alloc&) {
    return {.error = "out of memory"};
  }
}

}  // namespace satura
