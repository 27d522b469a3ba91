#include "rules/nir/translate.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "rules/nir/ops.h"

namespace satura {
namespace {

using Kind = PythonValue::Kind;

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + separator.size()) {
    end = text.find(separator, start);
    std::string_view part = text.substr(start, end - start);
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    parts.push_back(part.substr(0, part.find_last_not_of(' ') + 1));
  }
  return parts;
}

bool is_word(std::string_view text) {
  return text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") ==
         std::string_view::npos;
}

// `~op@32(condition)` or `#variable@32(condition).xy`.
struct Spelling {
  explicit Spelling(std::string_view text) {
    const std::string_view whole = text;
    const auto take_until = [&](std::string_view stops) {
      const std::string_view part = text.substr(0, text.find_first_of(stops));
      text.remove_prefix(part.size());
      return part;
    };
    const auto accept = [&](char c) { return text.starts_with(c) && (text.remove_prefix(1), true); };
    is_inexact = accept('~');
    if (accept('!')) fail<Unsupported>("a replacement cannot be marked exact, as in '{}'", whole);
    is_constant = accept('#');
    name = take_until("@(.");
    if (accept('@')) type = take_until("(.");
    if (accept('(')) conditions = split(take_until(")"), ",");
    accept(')');
    if (accept('.')) lanes = take_until("");
    if (name.empty() || !text.empty() || !is_word(name) || !is_word(type) || !is_word(lanes))
      fail<Unsupported>("cannot read '{}'", whole);
    if (type == "1") type = "bool";
    if (type.starts_with("uint")) type.remove_prefix(1);
  }

  bool is_inexact = false, is_constant = false;
  std::string_view name, type, lanes;
  std::vector<std::string_view> conditions;
};

// NOLINTBEGIN(misc-no-recursion): the parser has bounded the entry.
class Translation {
 public:
  explicit Translation(const PythonValue& entry) : entry_(entry) {
    if (entry.items.size() < 2 || entry.items.size() > 3) fail<Unsupported>("a rule has two or three items");
    if (entry.items[0].kind != Kind::tuple) fail<Unsupported>("a pattern must start with an op");
    do {
      has_learnt_ = false;
      learn(entry.items[0]);
      learn(entry.items[1]);
      unite(sort_of(entry.items[0]), sort_of(entry.items[1]));
    } while (has_learnt_);
  }

  std::vector<std::string> run() {
    std::vector<std::string> texts = {rules()};
    if (!has_open_logic_) return texts;
    open_is_boolean_ = true;
    texts.push_back(rules());
    return texts;
  }

 private:
  enum class Is : uint8_t { open, boolean, number };

  static Spelling op_of(const PythonValue& call) {
    if (call.items.size() < 2 || call.items[0].kind != Kind::string)
      fail<Unsupported>("a tuple must hold an op and its operands");
    Spelling op(call.items[0].text);
    if (op.is_constant || !op.lanes.empty())
      fail<Unsupported>("cannot read '{}' as an op", call.items[0].text);
    return op;
  }
  static bool is_logic(std::string_view op) {
    return op == "iand" || op == "ior" || op == "ixor" || op == "inot";
  }
  static bool is_equation(std::string_view op) { return op == "ieq" || op == "ine"; }

  Is& sort_of(const PythonValue& value) {
    return value.kind == Kind::string ? variables_[Spelling(value.text).name] : others_[&value];
  }
  void settle(Is& sort, Is known) {
    if (sort != Is::open || known == Is::open) return;
    sort = known;
    has_learnt_ = true;
  }
  void unite(Is& a, Is& b) {
    settle(a, b);
    settle(b, a);
  }

  // Tells booleans from numbers.
  void learn(const PythonValue& value) {
    Is& sort = sort_of(value);
    if (value.kind == Kind::number || value.kind == Kind::boolean)
      return settle(sort, value.kind == Kind::number ? Is::number : Is::boolean);
    const Spelling spelling = value.kind == Kind::string ? Spelling(value.text) : op_of(value);
    if (!spelling.type.empty()) settle(sort, spelling.type == "bool" ? Is::boolean : Is::number);
    if (value.kind == Kind::string) {
      const auto needs_constant = [](std::string_view name) {
        return nir_predicate(name).value_or("").starts_with('#');
      };
      if (spelling.is_constant || std::ranges::any_of(spelling.conditions, needs_constant))
        constants_.insert(spelling.name);
      return;
    }
    const std::string_view op = spelling.name;
    for (size_t i = 1; i < value.items.size(); ++i) {
      learn(value.items[i]);
      Is& operand = sort_of(value.items[i]);
      if (is_logic(op) || (op == "bcsel" && i > 1)) {
        unite(sort, operand);
      } else if (is_equation(op)) {
        unite(operand, sort_of(value.items.back()));
      } else {
        settle(operand, op == "bcsel" || op.starts_with("b2") ? Is::boolean : Is::number);
      }
    }
    if (!is_logic(op) && op != "bcsel") settle(sort, nir_op_gives_boolean(op) ? Is::boolean : Is::number);
  }

  // The rule language would take these for a literal or for a member of a family.
  static bool is_reserved(std::string_view name) {
    constexpr std::array<std::string_view, 5> kLiterals = {"inf", "true", "false", "True", "False"};
    return (name[0] >= '0' && name[0] <= '9') || name.ends_with('_') ||
           std::ranges::count(kLiterals, name) > 0;
  }

  std::string variable(const Spelling& spelling, bool is_pattern) {
    if (spelling.is_inexact) fail<Unsupported>("'~' marks an op, and '{}' is a variable", spelling.name);
    if (is_reserved(spelling.name)) fail<Unsupported>("'{}' cannot name a variable", spelling.name);
    for (const std::string_view name : spelling.conditions) {
      const std::optional<std::string_view> predicate = nir_predicate(name);
      if (!predicate) fail<Unsupported>("unknown predicate '{}'", name);
      conditions_.insert(
          format("{}({})", predicate->substr(predicate->starts_with('#') ? 1 : 0), spelling.name));
    }
    return format("{}{}{}{}{}{}", is_pattern && constants_.contains(spelling.name) ? "#" : "", spelling.name,
                  spelling.type.empty() ? "" : "@", spelling.type, spelling.lanes.empty() ? "" : ".",
                  spelling.lanes);
  }

  void note_freedoms(const Spelling& op) {
    if (op.is_inexact) freedoms_.insert({"inexact", "ninf", "nnan", "nsz"});
    for (const std::string_view condition : op.conditions) {
      if (condition == "many-comm-expr") continue;
      if (condition != "nsz" && condition != "nnan" && condition != "ninf" && condition != "contract") {
        fail<Unsupported>("a rule matches values, and cannot ask '{}' of an instruction", condition);
      }
      freedoms_.insert(condition == "contract" ? "inexact" : std::string(condition));
    }
  }

  std::string expression(const PythonValue& value, bool is_pattern) {
    if (value.kind == Kind::string) return variable(Spelling(value.text), is_pattern);
    if (value.kind != Kind::tuple) return value.text;

    const Spelling spelling = op_of(value);
    if (is_pattern) note_freedoms(spelling);
    const Is sort = sort_of(value.items[1]);
    has_open_logic_ |= sort == Is::open && (is_logic(spelling.name) || is_equation(spelling.name));
    const std::optional<NirOp> op =
        nir_op(spelling.name, sort == Is::boolean || (sort == Is::open && open_is_boolean_));
    if (!op) fail<Unsupported>("SPIR-V has no op for '{}'", spelling.name);
    const std::string& form = is_pattern ? op->pattern : op->replacement;
    if (form.empty()) fail<Unsupported>("SPIR-V has no op that '{}' could match", spelling.name);
    const size_t arity = std::ranges::count(form, '$');
    if (arity + 1 != value.items.size())
      fail<Unsupported>("'{}' takes {} operand{}", spelling.name, arity, arity == 1 ? "" : "s");

    const bool fits_type = spelling.type.empty() || form.find("@(") != std::string::npos ||
                           form.find(format("@{}(", spelling.type)) != std::string::npos ||
                           (spelling.type == "bool" && nir_op_gives_boolean(spelling.name));
    if (!fits_type) fail<Unsupported>("'{}' gives no result of the type '{}'", spelling.name, spelling.type);

    if (const size_t family = form.find("_@"); family != std::string::npos)
      families_.insert(form.substr(0, family));
    std::string text;
    for (size_t i = 0; i < form.size(); ++i) {
      if (form[i] == '$') {
        text += expression(value.items[form[++i] - '0' + 1], is_pattern);
      } else if (form[i] != '@' || form[i + 1] != '(') {
        text += form[i];
      } else if (!spelling.type.empty()) {
        text += format("@{}", spelling.type);
      }
    }
    if (is_pattern && !op->condition.empty()) {
      const auto named =
          std::ranges::find(value.items.begin() + 1, value.items.end(), Kind::string, &PythonValue::kind);
      if (named == value.items.end())
        fail<Unsupported>("'{}' needs a variable among its operands", spelling.name);
      conditions_.insert(
          std::string(op->condition).replace(op->condition.find("$0"), 2, Spelling(named->text).name));
    }
    return text;
  }

  static std::string joined(std::string_view head, const std::set<std::string>& parts,
                            std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) text += format("{}{}", text.empty() ? head : separator, part);
    return text;
  }

  // `options->a && !options->b`
  static std::set<std::string> options_in(std::string_view conjunction) {
    constexpr std::string_view kPrefix = "options->";
    std::set<std::string> options;
    for (const std::string_view part : split(conjunction, "&&")) {
      if (part == "true") continue;
      const std::string_view test = part.substr(part.starts_with('!') ? 1 : 0);
      if (!test.starts_with(kPrefix) || !is_word(test.substr(kPrefix.size())))
        fail<Unsupported>("'{}' is not a plain option", part);
      options.insert(format("{}{}", part.starts_with('!') ? "!" : "", test.substr(kPrefix.size())));
    }
    return options;
  }

  std::string rules() {
    const std::string pattern = expression(entry_.items[0], true);
    const std::string replacement = expression(entry_.items[1], false);
    std::string text;
    for (const std::string_view guard :
         split(entry_.items.size() == 3 ? std::string_view(entry_.items[2].text) : "true", "||")) {
      const std::set<std::string> options = options_in(guard);
      // What a target asks for must not be simplified back.
      const bool is_lowering =
          std::ranges::any_of(options, [](const std::string& option) { return option[0] != '!'; });
      text += format("{}entry: {} => {}{}{}{}", is_lowering ? "lower " : "", pattern, replacement,
                     joined(" if ", conditions_, " && "), joined(" needs ", freedoms_, ", "),
                     joined(" when ", options, ", "));
      for (const std::string& stem : families_) text += format(" for {0}_ in n{0}, f{0}", stem);
      text += '\n';
    }
    return text;
  }

  const PythonValue& entry_;
  std::map<std::string_view, Is> variables_;
  std::map<const PythonValue*, Is> others_;
  std::set<std::string_view> constants_;
  std::set<std::string> conditions_, freedoms_, families_;
  bool has_learnt_ = false, has_open_logic_ = false, open_is_boolean_ = false;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::vector<std::string> translate_nir(const PythonValue& entry) { return Translation(entry).run(); }

}  // namespace satura
