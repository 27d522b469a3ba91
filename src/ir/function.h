// A function: a tree of regions, laid out flat.
//
// Markers open, divide and close constructs, so every walk is a loop and dominance is nesting:
//
//   if %c            loop %first        switch %x        block
//     ...              %i = param       case 1, 2          ...
//     exit             ...                ...              exit
//   else               repeat %next       fallthrough    end
//     ...            end                case default
//     exit                                exit
//   end                                 end
//   %r = param
//
// Each region ends with its only terminator. The params that follow `loop`, `case` and `end` are the
// phis: they take the arguments of the edge by which control arrives.
//
// A pinned instruction runs where it stands, and its result is visible until its region closes. Any
// other value floats: it is visible wherever its arguments are, and its position is only a hint until
// the body is placed. Arguments always stand before their user.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "ir/carried.h"
#include "ir/flags.h"
#include "ir/ops.h"
#include "support/small_vector.h"

namespace satura {

// For each of up to 16 lanes, the lane that it reads.
class LaneMap {
 public:
  constexpr LaneMap() = default;
  constexpr explicit LaneMap(uint64_t bits) : bits_(bits) {}
  static constexpr LaneMap identity(uint32_t count) {
    return LaneMap(0xfedcba9876543210 & (~uint64_t{0} >> (64 - 4 * count)));
  }
  static constexpr LaneMap splat(uint32_t source, uint32_t count) {
    return LaneMap(source * uint64_t{0x1111111111111111} & (~uint64_t{0} >> (64 - 4 * count)));
  }

  constexpr uint32_t operator[](size_t lane) const { return (bits_ >> (4 * lane)) & 15; }
  constexpr void set(size_t lane, uint32_t source) {
    bits_ = (bits_ & ~(uint64_t{15} << (4 * lane))) | uint64_t{source} << (4 * lane);
  }
  constexpr uint64_t bits() const { return bits_; }
  constexpr bool operator==(const LaneMap&) const = default;

 private:
  uint64_t bits_ = 0;
};

struct Inst {
  std::span<const Value> args() const { return {arg_data, arg_count}; }
  Value arg(size_t i) const { return arg_data[i]; }
  // A copy that borrows `args`, to describe an instruction that is in no body yet.
  Inst with_args(std::span<const Value> args) const {
    return {op, flags, type, imm, origin, static_cast<uint32_t>(args.size()), args.data()};
  }
  bool is_pinned() const { return has(op, kPinned) || flags.has(flag::kGuarded); }

  // Views of `imm`; ops.def says which op has which.
  Global global() const { return Global(imm); }
  Form form() const { return Form(imm); }
  FunctionId callee() const { return FunctionId(imm); }
  LaneMap lanes() const { return LaneMap(imm); }
  Value link() const { return Value(imm); }
  uint32_t detail() const { return static_cast<uint32_t>(imm >> 32); }
  static uint64_t detail_imm(uint32_t detail) { return uint64_t{detail} << 32; }

  Op op = Op::nop;
  Flags flags;
  Type type;  // Signless; none if there is no result.
  uint64_t imm = 0;
  Origin origin;

  // Set by Function.
  uint32_t arg_count = 0;
  const Value* arg_data = nullptr;
};

// The `detail()` of a block that the input left by way of its loop's continue target. Invocations need not
// reconverge at its end, as they must at that of any other construct.
constexpr uint32_t kEndsAtContinue = 1;

// What is known of a body for as long as it does not change.
struct Analyses {
  uint32_t body_size = 0;
  uint32_t effects_version = 0;  // See `Module::set_effects`.
  Table<Value, uint16_t> live;   // Empty until `find_live` has run.
  bool is_placed = false;
};

// The instructions of a function. Adding one may move the others, but never their argument lists.
class Body {
 public:
  Body() = default;
  explicit Body(size_t expected_size);
  explicit Body(const Body& other);  // NOLINT(google-explicit-constructor): too dear to happen unseen.
  Body(Body&&) noexcept = default;
  Body& operator=(const Body&) = delete;
  Body& operator=(Body&&) noexcept = default;
  ~Body() = default;

  const Inst& operator[](Value value) const { return insts_[value]; }
  Inst& edit(Value value) {
    note_change();
    return insts_[value];
  }
  HandleRange<Value> values() const { return insts_.keys(); }
  uint32_t size() const { return insts_.size(); }
  bool empty() const { return insts_.size() == 0; }
  // False only if it holds no such op, so that a pass can spare itself a sweep. Not for leaves or arithmetic.
  bool may_hold(Op op) const { return (added_ops_ & bit_of(op)) != 0; }

  // The calls, carried instructions, markers and terminators, in order. Some may since have become nops.
  std::span<const Value> landmarks() const { return landmarks_; }

  // Appends an instruction, and links it if it is a marker.
  Value add(const Inst& inst, std::span<const Value> args) {
    if (is_landmark(inst.op) || args.size() > spare_args_.size() || insts_.is_full())
      return add_any(inst, args);
    added_ops_ |= bit_of(inst.op);
    return insts_.add_in_place(inst.with_args(store_in_place(args)));
  }
  Value add(const Inst& inst, std::initializer_list<Value> args = {}) {
    return add(inst, std::span(args.begin(), args.size()));
  }
  // Takes back the latest instructions, of which none may be a landmark.
  void truncate(uint32_t size) {
    note_change();
    insts_.truncate(size);
  }
  void set_args(Value value, std::span<const Value> args);
  // Turns the markers of the innermost open construct into nops, so that its code joins the enclosing region.
  void dissolve();

  HandleRange<Value> parameters() const { return params_from(Value(0)); }
  HandleRange<Value> params(Value marker) const { return params_from(marker.next()); }
  Value end_of(Value opener) const;
  // The terminator of the region that an arm or `end` closes. None before a switch's first case.
  Value terminator_before(Value marker) const;

  // Starts afresh if the body has changed since the last call. Not for a body that threads share.
  Analyses& analyses() const {
    if (analyses_.body_size != size()) analyses_ = {.body_size = size()};
    return analyses_;
  }

 private:
  // The first and the last marker of a construct.
  struct Extent {
    Value first, last;
  };

  static uint64_t bit_of(Op op) { return uint64_t{1} << std::min(static_cast<int>(op), 63); }
  HandleRange<Value> params_from(Value first) const {
    Value past = first;
    while (insts_.contains(past) && insts_[past].op == Op::param) past = past.next();
    return {first, past};
  }
  // `add` changes the size, which says enough.
  void note_change() { analyses_.body_size = 0; }
  std::span<const Value> store_in_place(std::span<const Value> args) {
    const std::span<Value> copy = spare_args_.first(args.size());
    spare_args_ = spare_args_.subspan(args.size());
    for (size_t i = 0; i < args.size(); ++i) copy[i] = args[i];
    return copy;
  }
  std::span<const Value> store(std::span<const Value> args);
  Value add_any(const Inst& inst, std::span<const Value> args);
  void link_marker(Value marker);

  Table<Value, Inst> insts_;
  std::vector<std::unique_ptr<Value[]>> arg_blocks_;  // NOLINT(modernize-avoid-c-arrays)
  std::span<Value> spare_args_;
  std::vector<Value> landmarks_;
  SmallVector<Extent> open_;      // With their latest markers.
  std::vector<Extent> switches_;  // In order. A link for each case is too long a way to their ends.
  uint64_t added_ops_ = 0;
  mutable Analyses analyses_;
};

// A variable, a parameter, or whatever else made the pointer without indexing another.
inline Value root_of(const Body& body, Value pointer) {
  while (body[pointer].op == Op::access || body[pointer].op == Op::copy) pointer = body[pointer].arg(0);
  return pointer;
}

struct Function {
  bool has_body() const { return body.size() > parameters.size(); }

  Type result;  // As declared, like the parameters. May be void.
  std::vector<Type> parameters;
  uint32_t control = 0;
  Annotations annotations;
  Form debug_definition;  // Its DebugFunctionDefinition.
  bool is_removed = false;
  Effects effects = effect::kUnknown;  // Of a call. See `Module::set_effects`.
  Body body;                           // Only the parameters, if the function is imported.
};

}  // namespace satura
