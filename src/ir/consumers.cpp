#include "ir/consumers.h"

#include <algorithm>
#include <cmath>

#include "ir/spirv_names.h"
#include "support/bits.h"

namespace satura::feature {

Feature of_op(Op op, uint32_t lanes) {
  switch (op) {
    case Op::udiv:
    case Op::umod:
    case Op::umin:
    case Op::umax:
    case Op::uclamp:
    case Op::ult:
    case Op::ule:
    case Op::u2u:
    case Op::u2f:
    case Op::f2u: return kUnsigned;

    // GLSL ES 1.00 has no bits, and no functions of integers.
    case Op::iabs:
    case Op::isign:
    case Op::smin:
    case Op::smax:
    case Op::sclamp:
    case Op::iand:
    case Op::ior:
    case Op::ixor:
    case Op::inot:
    case Op::ishl:
    case Op::ushr:
    case Op::sshr:
    case Op::bitcast:
    case Op::pack_half_2x16:
    case Op::pack_unorm_2x16:
    case Op::pack_snorm_2x16:
    case Op::unpack_half_2x16:
    case Op::unpack_unorm_2x16:
    case Op::unpack_snorm_2x16:
    // It lacks these too. SPIRV-Cross writes `frem` with `trunc`, and `nmin` with `isnan`.
    case Op::isnan:
    case Op::isinf:
    case Op::nmin:
    case Op::nmax:
    case Op::nclamp:
    case Op::frem:
    case Op::ftrunc:
    case Op::fround_even:
    case Op::fsinh:
    case Op::fcosh:
    case Op::ftanh:
    case Op::outer_product: return {Consumers::essl100};

    // These came with GLSL ES 3.10.
    case Op::bit_count:
    case Op::bit_reverse:
    case Op::find_lsb:
    case Op::ufind_msb:
    case Op::sfind_msb:
    case Op::bit_insert:
    case Op::ubit_extract:
    case Op::sbit_extract:
    case Op::ldexp:
    case Op::pack_unorm_4x8:
    case Op::pack_snorm_4x8:
    case Op::unpack_unorm_4x8:
    case Op::unpack_snorm_4x8: return {Consumers::essl};

    case Op::fasinh:
    case Op::facosh:
    case Op::fatanh: return {Consumers::essl100 | Consumers::hlsl};
    case Op::quantize_f16: return {Consumers::essl100 | Consumers::wgpu};
    case Op::smod: return {lanes > 1 ? Consumers::essl100 | Consumers::wgpu : Consumers::essl100};
    case Op::normalize:
    case Op::reflect:
    case Op::refract:
    case Op::face_forward: return {lanes == 1 ? Consumers::wgpu : Consumers::none};
    default: return {};
  }
}

// Each has one way to write a comparison, and so may give a NaN the other answer.
Feature of_misread_op(Op op) {
  switch (op) {
    case Op::fequ:
    case Op::fneu:
    case Op::fltu:
    case Op::fleu: return {Consumers::wgpu};
    case Op::fne: return {Consumers::spirv_cross};
    default: return {};
  }
}

Feature of_type(const TypeInfo& type) {
  const bool is_oblong = type.kind == TypeKind::matrix && type.count * type.count != type.lanes;
  return {is_oblong ? Consumers::essl100 : Consumers::none};
}

Feature of_constant(const Module& module, Global constant) {
  const GlobalInfo& info = module.globals[constant];
  const TypeInfo& type = module.types[info.type];
  const auto is_finite = [&](uint64_t lane) { return std::isfinite(decode_float(lane, type.bits)); };
  const bool is_plain = type.sort != Sort::floating || std::ranges::all_of(info.lanes, is_finite);
  return {is_plain ? Consumers::none : Consumers::wgpu};
}

Feature of_index(const Module& module, const TypeInfo& indexed, const Inst& index) {
  if (index.op != Op::constant) return {};
  const int64_t number = sign_extend(module.globals[index.global()].lanes[0], module.types[index.type].bits);
  return number < 0 || (indexed.count != 0 && number >= indexed.count) ? kIndexOutOfRange : Feature();
}

Feature of_selector(const Module& module, const Inst& selector) {
  const bool is_expression =
      selector.op == Op::global && module.globals[selector.global()].carried.opcode == spv::OpSpecConstantOp;
  return is_expression ? kSwitchOnSpecExpression : Feature();
}

}  // namespace satura::feature
