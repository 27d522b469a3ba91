// Writes the body of one random function.
#pragma once

#include <span>
#include <vector>

#include "ir/spirv_names.h"
#include "tests/support/random_program.h"
#include "tests/support/random_values.h"

namespace satura::test {

// What all functions of a program share.
struct ProgramParts {
  Module& module;
  Choices& choices;
  Repertoire repertoire;
  Palette palette;
  Global results, volatile_buffer, open_buffer, texture;  // A skeleton need not have the last three.
  std::vector<Global> variables;
  std::vector<FunctionId> callees;
  // Those among the callees that return from inside nested branches, and those that end the invocation unless
  // their first argument is 1, 2 or 3.
  std::vector<FunctionId> early_returners, killers;
  uint32_t next_slot = 0;
};

// How a function starts.
enum class Opening : uint8_t { plain, returns_early, kills, kills_and_is_long };

class FunctionWriter {
 public:
  FunctionWriter(ProgramParts& program, Function& function, uint32_t statements)
      : program_(program),
        module_(program.module),
        choices_(program.choices),
        function_(function),
        values_(module_, function.body = Body(), choices_, program.palette),
        statements_left_(statements) {}

  void write(Opening opening = Opening::plain);

 private:
  struct Construct {
    Value opener;
    std::vector<Type> results;
    size_t local_count = 0;
    bool is_exited = false;
  };

  bool is_fragment() const { return module_.entry_points[0].model == spv::ExecutionModelFragment; }
  Type i32() const { return program_.palette.numbers[0]; }
  Value number(uint32_t value) { return values_.splat(i32(), value); }

  // random_function.cpp. Those that give a bool say whether control can reach what follows.
  bool statements(uint32_t most);
  bool statement();
  Value address_of(Global variable);
  Value access(Value pointer, Type reached, std::vector<Value> indices);
  Inst memory_access(Op op, Value pointer);
  Value load(Value pointer);
  void store(Value pointer, Value value);
  Value address(bool is_written);
  Value part_of(Value pointer);
  void load();
  void store();
  Value variable(Type type, bool is_set = true);
  Value result_slot(bool is_float);
  void observe(Value number);
  void call();
  void call(FunctionId id, Value first_argument = {});
  Value carry(uint32_t opcode, Type result, const std::vector<Value>& args);
  void carried();
  void needs_neighbours();
  std::vector<Type> some_types();
  std::vector<Value> params(std::span<const Type> types);
  Value open(const Inst& marker, std::span<const Value> args, std::vector<Type> results);
  void close_region();
  void begin_else();
  bool close();
  void exit(Construct& target);
  void return_();
  void terminate();
  void region();
  bool block();
  bool if_();
  bool switch_();
  void exit_unless_below(Value counter, Value bound);
  bool loop();

  // random_idioms.cpp
  bool idiom();
  template <class Then, class Else>
  void branch(Value condition, Then then, Else otherwise);
  template <class Then>
  void branch(Value condition, Then then);
  Value any_input();
  void use_part_of(Value root);
  void fill_table(Value table);
  bool use_copy(Value original);
  void store_lanes();
  void return_early();
  void meet_after_early_return();
  void kill_unless_small(bool is_long);
  void rely_on_killing_call();
  void guard_twice();

  ProgramParts& program_;
  Module& module_;
  Choices& choices_;
  Function& function_;
  RandomValues values_;
  uint32_t statements_left_;
  std::vector<Value> globals_, locals_, results_to_observe_;
  std::vector<Construct> open_;
};

}  // namespace satura::test
