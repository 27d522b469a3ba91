// The predicates that every rule file may call. They are written in the language itself, so the prover needs
// no second account of them.
#include "rules/syntax.h"

namespace satura {
namespace {

constexpr std::string_view kPredicates = R"(
define is_power_of_two(b@int)   = b != 0 && (b & (b - 1)) == 0
define is_power_of_two(b@float) = has_one_digit(b)
define is_pos_power_of_two(b)   = slt(0, b) && is_power_of_two(b)
define is_neg_power_of_two(b)   = is_pos_power_of_two(-b)

define is_negative(a@int)       = slt(signed_highest(a), 0)
define is_positive(a@int)       = slt(0, signed_lowest(a))
define is_not_negative(a@int)   = sle(0, signed_lowest(a))
define is_not_positive(a@int)   = sle(signed_highest(a), 0)
define is_not_zero(a@int)       = lowest(a) != 0

define is_negative(a@float)     = highest(a) < 0.0 && is_a_number(a)
define is_positive(a@float)     = lowest(a) > 0.0 && is_a_number(a)
define is_not_negative(a@float) = lowest(a) >= 0.0
define is_not_positive(a@float) = highest(a) <= 0.0
define is_not_zero(a@float)     = lowest(a) > 0.0 || highest(a) < 0.0
define is_zero_to_one(a)        = lowest(a) >= 0.0 && highest(a) <= 1.0 && is_a_number(a)
define is_finite(a)             = is_a_number(a) && !isinf(lowest(a)) && !isinf(highest(a))
)";

}  // namespace

std::vector<RuleDefinition> standard_definitions() {
  std::vector<RuleDefinition> definitions;
  parse_rule_file(RuleSource("predicates", kPredicates), definitions);
  return definitions;
}

}  // namespace satura
