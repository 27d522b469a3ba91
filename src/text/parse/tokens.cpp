#include "text/parse/tokens.h"

#include <algorithm>
#include <charconv>

#include "text/spelling.h"

namespace satura::text {
namespace {

using Kind = Token::Kind;

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::string_view kMarks = "()[]{}<>,:=.|";

class Lexer {
 public:
  explicit Lexer(std::string_view source) : rest_(source) {
    if (rest_.starts_with("\xff\xfe") || rest_.starts_with("\xfe\xff")) {
      throw SyntaxError(rest_.data(), "the file is UTF-16; save it as UTF-8");
    }
    if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
  }

  Token next() {
    cut(Kind::mark, rest_.find_first_not_of(" \t\f"));
    if (rest_.starts_with("//")) cut(Kind::mark, rest_.find_first_of("\r\n"));
    if (rest_.empty()) return cut(Kind::file_end, 0);
    switch (rest_[0]) {
      case '\r':
      case '\n': return cut(Kind::line_end, 1);
      case '"': return cut(Kind::string, string_length());
      case '%': return cut(Kind::value, name_length());
      case '@': return cut(Kind::global, name_length());
      case '$': return cut(Kind::type, name_length());
      case '^': return cut(Kind::label, name_length());
      default: break;
    }
    if (rest_.starts_with("->")) return cut(Kind::mark, 2);
    if (is_digit(rest_[0]) || rest_[0] == '-') return cut(Kind::number, number_length());
    if (is_name_character(rest_[0])) return cut(Kind::word, end_of(0, is_name_character));
    if (kMarks.find(rest_[0]) != std::string_view::npos) return cut(Kind::mark, 1);
    const bool is_visible = rest_[0] > ' ' && rest_[0] <= '~';
    throw SyntaxError(rest_.data(), is_visible
                                        ? format("unexpected `{}`", rest_[0])
                                        : format("unexpected byte {:#04x}", static_cast<uint8_t>(rest_[0])));
  }

 private:
  Token cut(Kind kind, size_t length) {
    const Token token{kind, rest_.substr(0, length)};
    rest_.remove_prefix(token.text.size());
    return token;
  }

  char at(size_t i) const { return i < rest_.size() ? rest_[i] : '\0'; }

  size_t end_of(size_t i, bool (*belongs)(char)) const {
    while (belongs(at(i))) ++i;
    return i;
  }

  // A dot and digits tell equal names apart. A dot and letters would select lanes.
  size_t name_length() const {
    const size_t length = end_of(1, is_name_character);
    if (length == 1) throw SyntaxError(rest_.data(), format("a name must follow `{}`", rest_[0]));
    return at(length) == '.' && is_digit(at(length + 1)) ? end_of(length + 1, is_digit) : length;
  }

  size_t number_length() const {
    size_t length = 1;
    for (;; ++length) {
      const char c = at(length);
      const bool signs_exponent = (c == '-' || c == '+') && (at(length - 1) == 'e' || at(length - 1) == 'E');
      if (!is_name_character(c) && c != '.' && !signs_exponent) return length;
    }
  }

  size_t string_length() const {
    for (size_t i = 1; at(i) != '\0' && at(i) != '\n' && at(i) != '\r'; ++i) {
      if (at(i) == '"') return i + 1;
      if (at(i) == '\\') ++i;
    }
    throw SyntaxError(rest_.data(), "the string has no closing quote on its line");
  }

  std::string_view rest_;
};

}  // namespace

std::string line_and_column(std::string_view source, const char* place) {
  size_t line = 1;
  size_t column = 1;
  const auto length = static_cast<size_t>(place - source.data());
  for (size_t i = source.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; i < length; ++i) {
    const bool continues_character = (static_cast<uint8_t>(source[i]) & 0xc0) == 0x80;
    if (!continues_character) ++column;
    if (source[i] != '\n' && (source[i] != '\r' || source.substr(i).starts_with("\r\n"))) continue;
    ++line;
    column = 1;
  }
  return format("{}:{}", line, column);
}

Tokens::Tokens(std::string_view source) {
  Lexer lexer(source);
  std::vector<Token> open;
  while (tokens_.empty() || tokens_.back().kind != Kind::file_end) {
    const Token token = lexer.next();
    if (token.text == "(" || token.text == "[") open.push_back(token);
    if ((token.text == ")" || token.text == "]") && !open.empty()) open.pop_back();
    if (token.kind != Kind::line_end || open.empty()) tokens_.push_back(token);
  }
  if (!open.empty()) fail_at(open.back(), "`{}` is never closed", open.back().text);
}

const Token& Tokens::take() {
  const Token& token = peek();
  if (token.kind != Kind::file_end) ++position;
  return token;
}

bool Tokens::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

const Token& Tokens::expect(std::string_view text) {
  if (!at(text)) fail_expecting(format("`{}`", text));
  return take();
}

const Token& Tokens::expect(Kind kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  return take();
}

void Tokens::fail_expecting(std::string_view what) const {
  if (at(Kind::file_end)) fail_at(peek(), "expected {} before the end of the file", what);
  if (at(Kind::line_end)) fail_at(peek(), "expected {} before the end of the line", what);
  fail_at(peek(), "expected {}, not `{}`", what, peek().text);
}

std::string Tokens::take_string() {
  const std::string_view quoted = expect(Kind::string, "a string").text;
  std::string text;
  for (size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      text += quoted[i];
      continue;
    }
    const std::string_view digits = quoted.substr(++i + 1, 2);
    uint8_t byte = quoted[i] == 'n' ? '\n' : quoted[i] == '"' || quoted[i] == '\\' ? quoted[i] : 0;
    if (quoted[i] == 'x' &&
        std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr != digits.data() + 2)
      byte = 0;
    if (byte == 0) throw SyntaxError(&quoted[i - 1], R"(an escape is \", \\, \n, or \x01 to \xff)");
    if (quoted[i] == 'x') i += 2;
    text += static_cast<char>(byte);
  }
  return text;
}

void Tokens::end_statement() {
  if (!at_statement_end()) fail_expecting("the end of the line");
  skip_line_ends();
}

void Tokens::skip_line_ends() {
  while (at(Kind::line_end)) take();
}

void Tokens::skip_statement() {
  std::vector<Token> open;
  while (!at(Kind::file_end) && (!open.empty() || !at_statement_end())) {
    if (at("{")) open.push_back(peek());
    if (at("}")) open.pop_back();
    take();
  }
  if (!open.empty()) fail_at(open.back(), "`{{` is never closed");
  skip_line_ends();
}

}  // namespace satura::text
