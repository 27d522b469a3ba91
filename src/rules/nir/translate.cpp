#include "rules/nir/translate.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "rules/nir/ops.h"

namespace satura {
namespace {

using Kind = PythonValue::Kind;

// These only ask whether a rewrite pays, which the cost model knows.
bool asks_for_profit(std::string_view condition) {
  constexpr auto kQuestions = std::to_array<std::string_view>(
      {"is_used_once", "is_used_more_than_once", "is_used_by_if", "is_not_used_by_if", "is_used_by_non_fsat",
       "is_not_fmul", "is_not_const_and_not_fsign"});
  return std::ranges::count(kQuestions, condition) > 0;
}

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
      if (note_profit(name)) continue;
      const std::optional<std::string_view> predicate = nir_predicate(name);
      if (!predicate) fail<Unsupported>("unknown predicate '{}'", name);
      conditions_.insert(
          format("{}({})", predicate->substr(predicate->starts_with('#') ? 1 : 0), spelling.name));
    }
    return format("{}{}{}{}{}{}", is_pattern && constants_.contains(spelling.name) ? "#" : "", spelling.name,
                  spelling.type.empty() ? "" : "@", spelling.type, spelling.lanes.empty() ? "" : ".",
                  spelling.lanes);
  }

  bool note_profit(std::string_view condition) {
    return asks_for_profit(condition) && (is_exploration_ = true);
  }

  void note_freedoms(const Spelling& op) {
    if (op.is_inexact) freedoms_.insert({"inexact", "ninf", "nnan", "nsz"});
    for (const std::string_view condition : op.conditions) {
      if (condition == "many-comm-expr") continue;
      if (note_profit(condition)) continue;
      if (condition != "nsz" && condition != "nnan" && condition != "ninf" && condition != "contract") {
        fail<Unsupported>("a rule matches values, and cannot ask '{}' of an instruction", condition);
      }
      freedoms_.insert(condition == "contract" ? "inexact" : std::string(condition));
    }
  }

  // `width` and `lanes` are what the op above demands, if anything.
  std::string expression(const PythonValue& value, bool is_pattern, std::string_view width, uint32_t lanes) {
    if (value.kind != Kind::string && value.kind != Kind::tuple) return value.text;
    Spelling spelling = value.kind == Kind::string ? Spelling(value.text) : op_of(value);
    if (!width.empty() && !spelling.type.empty() && spelling.type != width)
      fail<Unsupported>("'{}' must have {} bits here", spelling.name, width);
    if (!width.empty()) spelling.type = width;
    if (value.kind == Kind::tuple) return call(value, spelling, is_pattern, lanes);
    // An op of NIR that needs fewer lanes than its operand has takes the first.
    if (lanes != 0 && spelling.lanes.empty()) {
      if (is_pattern) lanes_.emplace(spelling.name, lanes);
      if (!is_pattern && lanes_[spelling.name] > lanes)
        spelling.lanes = std::string_view("xyzw").substr(0, lanes);
    }
    return variable(spelling, is_pattern);
  }

  static size_t arity_of(std::string_view form) {
    size_t arity = 0;
    while (form.find(format("${}", arity)) != std::string_view::npos) ++arity;
    return arity;
  }

  std::string call(const PythonValue& value, const Spelling& spelling, bool is_pattern, uint32_t lanes) {
    if (is_pattern) note_freedoms(spelling);
    const Is sort = sort_of(value.items[1]);
    has_open_logic_ |= sort == Is::open && (is_logic(spelling.name) || is_equation(spelling.name));
    const std::optional<NirOp> op =
        nir_op(spelling.name, sort == Is::boolean || (sort == Is::open && open_is_boolean_));
    if (!op) fail<Unsupported>("SPIR-V has no op for '{}'", spelling.name);
    const size_t arity = arity_of(op->replacement);
    if (arity + 1 != value.items.size())
      fail<Unsupported>("'{}' takes {} operand{}", spelling.name, arity, arity == 1 ? "" : "s");
    std::string form = is_pattern ? op->pattern : op->replacement;
    if (form.empty() && value.items.back().kind == Kind::number)
      form = nir_field_pattern(spelling.name, value.items.back().text);
    if (form.empty()) fail<Unsupported>("SPIR-V has no op that '{}' could match", spelling.name);

    const std::string_view head = std::string_view(form).substr(0, form.find('('));
    const bool fits_type = spelling.type.empty() || head.ends_with('@') ||
                           head.ends_with(format("@{}", spelling.type)) ||
                           (spelling.type == "bool" && nir_op_gives_boolean(spelling.name));
    if (!fits_type) fail<Unsupported>("'{}' gives no result of the type '{}'", spelling.name, spelling.type);

    if (const size_t family = form.find("_@"); family != std::string::npos)
      families_.insert(form.substr(0, family));
    std::string text;
    for (size_t i = 0; i < form.size(); ++i) {
      if (form[i] == '$') {
        const PythonValue& operand = value.items[form[++i] - '0' + 1];
        const std::string width = form[i + 1] == ':' ? form.substr(i + 2, 2) : "";
        i += width.empty() ? 0 : 3;
        text += expression(operand, is_pattern, width,
                           op->lanes != 0    ? op->lanes
                           : op->is_lanewise ? lanes
                                             : 0);
        // NIR compares a literal's bits, so 0 is also a float.
        if (op->takes_floats && operand.kind == Kind::number && operand.text == "0") text += ".0";
      } else if (form[i] != '@' || form[i + 1] != '(') {
        text += form[i];
      } else if (!spelling.type.empty()) {
        text += format("@{}", spelling.type);
      }
    }
    if (is_pattern && op->lanes != 0) {
      const auto named =
          std::ranges::find(value.items.begin() + 1, value.items.end(), Kind::string, &PythonValue::kind);
      if (named == value.items.end())
        fail<Unsupported>("'{}' needs a variable among its operands", spelling.name);
      conditions_.insert(format("lanes({}) == {}", Spelling(named->text).name, op->lanes));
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
    const std::string pattern = expression(entry_.items[0], true, "", 0);
    const bool is_scalar = nir_op(op_of(entry_.items[0]).name, false).value_or(NirOp()).lanes != 0;
    const std::string replacement = expression(entry_.items[1], false, "", is_scalar ? 1 : 0);
    std::string text;
    for (const std::string_view guard :
         split(entry_.items.size() == 3 ? std::string_view(entry_.items[2].text) : "true", "||")) {
      const std::set<std::string> options = options_in(guard);
      // What a target asks for must not be simplified back.
      const bool is_lowering =
          std::ranges::any_of(options, [](const std::string& option) { return option[0] != '!'; });
      text += format("{}entry: {} => {}{}{}{}",
                     is_exploration_ ? "explore "
                     : is_lowering   ? "lower "
                                     : "",
                     pattern, replacement, joined(" if ", conditions_, " && "),
                     joined(" needs ", freedoms_, ", "), joined(" when ", options, ", "));
      for (const std::string& stem : families_) text += format(" for {0}_ in n{0}, f{0}", stem);
      text += '\n';
    }
    return text;
  }

  const PythonValue& entry_;
  std::map<std::string_view, Is> variables_;
  std::map<const PythonValue*, Is> others_;
  std::map<std::string_view, uint32_t> lanes_;  // Of the variables that a reduction reads.
  std::set<std::string_view> constants_;
  std::set<std::string> conditions_, freedoms_, families_;
  bool has_learnt_ = false, has_open_logic_ = false, open_is_boolean_ = false, is_exploration_ = false;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::vector<std::string> translate_nir(const PythonValue& entry) { return Translation(entry).run(); }

}  // namespace satura
