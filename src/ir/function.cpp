#include "ir/function.h"

#include <algorithm>
#include <utility>

namespace satura {
namespace {

void set_link(Inst& marker, Value target) { marker.imm = Inst::detail_imm(marker.detail()) | target.index; }

}  // namespace

Body::Body(size_t expected_size) {
  insts_.reserve(expected_size);
  landmarks_.reserve(expected_size / 4 + 2);
}

Body::Body(const Body& other)
    : insts_(other.insts_),
      landmarks_(other.landmarks_),
      open_(other.open_),
      switches_(other.switches_),
      added_ops_(other.added_ops_) {
  for (Inst& inst : insts_) inst.arg_data = store(inst.args()).data();
}

// Blocks grow with the body, so that few pages are touched and never used.
std::span<const Value> Body::store(std::span<const Value> args) {
  constexpr size_t kSmallest = 240;
  if (args.size() > spare_args_.size()) {
    const size_t count = std::max({args.size(), std::min(kSmallest, 2 * insts_.capacity()), size_t{size()}});
    spare_args_ = {arg_blocks_.emplace_back(std::make_unique<Value[]>(count)).get(),
                   count};  // NOLINT(modernize-avoid-c-arrays)
  }
  return store_in_place(args);
}

Value Body::add_any(const Inst& inst, std::span<const Value> args) {
  const Op op = inst.op;
  const Value value = insts_.add(inst.with_args(store(args)));
  added_ops_ |= bit_of(op);
  if (is_landmark(op)) landmarks_.push_back(value);
  if (is_marker(op)) link_marker(value);
  return value;
}

void Body::set_args(Value value, std::span<const Value> args) {
  note_change();
  insts_[value] = insts_[value].with_args(store(args));
}

void Body::link_marker(Value marker) {
  if (has(insts_[marker].op, kOpens)) {
    open_.push_back({marker, marker});
    if (insts_[marker].op == Op::switch_) switches_.push_back({marker});
    return;
  }
  Extent& construct = open_.back();
  set_link(insts_[construct.last], marker);
  construct.last = marker;
  if (insts_[marker].op != Op::end) return;
  set_link(insts_[marker], construct.first);
  if (insts_[construct.first].op == Op::switch_)
    std::ranges::lower_bound(switches_, construct.first, {}, &Extent::first)->last = marker;
  open_.pop_back();
}

void Body::dissolve() {
  note_change();
  const Extent construct = open_.back();
  open_.pop_back();
  for (Value marker = construct.first; marker != construct.last;) {
    marker = std::exchange(insts_[marker], Inst{}).link();
  }
  insts_[construct.last] = {};
}

Value Body::end_of(Value opener) const {
  const Inst& inst = insts_[opener];
  if (inst.op == Op::switch_) return std::ranges::lower_bound(switches_, opener, {}, &Extent::first)->last;
  return inst.op == Op::if_ ? insts_[inst.link()].link() : inst.link();
}

Value Body::terminator_before(Value marker) const {
  Value last = marker.previous();
  while (insts_[last].op == Op::nop) last = last.previous();
  return is_terminator(insts_[last].op) ? last : Value();
}

}  // namespace satura
