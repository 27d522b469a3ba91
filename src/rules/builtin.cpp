#include "rules/rule.h"

namespace satura {
namespace {

#include "rule_tables.inc"

constexpr RuleTables kTables{kRules, kTerms, kIndex, kBucketStarts, kPatternDepth};

}  // namespace

const RuleTables& builtin_rules() { return kTables; }

}  // namespace satura
