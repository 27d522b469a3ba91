#include "explain/glsl.h"

#include <algorithm>
#include <array>

#include "ir/spirv_names.h"
#include "support/format.h"

namespace satura::glsl {
namespace {

// clang-format off
constexpr auto kOperators = std::to_array<Operator>({
    {Op::fneg, "-", kPrefix}, {Op::ineg, "-", kPrefix}, {Op::inot, "~", kPrefix}, {Op::bnot, "!", kPrefix},
    {Op::fmul, "*", 11}, {Op::imul, "*", 11}, {Op::mat_times_vec, "*", 11}, {Op::vec_times_mat, "*", 11},
    {Op::mat_times_mat, "*", 11}, {Op::mat_times_scalar, "*", 11},
    {Op::fdiv, "/", 11}, {Op::udiv, "/", 11}, {Op::sdiv, "/", 11}, {Op::umod, "%", 11}, {Op::smod, "%", 11},
    {Op::fadd, "+", 10}, {Op::iadd, "+", 10}, {Op::fsub, "-", 10}, {Op::isub, "-", 10},
    {Op::ishl, "<<", 9}, {Op::ushr, ">>", 9}, {Op::sshr, ">>", 9},
    {Op::flt, "<", 8}, {Op::ult, "<", 8}, {Op::slt, "<", 8}, {Op::fle, "<=", 8}, {Op::ule, "<=", 8}, {Op::sle, "<=", 8},
    {Op::feq, "==", 7}, {Op::ieq, "==", 7}, {Op::beq, "==", 7}, {Op::fneu, "!=", 7}, {Op::ine, "!=", 7}, {Op::bne, "!=", 7},
    {Op::iand, "&", 6}, {Op::ixor, "^", 5}, {Op::ior, "|", 4}, {Op::band, "&&", 3}, {Op::bor, "||", 2},
});

constexpr auto kFunctions = std::to_array<std::pair<Op, std::string_view>>({
    {Op::frsqrt, "inversesqrt"}, {Op::fatan2, "atan"}, {Op::fround_even, "roundEven"}, {Op::face_forward, "faceforward"},
    {Op::outer_product, "outerProduct"}, {Op::bit_count, "bitCount"}, {Op::bit_reverse, "bitfieldReverse"},
    {Op::find_lsb, "findLSB"}, {Op::ufind_msb, "findMSB"}, {Op::sfind_msb, "findMSB"}, {Op::bit_insert, "bitfieldInsert"},
    {Op::ubit_extract, "bitfieldExtract"}, {Op::sbit_extract, "bitfieldExtract"},
    {Op::pack_half_2x16, "packHalf2x16"}, {Op::pack_unorm_2x16, "packUnorm2x16"}, {Op::pack_snorm_2x16, "packSnorm2x16"},
    {Op::pack_unorm_4x8, "packUnorm4x8"}, {Op::pack_snorm_4x8, "packSnorm4x8"}, {Op::unpack_half_2x16, "unpackHalf2x16"},
    {Op::unpack_unorm_2x16, "unpackUnorm2x16"}, {Op::unpack_snorm_2x16, "unpackSnorm2x16"},
    {Op::unpack_unorm_4x8, "unpackUnorm4x8"}, {Op::unpack_snorm_4x8, "unpackSnorm4x8"},
});
// clang-format on

// `fmin` and `umin` are `min`. GLSL has no word for the ops that are left, which keep their own.
bool loses_first_letter(Op op) {
  return op == Op::fmod || (op >= Op::iabs && op <= Op::sclamp) || (op >= Op::fabs && op <= Op::fclamp) ||
         (op >= Op::fstep && op <= Op::ffma) || (op >= Op::fsqrt && op <= Op::fpow) ||
         (op >= Op::fsin && op <= Op::fatanh);
}

}  // namespace

std::optional<Operator> operator_for(Op op) {
  const auto found = std::ranges::find(kOperators, op, &Operator::op);
  return found != kOperators.end() ? std::optional(*found) : std::nullopt;
}

std::string type_name(const TypeInfo& type, bool is_signed) {
  if (type.kind == TypeKind::matrix) return format("mat{}x{}", type.count, type.lanes / type.count);
  const std::string_view scalar = type.sort == Sort::floating  ? "float"
                                  : type.sort == Sort::boolean ? "bool"
                                  : is_signed                  ? "int"
                                                               : "uint";
  if (type.bits == 32 || type.sort == Sort::boolean)
    return type.lanes == 1 ? std::string(scalar)
                           : format("{}vec{}", scalar.substr(0, scalar == "float" ? 0 : 1), type.lanes);
  return type.lanes == 1 ? format("{}{}_t", scalar, type.bits)
                         : format("{}{}vec{}", scalar[0], type.bits, type.lanes);
}

std::string function_for(const Module& module, const Inst& inst) {
  const TypeInfo& type = module.types[inst.type];
  const bool is_signed = inst.op == Op::f2s || inst.op == Op::s2s || inst.flags.has(flag::kSigned);
  if (inst.op == Op::bitcast) return format("bitcast<{}>", type_name(type, is_signed));
  if (has(inst.op, kConverts) || inst.op == Op::swizzle ||
      (inst.op == Op::construct && type.sort != Sort::none))
    return type_name(type, is_signed);
  const auto found = std::ranges::find(kFunctions, inst.op, &std::pair<Op, std::string_view>::first);
  if (found != kFunctions.end()) return std::string(found->second);
  return std::string(std::string_view(info(inst.op).name).substr(loses_first_letter(inst.op) ? 1 : 0));
}

std::string_view function_for(uint32_t opcode) {
  if (opcode >= spv::OpImageSampleImplicitLod && opcode <= spv::OpImageSampleProjDrefExplicitLod)
    return "texture";
  switch (opcode) {
    case spv::OpImageFetch: return "texelFetch";
    case spv::OpImageGather:
    case spv::OpImageDrefGather: return "textureGather";
    case spv::OpImageRead: return "imageLoad";
    case spv::OpImageQuerySizeLod: return "textureSize";
    case spv::OpImageQuerySize: return "imageSize";
    case spv::OpDPdx: return "dFdx";
    case spv::OpDPdy: return "dFdy";
    case spv::OpFwidth: return "fwidth";
    default: return "";
  }
}

}  // namespace satura::glsl
