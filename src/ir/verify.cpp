// Structure, edges and visibility, in one sweep. Types are checked in verify_types.cpp.
//
// Regions are numbered as they open, so of two open regions the inner has the higher number. Each value
// has a home: its own region if it is pinned, else the innermost home of its arguments. It is visible
// while its home is open.
#include "ir/verify.h"

#include <algorithm>
#include <vector>

#include "ir/type_name.h"
#include "ir/verify_types.h"
#include "support/bits.h"

namespace satura {
namespace {

class Verifier {
 public:
  Verifier(Module& module, const Function& function, Strictness strictness)
      : module_(module),
        strictness_(strictness),
        function_(function),
        body_(function.body),
        notes_(body_.size()) {}

  Value place() const { return place_; }

  void run() {
    check_signature();
    for (const Value value : body_.values()) {
      place_ = value;
      const Inst& inst = body_[value];
      check_position(inst);
      if (inst.op == Op::nop) continue;
      if (has(inst.op, kArm) || inst.op == Op::end) close_region(inst);
      const uint32_t home = check_args(inst);
      notes_[value] = inst.is_pinned() ? region() : home;
      if (inst.origin && !module_.origins.contains(inst.origin)) fail("{} has an unknown origin", name(inst));
      verify_types(module_, function_, inst, strictness_);
      if (is_marker(inst.op)) visit_marker(inst);
      if (is_terminator(inst.op)) visit_terminator(inst);
    }
    if (!open_.empty()) {
      place_ = open_.back().opener;
      fail("{} has no end", name(body_[place_]));
    }
    const bool is_imported = body_.size() == function_.parameters.size();
    if (!is_terminated_ && !is_imported) fail("the function ends without a terminator");
  }

 private:
  struct Construct {
    Value opener, marker;  // Its first marker, and its latest.
    uint32_t region = 0;
    size_t first_label = 0;
    Value last_exit, fallthrough;
    bool has_default = false;
  };

  static std::string_view name(const Inst& inst) { return info(inst.op).name; }
  uint32_t region() const { return open_.empty() ? 0 : open_.back().region; }

  void open_region() {
    open_.back().region = static_cast<uint32_t>(is_open_.size());
    is_open_.push_back(1);
  }

  void check_signature() {
    const HandleRange<Value> params = body_.parameters();
    if (!body_.empty()) place_ = Value(0);
    if (params.size() != function_.parameters.size()) {
      fail("the function has {} parameters, but its type has {}", params.size(), function_.parameters.size());
    }
    for (const Value param : params) {
      const Type declared = function_.parameters[param.index];
      if (is_same_value_type(module_.types, body_[param].type, declared)) continue;
      place_ = param;
      fail("parameter {} is {}, but the function's type has {}", param.index + 1,
           describe(module_.types, body_[param].type), describe(module_.types, declared));
    }
  }

  // What may follow what.
  void check_position(const Inst& inst) {
    const Op before = place_ == Value(0) ? Op::param : body_[place_.previous()].op;
    if (before == Op::switch_ && inst.op != Op::case_) fail("a switch must begin with a case");
    if (inst.op == Op::param) {
      if (before == Op::param || before == Op::loop || before == Op::case_ || before == Op::end) return;
      fail("a param must follow loop, case or end");
    }
    if (inst.op == Op::nop) return;
    if (is_terminated_ && !has(inst.op, kArm) && inst.op != Op::end)
      fail("{} follows a terminator", name(inst));
    if (is_unreached_ && inst.is_pinned() && inst.op != Op::unreachable) {
      fail("nothing exits to the end before this {}, so unreachable must follow it", name(inst));
    }
  }

  // Returns the innermost home of the arguments.
  uint32_t check_args(const Inst& inst) const {
    uint32_t home = 0;
    for (size_t i = 0; i < inst.arg_count; ++i) {
      const Value arg = inst.arg(i);
      if (arg >= place_) fail("operand {} of {} is not defined before it", i + 1, name(inst));
      if (!body_[arg].type)
        fail("operand {} of {} is a {}, which has no value", i + 1, name(inst), name(body_[arg]));
      if (is_open_[notes_[arg]] == 0) {
        fail("operand {} of {} is not defined on every path to it: its region has closed", i + 1, name(inst));
      }
      home = std::max(home, notes_[arg]);
    }
    return home;
  }

  void close_region(const Inst& inst) {
    if (open_.empty()) fail("{} stands outside any construct", name(inst));
    Construct& construct = open_.back();
    const Op previous = body_[construct.marker].op;
    const bool fits = inst.op == Op::else_   ? previous == Op::if_
                      : inst.op == Op::case_ ? previous == Op::switch_ || previous == Op::case_
                                             : previous != Op::if_;
    if (!fits) fail("{} cannot close the region of {}", name(inst), info(previous).name);
    if (previous != Op::switch_ && !is_terminated_)
      fail("the region before {} has no terminator", name(inst));
    if (body_[construct.marker].link() != place_) fail("{} is not linked to its construct", name(inst));
    construct.marker = place_;
    is_open_[construct.region] = 0;
    is_terminated_ = false;
  }

  void visit_marker(const Inst& inst) {
    if (inst.op == Op::end) return visit_end(inst);
    if (has(inst.op, kOpens)) {
      notes_[place_] = static_cast<uint32_t>(open_.size());
      open_.push_back({.opener = place_, .marker = place_, .first_label = labels_.size()});
    }
    open_region();
    if (inst.op == Op::loop || inst.op == Op::case_) check_edge(place_, place_);
    if (inst.op == Op::case_) visit_case(inst, open_.back());
  }

  void visit_case(const Inst& inst, Construct& construct) {
    if (construct.fallthrough) check_edge(std::exchange(construct.fallthrough, {}), place_);
    if (!module_.case_labels.contains(CaseLabels(inst.detail()))) fail("case has unknown labels");
    const CaseLabelsInfo& labels = module_.case_labels[CaseLabels(inst.detail())];
    if (labels.is_default && std::exchange(construct.has_default, true)) fail("the switch has two defaults");
    const uint32_t bits = module_.types[body_[body_[construct.opener].arg(0)].type].bits;
    for (const uint64_t label : labels.values) {
      if (label > low_mask(bits)) fail("case {} does not fit a selector of {} bits", label, bits);
      labels_.push_back(label);
    }
  }

  void visit_end(const Inst& inst) {
    const Construct construct = open_.back();
    open_.pop_back();
    if (inst.link() != construct.opener) fail("end is not linked to its construct");
    for (Value exit = construct.last_exit; exit; exit = Value(notes_[exit])) check_edge(exit, place_);
    is_unreached_ = !construct.last_exit;
    if (body_[construct.opener].op == Op::switch_) finish_switch(construct);
  }

  void finish_switch(const Construct& construct) {
    place_ = construct.fallthrough ? construct.fallthrough : construct.opener;
    if (construct.fallthrough) fail("the last case has nothing to fall through to");
    if (!construct.has_default) fail("the switch has no default");
    const auto labels = std::span(labels_).subspan(construct.first_label);
    std::ranges::sort(labels);
    if (const auto twice = std::ranges::adjacent_find(labels); twice != labels.end()) {
      fail("the switch has case {} twice", *twice);
    }
    labels_.resize(construct.first_label);
  }

  void visit_terminator(const Inst& inst) {
    is_terminated_ = true;
    is_unreached_ = false;
    if (inst.op == Op::exit) {
      const Value target = inst.link();
      const uint32_t depth = target < place_ ? notes_[target] : Value::kNone;
      if (depth >= open_.size() || open_[depth].opener != target) fail("exit names no enclosing construct");
      notes_[place_] = std::exchange(open_[depth].last_exit, place_).index;
    } else if (inst.op == Op::repeat) {
      if (!ends_own_region(inst, Op::loop)) fail("repeat must end the region of its loop");
      check_edge(place_, inst.link());
    } else if (inst.op == Op::fallthrough) {
      if (!ends_own_region(inst, Op::switch_)) fail("fallthrough must end the region of a case");
      open_.back().fallthrough = place_;
    }
  }

  bool ends_own_region(const Inst& terminator, Op opener) const {
    return !open_.empty() && open_.back().opener == terminator.link() &&
           body_[terminator.link()].op == opener;
  }

  void check_edge(Value edge, Value marker) {
    const Value resume = std::exchange(place_, edge);
    const Inst& inst = body_[edge];
    const HandleRange<Value> params = body_.params(marker);
    if (inst.arg_count != params.size()) {
      fail("{} gives {} value{} for {} param{}", name(inst), inst.arg_count, inst.arg_count == 1 ? "" : "s",
           params.size(), params.size() == 1 ? "" : "s");
    }
    for (size_t i = 0; i < params.size(); ++i) {
      const Type given = body_[inst.arg(i)].type;
      const Type wanted = body_[params[i]].type;
      if (is_same_value_type(module_.types, given, wanted)) continue;
      fail("operand {} of {} is {}, not {}", i + 1, name(inst), describe(module_.types, given),
           describe(module_.types, wanted));
    }
    place_ = resume;
  }

  Module& module_;
  Strictness strictness_;
  const Function& function_;
  const Body& body_;
  Value place_;
  // A value's home; an opening marker's place in `open_`; for an exit, the last one before it to its
  // construct.
  Table<Value, uint32_t> notes_;
  SmallVector<uint8_t, 64> is_open_ = {1};  // By region.
  SmallVector<Construct> open_;
  std::vector<uint64_t> labels_;  // Of the open switches.
  bool is_terminated_ = false;
  bool is_unreached_ = false;  // After an end that nothing exits to.
};

}  // namespace

void verify(Module& module, FunctionId function, Strictness strictness) {
  Verifier verifier(module, module.functions[function], strictness);
  try {
    verifier.run();
  } catch (const InvalidInput& error) {
    throw InvalidInstruction(function, verifier.place(), error.what());
  }
}

}  // namespace satura
