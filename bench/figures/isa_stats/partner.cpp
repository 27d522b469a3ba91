#include "isa_stats/partner.h"

#include <algorithm>

namespace satura::isa {
namespace {

constexpr Scalar kFloat32{Scalar::Float, 4};

// Builds a module whose only function, "main", is one block.
class ShaderBuilder {
 public:
  explicit ShaderBuilder(spv::ExecutionModel model) : model_(model) {
    const Id voidType = m.intern(spv::OpTypeVoid, 0, {});
    main_ = m.emit(spv::OpFunction, voidType, {0, m.intern(spv::OpTypeFunction, 0, {voidType})});
    m.emit(spv::OpLabel, 0, {});
  }

  void require(spv::Capability capability) { capabilities_.insert(capability); }

  void mode(Words args) {
    args.insert(args.begin(), main_);
    modes_.push_back({spv::OpExecutionMode, 0, 0, args});
  }

  void annotate(spv::Op op, Words args) { decorations_.push_back({op, 0, 0, std::move(args)}); }

  Id type(Scalar s, uint32_t count = 1) {
    if (s.bytes == 2) {
      require(s.kind == Scalar::Float ? spv::CapabilityFloat16 : spv::CapabilityInt16);
      require(spv::CapabilityStorageInputOutput16);
    }
    const Id scalar = s.kind == Scalar::Float
                          ? m.intern(spv::OpTypeFloat, 0, {s.bytes * 8u})
                          : m.intern(spv::OpTypeInt, 0, {s.bytes * 8u, s.kind == Scalar::Int});
    return count == 1 ? scalar : m.intern(spv::OpTypeVector, 0, {scalar, count});
  }

  Id array(Id element, uint32_t length) {
    return m.intern(spv::OpTypeArray, 0, {element, m.uintConstant(length)});
  }

  Id pointer(spv::StorageClass storage, Id type) { return m.intern(spv::OpTypePointer, 0, {storage, type}); }

  Id variable(spv::StorageClass storage, Id type, spv::Decoration decoration, uint32_t value) {
    const Id pointerType = pointer(storage, type), id = m.newId();
    m.globals.push_back({spv::OpVariable, pointerType, id, {storage}});
    annotate(spv::OpDecorate, {id, decoration, value});
    if (storage != spv::StorageClassStorageBuffer) interface_.push_back(id);
    return id;
  }

  Id slotVariable(spv::StorageClass storage, Id type, const Slot& slot) {
    const Id id = variable(storage, type, spv::DecorationLocation, slot.location);
    if (slot.component) annotate(spv::OpDecorate, {id, spv::DecorationComponent, slot.component});
    return id;
  }

  Id resize(Id value, Scalar from, uint8_t bytes, uint32_t count = 1) {
    if (from.bytes == bytes) return value;
    const spv::Op ops[] = {spv::OpUConvert, spv::OpSConvert, spv::OpFConvert};
    return m.emit(ops[from.kind], type({from.kind, bytes}, count), {value});
  }

  // Component `c` of a loaded slot, widened to 32 bits.
  Id component(Id value, const Slot& slot, uint32_t c) {
    if (slot.count > 1) value = m.emit(spv::OpCompositeExtract, type(slot.scalar), {value, c});
    return resize(value, slot.scalar, 4);
  }

  void store(Id target, Id value) { m.code.push_back({spv::OpStore, 0, 0, {target, value}}); }

  Module finish() {
    m.version = 0x10300;
    m.code.push_back({spv::OpReturn});
    m.code.push_back({spv::OpFunctionEnd});
    for (uint32_t capability : capabilities_) m.preamble.push_back({spv::OpCapability, 0, 0, {capability}});
    m.preamble.push_back({spv::OpMemoryModel, 0, 0, {spv::AddressingModelLogical, spv::MemoryModelGLSL450}});
    Words entry{model_, main_};
    for (uint32_t word : encodeString("main")) entry.push_back(word);
    for (Id id : interface_) entry.push_back(id);
    m.preamble.push_back({spv::OpEntryPoint, 0, 0, entry});
    m.preamble.insert(m.preamble.end(), modes_.begin(), modes_.end());
    m.preamble.insert(m.preamble.end(), decorations_.begin(), decorations_.end());
    return m;
  }

  Module m;

 private:
  spv::ExecutionModel model_;
  Id main_;
  std::set<uint32_t> capabilities_{spv::CapabilityShader};
  Words interface_;
  std::vector<Inst> modes_, decorations_;
};

}  // namespace

Module makeFeedingVertexShader(const std::vector<Slot>& fragmentInputs) {
  ShaderBuilder b(spv::ExecutionModelVertex);
  uint32_t location = 0;
  const auto nextAttribute = [&](Id type) {
    const Id input = b.variable(spv::StorageClassInput, type, spv::DecorationLocation, location++);
    return b.m.emit(spv::OpLoad, type, {input});
  };
  const Id vec4 = b.type(kFloat32, 4);
  const Id position = b.variable(spv::StorageClassOutput, vec4, spv::DecorationBuiltIn, spv::BuiltInPosition);
  b.store(position, nextAttribute(vec4));
  for (const Slot& slot : fragmentInputs) {
    const Scalar wide{slot.scalar.kind, 4};
    const Id output = b.slotVariable(spv::StorageClassOutput, b.type(slot.scalar, slot.count), slot);
    const Id value = nextAttribute(b.type(wide, slot.count));
    b.store(output, b.resize(value, wide, slot.scalar.bytes, slot.count));
  }
  return b.finish();
}

Module makeConsumingFragmentShader(const std::vector<Slot>& vertexOutputs) {
  ShaderBuilder b(spv::ExecutionModelFragment);
  b.mode({spv::ExecutionModeOriginUpperLeft});
  const Id floatType = b.type(kFloat32);
  // Starting from the pixel's position stops the driver moving the sum into the vertex shader.
  const Id vec4 = b.type(kFloat32, 4);
  const Id pixel = b.variable(spv::StorageClassInput, vec4, spv::DecorationBuiltIn, spv::BuiltInFragCoord);
  Id sum = b.m.emit(spv::OpCompositeExtract, floatType, {b.m.emit(spv::OpLoad, vec4, {pixel}), 0});
  for (const Slot& slot : vertexOutputs) {
    const Id type = b.type(slot.scalar, slot.count);
    const Id input = b.slotVariable(spv::StorageClassInput, type, slot);
    const bool integer = slot.scalar.kind != Scalar::Float;
    if (integer) b.annotate(spv::OpDecorate, {input, spv::DecorationFlat});
    const Id value = b.m.emit(spv::OpLoad, type, {input});
    for (uint32_t c = 0; c < slot.count; ++c) {
      Id term = b.component(value, slot, c);
      if (integer) term = b.m.emit(spv::OpBitcast, floatType, {term});
      sum = b.m.emit(spv::OpFAdd, floatType, {sum, term});
    }
  }
  b.store(b.variable(spv::StorageClassOutput, floatType, spv::DecorationLocation, 0), sum);
  return b.finish();
}

}  // namespace satura::isa
