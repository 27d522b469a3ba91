// Symbolic execution of one entry point, with every instruction where it stands. Calls are inlined, and both
// arms of a branch are run and joined.
//
// The changed module goes first. The original then makes its open choices, such as the value of what is
// undefined, to suit it.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "check/program.h"
#include "ir/regions.h"
#include "refine/arithmetic.h"
#include "refine/workspace.h"

namespace satura::refine {

struct Output {
  std::string name;
  Lane lane;
  bool is_invariant = false;
};

// All that others can see of an invocation.
struct Behaviour {
  Cond ends = kNever;  // Anywhere else it has undefined behaviour, or a loop without an exit.
  Lane world;          // A token for its effects, in order, with the memory that each sees.
  std::map<std::string, Output> outputs;  // By a key that is the same in any module.
  Hazards hazards;
};

enum class Side : uint8_t { changed, original };

class Executor {
 public:
  Executor(Workspace& workspace, const check::Program& program, Side side);

  // Throws NoProof. The original's run pairs off the loops of the changed module.
  Behaviour run(const EntryPoint& entry);
  // Why a variable of a loop was left without a partner, if one was.
  const std::string& loop_obstacle() const { return loop_obstacle_; }

 private:
  // An index that is not constant, into a variable that is held in cells.
  struct Step {
    Term index;
    uint64_t stride = 0, count = 0;
  };
  struct Pointer {
    Type pointee;
    check::MatrixLayout matrix;
    // Either cells, from `slot` on, or a place. `slot` then holds the state of its memory, if that can
    // change.
    std::optional<Slot> slot;
    std::vector<Step> steps;
    Place place;
    Term vector_start;        // The offset of the vector that it points into.
    bool is_bounded = false;  // By the end of a buffer, which no runtime array's length has vouched for yet.
    bool is_bound = false;    // To a descriptor or an address, which may be invalid.
    bool is_whole_local = false;  // Of a specialized size. Its value is the state of its memory.
    bool is_relaxed = false, is_writable = true, is_unseen = false;
  };
  struct Datum {
    LaneList lanes;
    Pointer pointer;
    Term descriptor;  // The index that picks it, if that is not constant.
    Cond guard;       // Under which it was computed.
  };
  struct Path {
    Cond guard = kAlways;
    bool has_reconverged = true;
    // The first holds the world, the buffers and the workgroup variables. Then come variables and loops'
    // params.
    std::vector<std::shared_ptr<LaneList>> objects;
  };
  struct Edge {
    Op op = Op::exit;  // `halt` for every way to end the invocation.
    Value target;
    Path path;
    std::vector<Datum> args;
  };
  struct Frame {
    FunctionId function;
    const Body& body;
    Table<Value, Datum> values;
  };
  // Where a construct began.
  struct Start {
    size_t edges = 0, objects = 0;
    bool has_reconverged = true;
  };

  // The variables that may be a variable's partner. The first is tried next.
  using Guesses = std::vector<const LoopVariable*>;

  // control.cpp
  std::vector<Datum> call(FunctionId function, std::vector<Datum> args);
  void run_region(Value first);
  void run_if(Value at);
  void run_switch(Value at);
  void leave(const Inst& terminator);
  void add_edge(Op op, Value target, std::vector<Datum> args = {});
  Start start() const { return {edges_.size(), path_.objects.size(), path_.has_reconverged}; }
  std::vector<Edge> take_edges(const Start& start, Op op, Value target);
  std::vector<Datum> join(std::vector<Edge> edges, const Start& start, bool may_reconverge = true);
  void set_params(Value marker, std::vector<Datum> values);
  Term decided_by(Value value);

  // loops.cpp
  void run_loop(Value at);
  std::optional<Path> run_trip(const Loop& loop, Path path);
  LoopSummary probe(const Loop& loop, const Path& entry);
  void summarize(const Loop& loop, const Path& entry, LoopSummary& summary);
  void give_symbols(LoopSummary& summary);
  bool pair_with(const Loop& loop, const Path& entry, LoopSummary& summary, const LoopSummary& partner);
  std::vector<Guesses> guess_partners(const LoopSummary& summary, const LoopSummary& partner);
  void add_invariants(const LoopSummary& loop);
  void add_first_trip_hazards(const LoopSummary& summary);
  bool has_changed(const Lane& before, const Lane& after, Cond guard);

  // instructions.cpp
  void execute(Value value);
  Datum compute(const Inst& inst);
  Datum datum_of(Value value);
  LaneList arithmetic(const Inst& inst);
  LaneList pick_lanes(Op op, const TypeInfo& type, std::span<const LaneList> operands);
  LaneList moved(const Inst& inst);
  const LaneList& constant(Global global);
  LaneList specialized(const GlobalInfo& constant);
  Lane select(const Lane& condition, const Lane& yes, const Lane& no);
  Lane pick(const Lane& index, std::span<const Lane> elements);
  Lane as_operand(Lane lane, bool is_relaxed);
  Lane as_relaxed(Lane lane);
  void finish_result(const Inst& inst, Datum& result);
  void settle(Lane& lane);
  void add_hazard(const Doubt& doubt);
  void add_hazards(Doubts doubts);
  void trap_unless_below(Term index, Term count);

  // pointers.cpp
  void add_variables(const EntryPoint& entry);
  Pointer add_local(Type pointee, const LaneList* initializer);
  Pointer pointer_to(Global variable);
  Pointer pointer_in(const Datum& datum, Type type);
  Datum access(const Inst& inst);
  void descend(Pointer& pointer, Term index);
  Term length_of(const Pointer& array);
  Term size_of(Type type);
  bool has_fixed_size(Type type) const { return is_fixed_[type] != 0; }
  std::vector<Format> formats_of(Type type);
  std::vector<Pointer> scalars_at(const Pointer& pointer);
  void check_access(const Pointer& pointer, std::span<const Pointer> scalars, Form form);
  LaneList load(const Pointer& pointer, Form form = {});
  void store(const Pointer& pointer, const LaneList& value, Form form = {});
  Lane load_cell(const LaneList& cells, uint64_t first, std::span<const Step> steps);
  void store_cells(uint32_t object, uint64_t first, std::span<const Step> steps, Cond when,
                   const LaneList& value);
  Lane read(Slot slot);
  Lane& edit(Slot slot);
  std::map<std::string, Output> outputs();

  // effects.cpp
  Datum carried(const Inst& inst);
  std::optional<Datum> carried_move(const Inst& inst);
  LaneList ordered_access(const Inst& inst, const Pointer& pointer);
  LaneList operands_of(const Inst& inst);
  std::string name_of(const Inst& inst);
  Term perform(const std::string& name, Effects effects, const LaneList& operands);
  LaneList results_of(Term performed, Type type, uint32_t number, Doubts doubts = kNoDoubts);
  void end_invocation(const std::string& name, const LaneList& operands, bool keeps_outputs);
  void forget_outputs();

  [[noreturn]] void stop(std::string_view why) const;
  Lane plain(Term term) const { return {.term = term, .home = path_.guard}; }
  Term word(uint64_t value) { return terms_.constant(kWord, value); }

  Workspace& workspace_;
  Graph& graph_;
  Terms& terms_;
  Conditions& conditions_;
  DoubtSets& doubts_;
  const check::Program& program_;
  const Module& module_;
  Side side_;
  check::Layout layout_;
  Arithmetic arithmetic_;
  bool has_explicit_modes_ = false;
  Table<Type, uint8_t> is_fixed_;

  Path path_;
  std::vector<Edge> edges_;  // To constructs that are still open.
  Frame* frame_ = nullptr;
  Site site_;
  Hazards hazards_;
  std::map<Global, Pointer> variables_;
  std::vector<Global> outputs_;
  size_t global_objects_ = 0;
  std::map<Global, LaneList> constants_;

  Term loop_;                // The marker of the innermost loop that is not unrolled.
  bool is_probing_ = false;  // What runs now is thrown away.
  std::set<Term> paired_loops_;
  std::string loop_obstacle_;
};

}  // namespace satura::refine
