#include "check/unknown.h"

#include <algorithm>
#include <cmath>

#include "ir/spirv_names.h"
#include "spirv/grammar.h"
#include "support/bits.h"
#include "support/format.h"

namespace satura::check {
namespace {

bool is_finite_float(const Cell& cell) {
  return cell.sort == Sort::floating && std::isfinite(decode_float(cell.bits, cell.width));
}

// The same for both zeros, and for every NaN.
uint64_t canonical_bits(const Cell& cell) {
  if (cell.sort != Sort::floating) return cell.bits;
  const double value = decode_float(cell.bits, cell.width);
  return std::isnan(value) ? 1 : encode_float(value + 0.0, 64);
}

// Between 0 and 1, with a slope of 2.
double triangle_wave(double x) { return 2 * std::abs(x - std::floor(x) - 0.5); }

Cell smooth_function(const Cell& blank, uint64_t key, std::span<const Cell> operands, bool is_signed) {
  for (const Cell& operand : operands)
    key = scramble(key, is_finite_float(operand) ? 0 : canonical_bits(operand));
  double sum = fraction_of(key), error = 0;
  for (const Cell& operand : operands) {
    if (!is_finite_float(operand)) continue;
    key = scramble(key, 0);
    const double slope = 0.1 + 0.4 * fraction_of(key);
    sum += triangle_wave(slope * decode_float(operand.bits, operand.width) + fraction_of(scramble(key, 1)));
    error += 4 * slope * operand.error;
  }
  const double scale = is_signed ? 2 : 1;
  Cell cell = blank.with_bits(encode_float(scale * triangle_wave(sum) + 1 - scale, blank.width));
  if (error > 0) cell.error = scale * 2 * error + (blank.width == 16 ? 0x1p-10 : 0x1p-23);
  return cell;
}

}  // namespace

std::string signature_of(const Module& module, const Carried& inst) {
  const grammar::InstructionSpec* spec = grammar::find_instruction(inst.opcode);
  std::string text = spec != nullptr ? std::string(spec->name) : format("opcode {}", inst.opcode);
  const bool is_image = text.starts_with("OpImage");
  for (const Operand& operand : inst.operands) {
    // An offset that has become constant may be marked so.
    const bool has_offset = is_image && (operand.word & spv::ImageOperandsOffsetMask) != 0;
    constexpr uint32_t kBothOffsets =
        uint32_t{spv::ImageOperandsOffsetMask} | spv::ImageOperandsConstOffsetMask;
    if (operand.kind == Operand::Kind::literal)
      text += format(" {}", has_offset ? operand.word ^ kBothOffsets : operand.word);
    if (operand.kind != Operand::Kind::global) continue;
    const Carried& named = module.globals[Global(operand.word)].carried;
    if (named.opcode == spv::OpString || named.opcode == spv::OpExtInstImport) {
      text += " " + decode_string(named.operands);
    }
  }
  return text;
}

void unknown_function(const Inputs& inputs, uint64_t key, std::span<const Cell> operands,
                      std::span<Cell> result) {
  // Most images hold values from 0 to 1, but not all.
  const bool is_signed = inputs.seed % 3 == 2;
  Certainty certainty = Certainty::known;
  bool has_error = false;
  uint64_t whole = key;
  for (const Cell& operand : operands) {
    certainty = std::max(certainty, operand.certainty);
    has_error |= operand.error > 0;
    whole = scramble(whole, canonical_bits(operand));
  }
  for (size_t i = 0; i < result.size(); ++i) {
    Cell& cell = result[i];
    const bool is_smooth = cell.sort == Sort::floating;
    cell = is_smooth ? smooth_function(cell, scramble(scramble(key, inputs.seed), i), operands, is_signed)
                     : inputs.draw(cell, scramble(whole, i));
    cell.certainty = has_error && !is_smooth ? std::max(certainty, Certainty::open) : certainty;
  }
}

}  // namespace satura::check
