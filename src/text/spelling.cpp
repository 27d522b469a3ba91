#include "text/spelling.h"

#include <cmath>
#include <limits>

#include "ir/spirv_names.h"
#include "spirv/effects.h"
#include "spirv/instruction_sets.h"
#include "support/bits.h"
#include "support/format.h"
#include "support/parse_number.h"

namespace satura::text {
namespace {

// Larger numbers are mostly masks and hashes.
constexpr int64_t kLargestDecimal = 99'999;

bool is_hexadecimal(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

std::optional<uint64_t> parse_integer(std::string_view text, uint32_t bits) {
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  const auto magnitude =
      is_hexadecimal(text) ? parse_digits<uint64_t>(text.substr(2), 16) : parse_digits<uint64_t>(text);
  if (!magnitude || *magnitude > (is_negative ? uint64_t{1} << (bits - 1) : low_mask(bits)))
    return std::nullopt;
  return (is_negative ? 0 - *magnitude : *magnitude) & low_mask(bits);
}

std::optional<uint64_t> parse_float(std::string_view text, uint32_t bits) {
  if (is_hexadecimal(text)) return parse_integer(text, bits);
  if (text.starts_with('-') && is_hexadecimal(text.substr(1))) return std::nullopt;
  const auto number = parse_real<double>(text);
  if (!number) return std::nullopt;
  const uint64_t lane = encode_float(*number, bits);
  if (std::isinf(decode_float(lane, bits)) && !std::isinf(*number)) return std::nullopt;
  return lane;
}

// The fewest digits that read back as the same bits.
std::string float_text(uint64_t lane, uint32_t bits) {
  const double number = decode_float(lane, bits);
  if (std::abs(number) < 1e9 && number == std::trunc(number)) return format("{:.1f}", number);
  for (int digits = 1; digits <= std::numeric_limits<double>::max_digits10; ++digits) {
    std::string text = format("{:.{}g}", number, digits);
    if (parse_float(text, bits) == lane) return natural_sort(text) == Sort::floating ? text : text + ".0";
  }
  return format("{:#x}", lane);
}

}  // namespace

std::vector<uint32_t> default_capabilities() {
  return {spv::CapabilityShader, spv::CapabilityLinkage, spv::CapabilityInt8,   spv::CapabilityInt16,
          spv::CapabilityInt64,  spv::CapabilityFloat16, spv::CapabilityFloat64};
}

Carried default_memory_model() {
  return {spv::OpMemoryModel,
          {Operand::literal(spv::AddressingModelLogical), Operand::literal(spv::MemoryModelGLSL450)}};
}

bool is_guarded_by_default(const Module& module, const Inst& inst) {
  return !has(inst.op, kPinned) && inst.op != Op::access && !module.declared_effects(inst).empty();
}

size_t implied_operands(uint32_t opcode) {
  switch (opcode) {
    case spv::OpLine: return 0;
    case spv::OpStore:
    case spv::OpLoopMerge: return 2;
    default: return 1;
  }
}

std::string_view implied_name(std::string_view name) {
  name.remove_prefix(1);
  return name.empty() || is_digit(name[0]) ? "" : name.substr(0, name.find('.'));
}

std::string lane_text(uint64_t lane, Sort sort, uint32_t bits) {
  if (sort == Sort::boolean) return lane != 0 ? "true" : "false";
  if (sort == Sort::floating) return float_text(lane, bits);
  const int64_t number = sign_extend(lane, bits);
  const bool is_short = number >= -kLargestDecimal && number <= kLargestDecimal;
  return is_short ? format("{}", number) : format("{:#x}", lane);
}

std::optional<uint64_t> parse_lane(std::string_view text, Sort sort, uint32_t bits) {
  if (sort == Sort::floating) return parse_float(text, bits);
  if (sort == Sort::integer) return parse_integer(text, bits);
  if (natural_sort(text) != Sort::boolean) return std::nullopt;
  return text == "true" ? 1 : 0;
}

Sort natural_sort(std::string_view text) {
  if (text == "true" || text == "false") return Sort::boolean;
  const bool is_float = text.find_first_of("xX") == std::string_view::npos && text != "undef" &&
                        text != "null" && text.find_first_of(".eEn") != std::string_view::npos;
  return is_float ? Sort::floating : Sort::integer;
}

}  // namespace satura::text
