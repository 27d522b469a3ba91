#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "ir/carried.h"
#include "ir/function.h"
#include "ir/globals.h"
#include "ir/types.h"

namespace satura {

struct EntryPoint {
  uint32_t model = 0;
  FunctionId function;
  std::string name;
  std::vector<Global> interface;
  std::vector<Carried> modes;  // Without the operand that names the function.
};

// Tells a debugger that a source variable holds a value, or lies behind a pointer.
struct Binding {
  bool operator==(const Binding&) const = default;

  Form form;  // DebugValue or DebugDeclare. Its only argument, if it has one, is the instruction that bears
              // it.
  Type type;  // Of that argument.
};

// Where an instruction came from, and what it was called. Never part of a key: it cannot change the code.
struct OriginInfo {
  Form line;   // OpLine or DebugLine.
  Form scope;  // DebugScope.
  Annotations annotations;
  std::vector<Binding> bindings;
};

struct CaseLabelsInfo {
  std::vector<uint64_t> values;  // Zero-extended.
  bool is_default = false;
};

// What the entry points ask of floats of one width. Where they differ, the strictest wins.
struct FloatMode {
  bool flushes_denormals = false;
  bool preserves_denormals = false;
  bool rounds_to_zero = false;
};

// Equal forms have equal handles.
class Forms {
 public:
  const FormInfo& operator[](Form form) const { return forms_[form]; }
  HandleRange<Form> keys() const { return forms_.keys(); }
  Form intern(const FormInfo& info);

 private:
  StableTable<Form, FormInfo> forms_;
  InternTable<Form> interned_;
};

struct Module {
  bool has_capability(uint32_t capability) const;
  // False for 8- and 16-bit types that may only be loaded, stored and widened.
  bool allows_arithmetic(Type type) const;
  FloatMode float_mode(uint32_t bits) const;

  // The zero of any type that has one.
  Global zero(Type type);
  // A numeric constant with the same bits and another sign. Any other global is returned as it is.
  Global retype(Global constant, Type type);

  uint32_t version = 0x10000;
  uint32_t generator = 0;
  std::vector<uint32_t> capabilities;
  std::vector<Carried> preamble;  // Extensions, the memory model, source text and the like, in order.
  std::vector<EntryPoint> entry_points;
  Types types;
  Globals globals;
  Table<FunctionId, Function> functions;
  Forms forms;
  Table<Origin, OriginInfo> origins;
  Table<CaseLabels, CaseLabelsInfo> case_labels;
};

}  // namespace satura
