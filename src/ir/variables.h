// Small questions and changes about a module's variables.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "ir/module.h"

namespace satura {

// From this version of SPIR-V on, an entry point lists every variable that it uses.
constexpr uint32_t kListsAllVariables = 0x10400;

// Empty if there is no name.
std::string name_in(const Annotations& annotations);
void set_name(Annotations& annotations, std::string_view name);

// The first operand of a decoration, such as the location.
std::optional<uint32_t> decoration_number(const Annotations& annotations, uint32_t decoration);
void set_decoration(Annotations& annotations, uint32_t decoration, std::optional<uint32_t> number = {});
// The name and the decorations of a struct's member, as if it were a variable.
Annotations notes_of_member(const TypeInfo& structure, uint32_t member);

// The type without the arrays around it.
Type innermost_element(const Types& types, Type type);
// The same array, or all the same arrays, around another element.
Type array_like(Types& types, Type array, Type element);
Type with_element(Types& types, Type arrays, Type element);
Type array_of(Module& module, Type element, uint32_t length);

// A variable like `model`, and listed where that is, but for its type and its annotations.
Global add_variable_like(Module& module, Global model, Type pointee, Annotations annotations);
// The variable is no longer written out unless code uses it, and no longer is an input or an output. The
// pointers to an input or an output are then for the caller to retype.
void retire_variable(Module& module, Global variable);

// Those that the function or its callees need.
std::set<Global> variables_used_by(const Module& module, FunctionId function, bool counts_dead_code = false);

}  // namespace satura
