#include "check/unknown.h"

#include <algorithm>
#include <cmath>

#include "check/device.h"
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

uint64_t hash_all_but_floats(uint64_t key, std::span<const Cell> operands) {
  for (const Cell& operand : operands)
    key = scramble(key, is_finite_float(operand) ? 0 : canonical_bits(operand));
  return key;
}

struct Smooth {
  double value = 0, error = 0;
};

template <class ValueOf>
Smooth smooth_function(uint64_t key, std::span<const Cell> operands, bool is_signed, ValueOf value_of) {
  key = hash_all_but_floats(key, operands);
  double sum = fraction_of(key), error = 0;
  for (const Cell& operand : operands) {
    if (!is_finite_float(operand)) continue;
    key = scramble(key, 0);
    const double slope = 0.1 + 0.4 * fraction_of(key);
    sum += triangle_wave(slope * value_of(operand) + fraction_of(scramble(key, 1)));
    error += 4 * slope * operand.error;
  }
  const double scale = is_signed ? 2 : 1;
  return {.value = scale * triangle_wave(sum) + 1 - scale, .error = scale * 2 * error};
}

Cell unknown_float(const Inputs& inputs, const Cell& blank, uint64_t key, std::span<const Cell> operands) {
  Device* device = inputs.device;
  if (device != nullptr && inputs.has_flat_images)
    return inputs.draw(blank, hash_all_but_floats(key, operands));
  // Most images hold values from 0 to 1, but not all.
  const bool is_signed = inputs.seed % 3 == 2;
  const Smooth own = smooth_function(key, operands, is_signed,
                                     [](const Cell& cell) { return decode_float(cell.bits, cell.width); });
  Cell cell = blank.with_bits(encode_float(own.value, blank.width));
  if (own.error > 0) cell.error = own.error + (blank.width == 16 ? 0x1p-10 : 0x1p-23);
  if (device != nullptr && device->is_recording()) {
    const auto wide = [&](const Cell& operand) { return device->wide_value(operand); };
    device->add_unknown(cell, smooth_function(key, operands, is_signed, wide).value, operands);
  }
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
  Certainty certainty = Certainty::known;
  bool has_error = false;
  uint64_t whole = key;
  for (const Cell& operand : operands) {
    certainty = std::max(certainty, operand.certainty);
    has_error |= operand.error > 0;
    // No GPU promises a texel for a NaN.
    if (inputs.device != nullptr && operand.sort == Sort::floating && !is_finite_float(operand))
      certainty = std::max(certainty, Certainty::open);
    whole = scramble(whole, canonical_bits(operand));
  }
  // A device's floats have no error bound that would tell a change of rounding from another operand.
  if (inputs.device != nullptr) whole = hash_all_but_floats(key, operands);
  for (size_t i = 0; i < result.size(); ++i) {
    Cell& cell = result[i];
    const bool is_smooth = cell.sort == Sort::floating;
    cell = is_smooth ? unknown_float(inputs, cell, scramble(scramble(key, inputs.seed), i), operands)
                     : inputs.draw(cell, scramble(whole, i));
    cell.certainty = has_error && !is_smooth ? std::max(certainty, Certainty::open) : certainty;
    if (inputs.device != nullptr && cell.sort != Sort::none) inputs.device->note_unknown(cell);
  }
}

}  // namespace satura::check
