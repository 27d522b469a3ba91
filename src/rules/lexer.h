// The words of a rule file. Line ends are plain space: a rule ends where the next one's name begins.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace satura {

struct Token {
  enum class Kind : uint8_t { end, word, number, symbol };

  Kind kind = Kind::end;
  std::string_view text;  // Points into the file, which gives its place.
};

// Its message gives FILE:LINE:COLUMN, the cause, the line and a caret.
struct InvalidRule : InvalidInput {
  InvalidRule(const std::string& message, std::string_view bare_cause)
      : InvalidInput(message), cause(bare_cause) {}

  std::string cause;
};

class RuleSource {
 public:
  RuleSource(std::string_view file_name, std::string_view text);

  std::string_view file_name() const { return file_name_; }
  std::string_view text() const { return text_; }
  // The last one is of kind `end`.
  std::vector<Token> tokens() const;

  // `place` is a part of the text.
  size_t line_of(std::string_view place) const;
  [[noreturn]] void fail_at(std::string_view place, std::string_view cause) const;

 private:
  std::string_view file_name_, text_;
};

// Reads tokens up to the last, which it never passes.
class TokenCursor {
 public:
  explicit TokenCursor(std::span<const Token> tokens) : rest_(tokens) {}

  bool at_end() const { return rest_.size() == 1; }
  const Token& peek() const { return rest_.front(); }
  Token take() {
    const Token token = peek();
    if (!at_end()) rest_ = rest_.subspan(1);
    return token;
  }
  // Takes the next token if it is this word or symbol.
  bool accept(std::string_view text) { return peek().text == text && !at_end() && (take(), true); }
  std::span<const Token> rest() const { return rest_; }

 private:
  std::span<const Token> rest_;
};

}  // namespace satura
