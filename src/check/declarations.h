// What a module's variables declare to the pipeline, as properties.
#pragma once

#include <set>
#include <string>
#include <utility>

#include "check/program.h"
#include "check/properties.h"

namespace satura::check {

// The original's properties are all that it allows, and the changed module's are all that it needs.
enum class Side : uint8_t { original, changed };

struct StageOutput {
  std::string name;
  bool must_stay = false;  // Even if nothing writes it, since the next stage may declare it.
};

class InterfaceDeclarations {
 public:
  InterfaceDeclarations(const Program& program, Side side);

  // Descriptors, push constants and specialization constants.
  Properties resources();
  // Inputs and outputs.
  Properties stage_interface(const EntryPoint& entry);
  // The variables that reach the next stage, by key.
  std::map<std::string, StageOutput> outputs(const EntryPoint& entry) const;

 private:
  void note_uses(const Body& body);
  bool matters(Global variable) const { return side_ == Side::original || used_.contains(variable); }
  std::string describe_type(Type type);
  void add_descriptor(const Variable& variable, Type type, uint32_t storage, Properties& properties);
  void add_layout(const Variable& variable, Type block, Properties& properties);
  void add_guarantees(const std::string& key, const std::string& name, const std::set<uint32_t>& decorations,
                      Properties& properties) const;
  // Returns whether it asks for shading by sample.
  bool add_stage_variable(Global global, bool is_needed, Properties& properties);

  const Program& program_;
  const Module& module_;
  Side side_;
  Layout layout_;
  std::set<Global> used_;
  std::set<std::pair<Type, uint64_t>> used_members_;
  std::set<Type> used_whole_;
};

}  // namespace satura::check
