// Cuts IR text into tokens, and reads them one by one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/error.h"

namespace satura::text {

struct Token {
  enum class Kind : uint8_t { word, number, string, value, global, type, label, mark, line_end, file_end };

  Kind kind = Kind::file_end;
  std::string_view text;  // A view of the source, so it is also the token's place.
};

struct SyntaxError : InvalidInput {
  SyntaxError(const char* at, const std::string& cause) : InvalidInput(cause), place(at) {}

  const char* place;
};

template <class... Args>
[[noreturn]] void fail_at(const Token& token, fmt::format_string<Args...> pattern, Args&&... args) {
  throw SyntaxError(token.text.data(), satura::format(pattern, std::forward<Args>(args)...));
}

// `LINE:COLUMN` of a place in the source.
std::string line_and_column(std::string_view source, const char* place);

// Comments are dropped, and so are line ends inside parentheses and brackets.
class Tokens {
 public:
  explicit Tokens(std::string_view source);

  const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(position + ahead, tokens_.size() - 1)];
  }
  const Token& take();
  bool at(Token::Kind kind) const { return peek().kind == kind; }
  bool at(std::string_view text) const { return peek().text == text; }
  bool accept(std::string_view text);
  const Token& expect(std::string_view text);
  const Token& expect(Token::Kind kind, std::string_view what);
  [[noreturn]] void fail_expecting(std::string_view what) const;

  // The next token's bytes, without its quotes and escapes.
  std::string take_string();

  // A statement ends with its line, or before a closing brace.
  bool at_statement_end() const { return at(Token::Kind::line_end) || at(Token::Kind::file_end) || at("}"); }
  void end_statement();
  void skip_line_ends();
  // Moves past the line's end, and past all braces that open before it.
  void skip_statement();

  // Reads items that commas separate, and then `closer`.
  template <class ReadItem>
  void list_until(std::string_view closer, ReadItem read_item) {
    for (skip_line_ends(); !accept(closer); skip_line_ends()) {
      read_item();
      skip_line_ends();
      if (!at(closer) && !accept(",")) fail_expecting(format("`,` or `{}`", closer));
    }
  }

  size_t position = 0;

 private:
  std::vector<Token> tokens_;
};

}  // namespace satura::text
