#include "check/layout.h"

#include <algorithm>

#include "check/address.h"
#include "check/unknown.h"
#include "ir/spirv_names.h"
#include "support/error.h"
#include "support/printable.h"

namespace satura::check {
namespace {

constexpr uint64_t kMostCells = 1 << 20;

// Sizes stop growing where nothing could hold them any more.
uint64_t capped_product(uint64_t a, uint64_t b) {
  return a != 0 && b > kLargestObject / a ? kLargestObject : a * b;
}

uint64_t lane_bytes(const TypeInfo& type) {
  return type.sort == Sort::none ? 8 : type.sort == Sort::boolean ? 4 : type.bits / 8;
}

template <class ShapeOf>
TypeShape measure_struct(const TypeInfo& type, ShapeOf shape_of) {
  const size_t count = type.members.size();
  TypeShape shape{
      .length = count, .members = std::vector<Part>(count), .member_names = std::vector<std::string>(count)};
  shape.is_block = has_decoration(type.annotations, spv::DecorationBlock) ||
                   has_decoration(type.annotations, spv::DecorationBufferBlock);
  std::vector<std::optional<uint32_t>> offsets(count);
  std::vector<uint32_t> components(count);
  for (const Carried& note : type.annotations) {
    if (note.operands.empty() || note.operands[0].word >= count) continue;
    const uint32_t i = note.operands[0].word, number = note.operands.back().word;
    if (note.opcode == spv::OpMemberName)
      shape.member_names[i] = printable(decode_string(std::span(note.operands).subspan(1)));
    if (note.opcode != spv::OpMemberDecorate) continue;
    switch (note.operands[1].word) {
      case spv::DecorationOffset: offsets[i] = number; break;
      case spv::DecorationMatrixStride: shape.members[i].matrix.stride = number; break;
      case spv::DecorationRowMajor: shape.members[i].matrix.is_row_major = true; break;
      case spv::DecorationBuiltIn: shape.members[i].slot = kBuiltInSlot | number; break;
      case spv::DecorationLocation: shape.members[i].slot = kLocationSlot | uint64_t{number} << 2; break;
      case spv::DecorationComponent: components[i] = number % 4; break;
      default: break;
    }
  }
  for (size_t i = 0; i < count; ++i) {
    Part& member = shape.members[i];
    const TypeShape& inner = shape_of(member.type = type.members[i]);
    if (inner.matrix_vectors == 0 || member.matrix.stride == 0) member.matrix = {};
    if (member.slot >= kLocationSlot) member.slot += components[i];
    member.first_cell = shape.cells;
    member.offset = offsets[i].value_or(shape.bytes);
    const uint64_t bytes = std::max(inner.bytes, uint64_t{member.matrix.stride} * inner.matrix_vectors);
    shape.cells = std::min(shape.cells + inner.cells, kLargestObject);
    shape.bytes = std::min(std::max(shape.bytes, member.offset + bytes), kLargestObject);
  }
  return shape;
}

// `length` is that of an array.
template <class ShapeOf>
TypeShape measure(const Module& module, const TypeInfo& type, uint64_t length, ShapeOf shape_of) {
  switch (type.kind) {
    case TypeKind::void_: return {};
    case TypeKind::structure: return measure_struct(type, shape_of);
    case TypeKind::vector:
      return {.length = type.count, .cells = type.lanes, .bytes = type.lanes * lane_bytes(type)};
    case TypeKind::matrix:
      return {.length = type.count,
              .cells = type.lanes,
              .bytes = type.lanes * lane_bytes(type),
              .matrix_vectors = std::max(type.count, module.types[type.element].count)};
    case TypeKind::array: break;
    default: return {.cells = 1, .bytes = lane_bytes(type)};
  }
  const TypeShape& element = shape_of(type.element);
  const auto declared = find_decoration(type.annotations, spv::DecorationArrayStride);
  const uint64_t stride = declared ? declared->front().word : element.bytes;
  return {.length = length,
          .cells = capped_product(length, element.cells),
          .bytes = capped_product(length, stride),
          .stride = element.is_block && !declared ? 0 : stride,
          .is_block = element.is_block,
          .matrix_vectors = element.matrix_vectors};
}

std::span<const Type> types_inside(const TypeInfo& type) {
  return type.kind == TypeKind::array ? std::span(&type.element, 1) : std::span(type.members);
}

}  // namespace

FixedShapes measure_fixed_shapes(const Module& module) {
  FixedShapes shapes(module.types.size());
  for (const Type id : module.types.keys()) {
    const TypeInfo& type = module.types[id];
    if ((type.count == 0 && type.length) ||
        !std::ranges::all_of(types_inside(type), [&](Type inner) { return shapes[inner].has_value(); }))
      continue;
    shapes[id] =
        measure(module, type, type.count, [&](Type inner) -> const TypeShape& { return *shapes[inner]; });
  }
  return shapes;
}

const TypeShape& Layout::specialize(Type type) {
  const auto is_known = [&](Type id) { return fixed_[id] || specialized_.contains(id); };
  const auto shape_of = [&](Type id) -> const TypeShape& {
    return fixed_[id] ? *fixed_[id] : specialized_.at(id);
  };
  for (SmallVector<Type> pending = {type}; !pending.empty();) {
    const Type next = pending.back();
    if (is_known(next)) {
      pending.pop_back();
      continue;
    }
    const TypeInfo& info = module_.types[next];
    const size_t waiting = pending.size();
    for (const Type inner : types_inside(info)) {
      if (!is_known(inner)) pending.push_back(inner);
    }
    if (pending.size() > waiting) continue;
    const uint64_t length = info.count == 0 && info.length ? constants_[info.length][0].bits : info.count;
    specialized_[next] = measure(module_, info, std::min<uint64_t>(length, UINT32_MAX), shape_of);
  }
  return shape_of(type);
}

Part Layout::part(Type whole, uint64_t index, MatrixLayout matrix) {
  const TypeInfo& type = module_.types[whole];
  const TypeShape& shape = (*this)[whole];
  if (type.kind == TypeKind::structure) return shape.members[index];

  const TypeShape& element = (*this)[type.element];
  Part part{.type = type.element, .first_cell = capped_product(index, element.cells), .matrix = matrix};
  uint64_t stride = shape.stride;
  if (type.kind == TypeKind::matrix) {
    stride = matrix.is_row_major ? lane_bytes(type) : matrix.stride != 0 ? matrix.stride : element.bytes;
  } else if (type.kind == TypeKind::vector) {
    stride = matrix.is_row_major ? matrix.stride : element.bytes;
  } else if (stride == 0 && shape.is_block) {
    part.slot = index + 1;
  }
  part.offset = capped_product(index, stride);
  return part;
}

std::vector<Cell> Layout::blank(Type type) {
  if ((*this)[type].cells > kMostCells) fail<Unsupported>("a value has more than {} scalars", kMostCells);
  std::vector<Cell> cells;
  cells.reserve((*this)[type].cells);
  for_each_cell(
      type, 0, [](int, Type, uint64_t) { return 0; },
      [&](const TypeInfo& scalar, int) { cells.push_back(blank_cell(scalar)); });
  return cells;
}

std::vector<Cell> Layout::value_of(Global constant) {
  std::vector<Cell> value = blank(module_.globals[constant].type);
  std::span<Cell> rest = value;
  for (SmallVector<Global> pending = {constant}; !pending.empty() && !rest.empty();) {
    const Global global = pending.back();
    pending.pop_back();
    const GlobalInfo& info = module_.globals[global];
    const std::span<const Cell> numbers = constants_[global];
    const std::vector<Operand>& operands = info.carried.operands;
    const bool is_opaque = module_.types[info.type].kind == TypeKind::carried;
    if (numbers.empty() && !is_opaque && (info.kind == GlobalKind::composite || is_composite(info.carried))) {
      pending.insert(pending.end(), info.members.rbegin(), info.members.rend());
      for (size_t i = operands.size(); i-- > 0;) pending.emplace_back(operands[i].word);
      continue;
    }
    // A list of members can be too long for the length that an array was given.
    const std::span<Cell> part = rest.first(std::min<uint64_t>((*this)[info.type].cells, rest.size()));
    rest = rest.subspan(part.size());
    if (!numbers.empty()) {
      std::copy_n(numbers.begin(), part.size(), part.begin());
    } else if (info.kind == GlobalKind::null) {
      for (Cell& cell : part) cell = cell.with_bits(0);
    } else if (info.kind == GlobalKind::carried) {
      const bool has_filler = is_composite(info.carried) && !operands.empty();
      unknown_function(constants_.inputs(), scramble(0, signature_of(module_, info.carried)),
                       has_filler ? constants_[Global(operands[0].word)] : std::span<const Cell>(), part);
    }
  }
  return value;
}

}  // namespace satura::check
