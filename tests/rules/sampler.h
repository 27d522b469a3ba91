// Tests a rule on samples, at every combination of widths that its pattern admits.
#pragma once

#include <cstdint>
#include <string>

#include "rules/rule.h"

namespace satura::test {

struct Samples {
  uint32_t compared = 0;
  std::string counterexample;
};

Samples sample_rule(const RuleTables& tables, const Rule& rule);

}  // namespace satura::test
