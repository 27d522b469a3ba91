// The execution modes of a module's entry points, in words that do not depend on how they are given.
#pragma once

#include <map>
#include <string>

#include "check/program.h"

namespace satura::check {

class ExecutionModes {
 public:
  explicit ExecutionModes(const Module& module);

  // By mode, its operands: {"execution mode OutputVertices", "3"}. The size of a workgroup is
  // "workgroup size", whether it comes from LocalSize, LocalSizeId or the built-in constant.
  std::map<std::string, std::string> describe(const EntryPoint& entry, Constants& constants) const;

 private:
  const Module& module_;
  std::map<FunctionId, const EntryPoint*> holders_;  // The first entry point of a function holds the modes.
  Global workgroup_size_;
};

}  // namespace satura::check
