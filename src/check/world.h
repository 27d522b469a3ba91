// All that lies outside a function's values: the module's variables, and the effects that others can see.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "check/layout.h"
#include "check/memory.h"
#include "check/trace.h"

namespace satura {

// Where an instruction finds one of its arguments.
struct Argument {
  Type type;
  std::span<const Cell> cells;
};

class World {
 public:
  // Private variables count as inputs and outputs unless the run starts at an entry point.
  World(const Module& module, const Inputs& inputs, bool is_entry_point, Trace& trace);

  const Layout& layout() const { return layout_; }
  Memory& memory() { return memory_; }
  Address address_of(Global variable);

  // The cells of `value` bring their sorts.
  void load(Address place, Type type, std::span<Cell> value);
  void store(Address place, Type type, std::span<const Cell> value);
  // Volatile and coherent accesses are events.
  void load_ordered(Address place, Type type, std::span<Cell> value);
  void store_ordered(Address place, Type type, std::span<const Cell> value);

  // A carried instruction or a halt. False if its behaviour is undefined.
  bool run_carried(Form form, std::span<const Argument> args, std::span<Cell> result);
  // Something that may read and write all memory that it can reach, and give any result.
  void run_effect(const std::string& what, std::span<const Argument> args, std::span<Cell> result,
                  bool sees_outputs = true);
  std::vector<Cell> operands_of(std::span<const Argument> args);
  const std::string& signature(Form form);
  // Adds the last event.
  void finish(const std::string& what, std::span<const Argument> args, bool keeps_outputs);

 private:
  void note_workgroup_reads(const Body& body);
  void number_workgroup_variables();
  std::string label_of(const GlobalInfo& variable) const;
  std::string name_of(Global variable) const;
  Address place_input(Global variable);
  Realm realm_for(const GlobalInfo& variable) const;
  bool points_to_own_memory(const Argument& arg) const;
  std::vector<Cell> pointee_of(const Argument& pointer);

  const Module& module_;
  const Inputs& inputs_;
  bool is_entry_point_;
  Trace& trace_;
  Layout layout_;
  Memory memory_;
  std::map<Global, size_t> workgroup_reads_;  // With the number of each among those of its label.
  std::map<Global, Address> addresses_;
  std::map<Form, std::string> signatures_;
};

}  // namespace satura
