#include "ir/function.h"

#include <algorithm>
#include <utility>

namespace satura {
namespace {

void set_link(Inst& marker, Value target) { marker.imm = Inst::detail_imm(marker.detail()) | target.index; }

}  // namespace

Body::Body(size_t expected_size)
    : arg_memory_(std::make_unique<std::pmr::monotonic_buffer_resource>(64 + 8 * expected_size)) {
  insts_.reserve(expected_size);
}

const Value* Body::store(std::span<const Value> args) {
  if (args.empty()) return nullptr;
  auto* copy = static_cast<Value*>(arg_memory_->allocate(args.size_bytes(), alignof(Value)));
  for (size_t i = 0; i < args.size(); ++i) std::construct_at(copy + i, args[i]);
  return copy;
}

Value Body::add(Inst inst, std::span<const Value> args) {
  inst.arg_count = static_cast<uint32_t>(args.size());
  inst.arg_data = store(args);
  const Value value = insts_.add(inst);
  if (is_marker(inst.op)) link_marker(value);
  return value;
}

void Body::set_args(Value value, std::span<const Value> args) {
  insts_[value].arg_count = static_cast<uint32_t>(args.size());
  insts_[value].arg_data = store(args);
}

void Body::link_marker(Value marker) {
  if (has(insts_[marker].op, kOpens)) {
    open_.push_back({marker, marker});
    return;
  }
  OpenConstruct& construct = open_.back();
  set_link(insts_[construct.last], marker);
  construct.last = marker;
  if (insts_[marker].op != Op::end) return;
  set_link(insts_[marker], construct.first);
  open_.pop_back();
}

void Body::dissolve() {
  const OpenConstruct construct = open_.back();
  open_.pop_back();
  for (Value marker = construct.first; marker != construct.last;) {
    marker = std::exchange(insts_[marker], Inst{}).link();
  }
  insts_[construct.last] = {};
}

HandleRange<Value> Body::params_from(Value first) const {
  Value past = first;
  while (insts_.contains(past) && insts_[past].op == Op::param) past = past.next();
  return {first, past};
}

Value Body::end_of(Value marker) const {
  while (insts_[marker].op != Op::end) marker = insts_[marker].link();
  return marker;
}

Value Body::terminator_before(Value marker) const {
  Value last = marker.previous();
  while (insts_[last].op == Op::nop) last = last.previous();
  return is_terminator(insts_[last].op) ? last : Value();
}

}  // namespace satura
