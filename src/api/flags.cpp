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

// One empty word, if there is none.
std::vector<Value> split_words(Value list) {
  constexpr std::string_view kSpace = " \t\r\n";
  std::vector<Value> words;
  for (size_t start = list.find_first_not_of(kSpace); start != Value::npos;
       start = list.find_first_not_of(kSpace, start + words.back().size()))
    words.push_back(list.substr(start, list.find_first_of(kSpace, start) - start));
  if (words.empty()) words.emplace_back();
  return words;
}

void add_defaults(OptionFlags& flags, Value list) {
  for (const Value pair : split_words(list)) {
    const std::optional<ConstantValue> constant = parse_constant(pair, ':');
    if (!constant)
      fail<InvalidOptions>("--set-spec-const-default-value takes \"ID:VALUE ...\", not {:?}", pair);
    flags.options.default_values.push_back(*constant);
  }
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

template <Conversion... kConversions>
void convert(OptionFlags& flags, Value /*value*/) {
  flags.options.conversions.insert({kConversions...});
  need_level(flags, Level::copy);
}

// The number is a threshold of spirv-opt's; satura has its own.
void simplify(OptionFlags& flags, Value number) {
  if (number.find_first_not_of("0123456789.") != Value::npos)
    fail<InvalidOptions>("the value of a pass must be a number, not {:?}", number);
  convert<Conversion::simplify>(flags, number);
}

template <void (*... kPasses)(OptionFlags&, Value)>
void removing_variables(OptionFlags& flags, Value value) {
  (kPasses(flags, value), ...);
  flags.removes_variables = true;
}

void compact_ids(OptionFlags& flags, Value value) {
  flags.options.canonicalize_ids = false;
  round_trip(flags, value);
}

// "0:1 0:2"
void add_pairs(std::vector<std::pair<uint32_t, uint32_t>>& pairs, Value list, std::string_view usage) {
  for (const Value word : split_words(list)) {
    const std::optional<ConstantValue> pair = parse_constant(word, ':');
    const std::optional<uint32_t> second = pair ? parse_c_integer<uint32_t>(pair->value) : std::nullopt;
    if (!pair || !second) fail<InvalidOptions>("{}, not {:?}", usage, word);
    pairs.emplace_back(pair->id, *second);
  }
}

void add_combined_samplers(OptionFlags& flags, Value list) {
  add_pairs(flags.options.combined_samplers, list, "--convert-to-sampled-image takes \"SET:BINDING ...\"");
  need_level(flags, Level::copy);
}

void add_switched_sets(OptionFlags& flags, Value list) {
  add_pairs(flags.options.switched_sets, list, "--switch-descriptorset takes FROM:TO");
  need_level(flags, Level::copy);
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
    {"--legalize-hlsl", removing_variables<run<&Options::legalize_hlsl>>},
#define SATURA_PASS(name, flag, ...) {flag, __VA_ARGS__},
#define SATURA_FLAG(flag, ...) {flag, __VA_ARGS__},
#include "satura/passes.def"
};

constexpr std::string_view kValidatorFlags[] = {
    "--scalar-block-layout",           "--relax-block-layout", "--skip-block-layout",
    "--workgroup-scalar-block-layout", "--relax-struct-store", "--relax-logical-pointer",
    "--before-hlsl-legalization"};

// To ignore one of these would give the user a module that is not what was asked for.
constexpr std::string_view kRefusedFlags[] = {
#define SATURA_REFUSED(name, parameters, flag) flag,
#include "satura/passes.def"
};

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
  const bool is_number_next = takes == Takes::number && !rest.empty() && parse_digits<uint32_t>(rest.front());
  if (takes != Takes::value && !is_number_next) return {};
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
  options.allows_mistyped_pointers |= !name.ends_with("-layout");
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
