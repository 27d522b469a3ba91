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

enum class Consumers : uint8_t;

struct Module {
  bool has_capability(uint32_t capability) const;
  // False for 8- and 16-bit types that may only be loaded, stored and widened.
  bool allows_arithmetic(Type type) const;
  FloatMode float_mode(uint32_t bits) const;

  // What an instruction may do with any operands. `effects_of` also looks at those.
  Effects declared_effects(const Inst& inst) const;
  // What has been worked out from a function's earlier effects, such as its callers' liveness, is dropped.
  void set_effects(FunctionId function, Effects effects) {
    functions[function].effects = effects;
    ++effects_version;
  }

  // The zero of any type that has one.
  Global zero(Type type);
  // A numeric constant with the same bits and another sign. Any other global is returned as it is.
  Global retype(Global constant, Type type);

  uint32_t version = 0x10000;
  uint32_t generator = 0;
  Consumers consumers{};  // The tools that must still take the output; see consumers.h.
  std::vector<uint32_t> capabilities;
  std::vector<Carried> preamble;  // Extensions, the memory model, source text and the like, in order.
  std::vector<EntryPoint> entry_points;
  Types types;
  Globals globals;
  Table<FunctionId, Function> functions;
  Forms forms;
  Table<Origin, OriginInfo> origins;
  Table<CaseLabels, CaseLabelsInfo> case_labels;
  uint32_t effects_version = 0;
};

inline Effects Module::declared_effects(const Inst& inst) const {
  const Effects overflow = inst.flags.has_any(flag::kNoWrap) ? effect::kTraps : Effects();
  const Effects ordering = inst.flags.has(flag::kOrdered) ? effect::kReads | effect::kWrites : Effects();
  switch (inst.op) {
    case Op::access: return effect::kTraps;
    case Op::load: return effect::kTraps | effect::kReads | ordering;
    case Op::store: return effect::kTraps | effect::kWrites | ordering;
    case Op::call: return effect::kTraps | functions[inst.callee()].effects;
    case Op::carried:
    case Op::halt: return forms[inst.form()].effects | overflow;
    case Op::discard: return effect::kEndsInvocation;
    default: return has(inst.op, kTraps) ? effect::kTraps : is_arithmetic(inst.op) ? overflow : Effects();
  }
}

// Whether the instruction only tells a debugger of a variable.
inline bool is_debug(const Module& module, const Inst& inst) {
  return inst.op == Op::carried && module.forms[inst.form()].effects.has(effect::kDebug);
}

}  // namespace satura
