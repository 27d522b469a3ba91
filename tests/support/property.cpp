#include "tests/support/property.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cctype>

#include "tests/support/soak.h"
#include "text/printer.h"

namespace satura::test {
namespace {

constexpr size_t kShrinkingAttempts = 8000;

std::string complaint_about(Choices& choices, const Property& property, Repertoire repertoire) {
  const Choices start = choices;
  try {
    return property([&] {
      choices = start;
      return random_program(choices, repertoire);
    });
  } catch (const std::exception& error) {
    return std::string("exception: ") + error.what();
  }
}

// Shrinking must not wander off to another fault.
std::string kind_of(const std::string& complaint) {
  std::string kind = complaint.substr(0, complaint.find('\n'));
  std::erase_if(kind, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  return kind;
}

}  // namespace

std::optional<Failure> find_failure(uint64_t first, uint64_t count, const Property& property,
                                    Repertoire repertoire) {
  for (uint64_t seed = first; seed < first + count; ++seed) {
    Choices choices(seed);
    const std::string complaint = complaint_about(choices, property, repertoire);
    if (complaint.empty()) continue;
    const auto fails = [&](Choices& other) {
      return kind_of(complaint_about(other, property, repertoire)) == kind_of(complaint);
    };
    Choices smallest(shrink(choices.made(), fails, kShrinkingAttempts));
    Choices again = smallest;
    return Failure{seed, complaint_about(smallest, property, repertoire),
                   print_module(random_program(again, repertoire).module)};
  }
  return std::nullopt;
}

void check_programs(uint64_t count, const Property& property, Repertoire repertoire) {
  const std::optional<Failure> failure = find_failure(first_seed(), count, property, repertoire);
  if (!failure) return;
  ADD_FAILURE() << "SATURA_SEED=" << failure->seed << " fails. The shrunk program is:\n"
                << failure->program << "\n"
                << failure->complaint;
}

}  // namespace satura::test
