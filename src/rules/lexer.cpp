#include "rules/lexer.h"

#include <algorithm>
#include <array>

namespace satura {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::array<std::string_view, 9> kPairs = {"=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"};
constexpr std::string_view kSingles = "():,.=#@+-*/%&|^~!<>";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

size_t number_length(std::string_view rest) {
  size_t length = 1;
  for (; length < rest.size(); ++length) {
    const char c = rest[length];
    const bool signs_exponent = (c == '-' || c == '+') && rest[length - 1] == 'e' && !rest.starts_with("0x");
    const bool is_point = c == '.' && (length + 1 == rest.size() || !is_letter(rest[length + 1]));
    if (!is_digit(c) && !is_letter(c) && !is_point && !signs_exponent) break;
  }
  return length;
}

std::string_view without_space(std::string_view rest) {
  while (true) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    if (!rest.starts_with("//")) return rest;
    rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
  }
}

}  // namespace

RuleSource::RuleSource(std::string_view file_name, std::string_view text)
    : file_name_(file_name), text_(text) {
  if (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
  if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff")) {
    fail("{}: the file is UTF-16; save it as UTF-8", file_name);
  }
}

std::vector<Token> RuleSource::tokens() const {
  std::vector<Token> tokens;
  std::string_view past_last = text_.substr(0, 0);
  for (std::string_view rest = without_space(text_); !rest.empty(); rest = without_space(past_last)) {
    Token token{Token::Kind::symbol, rest.substr(0, 1)};
    if (is_digit(rest[0])) {
      token = {Token::Kind::number, rest.substr(0, number_length(rest))};
    } else if (is_letter(rest[0])) {
      const auto past = std::ranges::find_if(rest, [](char c) { return !is_letter(c) && !is_digit(c); });
      token = {Token::Kind::word, {rest.begin(), past}};
    } else if (std::ranges::find(kPairs, rest.substr(0, 2)) != kPairs.end()) {
      token.text = rest.substr(0, 2);
    } else if (kSingles.find(rest[0]) == std::string_view::npos) {
      const bool is_visible = rest[0] > ' ' && rest[0] <= '~';
      fail_at(rest, is_visible ? format("unexpected '{}'", rest[0])
                               : format("unexpected byte {:#04x}", static_cast<uint8_t>(rest[0])));
    }
    tokens.push_back(token);
    past_last = rest.substr(token.text.size());
  }
  tokens.push_back({Token::Kind::end, past_last.substr(0, 0)});
  return tokens;
}

size_t RuleSource::line_of(std::string_view place) const {
  size_t line = 1;
  for (size_t i = 0; text_.data() + i != place.data(); ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && !text_.substr(i).starts_with("\r\n"))) ++line;
  }
  return line;
}

void RuleSource::fail_at(std::string_view place, std::string_view cause) const {
  const std::string_view before(text_.data(), place.data());
  const size_t start = before.find_last_of("\r\n") + 1;
  const std::string_view line = text_.substr(start, text_.find_first_of("\r\n", before.size()) - start);
  std::string indent(before.substr(start));
  std::ranges::replace_if(
      indent, [](char c) { return c != '\t'; }, ' ');
  throw InvalidRule(
      format("{}:{}:{}: {}\n{}\n{}^", file_name_, line_of(place), indent.size() + 1, cause, line, indent),
      cause);
}

}  // namespace satura
