#include "rules/nir/python.h"

#include <algorithm>
#include <list>
#include <utility>

namespace satura {
namespace {

bool is_one_of(const PythonToken& token, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, token.text) != words.end();
}

bool is_assignment(const PythonToken& token) {
  return is_one_of(token, {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="});
}

// Follows the indentation, to tell which statements certainly run.
class Blocks {
 public:
  bool certainly_runs(const PythonStatement& statement) {
    const std::vector<PythonToken>& tokens = statement.tokens;
    while (!statement.follows_semicolon && !indents_.empty() && indents_.back() >= statement.indent)
      indents_.pop_back();
    certain_ = std::min(certain_, indents_.size());

    const bool opens_block = tokens[tokens.size() - 2].text == ":" ||
                             is_one_of(tokens[0], {"if", "elif", "else", "for", "while", "def", "class",
                                                   "try", "except", "finally", "with", "async"});
    if (opens_block) {
      if (certain_ == indents_.size() && loops_over_literal(tokens)) ++certain_;
      indents_.push_back(statement.indent);
    }
    if (std::ranges::any_of(tokens, [](const PythonToken& t) { return is_one_of(t, {"break", "continue"}); }))
      certain_ = 0;
    return certain_ == indents_.size();
  }

 private:
  // Such as `for size in [8, 16]:`, whose body runs at least once.
  static bool loops_over_literal(std::span<const PythonToken> tokens) {
    const auto in = std::ranges::find(tokens, "in", &PythonToken::text);
    if (tokens[0].text != "for" || in == tokens.end() || !in[1].opens()) return false;
    const std::span<const PythonToken> items(in + 2, tokens.begin() + static_cast<ptrdiff_t>(in[1].last));
    const bool is_sequence = in[1].text == "[" || std::ranges::count(items, ",", &PythonToken::text) > 0;
    return is_sequence && !items.empty() && tokens[in[1].last + 1].text == ":" &&
           std::ranges::none_of(items, [](const PythonToken& t) {
             return is_one_of(t, {"for", "if", "*"});
           });
  }

  std::vector<size_t> indents_;  // Of the heads of the open blocks.
  size_t certain_ = 0;           // How many of those, from the outermost, certainly run.
};

// What stands in a list. Whether it is worth a report depends on what else does.
struct Item {
  enum class Kind : uint8_t {
    rule,        // A tuple that starts with a tuple.
    data,        // Any other literal.
    expression,  // As `f(x)` in `[f(x)]`.
    sequence,    // As `f(x)` in `rules += f(x)`.
  };

  Kind kind = Kind::rule;
  PythonEntry entry;
};

struct List {
  std::list<size_t> items;
  size_t faulted = 0;  // How many of the first items are known to have an obstacle.
  bool is_list = false;
};

// As `for op in ['flt', 'fge']:`.
struct Loop {
  size_t indent = 0;
  std::string_view name;
  std::vector<PythonValue> values;
};

class Scanner {
 public:
  std::vector<PythonEntry> run(const std::vector<PythonStatement>& statements) {
    Blocks blocks;
    for (const PythonStatement& statement : statements) {
      tokens_ = statement.tokens;
      runs_ = blocks.certainly_runs(statement);
      if (!statement.follows_semicolon)
        std::erase_if(loops_, [&](const Loop& loop) { return loop.indent >= statement.indent; });
      scan_statement();
      note_loop(statement.indent);
    }
    for (auto& [name, list] : lists_) close(list);
    std::ranges::sort(entries_);
    std::vector<PythonEntry> entries;
    entries.reserve(entries_.size());
    for (const size_t item : entries_) entries.push_back(std::move(items_[item].entry));
    return entries;
  }

 private:
  std::string_view text(size_t at) const { return at < tokens_.size() ? tokens_[at].text : ""; }
  size_t end() const { return tokens_.size() - 1; }
  // The next token that is not inside the brackets of this one.
  size_t after(size_t at) const { return tokens_[at].last + 1; }
  // Whether the bracket belongs to what precedes it, as in `f(x)` and `x[i]`.
  bool is_postfix(size_t at) const {
    return at > 0 && (is_one_of(tokens_[at - 1], {")", "]"}) ||
                      (tokens_[at - 1].is_name() &&
                       !is_one_of(tokens_[at - 1], {"in", "if", "else", "and", "or", "return", "yield"})));
  }

  void scan_statement() {
    size_t sign = 0;  // Of the last assignment.
    for (size_t at = 0; at < end(); at = after(at)) sign = is_assignment(tokens_[at]) ? at : sign;
    const auto call = std::ranges::find_if(tokens_, [](const PythonToken& t) {
      return is_one_of(t, {"append", "extend", "insert"});
    });
    const auto method = static_cast<size_t>(call - tokens_.begin());
    const bool adds_by_call = method >= 2 && text(method - 1) == "." && text(method + 1) == "(";
    is_assigned_ = sign > 0;

    forget_bound_names();
    List added;
    const bool is_certain = scan_expression(sign > 0 ? sign + 1 : 0, added);
    if (sign > 0) {
      assign(sign, added, is_certain);
    } else if (adds_by_call) {
      if (text(method) == "extend") add_terms(method + 2, tokens_[method + 1].last, added, is_certain, true);
      added.is_list = true;
      move_items(added, lists_[text(method - 2)]);
    } else {
      close(added);
    }
    note_removals(sign);
  }

  // Those of `for a, b in`, `import a` and `as a`.
  void forget_bound_names() {
    bool binds = false;
    for (const PythonToken& token : tokens_) {
      binds = is_one_of(token, {"for", "import", "as"}) || (binds && !is_one_of(token, {"in", ":"}));
      if (binds && token.is_name()) bind(token.text, std::nullopt);
    }
  }

  void bind(std::string_view name, std::optional<PythonValue> value) {
    names_[name] = std::move(value);
    std::erase_if(loops_, [&](const Loop& loop) { return loop.name == name; });
  }

  void note_loop(size_t indent) {
    if (!runs_ || text(0) != "for" || text(2) != "in" || !tokens_[3].opens()) return;
    try {
      const PythonValue all = python_literal(tokens_.subspan(4, tokens_[3].last - 4), names_);
      const bool is_single = after(4) == tokens_[3].last;
      if (is_single || !all.items.empty())
        loops_.push_back({indent, text(1), is_single ? std::vector{all} : all.items});
    } catch (const Unsupported&) {
      bind(text(1), std::nullopt);
    }
  }

  // One for each trip of the loops whose variables the tokens read.
  std::vector<PythonValue> values_of(std::span<const PythonToken> tokens) const {
    constexpr size_t kMostTrips = 256;
    std::vector<const Loop*> read;
    size_t trips = 1;
    for (const Loop& loop : loops_) {
      if (std::ranges::count(tokens, loop.name, &PythonToken::text) == 0) continue;
      read.push_back(&loop);
      if ((trips *= loop.values.size()) > kMostTrips)
        fail<Unsupported>("its loops make more than {} entries", kMostTrips);
    }
    if (read.empty()) return {python_literal(tokens, names_)};
    std::vector<PythonValue> values;
    PythonNames names;
    for (const PythonToken& token : tokens) {
      if (const auto known = names_.find(token.text); known != names_.end()) names.insert(*known);
    }
    for (size_t trip = 0; trip < trips; ++trip) {
      size_t rest = trip;
      for (const Loop* loop : read)
        names[loop->name] =
            loop->values[std::exchange(rest, rest / loop->values.size()) % loop->values.size()];
      values.push_back(python_literal(tokens, names));
    }
    return values;
  }

  // Takes the items of each list that is written out. Returns whether the statement certainly uses them all.
  bool scan_expression(size_t first, List& added) {
    bool is_certain = runs_;
    size_t call_end = 0;
    for (size_t at = first; at < end(); ++at) {
      if (is_one_of(tokens_[at], {"if", "for", "lambda", "and", "or"}) && (at > 0 || text(at) != "for"))
        is_certain = false;
      if (!tokens_[at].opens()) continue;
      // What a loop runs over is data. If it adds that to a list, the addition is reported.
      if (text(at - 1) == "in") {
        at = tokens_[at].last;
      } else if (holds_items(at)) {
        // A function may return anything, and an index or a slice picks some.
        is_certain &=
            at >= call_end && text(at - 1) != "insert" && is_one_of(tokens_[after(at)], {"", ")", ",", "+"});
        add_items(at, added);
        at = tokens_[at].last;
      } else if (text(at) == "{" || (is_postfix(at) && keeps_result(at))) {
        call_end = std::max(call_end, tokens_[at].last);
      }
    }
    if (!is_certain) fault(added, "only running it would tell whether it is added");
    return is_certain;
  }

  // Whether the result of a call goes to a list, and not its arguments: `rules.extend(some([entry]))`. In
  // `print(Pass("name", [entry]))` the entry itself is used.
  bool keeps_result(size_t bracket) const { return is_assigned_ || (text(2) == "extend" && bracket > 3); }

  bool holds_items(size_t bracket) const {
    if (is_postfix(bracket))
      return text(bracket) == "(" && is_one_of(tokens_[bracket - 1], {"append", "insert"});
    // An entry starts with two brackets, so a third is a tuple of entries.
    return text(bracket) == "[" ||
           (text(bracket) == "(" && text(bracket + 1) == "(" && text(bracket + 2) == "(");
  }

  void add_items(size_t bracket, List& list) {
    list.is_list = true;
    const size_t closer = tokens_[bracket].last;
    for (size_t first = bracket + 1, past = first; first < closer; first = ++past) {
      bool is_comprehension = false;
      for (; past < closer && (text(past) != "," || is_comprehension); past = after(past))
        is_comprehension |= text(past) == "for";
      const bool is_position = text(bracket - 1) == "insert" && first == bracket + 1;
      if (!is_position) add(list, item(first, past));
    }
  }

  Item item(size_t first, size_t past) const {
    Item found{.entry = {.line = tokens_[first].line}};
    try {
      found.entry.tuples = values_of(tokens_.subspan(first, past - first));
      const std::vector<PythonValue>& parts = found.entry.tuples[0].items;
      if (parts.empty() || parts[0].kind != PythonValue::Kind::tuple) found.kind = Item::Kind::data;
    } catch (const Unsupported& error) {
      found.entry.obstacle = error.what();
      const PythonToken& head = tokens_[text(first) == "(" ? first + 1 : first];
      if (head.text != "(")
        found.kind = head.is_string() || head.is_number() ? Item::Kind::data : Item::Kind::expression;
    }
    return found;
  }

  void add(List& list, Item item) {
    list.items.push_back(items_.size());
    items_.push_back(std::move(item));
  }

  // Takes what a sum such as `early + [entry] + make()` has besides the lists that are written out. The
  // entries of a named list move to the sum, so that they share its fate.
  void add_terms(size_t first, size_t past, List& added, bool is_certain, bool is_addition) {
    for (size_t start = first, stop = first; start < past; start = ++stop) {
      while (stop < past && text(stop) != "+") stop = after(stop);
      if (tokens_[start].opens() && holds_items(start)) continue;
      const auto named = stop == start + 1 ? lists_.find(text(start)) : lists_.end();
      if (named != lists_.end() && named->second.is_list && is_certain) {
        move_items(named->second, added);
        continue;
      }
      const size_t line = tokens_[start].line;
      for (size_t at = start; at < stop; ++at) {
        const auto used = lists_.find(text(at));
        const bool is_source = is_addition || at == start || text(at) == text(0);
        if (used != lists_.end() && is_source && text(at - 1) != ".")
          fault(used->second,
                format("only running it would tell whether line {} takes it from its list", line));
      }
      add(added,
          {Item::Kind::sequence, {.line = line, .obstacle = "only running it would tell what is added"}});
    }
  }

  void assign(size_t sign, List& added, bool is_certain) {
    // The name may follow the head of a block, or have a type, as in `rules: list = []`.
    const std::string_view name = text(1) == ":" && runs_ ? text(0) : text(sign - 1);
    const bool is_addition = text(sign) == "+=";
    // `rules = rules + more` is an addition too.
    const bool extends = text(sign + 1) == name && text(sign + 2) == "+";
    add_terms(sign + (extends ? 3 : 1), end(), added, is_certain, is_addition || extends);
    List& list = lists_[name];
    if (!is_addition && !extends) {
      fault(list, format("line {} replaces its list", tokens_[sign].line));
      close(list);
    }
    move_items(added, list);
    bind_literals(sign);
  }

  // As in `a = 'a'` and `a, b = 'a', 'b'`.
  void bind_literals(size_t sign) {
    std::vector<std::string_view> targets;
    bool is_plain = runs_ && text(sign) == "=";
    for (size_t at = 0; at < sign; ++at) {
      if (tokens_[at].is_name()) targets.push_back(text(at));
      is_plain &= at % 2 == 0 ? tokens_[at].is_name() : text(at) == ",";
    }
    std::vector<PythonValue> values;
    try {
      if (is_plain) values = {python_literal(tokens_.subspan(sign + 1, end() - sign - 1), names_)};
      if (is_plain && sign > 1) values = std::vector(values[0].items);
    } catch (const Unsupported&) {
      values.clear();
    }
    for (size_t i = 0; i < targets.size(); ++i)
      bind(targets[i], values.size() == targets.size() ? std::optional(values[i]) : std::nullopt);
  }

  // As in `rules.pop()`, `del rules[0]` and `rules[1:] = []`.
  void note_removals(size_t sign) {
    bool deletes = false;
    for (size_t at = 0; at < end(); ++at) {
      deletes |= text(at) == "del";
      const auto list = lists_.find(text(at));
      if (list == lists_.end()) continue;
      const bool is_edited = text(at + 1) == "." ? is_one_of(tokens_[at + 2], {"pop", "remove", "clear"})
                                                 : text(at + 1) == "[" && after(at + 1) == sign;
      if (deletes || is_edited)
        fault(list->second,
              format("only running it would tell whether line {} removes it", tokens_[at].line));
    }
  }

  static void move_items(List& from, List& to) {
    if (&from == &to) return;
    to.items.splice(to.items.end(), from.items);
    to.is_list |= from.is_list;
    from.faulted = 0;
  }

  // Gives an obstacle to the items that have none.
  void fault(List& list, const std::string& obstacle) {
    for (auto item = list.items.rbegin(); list.faulted < list.items.size(); ++item, ++list.faulted) {
      if (items_[*item].entry.obstacle.empty()) items_[*item].entry.obstacle = obstacle;
    }
  }

  // Nothing more joins the list. Unless it plainly holds other data, its items are entries.
  void close(List& list) {
    const auto holds = [&](Item::Kind kind) {
      return std::ranges::any_of(list.items, [&](size_t item) { return items_[item].kind == kind; });
    };
    if (holds(Item::Kind::rule) || (list.is_list && !holds(Item::Kind::data)))
      entries_.insert(entries_.end(), list.items.begin(), list.items.end());
    list = {};
  }

  // Of the statement at hand.
  std::span<const PythonToken> tokens_;
  bool runs_ = true, is_assigned_ = false;

  PythonNames names_;
  std::vector<Loop> loops_;
  std::map<std::string_view, List> lists_;
  std::vector<Item> items_;
  std::vector<size_t> entries_;
};

}  // namespace

std::vector<PythonEntry> python_entries(const RuleSource& source) {
  return Scanner().run(python_statements(source));
}

}  // namespace satura
