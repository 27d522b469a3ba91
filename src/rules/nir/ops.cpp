#include "rules/nir/ops.h"

#include <algorithm>
#include <array>

#include "ir/ops.h"
#include "support/bits.h"
#include "support/format.h"

namespace satura {
namespace {

// A lone name takes the operands in order. The second spelling is for replacements, if it differs.
// `min_`, `max_` and `clamp_` make a family: an `fmin` may drop a NaN as NIR's does.
struct Row {
  std::string_view nir, pattern, replacement;
};

// clang-format off
constexpr auto kRows = std::to_array<Row>({
    {"iadd", "iadd"}, {"isub", "isub"}, {"imul", "imul"}, {"amul", "imul"}, {"ineg", "ineg"}, {"iabs", "iabs"},
    {"isign", "isign"}, {"imin", "smin"}, {"imax", "smax"}, {"umin", "umin"}, {"umax", "umax"},
    {"udiv", "udiv", "nir_udiv@($0, $1)"}, {"umod", "umod", "nir_umod@($0, $1)"}, {"idiv", "sdiv", "nir_idiv@($0, $1)"},
    {"irem", "srem", "nir_irem@($0, $1)"}, {"imod", "smod", "nir_imod@($0, $1)"},
    {"iand", "iand"}, {"ior", "ior"}, {"ixor", "ixor"}, {"inot", "inot"},
    {"ishl", "ishl", "nir_ishl@($0, $1)"}, {"ushr", "ushr", "nir_ushr@($0, $1)"}, {"ishr", "sshr", "nir_ishr@($0, $1)"},
    {"urol", "", "nir_urol@($0, $1)"}, {"uror", "", "nir_uror@($0, $1)"},
    {"bit_count", "bit_count@32($0)"}, {"bitfield_reverse", "bit_reverse"},
    {"find_lsb", "find_lsb@32($0)", "s2s@32(find_lsb($0))"}, {"ufind_msb", "ufind_msb@32($0)", "s2s@32(ufind_msb($0))"},
    {"ifind_msb", "sfind_msb@32($0)"},
    {"bitfield_insert", "bit_insert"}, {"ubitfield_extract", "ubit_extract"}, {"ibitfield_extract", "sbit_extract"},
    {"ubfe", "", "nir_ubfe@($0, $1, $2)"}, {"ibfe", "", "nir_ibfe@($0, $1, $2)"}, {"bfm", "", "nir_bfm@32($0, $1)"},
    {"bfi", "", "nir_bfi@32($0, $1, $2)"}, {"bitfield_select", "", "nir_bitfield_select@($0, $1, $2)"},
    {"imul_2x32_64", "imul@64(s2s@64($0:32), s2s@64($1:32))"}, {"umul_2x32_64", "imul@64(u2u@64($0:32), u2u@64($1:32))"},
    {"pack_64_2x32_split", "ior@64(u2u@64($0:32), ishl(u2u@64($1:32), 32))"},
    {"pack_32_2x16_split", "ior@32(u2u@32($0:16), ishl(u2u@32($1:16), 16))"},
    {"unpack_64_2x32_split_x", "u2u@32($0:64)"}, {"unpack_64_2x32_split_y", "u2u@32(ushr@64($0, 32))"},
    {"unpack_32_2x16_split_x", "u2u@16($0:32)"}, {"unpack_32_2x16_split_y", "u2u@16(ushr@32($0, 16))"},
    {"extract_u8", "", "nir_field@($0, $1, 8)"}, {"extract_u16", "", "nir_field@($0, $1, 16)"},
    {"extract_i8", "", "nir_signed_field@($0, $1, 8)"}, {"extract_i16", "", "nir_signed_field@($0, $1, 16)"},

    {"ieq", "ieq"}, {"ine", "ine"}, {"ilt", "slt"}, {"ige", "sle($1, $0)"}, {"ult", "ult"}, {"uge", "ule($1, $0)"},
    {"feq", "feq"}, {"fneu", "fneu"}, {"fne", "fneu"}, {"flt", "flt"}, {"fge", "fle($1, $0)"},
    {"fequ", "fequ"}, {"fneo", "fne"}, {"fltu", "fltu"}, {"fgeu", "fleu($1, $0)"},
    {"i2b", "ine($0, 0)"}, {"f2b", "fneu($0, 0.0)"}, {"bcsel", "select"},
    {"b2f", "select@($0, 1.0, 0.0)"}, {"b2i", "select@($0, 1, 0)"}, {"fcsel", "select@(fneu($0, 0.0), $1, $2)"},
    {"seq", "select@32(feq($0:32, $1), 1.0, 0.0)"}, {"sne", "select@32(fneu($0:32, $1), 1.0, 0.0)"},
    {"slt", "select@32(flt($0:32, $1), 1.0, 0.0)"}, {"sge", "select@32(fle($1, $0:32), 1.0, 0.0)"},

    {"fadd", "fadd"}, {"fsub", "fsub"}, {"fmul", "fmul"}, {"fdiv", "fdiv"}, {"fneg", "fneg"}, {"fabs", "fabs"},
    {"fsign", "fsign"}, {"ffloor", "ffloor"}, {"fceil", "fceil"}, {"ftrunc", "ftrunc"}, {"ffract", "ffract"},
    {"fround_even", "fround_even"}, {"fmod", "fmod"}, {"frem", "frem"}, {"ffma", "ffma"}, {"flrp", "fmix"},
    {"fmin", "min_@($0, $1)", "nmin"}, {"fmax", "max_@($0, $1)", "nmax"},
    {"fsat", "clamp_@($0, 0.0, 1.0)", "nclamp@($0, 0.0, 1.0)"}, {"frcp", "fdiv@(1.0, $0)"},
    {"fsqrt", "fsqrt"}, {"frsq", "frsqrt"}, {"fexp2", "fexp2"}, {"flog2", "flog2"}, {"fpow", "fpow"},
    {"fsin", "fsin"}, {"fcos", "fcos"}, {"ldexp", "ldexp"}, {"fquantize2f16", "quantize_f16"},
    {"fdph", "fadd@(dot($0, $1.xyz), $1.w)", "nir_fdph@($0, $1)"},
    {"fsum2", "", "nir_fsum2@($0)"}, {"fsum3", "", "nir_fsum3@($0)"}, {"fsum4", "", "nir_fsum4@($0)"},

    {"i2i", "s2s"}, {"u2u", "u2u"}, {"f2f", "f2f"}, {"i2f", "s2f"}, {"u2f", "u2f"}, {"f2i", "f2s"}, {"f2u", "f2u"},
    {"pack_half_2x16", "pack_half_2x16"}, {"unpack_half_2x16", "unpack_half_2x16"},
    {"pack_half_2x16_split", "pack_half_2x16(vec($0, $1))"},
    {"unpack_half_2x16_split_x", "", "nir_low_half@32($0)"}, {"unpack_half_2x16_split_y", "", "nir_high_half@32($0)"},
    {"pack_unorm_2x16", "pack_unorm_2x16"}, {"unpack_unorm_2x16", "unpack_unorm_2x16"},
    {"pack_snorm_2x16", "pack_snorm_2x16"}, {"unpack_snorm_2x16", "unpack_snorm_2x16"},
    {"pack_unorm_4x8", "pack_unorm_4x8"}, {"unpack_unorm_4x8", "unpack_unorm_4x8"},
    {"pack_snorm_4x8", "pack_snorm_4x8"}, {"unpack_snorm_4x8", "unpack_snorm_4x8"},
    {"vec2", "vec@($0, $1)"}, {"vec3", "vec@($0, $1, $2)"}, {"vec4", "vec@($0, $1, $2, $3)"},
});

// Their names may end in the lanes of their operands.
constexpr auto kReductions = std::to_array<Row>({
    {"fdot", "dot"},
    {"ball_fequal", "all(feq($0, $1))"}, {"bany_fnequal", "any(fneu($0, $1))"},
    {"ball_iequal", "all(ieq($0, $1))"}, {"bany_inequal", "any(ine($0, $1))"},
    {"fall_equal", "select@32(all(feq($0:32, $1)), 1.0, 0.0)"}, {"fany_nequal", "select@32(any(fneu($0:32, $1)), 1.0, 0.0)"},
});

constexpr auto kBooleanRows = std::to_array<Row>({
    {"iand", "band"}, {"ior", "bor"}, {"ixor", "bne"}, {"inot", "bnot"}, {"ieq", "beq"}, {"ine", "bne"},
});

constexpr auto kPredicates = std::to_array<Row>({
    {"is_power_of_two", "#is_power_of_two"}, {"is_pos_power_of_two", "#is_pos_power_of_two"},
    {"is_neg_power_of_two", "#is_neg_power_of_two"}, {"is_zero_to_one", "is_zero_to_one"},
    {"is_not_const", "is_not_const"}, {"is_finite", "is_finite"}, {"is_integral", "is_integral"},
    {"is_a_number", "is_a_number"}, {"is_gt_zero", "is_positive"}, {"is_lt_zero", "is_negative"},
    {"is_not_negative", "is_not_negative"}, {"is_not_positive", "is_not_positive"}, {"is_not_zero", "is_not_zero"},
    {"is_odd", "nir_is_odd"}, {"is_bitcount2", "#nir_has_two_bits"}, {"is_gt_0_and_lt_1", "#nir_is_fraction"},
    {"is_lower_half_zero", "#nir_lacks_low_half"}, {"is_upper_half_zero", "#nir_lacks_high_half"},
});
// clang-format on

constexpr std::string_view kDefinitions = R"(
define nir_udiv(a, b) = select(b == 0, 0, udiv(a, select(b == 0, 1, b)))
define nir_umod(a, b) = umod(a, select(b == 0, 1, b))
define nir_divisor(b) = select(b == 0 || b == -1, 1, b)
define nir_idiv(a, b) = select(b == 0, 0, select(b == -1, select(a == -a, 0, -a), sdiv(a, nir_divisor(b))))
define nir_irem(a, b) = a - sdiv(a, nir_divisor(b)) * nir_divisor(b)
define nir_signed_like(r, b) = select(r != 0 && slt(r ^ b, 0), r + b, r)
define nir_imod(a, b) = nir_signed_like(nir_irem(a, b), b)
define nir_ishl(a, n) = ishl(a, n & (bits(a) - 1))
define nir_ushr(a, n) = ushr(a, n & (bits(a) - 1))
define nir_ishr(a, n) = sshr(a, n & (bits(a) - 1))
define nir_urol(a, n) = nir_ishl(a, n) | nir_ushr(a, -n)
define nir_uror(a, n) = nir_ushr(a, n) | nir_ishl(a, -n)
define nir_ubfe(a, at, n) = ubit_extract(a, at & 31, umin(n & 31, 32 - (at & 31)))
define nir_ibfe(a, at, n) = sbit_extract(a, at & 31, umin(n & 31, 32 - (at & 31)))
define nir_bfm(n, at) = ((1 << (n & 31)) - 1) << (at & 31)
define nir_field(a, i, n) = (a >> (i * n)) & ~(-1 << n)
define nir_signed_field(a, i, n) = sshr(a << (bits(a) - n - i * n), bits(a) - n)
define nir_bitfield_select(mask, a, b) = (mask & a) | (~mask & b)
define nir_bfi(mask, a, b) = nir_bitfield_select(mask, a << (find_lsb(mask) & 31), b)
define nir_low_half(a) = unpack_half_2x16(a).x
define nir_high_half(a) = unpack_half_2x16(a).y
define nir_fdph(a, b) = dot(a, b.xyz) + b.w
define nir_fsum2(a) = a.x + a.y
define nir_fsum3(a) = a.x + a.y + a.z
define nir_fsum4(a) = (a.x + a.y) + (a.z + a.w)
define nir_is_fraction(b) = b > 0.0 && b < 1.0
define nir_lacks_low_half(b) = ishl(b, bits(b) / 2) == 0
define nir_lacks_high_half(b) = ushr(b, bits(b) / 2) == 0
define nir_is_odd(a) = (known_ones(a) & 1) == 1
define nir_has_two_bits(b) = bit_count(b) == 2
)";

template <size_t N>
const Row* find_row(const std::array<Row, N>& rows, std::string_view name) {
  const auto row = std::ranges::find(rows, name, &Row::nir);
  return row == rows.end() ? nullptr : &*row;
}

std::string spelled_out(std::string_view form, std::string_view width) {
  std::string text(form);
  if (const std::optional<Op> op = op_named(form)) {
    for (size_t i = 0; i < info(*op).arity; ++i) text += format("{}${}", i == 0 ? "@(" : ", ", i);
    text += ')';
  }
  if (const size_t at = text.find("@("); at != std::string::npos && !width.empty())
    text.insert(at + 1, width);
  return text;
}

// Conversions end in their width, and reductions in their lanes.
std::string_view without_digits(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

NirOp op_from(const Row& row, std::string_view width = "") {
  const std::optional<Op> head = op_named(row.pattern.substr(0, row.pattern.find_first_of("@(")));
  return {.pattern = spelled_out(row.pattern, width),
          .replacement = spelled_out(row.replacement.empty() ? row.pattern : row.replacement, width),
          .takes_floats = head && info(*head).operand_shapes[info(*head).arity - 1].sort == Sort::floating,
          .is_lanewise = head && has(*head, kLanewise) && row.pattern.find(".xyz") == std::string_view::npos};
}

}  // namespace

std::optional<NirOp> nir_op(std::string_view name, bool on_booleans) {
  if (const Row* row = on_booleans ? find_row(kBooleanRows, name) : nullptr) return op_from(*row);
  if (const Row* row = find_row(kRows, name)) return op_from(*row);
  const std::string_view stem = without_digits(name), digits = name.substr(stem.size());
  if (const Row* row = stem.find('2') == 1 ? find_row(kRows, stem) : nullptr) return op_from(*row, digits);
  const Row* row = find_row(kReductions, stem);
  if (row == nullptr) return std::nullopt;
  NirOp op = op_from(*row);
  if (digits.size() > 1) return std::nullopt;
  op.lanes = digits.empty() ? 0 : digits[0] - '0';
  op.is_lanewise = false;
  return op;
}

std::string nir_field_pattern(std::string_view name, std::string_view index) {
  const int bits = name == "extract_u8" ? 8 : name == "extract_u16" ? 16 : 0;
  if (bits == 0 || index.size() != 1) return "";
  const int at = (index[0] - '0') * bits;
  return format("iand@({}, {})", at == 0 ? "$0" : format("ushr($0, {})", at), low_mask(bits));
}

bool nir_op_gives_boolean(std::string_view name) {
  const std::string pattern = nir_op(name, false).value_or(NirOp()).pattern;
  const std::optional<Op> op = op_named(pattern.substr(0, pattern.find_first_of("@(")));
  return op && info(*op).result.sort == Sort::boolean;
}

std::string_view nir_definitions() { return kDefinitions; }

std::optional<std::string_view> nir_predicate(std::string_view name) {
  const Row* row = find_row(kPredicates, name);
  return row == nullptr ? std::nullopt : std::optional(row->pattern);
}

}  // namespace satura
