// Gives out ids, and declares each type and global when it is first asked for. What nothing asks for is
// never written.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/module.h"
#include "spirv/write/words.h"

namespace satura {

class Declarations {
 public:
  explicit Declarations(Module& module) : module_(module) {}

  uint32_t fresh_id() { return next_id_++; }
  uint32_t bound() const { return next_id_; }

  uint32_t id(Operand operand) {
    if (operand.kind == Operand::Kind::literal) return operand.word;
    const Entry& known = entry(operand);
    return known.state == State::declared ? known.id : declare(operand);
  }
  uint32_t id(Type type) { return id(Operand::of(type)); }
  uint32_t id(Global global) { return id(Operand::of(global)); }
  uint32_t id(FunctionId function) { return id(Operand::of(function)); }
  Ids ids(std::span<const Operand> operands);
  bool is_declared(Operand operand) { return entry(operand).id != 0; }
  uint32_t glsl_set();

  // A name or decoration goes to its section, and a line to `place`, where its target must follow.
  void annotate(uint32_t target, const Carried& note, Words& place);

  // The sections of a module that these fill. `after_functions` holds what names a function.
  Words imports, strings, names, decorations, globals, after_functions;

 private:
  enum class State : uint8_t { absent, in_progress, declared };

  struct Entry {
    uint32_t id = 0;
    State state = State::absent;
    bool is_after_functions = false;
  };

  struct Step {
    enum class Kind : uint8_t { visit, write, complete_pointer } kind;
    Operand node;
  };

  Entry& entry(Operand node) {
    std::vector<Entry>& entries = entries_[static_cast<size_t>(node.kind)];
    if (node.word >= entries.size()) entries.resize(2 * size_t{node.word} + 16);
    return entries[node.word];
  }
  uint32_t reserve(Operand node);
  Ids reserve(std::span<const Operand> operands);
  uint32_t declare(Operand root);
  void visit(Operand node);
  void visit_later(std::span<const Operand> nodes);
  void write(Operand node);

  // The instruction that declares the node, without its result type and id.
  Carried describe(Operand node);
  Carried describe_constant(const GlobalInfo& constant);
  const Annotations& annotations_of(Operand node) const;

  Module& module_;
  std::array<std::vector<Entry>, 4> entries_;  // By the kind of operand.
  uint32_t next_id_ = 1;
  uint32_t glsl_set_ = 0;

  std::vector<Step> steps_;
  std::vector<Carried> descriptions_;  // One for each pending `write` step.
  std::vector<Type> incomplete_pointers_;
  uint32_t types_in_progress_ = 0;
};

}  // namespace satura
