// Generates cases from each built-in rule, and gives them to the real matcher and builder. The proofs are
// about what a rule says; this is about what the optimizer does with it.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "rules/matcher.h"
#include "rules/rule_set.h"
#include "simplify/builder.h"
#include "support/format.h"
#include "tests/prove/loose_facts.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

constexpr int kMostSamples = 40'000, kAgreements = 8;

// The same for values that compute the same in the same way.
std::string shape_of(const Body& body, Value value) {  // NOLINT(misc-no-recursion): no deeper than a rule.
  const Inst& inst = body[value];
  std::vector<std::string> args;
  for (const Value arg : inst.args()) args.push_back(shape_of(body, arg));
  if (has(inst.op, kCommutative)) std::sort(args.begin(), args.begin() + 2);
  std::string text = format("{}.{}.{}(", info(inst.op).name, inst.type.index, inst.imm);
  for (const std::string& arg : args) text += arg + ",";
  return text + ")";
}

// The pattern of an instance, built with sampled constants and with what is known of its variables.
struct Case {
  Case(Module& module, Rulebook& rules, const Instance& instance, const Assignment& sample, uint64_t seed)
      : builder(module, built.body, 0, rules) {
    std::mt19937_64 random(seed);
    Table<Value, Value> copies;
    for (const Value value : HandleRange(Value(0), instance.pattern.next())) {
      Inst inst = instance.body[value];
      std::vector<Value> args;
      for (const Value arg : inst.args()) args.push_back(copies[arg]);
      if (inst.op != Op::param) {
        if (is_arithmetic(inst.op) && computes_with_floats(inst.op))
          inst.flags = instance.freedoms | flag::kTolerances;
        copies.add(builder.build(inst, args));
      } else if (instance.is_folded(value)) {
        Lanes lanes{};
        std::ranges::transform(sample.at(value), lanes.begin(), &Cell::bits);
        copies.add(builder.constant(inst.type, lanes));
      } else {
        inst.imm = value.index;
        const Value param = builder.append(inst);
        copies.add(param);
        inputs[param] = sample.at(value);
        assume_loosely(builder.facts(), param, inputs[param], random);
      }
    }
    built.pattern = copies[instance.pattern];
    built.freedoms = instance.freedoms;
  }

  // None if the rule does not fire on the pattern as it was built.
  Value apply(const RuleTables& tables, const Rule& rule) {
    const Inst root = built.body[built.pattern];
    const PlainValues values{built.body};
    Match scratch;
    Matcher matcher(builder.module(), built.body, builder.licence(), builder.facts(), values, scratch,
                    [&](const Match& match) {
                      if (match.rule == &rule) built.replacement = build_replacement(builder, match, root);
                      return static_cast<bool>(built.replacement);
                    });
    if (is_arithmetic(root.op)) matcher.find(tables, rule.kind, root);
    built.folded = Table<Value, uint8_t>(built.body.size());
    return built.replacement;
  }

  std::string shape() const { return shape_of(built.body, built.pattern); }

  Instance built;
  Assignment inputs;
  Builder builder;
};

class Examination {
 public:
  explicit Examination(const RuleTables& tables)
      : tables_(tables),
        no_buckets_(tables.bucket_starts.size()),
        none_({.rules = tables.rules, .bucket_starts = no_buckets_}),
        all_(tables) {}

  // A line for each fault.
  std::string run() {
    for (const Rule& rule : tables_.rules) examine(rule);
    std::set<std::string_view> reported;
    for (const Rule& rule : tables_.rules) {
      if (!needed_.contains(rule.name) && reported.insert(rule.name).second)
        report(rule, "other rules reach the same result");
    }
    return faults_;
  }

  bool fires(const Rule& rule) {
    const std::vector<Instance> instances = instances_of(module_, tables_, rule);
    for (int i = 0; i < kMostSamples && !instances.empty(); ++i) {
      const Instance& instance = instances[random_() % instances.size()];
      if (Case(module_, none_, instance, sampler_.draw(module_, instance), random_()).apply(tables_, rule))
        return true;
    }
    return false;
  }

 private:
  void report(const Rule& rule, std::string_view fault) { faults_ += format("{}: {}\n", rule.name, fault); }

  void examine(const Rule& rule) {
    std::vector<Instance> instances = instances_of(module_, tables_, rule);
    for (Instance& vector : instances_of(module_, tables_, rule, 3)) instances.push_back(std::move(vector));
    Rulebook others(tables_);
    others.refuse(rule.name);

    int agreements = 0;
    for (int i = 0;
         i < kMostSamples && !instances.empty() && (agreements < kAgreements || !needed_.contains(rule.name));
         ++i) {
      const Instance& instance = instances[random_() % instances.size()];
      const Assignment sample = sampler_.draw(module_, instance);
      if (!run_trial(module_, instance, sample).fires) continue;

      const uint64_t seed = random_();
      Case alone(module_, none_, instance, sample, seed);
      if (!alone.apply(tables_, rule)) continue;
      const Trial trial = run_trial(module_, alone.built, alone.inputs);
      if (!trial.counterexample.empty() && !is_extreme(rule, trial))
        return report(rule, trial.counterexample);
      if (rule.kind == RuleKind::simplification && count_new_ops(alone.built) > 1)
        return report(rule, "it builds more than one op");
      if (++agreements > 64 * kAgreements) break;
      if (needed_.contains(rule.name)) continue;

      Case with(module_, all_, instance, sample, seed);
      const bool matters = rule.kind == RuleKind::simplification
                               ? with.shape() != Case(module_, others, instance, sample, seed).shape()
                               : with.apply(tables_, rule) && with.built.replacement != with.built.pattern;
      if (matters) needed_.insert(rule.name);
    }
    if (agreements == 0) report(rule, "it never fires");
  }

  // The inexact licence lets a rewrite lose a NaN or an infinity.
  static bool is_extreme(const Rule& rule, const Trial& trial) {
    const auto is_not_finite = [](const Cell& cell) {
      return cell.sort == Sort::floating && !std::isfinite(decode_float(cell.bits, cell.width));
    };
    return rule.needs.has_any(flag::kInexact) && std::ranges::any_of(trial.values, [&](const Cells& cells) {
             return std::ranges::any_of(cells, is_not_finite);
           });
  }

  static int count_new_ops(const Instance& built) {
    int count = 0;
    for (const Value value : HandleRange(built.pattern.next(), built.body.values().past()))
      count += is_arithmetic(built.body[value].op) ? 1 : 0;
    return count;
  }

  const RuleTables& tables_;
  std::vector<uint32_t> no_buckets_;
  Rulebook none_, all_;
  Module module_ = module_for_instances();
  Sampler sampler_;
  std::mt19937_64 random_;
  std::set<std::string_view> needed_;
  std::string faults_;
};

TEST(NoPadding, EachBuiltInRuleFiresKeepsValuesAndIsNeeded) {
  RuleSet rules;
  rules.append(builtin_rules());
  const std::set<std::string_view> options = rules.known_options();
  rules.set_options(std::vector<std::string>(options.begin(), options.end()));
  const RuleTables tables = rules.tables();

  std::set<std::string_view> names;
  for (const Rule& rule : tables.rules) names.insert(rule.name);
  EXPECT_GE(names.size(), 500U);
  const std::string faults = Examination(tables).run();
  EXPECT_TRUE(faults.empty()) << faults;
}

// MORE_RULES names a file, such as one in NIR's notation.
TEST(NoPadding, EachRuleOfAnotherFileFiresOnItsOwnPattern) {
  const char* path = std::getenv("MORE_RULES");
  if (path == nullptr) GTEST_SKIP() << "MORE_RULES is not set";
  RuleSet rules;
  rules.load(path, read_text(path));
  std::set<std::string_view> idle;
  for (const Rule& rule : rules.tables().rules) idle.insert(rule.name);
  const std::set<std::string_view> options = rules.known_options();
  for (const auto& on :
       {std::vector<std::string>(), std::vector<std::string>(options.begin(), options.end())}) {
    rules.set_options(on);
    const RuleTables tables = rules.tables();
    Examination examination(tables);
    for (const IndexEntry& entry : tables.index) {
      const Rule& rule = tables.rules[entry.rule];
      if (idle.contains(rule.name) && examination.fires(rule)) idle.erase(rule.name);
    }
  }
  for (const std::string_view name : idle) ADD_FAILURE() << name << " never fires";
}

TEST(NoPadding, FindsPlantedFaults) {
  RuleSet rules;
  rules.load("planted.rules", R"(
    twice:     ineg(ineg(a))             => a
    redundant: ineg(ineg(ineg(a) as x))  => x
    wrong:     inot(isub(a, b))          => b - a
    grows:     iabs(a)                   => smax(a, -a)
    idle:      isign(a)                  => a  if bits(a) == 3
  )");
  const std::string faults = Examination(rules.tables()).run();
  EXPECT_EQ(faults.find("twice:"), std::string::npos) << faults;
  for (const char* fault : {"redundant: other rules", "wrong: the pattern gives", "grows: it builds more",
                            "idle: it never fires"}) {
    EXPECT_NE(faults.find(fault), std::string::npos) << faults;
  }
}

}  // namespace
}  // namespace satura::test
