#include "rules/nir/python.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>

namespace satura {
namespace {

constexpr size_t kMostValues = 256;

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_string(std::string_view token) { return token.starts_with('\'') || token.starts_with('"'); }
bool is_number(std::string_view token) {
  return !token.empty() && is_digit(token[token.size() > 1 && token[0] == '.' ? 1 : 0]);
}

size_t quote_length(std::string_view string) {
  return string.starts_with("'''") || string.starts_with("\"\"\"") ? 3 : 1;
}

size_t token_length(const RuleSource& source, std::string_view rest) {
  size_t length = 1;
  if (is_string(rest)) {
    const std::string_view quote = rest.substr(0, quote_length(rest));
    for (length = quote.size(); length < rest.size(); length += rest[length] == '\\' ? 2 : 1) {
      if (rest.substr(length).starts_with(quote)) return length + quote.size();
      if (quote.size() == 1 && rest[length] == '\n') break;
    }
    source.fail_at(rest, "this string is never closed");
  }
  const auto continues = [&](char c, char before) {
    const bool signs_exponent = (c == '-' || c == '+') && before == 'e' && !rest.starts_with("0x");
    return is_number(rest) ? is_in_word(c) || c == '.' || signs_exponent
                           : is_in_word(c) && is_in_word(before);
  };
  while (length < rest.size() && continues(rest[length], rest[length - 1])) ++length;
  return length;
}

// A line end is a token where it ends a statement. The last token is empty. These two have no place in the
// source; every other token is a view of it.
std::vector<std::string_view> python_tokens(const RuleSource& source) {
  constexpr std::string_view kOpeners = "([{", kClosers = ")]}";
  std::vector<std::string_view> tokens, open;
  for (std::string_view rest = source.text(); !rest.empty();) {
    const char c = rest[0];
    const size_t length = c == '#'    ? rest.find_first_of("\r\n")
                          : c == '\\' ? rest.find('\n') + 1
                                      : token_length(source, rest);
    const std::string_view token = rest.substr(0, std::max<size_t>(length, 1));
    rest.remove_prefix(token.size());
    if (kOpeners.find(c) != std::string_view::npos) open.push_back(token);
    if (const size_t kind = kClosers.find(c); kind != std::string_view::npos) {
      if (open.empty() || open.back()[0] != kOpeners[kind])
        source.fail_at(token, format("unexpected '{}'", c));
      open.pop_back();
    }
    if (c == '\n' || c == '\r') {
      if (open.empty()) tokens.emplace_back("\n");
    } else if (c != '#' && c != '\\' && c != ' ' && c != '\t') {
      tokens.push_back(token);
    }
  }
  if (!open.empty()) source.fail_at(open.back(), "this bracket is never closed");
  tokens.insert(tokens.end(), {"\n", ""});
  return tokens;
}

class Scanner {
 public:
  explicit Scanner(const RuleSource& source) : source_(source), tokens_(python_tokens(source)) {}

  std::vector<PythonEntry> run() {
    std::vector<PythonEntry> entries;
    std::vector<bool> holds_rules = {false};  // For each open bracket.
    bool is_in_loop_head = false;
    for (size_t i = 0; i + 2 < tokens_.size(); ++i) {
      const std::string_view token = tokens_[i], before = i == 0 ? "\n" : tokens_[i - 1],
                             after = tokens_[i + 1];
      is_in_loop_head = token == "for" || (is_in_loop_head && token != "in");
      if (is_in_loop_head) names_[token].reset();
      if (before == "\n" && token != "\n" && after == "=") assign(i);

      const bool starts_item = before == "[" || before == "(" || before == ",";
      if (token == "(" && holds_rules.back() && starts_item && !is_string(after) && !is_number(after)) {
        entries.push_back(entry(i));
      }
      if (token == "(" || token == "[" || token == "{")
        holds_rules.push_back(token == "[" ? before != "in" : before == "append");
      if (token == ")" || token == "]" || token == "}") holds_rules.pop_back();
    }
    return entries;
  }

 private:
  // What a block assigns depends on how it runs.
  void assign(size_t name) {
    const char* start = tokens_[name].data();
    const bool is_indented = start != source_.text().data() && start[-1] != '\n' && start[-1] != '\r';
    PythonEntry assigned = entry(name + 2);
    const bool is_literal = assigned.obstacle.empty() && tokens_[next_] == "\n" && !is_indented;
    names_[tokens_[name]] = is_literal ? std::optional(std::move(assigned.tuple)) : std::nullopt;
  }

  PythonEntry entry(size_t first) {
    PythonEntry found{source_.line_of(tokens_[first - 1] == "=" ? tokens_[first - 1] : tokens_[first])};
    next_ = first;
    values_ = 0;
    try {
      found.tuple = value();
    } catch (const Unsupported& error) {
      found.obstacle = error.what();
    }
    return found;
  }

  bool accept(std::string_view token) { return tokens_[next_] == token && (++next_, true); }

  // NOLINTBEGIN(misc-no-recursion): the limit on values bounds it.
  void count(const PythonValue& counted) {
    if (++values_ > kMostValues) fail<Unsupported>("it is too long");
    for (const PythonValue& item : counted.items) count(item);
  }

  PythonValue value() {
    count({});
    if (accept("(")) {
      PythonValue tuple;
      while (!accept(")")) {
        tuple.items.push_back(value());
        if (!accept(",") && tokens_[next_] != ")")
          fail<Unsupported>("only running it would tell what it holds");
      }
      return tuple;
    }
    const std::string sign = accept("-") ? "-" : "";
    const std::string_view token = tokens_[next_++];
    if (is_number(token))
      return {PythonValue::Kind::number, sign + (token[0] == '.' ? "0" : "") + std::string(token)};
    if (sign.empty() && (token == "True" || token == "False"))
      return {PythonValue::Kind::boolean, token == "True" ? "true" : "false"};
    if (sign.empty() && is_string(token)) {
      PythonValue string{PythonValue::Kind::string};
      for (--next_; is_string(tokens_[next_]); ++next_) {
        const size_t quotes = quote_length(tokens_[next_]);
        string.text += tokens_[next_].substr(quotes, tokens_[next_].size() - 2 * quotes);
      }
      return string;
    }
    const auto known = names_.find(token);
    if (sign.empty() && known == names_.end() && token.size() == 1 && is_in_word(token[0])) {
      return {PythonValue::Kind::string, std::string(token)};
    }
    const std::optional<PythonValue> named = known == names_.end() ? std::nullopt : known->second;
    if (!sign.empty() || !named) fail<Unsupported>("only running it would tell what '{}{}' is", sign, token);
    count(*named);
    return *named;
  }
  // NOLINTEND(misc-no-recursion)

  const RuleSource& source_;
  std::vector<std::string_view> tokens_;
  std::map<std::string_view, std::optional<PythonValue>> names_;
  size_t next_ = 0, values_ = 0;
};

}  // namespace

std::vector<PythonEntry> python_entries(const RuleSource& source) { return Scanner(source).run(); }

}  // namespace satura
