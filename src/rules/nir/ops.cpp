#include "rules/nir/ops.h"

#include <algorithm>
#include <array>

#include "ir/ops.h"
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
    {"extract_u8", "", "nir_field@($0, $1, 8)"}, {"extract_u16", "", "nir_field@($0, $1, 16)"},
    {"extract_i8", "", "nir_signed_field@($0, $1, 8)"}, {"extract_i16", "", "nir_signed_field@($0, $1, 16)"},

    {"ieq", "ieq"}, {"ine", "ine"}, {"ilt", "slt"}, {"ige", "sle($1, $0)"}, {"ult", "ult"}, {"uge", "ule($1, $0)"},
    {"feq", "feq"}, {"fneu", "fneu"}, {"flt", "flt"}, {"fge", "fle($1, $0)"},
    {"fequ", "fequ"}, {"fneo", "fne"}, {"fltu", "fltu"}, {"fgeu", "fleu($1, $0)"},
    {"i2b", "ine($0, 0)"}, {"f2b", "fneu($0, 0.0)"}, {"bcsel", "select"},
    {"b2f", "select@($0, 1.0, 0.0)"}, {"b2i", "select@($0, 1, 0)"},

    {"fadd", "fadd"}, {"fsub", "fsub"}, {"fmul", "fmul"}, {"fdiv", "fdiv"}, {"fneg", "fneg"}, {"fabs", "fabs"},
    {"fsign", "fsign"}, {"ffloor", "ffloor"}, {"fceil", "fceil"}, {"ftrunc", "ftrunc"}, {"ffract", "ffract"},
    {"fround_even", "fround_even"}, {"fmod", "fmod"}, {"frem", "frem"}, {"ffma", "ffma"}, {"flrp", "fmix"},
    {"fmin", "min_@($0, $1)", "nmin"}, {"fmax", "max_@($0, $1)", "nmax"},
    {"fsat", "clamp_@($0, 0.0, 1.0)", "nclamp@($0, 0.0, 1.0)"}, {"frcp", "fdiv@(1.0, $0)"},
    {"fsqrt", "fsqrt"}, {"frsq", "frsqrt"}, {"fexp2", "fexp2"}, {"flog2", "flog2"}, {"fpow", "fpow"},
    {"fsin", "fsin"}, {"fcos", "fcos"}, {"ldexp", "ldexp"}, {"fquantize2f16", "quantize_f16"}, {"fdot", "dot"},

    {"i2i", "s2s"}, {"u2u", "u2u"}, {"f2f", "f2f"}, {"i2f", "s2f"}, {"u2f", "u2f"}, {"f2i", "f2s"}, {"f2u", "f2u"},
    {"pack_half_2x16", "pack_half_2x16"}, {"unpack_half_2x16", "unpack_half_2x16"},
    {"pack_unorm_2x16", "pack_unorm_2x16"}, {"unpack_unorm_2x16", "unpack_unorm_2x16"},
    {"pack_snorm_2x16", "pack_snorm_2x16"}, {"unpack_snorm_2x16", "unpack_snorm_2x16"},
    {"pack_unorm_4x8", "pack_unorm_4x8"}, {"unpack_unorm_4x8", "unpack_unorm_4x8"},
    {"pack_snorm_4x8", "pack_snorm_4x8"}, {"unpack_snorm_4x8", "unpack_snorm_4x8"},
    {"vec2", "vec@($0, $1)"}, {"vec3", "vec@($0, $1, $2)"}, {"vec4", "vec@($0, $1, $2, $3)"},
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
    {"is_odd", "nir_is_odd"}, {"is_bitcount2", "#nir_has_two_bits"},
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
define nir_is_odd(a) = (known_ones(a) & 1) == 1
define nir_has_two_bits(b) = bit_count(b) == 2
)";

template <size_t N>
const Row* find_row(const std::array<Row, N>& rows, std::string_view name) {
  const auto* row = std::ranges::find(rows, name, &Row::nir);
  return row == rows.end() ? nullptr : row;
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

// Conversions end in their width, and `fdot` in its lanes.
std::string_view without_digits(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

}  // namespace

std::optional<NirOp> nir_op(std::string_view name, bool on_booleans) {
  const Row* row = on_booleans ? find_row(kBooleanRows, name) : nullptr;
  if (row == nullptr) row = find_row(kRows, name);
  std::string_view digits;
  if (const std::string_view stem = without_digits(name);
      row == nullptr && (stem == "fdot" || stem.find('2') == 1)) {
    row = find_row(kRows, stem);
    digits = name.substr(stem.size());
  }
  if (row == nullptr) return std::nullopt;
  const bool is_dot = row->nir == "fdot";
  const std::string_view width = is_dot ? "" : digits;
  return NirOp{spelled_out(row->pattern, width),
               spelled_out(row->replacement.empty() ? row->pattern : row->replacement, width),
               is_dot && !digits.empty() ? format("lanes($0) == {}", digits) : ""};
}

bool nir_op_gives_boolean(std::string_view name) {
  const Row* row = find_row(kRows, without_digits(name));
  const std::optional<Op> op =
      row == nullptr ? std::nullopt : op_named(row->pattern.substr(0, row->pattern.find('(')));
  return op && info(*op).result.sort == Sort::boolean;
}

std::string_view nir_definitions() { return kDefinitions; }

std::optional<std::string_view> nir_predicate(std::string_view name) {
  const Row* row = find_row(kPredicates, name);
  return row == nullptr ? std::nullopt : std::optional(row->pattern);
}

}  // namespace satura
