// Braces become markers, and a region that the text leaves open gets the obvious terminator.
#include "text/parse/function.h"

#include <algorithm>
#include <utility>

#include "ir/type_name.h"
#include "text/spelling.h"

namespace satura::text {
namespace {

using Kind = Token::Kind;

class BodyParser {
 public:
  BodyParser(TermParser& terms, FunctionId function)
      : tokens_(terms.tokens()), module_(terms.module()), code_(terms, function), body_(code_.body()) {}

  void parse(const std::vector<Binding>& parameters) {
    for (const Binding& parameter : parameters) code_.add_param(parameter);
    if (!tokens_.at_statement_end()) {
      tokens_.expect("{");
      for (tokens_.skip_line_ends(); !open_.empty() || !tokens_.at("}"); tokens_.skip_line_ends())
        statement();
      terminate(tokens_.take());
    }
    code_.close();
    tokens_.end_statement();
  }

 private:
  struct Construct {
    Op op;
    Value opener;
    std::string_view label;
    std::vector<Binding> results;
    bool is_in_arm = false;  // In the else of an if, or in a case of a switch.
    bool has_exit = false;
  };

  // The params of a loop or case, and their first values.
  struct Entry {
    std::vector<Binding> params;
    std::vector<Value> args;
  };

  void statement() {
    if (tokens_.at("}")) return close_region(tokens_.take());
    if (!open_.empty() && open_.back().op == Op::switch_ && !open_.back().is_in_arm) return open_case();
    if (code_.accept_position()) return tokens_.end_statement();

    std::vector<Binding> results;
    const bool has_attributes = read_results(results);
    const Op op = op_named(tokens_.peek().text).value_or(Op::nop);
    if (has(op, kOpens)) return open_construct(op, std::move(results));
    if (results.size() > 1 || has_attributes) tokens_.fail_expecting("`if`, `loop`, `switch` or `block`");
    if (is_edge_terminator(op) && results.empty()) {
      edge(op);
    } else {
      code_.instruction(results.empty() ? nullptr : results.data());
    }
    state_ = is_terminator(body_[Value(body_.size() - 1)].op) ? State::terminated : State::running;
    tokens_.end_statement();
  }

  // Returns whether any has attributes, which only the results of a construct have before the `=`.
  bool read_results(std::vector<Binding>& results) {
    if (!tokens_.at(Kind::value)) return false;
    bool has_attributes = false;
    do {
      results.push_back(code_.binding());
      has_attributes |= tokens_.at("[");
      code_.binding_attributes(results.back());
    } while (tokens_.accept(","));
    tokens_.expect("=");
    return has_attributes;
  }

  Entry entry() {
    Entry result;
    if (!tokens_.accept("(")) return result;
    tokens_.list_until(")", [&] {
      Binding& param = result.params.emplace_back(code_.binding());
      code_.binding_attributes(param);
      tokens_.expect("=");
      result.args.push_back(code_.resolve(code_.term(), param.declared));
      if (!param.declared) param.declared = body_[result.args.back()].type;
    });
    return result;
  }

  void begin_region(const std::vector<Binding>& params) {
    tokens_.expect("{");
    for (const Binding& param : params) code_.add_param(param);
    state_ = State::running;
  }

  void open_construct(Op op, std::vector<Binding> results) {
    const Token place = tokens_.take();
    const std::string_view label = tokens_.at(Kind::label) ? tokens_.take().text : "";
    Entry start;
    if (op == Op::loop) start = entry();
    if (op == Op::if_ || op == Op::switch_) start.args = {code_.resolve(code_.term())};
    const Inst marker{.op = op, .imm = op == Op::loop ? Inst::detail_imm(Form().index) : 0};
    open_.push_back({op, code_.finish(marker, start.args, place), label, std::move(results)});
    begin_region(start.params);
  }

  void open_case() {
    const Token place = tokens_.expect("case");
    const Type selector = body_[body_[open_.back().opener].arg(0)].type;
    CaseLabelsInfo labels;
    while (!tokens_.at("{") && !tokens_.at("(")) {
      if (tokens_.accept("default")) {
        labels.is_default = true;
      } else {
        const Token& token = tokens_.expect(Kind::number, "a number or `default`");
        const auto label = parse_lane(token.text, Sort::integer, module_.types[selector].bits);
        if (!label)
          fail_at(token, "`{}` is not a value of {}", token.text, describe(module_.types, selector));
        labels.values.push_back(*label);
      }
      if (!tokens_.accept(",")) break;
    }
    const Entry start = entry();
    code_.add({.op = Op::case_, .imm = Inst::detail_imm(module_.case_labels.add(labels).index)}, start.args,
              place);
    open_.back().is_in_arm = true;
    begin_region(start.params);
  }

  void terminate(const Token& brace) {
    if (state_ == State::terminated) return;
    Inst terminator{.op = state_ == State::unreached ? Op::unreachable : Op::return_};
    if (state_ == State::running && !open_.empty()) {
      Construct& construct = open_.back();
      terminator = {.op = construct.op == Op::loop ? Op::repeat : Op::exit, .imm = construct.opener.index};
      construct.has_exit |= terminator.op == Op::exit;
    }
    code_.add(terminator, {}, brace);
    state_ = State::terminated;
  }

  void close_region(const Token& brace) {
    Construct& construct = open_.back();
    if (construct.op != Op::switch_ || construct.is_in_arm) terminate(brace);
    if (construct.op == Op::switch_ && std::exchange(construct.is_in_arm, false)) return;
    if (construct.op == Op::if_ && !std::exchange(construct.is_in_arm, true)) {
      code_.add({.op = Op::else_}, {}, brace);
      if (accept_else()) return begin_region({});
      state_ = State::running;
      terminate(brace);
    }
    code_.add({.op = Op::end}, {}, brace);
    for (const Binding& result : construct.results) code_.add_param(result);
    state_ = construct.has_exit ? State::running : State::unreached;
    open_.pop_back();
    tokens_.end_statement();
  }

  bool accept_else() {
    const size_t resume = tokens_.position;
    tokens_.skip_line_ends();
    if (tokens_.accept("else")) return true;
    tokens_.position = resume;
    return false;
  }

  Construct& target_of(const Token& edge) {
    if (open_.empty()) fail_at(edge, "{} stands outside any construct", edge.text);
    if (!tokens_.at(Kind::label)) return open_.back();
    const Token& label = tokens_.take();
    const auto found = std::ranges::find(open_.rbegin(), open_.rend(), label.text, &Construct::label);
    if (found == open_.rend()) fail_at(label, "no enclosing construct is called {}", label.text);
    return *found;
  }

  void edge(Op op) {
    const Token place = tokens_.take();
    Construct& target = target_of(place);
    const HandleRange<Value> loop_params = body_.params(target.opener);
    std::vector<Value> args;
    for (const Term& term : code_.terms()) {
      const size_t i = args.size();
      if (op == Op::exit && i < target.results.size()) {
        Type& declared = target.results[i].declared;
        args.push_back(code_.resolve(term, declared));
        if (!declared) declared = body_[args.back()].type;
      } else {
        args.push_back(code_.resolve(
            term, op == Op::repeat && i < loop_params.size() ? body_[loop_params[i]].type : Type()));
      }
    }
    target.has_exit |= op == Op::exit;
    code_.finish({.op = op, .imm = target.opener.index}, args, place);
  }

  // Of the current region. It is unreached after a construct that nothing exits.
  enum class State : uint8_t { running, unreached, terminated };

  Tokens& tokens_;
  Module& module_;
  InstructionParser code_;
  const Body& body_;
  std::vector<Construct> open_;
  State state_ = State::running;
};

}  // namespace

std::vector<Binding> parse_signature(TermParser& terms) {
  Tokens& tokens = terms.tokens();
  const std::string_view name = tokens.peek().text;
  const FunctionId id = terms.function();
  Function& function = terms.module().functions[id];
  InstructionParser code(terms, id);

  std::vector<Binding> parameters;
  tokens.expect("(");
  tokens.list_until(")", [&] {
    Binding& parameter = parameters.emplace_back(code.binding());
    if (!parameter.declared) tokens.fail_expecting("`:` and a type");
    code.binding_attributes(parameter);
    function.parameters.push_back(parameter.declared);
  });
  function.result = tokens.accept("->") ? terms.type() : terms.module().types.void_type();
  function.annotations = terms.attributes(name, [&] {
    if (terms.at_opcode()) return false;
    if (tokens.accept("definition")) {
      function.debug_definition = terms.debug_form();
    } else {
      function.control |= terms.mask("FunctionControl");
    }
    return true;
  });
  return parameters;
}

void parse_body(TermParser& terms, FunctionId function, const std::vector<Binding>& parameters) {
  BodyParser(terms, function).parse(parameters);
}

}  // namespace satura::text
