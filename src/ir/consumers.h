// The tools that take a module after satura and accept less than Vulkan does, and what each of them refuses.
//
// `Module::consumers` holds those that take the input. Rules, generators, passes and the writer ask `may_use`
// before they bring in anything that is listed here. docs/consumers.md has the same list in words.
#pragma once

#include "ir/module.h"

namespace satura {

// A set.
enum class Consumers : uint8_t {
  none = 0,
  wgpu = 1 << 0,
  essl100 = 1 << 1,  // These five are the targets of SPIRV-Cross.
  essl300 = 1 << 2,
  glsl = 1 << 3,
  hlsl = 1 << 4,
  msl = 1 << 5,
  old_driver = 1 << 6,
  essl = essl100 | essl300,
  spirv_cross = essl | glsl | hlsl | msl,
  all = wgpu | spirv_cross | old_driver,
};

constexpr Consumers operator|(Consumers a, Consumers b) {
  return static_cast<Consumers>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
constexpr Consumers operator-(Consumers a, Consumers b) {
  return static_cast<Consumers>(static_cast<unsigned>(a) & ~static_cast<unsigned>(b));
}

// Something that valid SPIR-V may hold.
struct Feature {
  void operator|=(Feature other) { refused_by = refused_by | other.refused_by; }

  Consumers refused_by = Consumers::none;
};

namespace feature {

constexpr Feature kUndef{Consumers::old_driver};
constexpr Feature kUnsigned{Consumers::essl100};
constexpr Feature kArrayValue{Consumers::essl100};  // An array that is initialized or assigned whole.
constexpr Feature kVectorLogic{Consumers::wgpu};    // `band` and `bor` of vectors.
constexpr Feature kIndexOutOfRange{Consumers::wgpu | Consumers::essl};  // A constant one, even in dead code.
// An integer coordinate with a layer, in a module that does not declare its type without one.
constexpr Feature kLoneLayeredCoordinate{Consumers::wgpu};
// In the continue construct, a pointer that the loop's body has made.
constexpr Feature kPointerIntoContinue{Consumers::wgpu};
// These three are misread. wgpu makes the first a `break` of the switch, and SPIRV-Cross writes the other two
// switches as loops of one trip, which then take the `continue`.
constexpr Feature kLoopExitFromSwitch{Consumers::wgpu};
constexpr Feature kContinueFromSwitch{Consumers::essl100};
constexpr Feature kContinueFromLoneDefault{Consumers::spirv_cross};
// A case that leads straight to the merge block, in a switch whose default does not.
constexpr Feature kCaseWithoutBlock{Consumers::essl100};
// A column of a row-major matrix, at an index that is not constant.
constexpr Feature kIndexedRowMajor{Consumers::wgpu};
constexpr Feature kSwitchOnSpecExpression{Consumers::spirv_cross};

// An arithmetic op with so many lanes in its result.
Feature of_op(Op op, uint32_t lanes);
// The same, if it is taken but misread. Such an op in the input is no sign that the user has another
// consumer.
Feature of_misread_op(Op op);
// A scalar, vector or matrix.
Feature of_type(const TypeInfo& type);
// The lanes of a numeric constant.
Feature of_constant(const Module& module, Global constant);
// One step of an access chain.
Feature of_index(const Module& module, const TypeInfo& indexed, const Inst& index);
Feature of_selector(const Module& module, const Inst& selector);

}  // namespace feature

inline bool may_use(const Module& module, Feature feature) {
  return module.consumers - feature.refused_by == module.consumers;
}

inline bool may_use(const Module& module, Op op, Type result) {
  const TypeInfo& type = module.types[result];
  return may_use(module, feature::of_op(op, type.lanes)) && may_use(module, feature::of_misread_op(op)) &&
         may_use(module, feature::of_type(type));
}

}  // namespace satura
