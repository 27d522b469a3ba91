// What all parts of the reader share: the module so far, and what each id stands for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ir/module.h"
#include "spirv/instruction_sets.h"
#include "spirv/read/binary.h"

namespace satura {

struct Definition {
  enum class Kind : uint8_t { absent, pending, type, global, function, label, value, group };

  Kind kind = Kind::absent;
  uint32_t index = 0;  // A handle or a block.
  Type declared;       // The type of a global or value.
  FunctionId owner;    // Of a label or value, or of `leaf`.
  Value leaf;          // The instruction that stands for a global.
  uint32_t first_note = 0, last_note = 0;
};

class ReadContext {
 public:
  ReadContext(const Binary& binary, Module& module);

  Module& module() { return module_; }

  Definition& definition(uint32_t id) {
    if (id >= ids_.size() || ids_[id].kind == Definition::Kind::absent) fail("%{} is not defined", id);
    return ids_[id];
  }
  Definition& define(uint32_t id, Definition::Kind kind, uint32_t index, Type declared = {});
  Type type(uint32_t id) { return Type(expect(id, Definition::Kind::type, "a type")); }
  Global global(uint32_t id) {
    return Global(expect(id, Definition::Kind::global, "declared at module level"));
  }
  FunctionId function(uint32_t id) {
    return FunctionId(expect(id, Definition::Kind::function, "a function"));
  }

  // An operand that names a type, a global or a function.
  Operand module_operand(uint32_t id);
  // For instructions whose ids are all of that kind. It leaves out the first `skip` words.
  Carried carry(const Instruction& inst, size_t skip = 0);
  std::vector<Operand> carry(std::span<const grammar::OperandSpec> specs, std::span<const uint32_t> words);
  // Fails where `carry` would.
  void check_operands(const Instruction& inst);
  ExtendedSet instruction_set(uint32_t id);

  // Names and decorations come before their targets, so they wait here.
  void add_note(const Instruction& inst);
  void apply_group(const Instruction& inst);
  bool has_notes(uint32_t id) const { return ids_[id].first_note != 0; }
  bool is_decorated(uint32_t id) const;
  bool has_decoration(uint32_t id, uint32_t decoration) const;
  // If its only note is a decoration without operands.
  std::optional<uint32_t> sole_decoration(uint32_t id) const;
  Annotations annotations(uint32_t id);

  // Lines and scopes may stand between blocks, where they describe nothing.
  bool is_debug_position(const Instruction& inst);

  // The instruction that an error is about.
  const Instruction* place = nullptr;

 private:
  struct Note {
    const Instruction* inst;
    std::optional<uint32_t> member;  // If a group applied it to one.
    uint32_t next = 0;
    bool is_from_group = false;
  };

  uint32_t expect(uint32_t id, Definition::Kind kind, const char* what) {
    const Definition& found = definition(id);
    if (found.kind != kind) fail_kind(id, what);
    return found.index;
  }
  [[noreturn]] void fail_kind(uint32_t id, const char* what) const;
  void attach(uint32_t id, Note note);

  Module& module_;
  std::vector<Definition> ids_;
  std::vector<Note> notes_{1};  // Zero ends a chain.
  std::optional<std::pair<uint32_t, ExtendedSet>> last_set_;
};

}  // namespace satura
