// Swizzles and extracts, in the fewest instructions.
#include <algorithm>
#include <array>
#include <bit>

#include "ir/spirv_names.h"
#include "spirv/write/values.h"

namespace satura {
namespace {

uint8_t lane_tag(uint32_t lane, Sign sign) {
  return static_cast<uint8_t>(2 * lane + (sign == Sign::signed_ ? 1 : 0));
}

// The number of lanes from `first` on that are one whole vector in order, or 0.
uint32_t whole_vector_at(const Inst& swizzle, uint32_t first, uint32_t lanes) {
  if (first + lanes > swizzle.arg_count) return 0;
  for (uint32_t i = 0; i < lanes; ++i) {
    if (swizzle.arg(first + i) != swizzle.arg(first) || swizzle.lanes()[first + i] != i) return 0;
  }
  return lanes;
}

}  // namespace

// A source of a swizzle, and the lanes of the result that it fills.
struct ValueWriter::Part {
  Value source;  // None for all the constant lanes together.
  uint32_t mask = 0;
};

uint32_t ValueWriter::extract(Value value) {
  const Inst& inst = body_[value];
  Ids words = {inst.op == Op::swizzle ? inst.lanes()[0] : static_cast<uint32_t>(inst.imm)};
  Value whole = inst.arg(0);
  for (; selection_.is_absorbed(whole); whole = body_[whole].arg(0)) {
    words.push_back(static_cast<uint32_t>(body_[whole].imm));
  }
  const bool is_from_vector = whole == inst.arg(0) && inst.op == Op::swizzle;
  words.push_back(id(whole, is_from_vector ? signs_[value] : Sign::any));
  std::ranges::reverse(words);
  if (inst.op == Op::extract || is_from_vector || signs_[inst.arg(0)] == signs_[value]) {
    return emit(spv::OpCompositeExtract, value, words);
  }
  const uint32_t lane =
      emit_part(spv::OpCompositeExtract, type_id(inst.type, signs_[inst.arg(0)]), {}, words);
  return emit(spv::OpBitcast, value, std::array{lane});
}

uint32_t ValueWriter::lane_id(Value source, uint32_t lane, Sign sign) {
  const Inst& inst = body_[source];
  const TypeInfo& type = type_of(source);
  if (type.is_scalar()) return id(source, sign);
  if (inst.op == Op::undef) return leaf_id({.op = Op::undef, .type = type.scalar}, sign);
  if (inst.op == Op::constant) {
    const Global bits =
        module_.globals.numeric(type.scalar, std::array{module_.globals[inst.global()].lanes[lane]});
    return leaf_id({.op = Op::constant, .type = type.scalar, .imm = bits.index}, sign);
  }
  if (const uint32_t known = find_copy(source, lane_tag(lane, sign))) return known;
  const std::array words = {id(source, sign), lane};
  const uint32_t made =
      emit_part(spv::OpCompositeExtract, type_id(type.scalar, sign), part_flags(source), words);
  return keep_copy(source, lane_tag(lane, sign), made, scopes_.back());
}

uint32_t ValueWriter::splat_id(Value operand) {
  const Inst& inst = body_[operand];
  if (inst.op == Op::constant) {
    const auto& lanes = module_.globals[inst.global()].lanes;
    const bool is_uniform = std::ranges::count(lanes, lanes[0]) == std::ssize(lanes);
    const bool is_free = declarations_.is_declared(Operand::of(inst.global()));
    return is_uniform && !is_free ? lane_id(operand, 0, Sign::unsigned_) : 0;
  }
  return selection_.is_absorbed(operand) ? lane_id(inst.arg(0), inst.lanes()[0], Sign::unsigned_) : 0;
}

uint32_t ValueWriter::swizzle(Value value) {
  const Inst& inst = body_[value];
  if (inst.arg_count == 1) {
    const Value source = inst.arg(0);
    if (type_of(source).is_scalar()) return id(source, signs_[value]);
    const uint8_t tag = lane_tag(inst.lanes()[0], signs_[value]);
    const bool is_plain = !inst.flags.has(flag::kNonUniform) &&
                          (!inst.flags.has(flag::kRelaxed) || body_[source].flags.has(flag::kRelaxed));
    if (!is_plain) return extract(value);
    const uint32_t known = find_copy(source, tag);
    return known != 0 ? known : keep_copy(source, tag, extract(value), scopes_.back());
  }

  Parts vectors;
  Parts scalars;
  for (uint32_t lane = 0; lane < inst.arg_count; ++lane) {
    const Op op = body_[inst.arg(lane)].op;
    if (op == Op::undef) continue;
    const Value source = op == Op::constant ? Value() : inst.arg(lane);
    if (source && type_of(source).is_scalar()) {
      scalars.push_back({source, 1U << lane});
      continue;
    }
    const auto known = std::ranges::find(vectors, source, &Part::source);
    (known == vectors.end() ? vectors.emplace_back(Part{source}) : *known).mask |= 1U << lane;
  }
  // A lone constant is best inserted, since it then needs no vector declared.
  const auto constants = std::ranges::find(vectors, Value(), &Part::source);
  if (constants != vectors.end() && std::has_single_bit(constants->mask) && scalars.empty()) {
    scalars.push_back({inst.arg(std::countr_zero(constants->mask)), constants->mask});
    vectors.erase(constants);
  }
  const bool has_computed_vector =
      std::ranges::any_of(vectors, [](const Part& part) { return bool{part.source}; });
  return has_computed_vector ? shuffle_vector(value, vectors, scalars) : construct_vector(value);
}

uint32_t ValueWriter::construct_cost(Value value) {
  const Inst& inst = body_[value];
  uint32_t cost = 1;
  for (uint32_t lane = 0; lane < inst.arg_count;) {
    const Value source = inst.arg(lane);
    const uint32_t run = whole_vector_at(inst, lane, type_of(source).lanes);
    const bool is_at_hand = run != 0 || body_[source].op == Op::constant || body_[source].op == Op::undef ||
                            find_copy(source, lane_tag(inst.lanes()[lane], signs_[value])) != 0;
    cost += is_at_hand ? 0 : 1;
    lane += std::max(run, 1U);
  }
  return cost;
}

uint32_t ValueWriter::construct_vector(Value value) {
  const Inst& inst = body_[value];
  Ids words;
  for (uint32_t lane = 0; lane < inst.arg_count;) {
    const Value source = inst.arg(lane);
    const uint32_t run = whole_vector_at(inst, lane, type_of(source).lanes);
    words.push_back(run != 0 ? id(source, signs_[value])
                             : lane_id(source, inst.lanes()[lane], signs_[value]));
    lane += std::max(run, 1U);
  }
  return emit(words.size() == 1 ? spv::OpCopyObject : spv::OpCompositeConstruct, value, words);
}

// Shuffles the vectors together one by one, and then inserts the scalars. Three or more scalars are
// cheaper as one more vector.
uint32_t ValueWriter::shuffle_vector(Value value, const Parts& vectors, const Parts& scalars) {
  const Inst& inst = body_[value];
  const Sign sign = signs_[value];
  const uint32_t count = inst.arg_count;
  const auto fills = [](const Part& part, uint32_t lane) { return (part.mask >> lane & 1) != 0; };

  bool is_in_place = vectors.size() == 1 && body_[vectors[0].source].type == inst.type;
  for (uint32_t lane = 0; is_in_place && lane < count; ++lane) {
    is_in_place = !fills(vectors[0], lane) || inst.lanes()[lane] == lane;
  }
  const size_t insert_cost = (is_in_place ? 0 : std::max<size_t>(vectors.size() - 1, 1)) + scalars.size();
  const size_t gather_cost = scalars.size() > 1 ? vectors.size() + 1 : insert_cost;
  if (insert_cost == 0 || construct_cost(value) <= std::min(insert_cost, gather_cost)) {
    // With undefined lanes, a vector in place is the result itself.
    return insert_cost == 0 ? emit(spv::OpCopyObject, value, std::array{id(vectors[0].source, sign)})
                            : construct_vector(value);
  }

  size_t steps_left = std::min(insert_cost, gather_cost);
  const auto step = [&](uint32_t opcode, std::span<const uint32_t> words) {
    if (--steps_left == 0) return emit(opcode, value, words);
    return emit_part(opcode, type_id(value), part_flags(value), words);
  };

  // For each lane of the result, the lane of the vector that holds it.
  struct Source {
    uint32_t id, lanes, mask;
    LaneMap map;
  };
  std::vector<Source> sources;
  for (const Part& part : vectors) {
    if (part.source) {
      sources.push_back({id(part.source, sign), type_of(part.source).lanes, part.mask, inst.lanes()});
      continue;
    }
    Lanes bits{};
    const auto constant_at = [&](uint32_t lane) {
      return module_.globals[body_[inst.arg(lane)].global()].lanes[inst.lanes()[lane]];
    };
    for (uint32_t lane = 0; lane < count; ++lane)
      bits[lane] = constant_at(fills(part, lane) ? lane : std::countr_zero(part.mask));
    const Global constant = module_.globals.numeric(inst.type, std::span(bits).first(count));
    sources.push_back({leaf_id({.op = Op::constant, .type = inst.type, .imm = constant.index}, sign), count,
                       part.mask, LaneMap::identity(count)});
  }
  const auto scalar_id = [&](const Part& part) {
    return lane_id(part.source, inst.lanes()[std::countr_zero(part.mask)], sign);
  };
  const bool gathers = gather_cost < insert_cost;
  if (gathers) {
    Ids words(count, scalar_id(scalars[0]));
    uint32_t mask = 0;
    for (const Part& part : scalars) {
      words[std::countr_zero(part.mask)] = scalar_id(part);
      mask |= part.mask;
    }
    sources.push_back({step(spv::OpCompositeConstruct, words), count, mask, LaneMap::identity(count)});
  }

  Source result = sources[0];
  for (size_t i = sources.size() > 1 ? 1 : 0; i < sources.size() && (i > 0 || !is_in_place); ++i) {
    const Source& next = sources[i];
    Ids words = {result.id, next.id};
    for (uint32_t lane = 0; lane < count; ++lane) {
      const bool is_known = (result.mask >> lane & 1) != 0;
      const bool is_added = (next.mask >> lane & 1) != 0;
      words.push_back(is_known ? result.map[lane] : is_added ? result.lanes + next.map[lane] : 0);
    }
    result = {step(spv::OpVectorShuffle, words), count, result.mask | next.mask, LaneMap::identity(count)};
  }
  for (size_t i = 0; !gathers && i < scalars.size(); ++i) {
    const auto lane = static_cast<uint32_t>(std::countr_zero(scalars[i].mask));
    result.id = step(spv::OpCompositeInsert, std::array{scalar_id(scalars[i]), result.id, lane});
  }
  return result.id;
}

}  // namespace satura
