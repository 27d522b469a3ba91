#include "simplify/swizzles.h"

#include <algorithm>
#include <array>

#include "ir/scalar.h"

namespace satura {
namespace {

class LanePicker {
 public:
  LanePicker(Builder& builder, const Inst& replaced)
      : builder_(builder),
        body_(builder.body()),
        replaced_(replaced),
        count_(builder.module().types[replaced.type].lanes) {}

  uint32_t count() const { return count_; }

  void pick(uint32_t lane, Value source, uint32_t source_lane) {
    const Inst& inst = body_[source];
    const bool is_nested = inst.op == Op::swizzle;
    sources_[lane] = is_nested ? inst.arg(source_lane) : source;
    lanes_.set(lane, is_nested ? inst.lanes()[source_lane] : source_lane);
  }

  Value finish() {
    const auto sources = std::span(sources_).first(count_);
    const auto is_computed = [&](Value source) { return !is_undef(source) && !is_constant(source); };
    if (std::ranges::none_of(sources, is_computed)) return as_leaf();

    fill_undefined_lanes();
    const bool has_one_source = std::cmp_equal(std::ranges::count(sources, sources[0]), count_);
    if (has_one_source && lanes_ == LaneMap::identity(count_) && body_[sources[0]].type == replaced_.type) {
      return sources[0];
    }
    for (uint32_t lane = 0; lane < count_; ++lane) {
      if (!is_computed(sources[lane])) make_scalar(lane);
    }
    // A move has no use for float freedoms, and without them more swizzles are equal.
    const Flags flags = replaced_.flags & (flag::kRelaxed | flag::kSigned | flag::kNonUniform);
    return builder_.share({Op::swizzle, flags, replaced_.type, lanes_.bits(), replaced_.origin}, sources);
  }

 private:
  bool is_undef(Value value) const { return body_[value].op == Op::undef; }
  bool is_constant(Value value) const { return body_[value].op == Op::constant; }
  uint64_t bits_of(uint32_t lane) const {
    return builder_.module().globals[body_[sources_[lane]].global()].lanes[lanes_[lane]];
  }

  Value as_leaf() {
    Lanes bits{};
    bool is_defined = false;
    for (uint32_t lane = 0; lane < count_; ++lane) {
      if (is_undef(sources_[lane])) continue;
      bits[lane] = bits_of(lane);
      is_defined = true;
    }
    return is_defined ? builder_.constant(replaced_.type, bits) : builder_.undef(replaced_.type);
  }

  void make_scalar(uint32_t lane) {
    const TypeInfo& type = builder_.type_of(sources_[lane]);
    if (type.lanes == 1) return;
    sources_[lane] = is_undef(sources_[lane]) ? builder_.undef(type.scalar)
                                              : builder_.constant(type.scalar, std::array{bits_of(lane)});
    lanes_.set(lane, 0);
  }

  // Borrowing from a vector that is read anyway keeps the swizzle within one shuffle or insert. Among
  // scalars an undefined lane costs nothing, so it stays.
  void fill_undefined_lanes() {
    const auto sources = std::span(sources_).first(count_);
    if (std::ranges::none_of(sources, [&](Value source) { return is_undef(source); })) return;
    const auto donor = std::ranges::find_if(sources, [&](Value source) {
      return !is_undef(source) && !is_constant(source) && builder_.type_of(source).lanes > 1;
    });
    if (donor == sources.end()) return;

    const auto donor_lane = static_cast<uint32_t>(donor - sources.begin());
    const bool is_in_place = body_[*donor].type == replaced_.type && lanes_[donor_lane] == donor_lane;
    for (uint32_t lane = 0; lane < count_; ++lane) {
      if (is_undef(sources[lane])) pick(lane, *donor, is_in_place ? lane : lanes_[donor_lane]);
    }
  }

  Builder& builder_;
  const Body& body_;
  const Inst& replaced_;
  uint32_t count_;
  std::array<Value, kMaxLanes> sources_;
  LaneMap lanes_;
};

Value select_as_move(Builder& builder, const Inst& inst) {
  const Body& body = builder.body();
  if (body[inst.arg(1)].op == Op::undef) return inst.arg(2);
  if (body[inst.arg(2)].op == Op::undef || body[inst.arg(0)].op == Op::undef) return inst.arg(1);
  if (body[inst.arg(0)].op != Op::constant) return {};

  LanePicker picker(builder, inst);
  for (uint32_t lane = 0; lane < picker.count(); ++lane) {
    picker.pick(lane, inst.arg(Scalar(builder.module(), body, inst.arg(0), lane).as_bool() ? 1 : 2), lane);
  }
  return picker.finish();
}

Value indexed_lane_as_move(Builder& builder, const Inst& inst) {
  const Scalar index(builder.module(), builder.body(), inst.args().back());
  if (!index.is_constant() || index.as_uint() >= builder.type_of(inst.arg(0)).lanes) return {};

  const auto chosen = static_cast<uint32_t>(index.as_uint());
  LanePicker picker(builder, inst);
  if (inst.op == Op::extract_lane) {
    picker.pick(0, inst.arg(0), chosen);
  } else {
    for (uint32_t lane = 0; lane < picker.count(); ++lane) picker.pick(lane, inst.arg(0), lane);
    picker.pick(chosen, inst.arg(1), 0);
  }
  return picker.finish();
}

}  // namespace

Value build_swizzle(Builder& builder, const Inst& inst) {
  LanePicker picker(builder, inst);
  for (uint32_t lane = 0; lane < inst.arg_count; ++lane)
    picker.pick(lane, inst.arg(lane), inst.lanes()[lane]);
  return picker.finish();
}

Value arithmetic_as_move(Builder& builder, const Inst& inst) {
  switch (inst.op) {
    case Op::select: return select_as_move(builder, inst);
    case Op::extract_lane:
    case Op::insert_lane: return indexed_lane_as_move(builder, inst);
    case Op::bitcast: return builder.body()[inst.arg(0)].type == inst.type ? inst.arg(0) : Value();
    default: return {};
  }
}

}  // namespace satura
