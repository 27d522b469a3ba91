// Reads what belongs to a whole module: types, constants, globals, functions and carried instructions.
#pragma once

#include <functional>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ir/module.h"
#include "text/inference.h"
#include "text/parse/tokens.h"

namespace satura::text {

// A constant whose type is not known yet: one token for all lanes, or one for each.
struct Literal {
  Numeric natural_type() const;

  std::vector<Token> lanes;
};

class TermParser {
 public:
  TermParser(Tokens& tokens, Module& module) : tokens_(tokens), module_(module) {}

  Tokens& tokens() const { return tokens_; }
  Module& module() const { return module_; }

  void declare(const Token& name, Operand meaning);
  Operand look_up(const Token& name) const;
  FunctionId function();

  Type type();
  // Any type but void.
  Type data_type();
  // What stands after the `=` of a type's declaration. `forward` is the caller's business.
  TypeInfo definition();
  // `ptr<` and the storage class, up to the pointee.
  uint32_t pointer_head();
  Type numeric(Numeric type) { return module_.types.numeric(type.sort, type.bits, type.lanes); }

  bool at_literal(size_t ahead = 0) const;
  Literal literal();
  Global constant(const Literal& literal, Type type);
  // A name, or a constant. A bare one gets the type `context` if there is one.
  Global global(Type context = {});
  // A global of exactly this type.
  Global member(Type type);

  uint32_t word();
  uint32_t enumerant(std::string_view kind);
  uint32_t mask(std::string_view kind);

  bool at_opcode() const;
  // Makes the next argument of an instruction: from the global, or from the next token if there is none.
  using ValueParser = std::function<Operand(Global)>;
  Carried carried(size_t implied = 0, const ValueParser& value = {});
  // An instruction that has no arguments, for a line, a scope or a definition.
  Form debug_form();

  // Reads a list in brackets, if one follows. `special` gets the first look at each item, and says whether
  // it took it. Returns the names and decorations, with the OpName that `name` implies.
  Annotations attributes(std::string_view name, const std::function<bool()>& special = {});

 private:
  Type inline_type();
  Type tuple();
  TypeInfo array();
  Operand id_operand(const ValueParser& value);
  Operand module_operand();
  uint32_t opcode();
  uint32_t literal_operand(const Carried& inst);

  Tokens& tokens_;
  Module& module_;
  std::unordered_map<std::string_view, Operand> names_;
  std::map<std::vector<Type>, Type> tuples_;
  size_t type_depth_ = 0;
};

}  // namespace satura::text
