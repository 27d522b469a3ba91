#include "rules/nir/python_tokens.h"

#include <algorithm>

namespace satura {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_word(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
bool is_among(char c, std::string_view set) { return set.find(c) != kNowhere; }

// Zero if the text starts with no line end.
size_t line_end_length(std::string_view text) {
  return text.starts_with("\r\n") ? 2 : text.starts_with('\n') || text.starts_with('\r') ? 1 : 0;
}

size_t count_line_ends(std::string_view text) {
  size_t count = 0;
  for (size_t i = 0; i < text.size(); ++i) count += line_end_length(text.substr(i)) == 1 ? 1 : 0;
  return count;
}

size_t quote_length(std::string_view string) {
  return string.starts_with("'''") || string.starts_with("\"\"\"") ? 3 : 1;
}

size_t string_length(const RuleSource& source, std::string_view rest) {
  const std::string_view quote = rest.substr(0, quote_length(rest));
  for (size_t i = quote.size(); i < rest.size(); ++i) {
    if (rest.substr(i).starts_with(quote)) return i + quote.size();
    if (quote.size() == 1 && line_end_length(rest.substr(i)) > 0) break;
    if (rest[i] == '\\') i += std::max<size_t>(line_end_length(rest.substr(i + 1)), 1);
  }
  source.fail_at(rest, "this string is never closed");
}

// Comments, white space and line ends are tokens here too.
size_t token_length(const RuleSource& source, std::string_view rest) {
  const PythonToken start{rest};
  if (start.is_string()) return string_length(source, rest);
  if (rest[0] == '#') return rest.find_first_of("\r\n");
  if (rest[0] == '\\') return 1 + line_end_length(rest.substr(1));
  if (rest.starts_with("\r\n") || (is_among(rest[0], "+-*/%&|^<>=!") && rest.substr(1).starts_with('=')))
    return 2;
  const auto continues = [&](char c, char before) {
    const bool signs_exponent = (c == '-' || c == '+') && before == 'e' && !rest.starts_with("0x");
    return start.is_number() ? is_in_word(c) || c == '.' || signs_exponent
                             : is_in_word(c) && is_in_word(before);
  };
  size_t length = 1;
  while (length < rest.size() && continues(rest[length], rest[length - 1])) ++length;
  return length;
}

class Splitter {
 public:
  explicit Splitter(const RuleSource& source) : source_(source) {}

  std::vector<PythonStatement> run() {
    for (std::string_view rest = source_.text(); !rest.empty();) {
      const std::string_view token = rest.substr(0, token_length(source_, rest));
      rest.remove_prefix(token.size());
      take(token);
      line_ += count_line_ends(token);
    }
    if (!open_.empty()) source_.fail_at(next_.tokens[open_.back()].text, "this bracket is never closed");
    finish_statement();
    return std::move(statements_);
  }

 private:
  void take(std::string_view token) {
    constexpr std::string_view kOpeners = "([{", kClosers = ")]}";
    const char c = token[0];
    if (is_among(c, "\r\n;") && open_.empty()) {
      finish_statement();
      next_.follows_semicolon = c == ';';
      return;
    }
    std::vector<PythonToken>& tokens = next_.tokens;
    if (is_among(c, " \t") && tokens.empty()) ++next_.indent;
    if (is_among(c, " \t\f\r\n#\\")) return;

    if (is_among(c, kOpeners)) open_.push_back(tokens.size());
    if (const size_t kind = kClosers.find(c); kind != kNowhere) {
      if (open_.empty() || tokens[open_.back()].text[0] != kOpeners[kind])
        source_.fail_at(token, format("unexpected '{}'", c));
      tokens[open_.back()].last = tokens.size();
      open_.pop_back();
    }
    tokens.push_back({.text = token, .line = line_, .last = tokens.size()});
  }

  void finish_statement() {
    if (!next_.tokens.empty()) {
      next_.tokens.push_back({.line = line_, .last = next_.tokens.size()});
      statements_.push_back(std::move(next_));
    }
    next_ = {};
  }

  const RuleSource& source_;
  std::vector<PythonStatement> statements_;
  PythonStatement next_;
  std::vector<size_t> open_;  // The positions of the open brackets.
  size_t line_ = 1;
};

}  // namespace

bool PythonToken::is_number() const {
  return !text.empty() && is_digit(text[text.size() > 1 && text[0] == '.' ? 1 : 0]);
}

bool PythonToken::is_name() const { return !text.empty() && is_in_word(text[0]) && !is_digit(text[0]); }

std::string_view PythonToken::content() const {
  const size_t quotes = quote_length(text);
  return text.substr(quotes, text.size() - 2 * quotes);
}

std::vector<PythonStatement> python_statements(const RuleSource& source) { return Splitter(source).run(); }

}  // namespace satura
