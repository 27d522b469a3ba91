// The words of a rule file. Line ends are plain space: a rule ends where the next one's name begins.
#pragma once

#include <cstdint>
#include <string_view>

namespace satura {

struct Token {
  enum class Kind : uint8_t { end, word, number, symbol };

  Kind kind = Kind::end;
  std::string_view text;  // Points into the file, which gives its place.
};

class RuleLexer {
 public:
  RuleLexer(std::string_view file_name, std::string_view text);

  const Token& peek() const { return next_; }
  Token take();
  // Takes the next token if it is this word or symbol.
  bool accept(std::string_view text);
  void expect(std::string_view text);

  // Throws InvalidInput with FILE:LINE:COLUMN, the line and a caret.
  [[noreturn]] void fail_at(const Token& token, std::string_view cause) const;

 private:
  void skip_space();
  Token scan();

  std::string_view file_name_, text_;
  size_t position_ = 0;
  Token next_;
};

}  // namespace satura
