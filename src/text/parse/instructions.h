// Reads the values of one function and the instructions that make them. Constructs are in function.cpp.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "text/parse/terms.h"

namespace satura::text {

// A value where it is defined: `%name: type [attributes]`.
struct Binding {
  Token name;
  Type declared;  // None if the text does not state it.
  Flags flags;
  Annotations annotations;
};

// An operand as written. A bare literal waits for its type.
struct Term {
  Value value;
  Literal literal;
};

class InstructionParser {
 public:
  InstructionParser(TermParser& terms, FunctionId function);

  Binding binding();
  // The list in brackets that follows a binding of its own.
  void binding_attributes(Binding& binding);
  Value add_param(const Binding& binding);

  Term term();
  // Up to the end of the statement or its attributes.
  std::vector<Term> terms();
  // A bare literal gets the type `context` if that is a scalar or vector.
  Value resolve(const Term& term, Type context = {});

  // Anything but a construct and the edges in it. `result` is null if the line binds none.
  void instruction(const Binding* result);
  // Reads the attributes, then adds the instruction.
  Value finish(Inst inst, std::span<const Value> args, const Token& place, const Binding* result = nullptr);
  Value add(Inst inst, std::span<const Value> args, const Token& place, Annotations annotations = {});

  // Reads a `line` or `scope` statement, if one follows.
  bool accept_position();

  const Body& body() const { return body_; }
  // Moves the leaves to the front, since one that stands where it was first used may be out of place.
  // Then runs the verifier.
  void close();

 private:
  void define(const Token& name, Value value);
  Value leaf(Global global);
  bool accept_flag(Flags& flags);
  bool accept_detail(Inst& inst);
  std::vector<Value> resolve_all(const Inst& stated, const std::vector<Term>& terms);
  std::vector<Value> operands(Inst& inst);
  std::vector<Value> swizzle_operands(Inst& inst);
  std::vector<Value> returned(const Token& place);
  std::vector<Value> carried_operands(Inst& inst, const Binding* result);
  Type infer_type(const Inst& inst);

  TermParser& terms_;
  Tokens& tokens_;
  Module& module_;
  FunctionId id_;
  Function& function_;
  Body& body_;
  std::unordered_map<std::string_view, Value> names_;
  std::unordered_map<uint32_t, Value> leaves_;  // By global.
  Table<Value, Token> places_;
  Form line_, scope_;
};

}  // namespace satura::text
