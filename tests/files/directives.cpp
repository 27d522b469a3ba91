#include "tests/files/directives.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <sstream>

#include "support/error.h"

namespace satura::test {
namespace {

// In the order of Level.
constexpr std::array<std::string_view, 5> kLevelNames = {"none", "simplify", "saturate", "thorough", "size"};
constexpr auto kSettings = std::to_array<std::string_view>(
    {"target", "flags", "glslang", "validator", "needs", "compare", "unchanged", "error"});
constexpr std::string_view kWildcard = "...";

std::string squeeze_spaces(std::string_view text) {
  std::string result;
  for (const std::string& word : split_words(text)) result += (result.empty() ? "" : " ") + word;
  return result;
}

std::vector<std::string> split_lines(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// The name in `fn @name(`, or nothing.
std::string function_opened_by(std::string_view line) {
  return line.starts_with("fn @") ? std::string(line.substr(3, line.find('(') - 3)) : "";
}

bool closes_function(std::string_view line) {
  const std::string code = squeeze_spaces(line.substr(0, line.find("//")));
  return line.starts_with('}') || (line.starts_with("fn @") && !code.ends_with('{'));
}

Level level_named(const std::string& name) {
  const auto* found = std::ranges::find(kLevelNames, name);
  if (found == kLevelNames.end()) fail<std::runtime_error>("unknown level `{}`", name);
  return static_cast<Level>(found - kLevelNames.begin());
}

Check parse_check(std::string_view name, const std::string& rest) {
  Check check{.pattern = rest};
  if (name == "check-next") {
    check.kind = Check::Kind::next_line;
  } else if (name == "check-not") {
    check.kind = Check::Kind::count;
  } else if (name == "check-count") {
    size_t length = 0;
    check.kind = Check::Kind::count;
    check.count = std::stoul(rest, &length);
    check.pattern = squeeze_spaces(rest.substr(length));
  } else if (name != "check") {
    fail<std::runtime_error>("unknown directive `{}`", name);
  }
  if (check.pattern.empty()) fail<std::runtime_error>("`{}` needs a pattern", name);
  return check;
}

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Whether a cut before `i` would split a name or a number.
bool is_inside_word(std::string_view line, size_t i) {
  if (i == 0 || i >= line.size()) return false;
  const auto is_digit = [&](size_t k) { return k < line.size() && std::isdigit(line[k]) != 0; };
  const bool splits_fraction = (line[i] == '.' && is_digit(i + 1)) || (line[i - 1] == '.' && is_digit(i));
  const bool splits_sign = line[i - 1] == '-' && is_digit(i);
  return splits_fraction || splits_sign || (is_word_character(line[i - 1]) && is_word_character(line[i]));
}

// Only the pattern's own ends must fall between words: a wildcard may stand for part of one.
bool matches(std::string_view pattern, std::string_view line) {
  size_t from = 0;
  for (bool is_first = true;; is_first = false) {
    const size_t gap = pattern.find(kWildcard);
    const std::string_view part = pattern.substr(0, gap);
    const bool is_last = gap == std::string_view::npos;
    const auto splits_word = [&](size_t at) {
      return !part.empty() &&
             ((is_first && is_inside_word(line, at)) || (is_last && is_inside_word(line, at + part.size())));
    };
    size_t at = line.find(part, from);
    while (at != std::string_view::npos && splits_word(at)) at = line.find(part, at + 1);
    if (at == std::string_view::npos || is_last) return at != std::string_view::npos;
    from = at + part.size();
    pattern.remove_prefix(gap + kWildcard.size());
  }
}

// The part of the output that a function's checks see, and how far they have come in it.
struct Scope {
  std::vector<std::string> lines;
  size_t next = 0;
};

std::string failure_of(const Check& check, Scope& scope) {
  const auto is_match = [&](const std::string& line) { return matches(check.pattern, line); };
  if (check.kind == Check::Kind::count) {
    const auto count = static_cast<size_t>(std::ranges::count_if(scope.lines, is_match));
    return count == check.count ? "" : format("is on {} lines, not {}", count, check.count);
  }
  auto rest = std::span(scope.lines).subspan(scope.next);
  if (check.kind == Check::Kind::next_line) rest = rest.first(std::min<size_t>(rest.size(), 1));
  const auto found = std::ranges::find_if(rest, is_match);
  if (found == rest.end()) {
    if (scope.next == 0) return "is missing";
    return format("does not follow `{}`", scope.lines[scope.next - 1]);
  }
  scope.next += static_cast<size_t>(found - rest.begin()) + 1;
  return "";
}

}  // namespace

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  std::istringstream stream{std::string(text)};
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::string_view level_name(Level level) { return kLevelNames[static_cast<size_t>(level)]; }

bool Run::includes(Level level) const { return std::ranges::find(levels, level) != levels.end(); }

Directives::Directives(std::string_view text) {
  std::string function;
  size_t number = 0;
  for (const std::string& line : split_lines(text)) try {
      ++number;
      if (function.empty()) function = function_opened_by(line);
      const size_t comment = line.find("//") != std::string::npos ? line.find("//") + 2 : line.rfind(';') + 1;
      const std::string note = comment == 0 ? "" : squeeze_spaces(line.substr(comment));
      const size_t colon = note.find(':');
      const std::string name = colon < note.find(' ') ? note.substr(0, colon) : "";
      const std::string rest = squeeze_spaces(note.substr(colon + 1));

      if (name == "run") {
        runs.emplace_back();
        for (const std::string& word : split_words(rest)) runs.back().levels.push_back(level_named(word));
        if (runs.back().levels.empty()) fail<std::runtime_error>("`run` needs a level");
      } else if (name.starts_with("check") || name.starts_with("CHECK")) {
        if (runs.empty()) fail<std::runtime_error>("a check needs a `run:` line before it");
        Check& check = runs.back().checks.emplace_back(parse_check(name, rest));
        check.function = function;
        check.line = number;
      } else if (std::ranges::find(kSettings, name) != kSettings.end()) {
        if (rest.empty()) fail<std::runtime_error>("`{}` needs a value", name);
        settings[name] = rest;
      }
      if (closes_function(line)) function.clear();
    } catch (const std::exception& error) {
      fail<std::runtime_error>("line {}: {}", number, error.what());
    }
}

std::string Directives::setting(const std::string& name, std::string_view otherwise) const {
  const auto found = settings.find(name);
  return found == settings.end() ? std::string(otherwise) : found->second;
}

std::string failed_checks(const std::vector<Check>& checks, std::string_view output) {
  std::map<std::string, Scope> scopes{{"", {}}};
  std::string function;
  for (std::string line : split_lines(output)) {
    // A module may embed its source, and a check must not match itself there.
    line = line.substr(0, line.find("//"));
    if (line.starts_with("fn @")) function = function_opened_by(line);
    scopes[""].lines.push_back(squeeze_spaces(line));
    if (!function.empty()) scopes[function].lines.push_back(squeeze_spaces(line));
  }
  std::string report;
  for (const Check& check : checks) {
    const auto scope = scopes.find(check.function);
    const std::string failure = scope == scopes.end()
                                    ? format("has no function {} to look in", check.function)
                                    : failure_of(check, scope->second);
    if (!failure.empty()) report += format("line {}: `{}` {}\n", check.line, check.pattern, failure);
  }
  return report;
}

}  // namespace satura::test
