// Spells what belongs to a whole module: types, constants, globals, functions and carried instructions.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ir/module.h"
#include "text/inference.h"

namespace satura::text {

using Words = std::vector<std::string>;

std::string join(const Words& words, std::string_view separator = ", ");
// ` [a, b]`, or nothing.
std::string bracketed(const Words& attributes);
std::string quoted(std::string_view text);
// A mask's enumerants are joined by `|`.
std::string enumerant_text(std::string_view kind, uint32_t value);
std::string mask_text(std::string_view kind, uint32_t mask);

// Hands out names that follow OpName where there is one, and never repeat.
class NamePool {
 public:
  explicit NamePool(char sigil) : sigil_(sigil) {}
  std::string make(const Annotations& annotations);

 private:
  char sigil_;
  uint32_t next_number_ = 0;
  std::unordered_map<std::string, uint32_t> uses_;
};

class TermPrinter {
 public:
  explicit TermPrinter(const Module& module);

  const Module& module() const { return module_; }

  std::string type(Type type) const { return type_texts_.contains(type) ? type_texts_[type] : "?"; }
  // What stands after the `=` of a type's declaration.
  std::string definition(Type defined) const;
  bool is_tuple(Type type) const { return type_texts_[type].starts_with('('); }
  // Empty for what needs no declaration.
  const std::string& name(Type type) const { return type_names_[type]; }
  const std::string& name(Global global) const { return global_names_[global]; }
  std::string name(FunctionId function) const;

  // A constant without its type; the name of any other global.
  std::string bare(Global global) const;
  // A constant with the type `as`; the name of any other global.
  std::string typed(Global global, Type as) const;
  // The type that `bare` reads back as if nothing else decides. No sort if it must not stand bare.
  Numeric natural_type(Global global) const;
  // Bare if it is a scalar that needs no type.
  std::string operand(Global global, Type as) const;

  // Spells the next argument of an instruction, given its declared type.
  using ValuePrinter = std::function<std::string(Type)>;
  std::string carried(const Carried& inst, size_t implied = 0, const ValuePrinter& value = {}) const;
  // Leaves out the OpName that `name` implies.
  void add_annotations(Words& attributes, const Annotations& annotations, std::string_view name) const;

 private:
  void name_types();
  std::string members(const TypeInfo& info) const;
  std::string literal(const Carried& inst, size_t position) const;

  const Module& module_;
  Table<Type, std::string> type_names_, type_texts_;
  Table<Global, std::string> global_names_;
  Table<FunctionId, std::string> function_names_;
};

}  // namespace satura::text
