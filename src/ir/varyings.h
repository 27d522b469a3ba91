// The values that one stage of a pipeline passes to the next, laid out as Vulkan matches them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/module.h"

namespace satura {

// One component of 32 bits. Two stages meet at equal slots.
struct VaryingSlot {
  enum Space : uint32_t { per_vertex, per_patch, first_built_in };  // Each built-in has a space of its own.

  auto operator<=>(const VaryingSlot&) const = default;
  uint32_t location() const { return offset / 4; }
  uint32_t component() const { return offset % 4; }
  bool is_built_in() const { return space >= first_built_in; }

  uint32_t space = per_vertex;
  uint32_t offset = 0;  // Four for each location.
};

using MemberPath = SmallVector<uint32_t, 4>;

// A scalar or a vector: a variable, or a member, element or column of one.
struct Varying {
  VaryingSlot slot_of(uint32_t lane) const { return {slot.space, slot.offset + lane * lane_width}; }

  uint32_t variable = 0;  // Among those of its interface.
  MemberPath path;        // Without the index of the vertex.
  Type type;              // As declared.
  uint32_t lanes = 1, lane_width = 1;
  VaryingSlot slot;
  Annotations decorations;  // Those of the variable and of the members on the path, each as an OpDecorate.
  std::string name;         // Empty if the module gives none.
};

struct VaryingVariable {
  Global global;
  Type per_vertex;               // Its array type, if it has an element for each vertex or primitive.
  uint32_t first = 0, past = 0;  // Its varyings, in the order of its scalars.
};

// The inputs or outputs with a location, and the built-ins that pass from stage to stage.
struct StageInterface {
  // Throws Unsupported if a type has no fixed layout, or if two varyings overlap.
  StageInterface(const Module& module, const EntryPoint& entry, uint32_t storage);

  std::optional<uint32_t> find(Global global) const;
  bool is_built_in(const VaryingVariable& variable) const {
    return varyings[variable.first].slot.is_built_in();
  }

  std::vector<VaryingVariable> variables;
  std::vector<Varying> varyings;
};

// A variable's annotations, and the decorations of its block's members as if they were its own.
Annotations notes_with_members(const Module& module, const GlobalInfo& variable);
// Whether an input or an output with these has an element for each vertex or primitive.
bool is_arrayed(uint32_t model, uint32_t storage, const Annotations& notes);

// Whether an invocation can see or overwrite the outputs of another.
bool shares_outputs(uint32_t model);

// Whether transform feedback captures the output.
bool is_captured(const Varying& output);

}  // namespace satura
