#include "rules/lexer.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "support/error.h"

namespace satura {
namespace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::array<std::string_view, 9> kPairs = {"=>", "==", "!=", "<=", ">=", "<<", ">>", "&&", "||"};
constexpr std::string_view kSingles = "():,#@+-*/%&|^~!<>";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

size_t number_length(std::string_view rest) {
  size_t length = 1;
  for (; length < rest.size(); ++length) {
    const char c = rest[length];
    const bool signs_exponent = (c == '-' || c == '+') && rest[length - 1] == 'e' && !rest.starts_with("0x");
    if (!is_digit(c) && !is_letter(c) && c != '.' && !signs_exponent) break;
  }
  return length;
}

}  // namespace

RuleLexer::RuleLexer(std::string_view file_name, std::string_view text) : file_name_(file_name), text_(text) {
  if (text_.starts_with(kByteOrderMark)) text_.remove_prefix(kByteOrderMark.size());
  next_ = scan();
}

Token RuleLexer::take() { return std::exchange(next_, scan()); }

bool RuleLexer::accept(std::string_view text) {
  if (next_.text != text) return false;
  take();
  return true;
}

void RuleLexer::expect(std::string_view text) {
  if (!accept(text)) fail_at(next_, format("expected '{}'", text));
}

void RuleLexer::skip_space() {
  while (true) {
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    if (!text_.substr(position_).starts_with("//")) return;
    position_ = std::min(text_.find_first_of("\r\n", position_), text_.size());
  }
}

Token RuleLexer::scan() {
  skip_space();
  const std::string_view rest = text_.substr(position_);
  if (rest.empty()) return {Token::Kind::end, rest};

  Token token{Token::Kind::symbol, rest.substr(0, 1)};
  if (is_digit(rest[0])) {
    token = {Token::Kind::number, rest.substr(0, number_length(rest))};
  } else if (is_letter(rest[0])) {
    const auto* past = std::ranges::find_if(rest, [](char c) { return !is_letter(c) && !is_digit(c); });
    token = {Token::Kind::word, {rest.begin(), past}};
  } else if (std::ranges::find(kPairs, rest.substr(0, 2)) != kPairs.end()) {
    token.text = rest.substr(0, 2);
  } else if (kSingles.find(rest[0]) == std::string_view::npos) {
    fail_at(token, format("unexpected byte {:#04x}", static_cast<uint8_t>(rest[0])));
  }
  position_ += token.text.size();
  return token;
}

void RuleLexer::fail_at(const Token& token, std::string_view cause) const {
  const std::string_view before(text_.data(), token.text.data());
  const size_t start = before.rfind('\n') + 1;
  const std::string_view line = text_.substr(start, text_.find_first_of("\r\n", before.size()) - start);
  std::string indent(before.substr(start));
  std::ranges::replace_if(
      indent, [](char c) { return c != '\t'; }, ' ');
  fail("{}:{}:{}: {}\n{}\n{}^", file_name_, std::ranges::count(before, '\n') + 1, indent.size() + 1, cause,
       line, indent);
}

}  // namespace satura
