#include "rules/nir/python_literals.h"

namespace satura {
namespace {

constexpr size_t kMostValues = 256;

using Kind = PythonValue::Kind;

// NOLINTBEGIN(misc-no-recursion): the limit on values bounds it.
class LiteralParser {
 public:
  LiteralParser(std::span<const PythonToken> tokens, const PythonNames& names)
      : rest_(tokens), names_(names) {}

  PythonValue run() { return items_until(""); }

 private:
  PythonToken peek() const { return rest_.empty() ? PythonToken() : rest_.front(); }
  PythonToken take() {
    const PythonToken token = peek();
    if (!rest_.empty()) rest_ = rest_.subspan(1);
    return token;
  }
  bool accept(std::string_view text) { return peek().text == text && (take(), true); }

  void count(const PythonValue& counted) {
    if (++values_ > kMostValues) fail<Unsupported>("it is too long");
    for (const PythonValue& item : counted.items) count(item);
  }

  // It is the comma that makes a tuple: `(x)` is just `x`.
  PythonValue items_until(std::string_view closer) {
    PythonValue tuple;
    while (!accept(closer)) {
      PythonValue item = value();
      if (tuple.items.empty() && accept(closer)) return item;
      tuple.items.push_back(std::move(item));
      if (!accept(",") && peek().text != closer)
        fail<Unsupported>("only running it would tell what it holds");
    }
    return tuple;
  }

  PythonValue value() {
    count({});
    if (accept("(")) return items_until(")");
    if (accept("~")) {
      if (!accept("0")) fail<Unsupported>("only running it would tell what '~{}' is", peek().text);
      return {Kind::number, "-1"};
    }
    const std::string sign = accept("-") ? "-" : "";
    const PythonToken token = take();
    if (token.is_number())
      return {Kind::number, sign + (token.text[0] == '.' ? "0" : "") + std::string(token.text)};
    if (!sign.empty()) fail<Unsupported>("only running it would tell what '-{}' is", token.text);
    if (token.text == "True" || token.text == "False")
      return {Kind::boolean, token.text == "True" ? "true" : "false"};
    if (!token.is_string()) return named(token);
    PythonValue string{Kind::string, std::string(token.content())};
    while (peek().is_string()) string.text += take().content();
    return string;
  }

  PythonValue named(const PythonToken& name) {
    const auto known = names_.find(name.text);
    if (known == names_.end() && name.is_name() && name.text.size() == 1)
      return {Kind::string, std::string(name.text)};
    const std::optional<PythonValue> found = known == names_.end() ? std::nullopt : known->second;
    if (!found) fail<Unsupported>("only running it would tell what '{}' is", name.text);
    count(*found);
    return *found;
  }

  std::span<const PythonToken> rest_;
  const PythonNames& names_;
  size_t values_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

PythonValue python_literal(std::span<const PythonToken> tokens, const PythonNames& names) {
  if (tokens.empty()) fail<Unsupported>("it has no value");
  return LiteralParser(tokens, names).run();
}

}  // namespace satura
