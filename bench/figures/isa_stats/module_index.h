// Read-only queries on a module: definitions, decorations, names and constant values.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>

#include "isa_stats/module.h"

namespace satura::isa {

struct Scalar {
  enum Kind : uint8_t { Uint, Int, Float };
  Kind kind = Uint;
  uint8_t bytes = 4;
};

struct EntryPoint {
  spv::ExecutionModel model;
  Id function;
  std::string name;
  Words interface;
};

class ModuleIndex {
 public:
  // `module` must outlive the index and stay unchanged.
  explicit ModuleIndex(const Module& module);

  const Module& module() const { return module_; }
  const Inst& def(Id id) const;
  std::string name(Id id) const;
  // The decoration's first literal (0 if it has none), on an id or on a struct member.
  std::optional<uint32_t> decoration(Id id, spv::Decoration which, int member = -1) const;
  bool hasCapability(spv::Capability capability) const;

  Id pointee(Id pointerType) const { return def(pointerType).args.at(1); }
  // The scalar that a scalar, vector, matrix or array type is made of.
  Scalar scalarOf(Id type) const;
  // The value of an integer constant, after specialization.
  uint32_t evaluate(Id constant) const;

  EntryPoint firstEntryPoint() const;
  // The instructions of `function` and of everything it calls.
  std::vector<const Inst*> reachableCode(Id function) const;

 private:
  uint32_t evaluateOperation(const Inst& inst) const;

  const Module& module_;

  std::unordered_map<Id, const Inst*> defs_;
  std::unordered_map<Id, std::string> names_;
  std::map<std::tuple<Id, int, uint32_t>, uint32_t> decorations_;
};

}  // namespace satura::isa
