// Holds each inexact rule to what it says that it keeps. A proof over the reals cannot, since it never
// rounds.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "prove/trial.h"
#include "rules/rule_set.h"
#include "support/bits.h"
#include "support/format.h"
#include "tests/support/kept_accuracy.h"
#include "tests/support/soak.h"

namespace satura::test {
namespace {

constexpr int kMostSamples = 40'000;

class Audit {
 public:
  explicit Audit(const RuleTables& tables) : tables_(tables) {}

  // By the name of the rule.
  std::map<std::string_view, std::string> faults() {
    std::map<std::string_view, std::string> found;
    for (const Rule& rule : tables_.rules) {
      if (!rule.needs.has_any(flag::kInexact)) continue;
      const std::string fault =
          rule.keeps == Keeps::unstated ? "it does not say what it keeps" : examine(rule);
      if (!fault.empty()) found.emplace(rule.name, fault);
    }
    return found;
  }

 private:
  const TypeInfo& type_of(const Instance& instance, Value value) const {
    return module_.types[instance.body[value].type];
  }

  // Conditions ask for special constants, which the prover's sampler knows.
  Assignment draw(const Instance& instance) {
    Assignment sample = sampler_.draw(module_, instance);
    Numbers numbers = cancelling_inputs(choices_, 16 * instance.inputs.size());
    auto next = numbers.begin();
    for (const Instance::Input& input : instance.inputs) {
      if (type_of(instance, input.param).sort != Sort::floating || choices_.one_in(input.is_constant ? 2 : 8))
        continue;
      for (Cell& cell : sample[input.param]) cell.bits = encode_float(*next++, cell.width);
    }
    return sample;
  }

  std::string examine(const Rule& rule) {
    std::vector<Instance> instances = instances_of(module_, tables_, rule);
    std::erase_if(instances, [&](const Instance& instance) {
      for (const Value value : instance.body.values()) {
        const TypeInfo& type = type_of(instance, value);
        if (type.sort == Sort::floating && type.bits != 32) return true;
      }
      return false;
    });
    int trials = 0;
    for (int i = 0; i < kMostSamples && !instances.empty() && trials < (is_soaking() ? 5000 : 150); ++i) {
      const Instance& instance = instances[choices_.below(instances.size())];
      const Trial trial = run_trial(module_, instance, draw(instance));
      if (!trial.fires) continue;

      Numbers inputs;
      std::vector<bool> is_fixed;
      for (const Value value : instance.body.values()) {
        if (instance.body[value].op != Op::param) continue;
        for (const Cell& cell : trial.values[value]) {
          const bool is_float = cell.sort == Sort::floating;
          inputs.push_back(is_float ? decode_float(cell.bits, cell.width) : static_cast<double>(cell.bits));
          is_fixed.push_back(!is_float || instance.is_folded(value));
        }
      }
      const KeptAccuracy accuracy(module_, instance.body, inputs, is_fixed, choices_);
      if (!accuracy.is_in_range(instance.pattern)) continue;
      ++trials;
      if (!accuracy.keeps(rule.keeps, instance.pattern, instance.replacement)) {
        std::string text = "it keeps less on";
        for (const double input : inputs) text += format(" {:.9g}", input);
        return text;
      }
    }
    return trials == 0 ? "it never fires" : "";
  }

  const RuleTables& tables_;
  Module module_ = module_for_instances();
  Sampler sampler_;
  Choices choices_{first_seed()};
};

TEST(Keeps, EachBuiltInRuleKeepsWhatItSays) {
  EXPECT_THAT(Audit(builtin_rules()).faults(), testing::IsEmpty());
}

TEST(Keeps, FindsClaimsThatAreTooStrong) {
  RuleSet rules;
  rules.load("planted.rules", R"(
    bits:         fmul(a, 2.0)           => a + a                    needs inexact  keeps bits
    not_bits:     fmul(fmul(a, b), c)    => a * (b * c)              needs inexact  keeps bits
    relative:     fmul(fmul(a, b), c)    => a * (b * c)              needs inexact  keeps relative
    not_relative: fmul(fsub(a, b), c)    => a * c - b * c            needs inexact  keeps relative
    absolute:     fadd(fadd(a, b), c)    => a + (b + c)              needs inexact  keeps absolute
    not_absolute: fadd(a, b)             => (a + 4096.0) + (b - 4096.0)  needs inexact  keeps absolute
    unstated:     fmul(fmul(a, b), c)    => a * (b * c)              needs inexact
  )");
  using testing::Key;
  EXPECT_THAT(Audit(rules.tables()).faults(), testing::ElementsAre(Key("not_absolute"), Key("not_bits"),
                                                                   Key("not_relative"), Key("unstated")));
}

}  // namespace
}  // namespace satura::test
