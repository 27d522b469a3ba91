#include "gpu_times/contents.h"

#include <cstring>

#include "isa_stats/errors.h"

namespace satura::isa {
namespace {

struct Placement {
  uint64_t offset = 0;
  uint32_t matrixStride = 0;
  bool rowMajor = false;

  Placement movedBy(uint64_t bytes) const { return {offset + bytes, matrixStride, rowMajor}; }
};

struct Filler {
  const ModuleIndex& index;
  uint32_t maxBytes;
  std::string bytes = std::string(16, 0);

  void addScalar(Scalar scalar, Placement at) {
    if (at.offset + scalar.bytes > maxBytes) return;
    const uint64_t sixteenths = (at.offset + 1) * 0x9e3779b97f4a7c15 >> 60;
    const uint64_t bits = scalar.kind != Scalar::Float ? sixteenths + 1
                          : scalar.bytes == 2          ? 0x3800 | sixteenths << 6
                          : scalar.bytes == 4          ? 0x3f000000 | sixteenths << 19
                                                       : 0x3fe0000000000000 | sixteenths << 48;
    if (bytes.size() < at.offset + scalar.bytes) bytes.resize((at.offset + scalar.bytes + 15) / 16 * 16);
    std::memcpy(&bytes[at.offset], &bits, scalar.bytes);
  }

  void add(Id type, Placement at) {
    const Inst& t = index.def(type);
    if (t.op == spv::OpTypePointer) throw Unsupported("buffer device address");
    if (t.op == spv::OpTypeStruct) return addStruct(t, at);
    if (t.op == spv::OpTypeArray || t.op == spv::OpTypeRuntimeArray) return addArray(t, at);
    const Scalar scalar = index.scalarOf(type);
    const bool isMatrix = t.op == spv::OpTypeMatrix;
    const Inst& column = isMatrix ? index.def(t.args[0]) : t;
    for (uint64_t i = 0; i < (isMatrix ? t.args[1] : 1); ++i)
      for (uint64_t row = 0; row < (column.op == spv::OpTypeVector ? column.args[1] : 1); ++row)
        addScalar(scalar, at.movedBy(isMatrix && at.rowMajor ? row * at.matrixStride + i * scalar.bytes
                                                             : i * at.matrixStride + row * scalar.bytes));
  }

  void addStruct(const Inst& t, Placement at) {
    for (uint32_t m = 0; m < t.args.size(); ++m)
      add(t.args[m], {at.offset + index.decoration(t.id, spv::DecorationOffset, m).value_or(0),
                      index.decoration(t.id, spv::DecorationMatrixStride, m).value_or(0),
                      index.decoration(t.id, spv::DecorationRowMajor, m).has_value()});
  }

  void addArray(const Inst& t, Placement at) {
    const uint64_t stride = index.decoration(t.id, spv::DecorationArrayStride).value_or(0);
    if (!stride) throw Unsupported("buffer array without a stride");
    const uint32_t length = t.op == spv::OpTypeRuntimeArray ? maxBytes : index.evaluate(t.args[1]);
    for (uint32_t i = 0; i < length && at.offset + i * stride < maxBytes; ++i)
      add(t.args[0], at.movedBy(i * stride));
  }
};

}  // namespace

std::string bufferContents(const ModuleIndex& index, Id blockType, uint32_t maxBytes) {
  Filler filler{index, maxBytes};
  filler.add(blockType, {});
  return std::move(filler.bytes);
}

}  // namespace satura::isa
