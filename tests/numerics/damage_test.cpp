// The optimizer damages no shader, as far as the search of check/damage.h can find. docs/testing.md lists the
// variables that steer these tests.
#include "check/damage.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <set>

#include "api/write.h"
#include "satura/optimizer.h"
#include "spirv/reader.h"
#include "support/format.h"
#include "tests/numerics/idioms.h"
#include "tests/numerics/random_floats.h"
#include "tests/support/soak.h"
#include "tests/support/tools.h"
#include "text/parser.h"
#include "text/printer.h"

namespace satura::test {
namespace {

using check::Harm;
using Words = std::vector<uint32_t>;

constexpr std::array<std::pair<std::string_view, Level>, 4> kLevels = {
    {{"-O1", Level::simplify}, {"-O", Level::saturate}, {"-Os", Level::size}, {"-O3", Level::thorough}}};
constexpr size_t kShrinkingAttempts = 400;

std::string setting(const char* name) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? text : "";
}

uint64_t number_in(const char* name, uint64_t otherwise) {
  return setting(name).empty() ? otherwise : std::stoull(setting(name));
}

// What some levels make of a module.
struct Output {
  std::string levels;
  Words words;
  check::DamageReport report;
};

std::vector<Output> optimize_and_search(const Words& words) {
  std::vector<Output> outputs;
  for (const auto& [name, level] : kLevels) {
    Result result = optimize(words, {.level = level});
    if (!result.ok()) throw std::runtime_error(format("{}: {}", name, result.message));
    if (result.status == Status::unchanged) continue;
    const auto same = std::ranges::find(outputs, result.words, &Output::words);
    if (same != outputs.end()) {
      same->levels += format(" {}", name);
    } else {
      outputs.push_back({.levels = std::string(name), .words = std::move(result.words)});
    }
  }
  if (outputs.empty()) return outputs;
  std::deque<Module> modules;
  std::vector<const Module*> changed;
  changed.reserve(outputs.size());
  for (const Output& output : outputs) changed.push_back(&modules.emplace_back(read_spirv(output.words)));
  check::DamageOptions options{.placement = check::Placement::as_written};
  const auto effort = static_cast<uint32_t>(number_in("SATURA_EFFORT", 1));
  options.runs_per_target *= effort;
  options.least_runs *= effort;
  options.step_budget *= effort;
  const std::vector<check::DamageReport> reports =
      check::search_for_damage(read_spirv(words), changed, options);
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i].report = reports[i];
  return outputs;
}

Words assemble_ir(const std::string& text) {
  Module module = parse_module(text);
  return write_spirv(module, Unused::keep);
}

const Output* first_with(const std::vector<Output>& outputs, Harm harm) {
  const auto found =
      std::ranges::find_if(outputs, [&](const Output& output) { return output.report[harm].runs != 0; });
  return found != outputs.end() ? &*found : nullptr;
}

// The functions alone, since the declarations say little.
std::string code_of(const Words& words) {
  const std::string text = print_module(read_spirv(words));
  return text.substr(std::min(text.find("\nfn "), text.size()));
}

// Searches modules one by one, and prints the totals at the end.
class Survey {
 public:
  Survey() = default;
  Survey(const Survey&) = delete;
  Survey& operator=(const Survey&) = delete;
  ~Survey() {
    std::cout << format("{} modules, {} of them compared, in {} runs\n", modules_, compared_, runs_);
    for (size_t kind = 0; kind < totals_.size(); ++kind)
      std::cout << format("{}: {} modules, {} runs\n", check::kHarmNames[kind], totals_[kind].modules,
                          totals_[kind].runs);
  }

  // `reduce` gives a smaller module with the same harm. Returns whether to go on.
  bool add(const std::string& name, const Words& words, const std::function<Words(Harm)>& reduce = {}) {
    const std::vector<Output> outputs = optimize_and_search(words);
    ++modules_;
    compared_ +=
        std::ranges::any_of(outputs, [](const Output& output) { return output.report.runs != 0; }) ? 1 : 0;
    for (const Output& output : outputs) runs_ += output.report.runs;
    for (size_t kind = 0; kind < totals_.size(); ++kind) {
      const auto harm = static_cast<Harm>(kind);
      const Output* first = first_with(outputs, harm);
      if (first == nullptr) continue;
      ++totals_[kind].modules;
      for (const Output& output : outputs) totals_[kind].runs += output.report[harm].runs;
      const std::string& finding = first->report[harm].first;
      if (is_summary_) {
        std::cout << format("{}: {} [{}] {}\n", check::kHarmNames[kind], name, first->levels,
                            finding.substr(0, finding.find('\n')));
      } else if (harm == Harm::damage || check::kHarmNames[kind] == setting("SATURA_FAIL_ON")) {
        fail_with(name, reduce ? reduce(harm) : words, harm);
        return false;
      }
    }
    return true;
  }

  void expect_no_damage() const { EXPECT_EQ(totals_[0].modules, 0U); }
  uint64_t modules() const { return modules_; }
  uint64_t compared() const { return compared_; }

 private:
  static void fail_with(const std::string& name, const Words& words, Harm harm) {
    constexpr size_t kLongestShown = 2000;  // Words.
    const std::vector<Output> outputs = optimize_and_search(words);
    const Output& output = *first_with(outputs, harm);
    ADD_FAILURE() << format("{} at {} has {}:\n{}\n", name, output.levels,
                            check::kHarmNames[static_cast<size_t>(harm)], output.report[harm].first)
                  << (words.size() > kLongestShown
                          ? ""
                          : format("The program:{}It became:{}", code_of(words), code_of(output.words)));
  }

  struct Total {
    uint64_t modules = 0, runs = 0;
  };

  bool is_summary_ = !setting("SATURA_SUMMARY").empty();
  uint64_t modules_ = 0, compared_ = 0, runs_ = 0;
  std::array<Total, check::kHarmNames.size()> totals_;
};

TEST(Damage, NoneInRandomPrograms) {
  Survey survey;
  const uint64_t count = number_in("SATURA_COUNT", is_soaking() ? 20'000 : 100);
  for (uint64_t seed = first_seed(); seed < first_seed() + count; ++seed) {
    Choices choices(seed);
    const std::string text = random_float_program(choices);
    const auto reduce = [&](Harm harm) {
      const auto fails = [&](Choices& other) {
        return first_with(optimize_and_search(assemble_ir(random_float_program(other))), harm) != nullptr;
      };
      Choices smallest(shrink(choices.made(), fails, kShrinkingAttempts));
      return assemble_ir(random_float_program(smallest));
    };
    bool goes_on = false;
    ASSERT_NO_THROW(goes_on = survey.add(format("SATURA_SEED={}", seed), assemble_ir(text), reduce))
        << "SATURA_SEED=" << seed << "\n"
        << text;
    if (!goes_on) break;
  }
  survey.expect_no_damage();
  EXPECT_GE(survey.compared(), survey.modules() * 9 / 10);
}

TEST(Damage, NoneInTheIdioms) {
  Survey survey;
  for (const Idiom& idiom : idioms()) {
    if (idiom.name.find(setting("SATURA_ONLY")) != std::string::npos && !survey.add(idiom.name, idiom.words))
      break;
  }
  survey.expect_no_damage();
  EXPECT_GE(survey.compared(), survey.modules() * 9 / 10);
}

TEST(Damage, NoneInMoreModules) {
  if (setting("MORE_MODULES").empty()) GTEST_SKIP() << "MORE_MODULES names no folder";
  std::set<std::string> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(setting("MORE_MODULES"))) {
    const std::string path = entry.path();
    if (path.ends_with(".spv") && path.find(setting("SATURA_ONLY")) != std::string::npos) paths.insert(path);
  }
  ASSERT_FALSE(paths.empty());
  Survey survey;
  for (const std::string& path : paths) {
    bool goes_on = true;
    EXPECT_NO_THROW(goes_on = survey.add(path, read_words(path))) << path;
    if (!goes_on) break;
  }
  survey.expect_no_damage();
}

TEST(RandomFloatPrograms, AreValid) {
  for (uint64_t seed = 0; seed < (is_soaking() ? 2000 : 40); ++seed) {
    Choices choices(seed);
    const std::string text = random_float_program(choices);
    ASSERT_EQ(validation_errors(assemble_ir(text)), "") << text;
  }
}

}  // namespace
}  // namespace satura::test
