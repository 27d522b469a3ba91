#include "refine/samples.h"

#include <algorithm>
#include <cmath>

#include "refine/numbers.h"
#include "support/bits.h"

namespace satura::refine {
namespace {

double as_real(uint64_t word) { return std::bit_cast<double>(word); }
uint64_t as_word(double value) { return std::bit_cast<uint64_t>(std::abs(value) < 1e30 ? value : NAN); }

uint64_t mix(uint64_t key, uint64_t word) { return hash_mix(hash_mix(key, word), 0x2545f491); }
double fraction(uint64_t key) { return static_cast<double>(key >> 11) * 0x1p-53; }
// Between 0 and 1.
double triangle_wave(double x) { return 2 * std::abs(x - std::floor(x) - 0.5); }

// Small integers meet each other and the constants of switches, and large ones show every bit.
uint64_t draw_integer(uint64_t key, uint32_t sample) {
  constexpr std::array<uint64_t, 8> kRanges = {2, 3, 4, 9, 40, 4096, 0, 0};
  // Several small fields in one word.
  if (sample % 8 >= 6 && sample >= 8)
    return key >> 8 & (sample % 16 < 8 ? 0x0303030303030303 : 0x0101010101010307);
  const uint64_t range = kRanges[(sample + (key >> 60 == 0 ? 4 : 0)) % kRanges.size()];
  return range == 0 ? mix(key, 0) : (key >> 8) % range;
}

// `wave` is between 0 and 1. Uniforms are often compared with 0 and with 1.
double draw_real(uint64_t key, double wave, uint32_t sample) {
  if (sample >= 20 && key % 4 == 0) return key % 12 == 0 ? 1 : 0;
  return sample % 4 < 2 ? wave : sample % 4 == 2 ? 2 * wave - 0.7 : 9 * wave - 2;
}

}  // namespace

void Samples::catch_up(Term term) {
  while (rows_.size() <= term.index) rows_.add(compute(Term(rows_.size())));
}

Mask Samples::mask(Cond cond) {
  if (cond <= kAlways) return cond == kAlways ? kAllSamples : 0;
  if (const std::optional<Mask> known = masks_.grow_to(cond)) return *known;
  const Conditions::Node top = conditions_[cond];
  const Row& row = (*this)[top.atom];
  Mask holds = 0;
  for (uint32_t i = 0; i < kSamples; ++i) holds |= static_cast<Mask>(row[i]) << i;
  const Mask result = (holds & mask(top.yes)) | (~holds & mask(top.no));
  masks_[cond] = result;
  return result;
}

Mask Samples::agreement(Term a, Term b) {
  const Format format = terms_[a].format;
  const Row &left = (*this)[a], &right = (*this)[b];
  Mask agree = 0;
  for (uint32_t i = 0; i < kSamples; ++i) {
    const double x = as_real(left[i]), y = as_real(right[i]);
    const bool differ =
        format.is_float() ? std::abs(x - y) > tolerance(format) * (std::abs(x) + 0.01) : left[i] != right[i];
    agree |= Mask{differ ? 0U : 1U} << i;
  }
  return agree;
}

Samples::Row Samples::compute(Term term) {
  const Node& node = terms_[term];
  Row row{};
  const auto take = [&](Mask where, const auto& value) {
    for (uint32_t i = 0; i < kSamples; ++i) {
      if ((where >> i & 1) != 0) row[i] = value(i);
    }
  };
  switch (node.kind) {
    case Kind::constant:
      row.fill(node.format.is_float()
                   ? as_word(std::clamp(decode_float(node.payload, node.format.bits), -1e20, 1e20))
                   : node.payload);
      break;
    case Kind::truth: take(mask(terms_.cond_of(term)), [](uint32_t) { return 1; }); break;
    case Kind::choice:
      for (size_t k = 0; k < node.args.size(); ++k)
        take(mask(node.cases[k]), [&](uint32_t i) { return rows_[node.args[k]][i]; });
      break;
    case Kind::pick:
      take(kAllSamples, [&](uint32_t i) {
        const uint64_t index = std::min<uint64_t>(rows_[node.args[0]][i], node.args.size() - 2);
        return rows_[node.args[1 + index]][i];
      });
      break;
    // A value that may be undefined on one side must not hide that two effects belong together.
    case Kind::observed: break;
    case Kind::symbol: take(kAllSamples, [&](uint32_t i) { return compute_symbol(node, i); }); break;
    case Kind::apply:
    case Kind::write:
      take(kAllSamples, [&](uint32_t i) {
        return compute_unknown(node, node.kind == Kind::apply ? node.payload + 1 : 0, i);
      });
      break;
    default: take(kAllSamples, [&](uint32_t i) { return compute_arithmetic(node, i); });
  }
  return row;
}

uint64_t Samples::compute_arithmetic(const Node& node, uint32_t sample) const {
  const Format operand = terms_[node.args[0]].format;
  const uint64_t a = rows_[node.args[0]][sample], b = rows_[node.args.back()][sample];
  const double x = as_real(a);
  switch (node.kind) {
    case Kind::from_unsigned: return as_word(static_cast<double>(a));
    case Kind::from_signed: return as_word(static_cast<double>(sign_extend(a, operand.bits)));
    case Kind::to_integer:
      return std::abs(x) < 0x1p62
                 ? static_cast<uint64_t>(static_cast<int64_t>(x)) & low_mask(node.format.bits)
                 : 0;
    // Without the last bits, which differ between terms that are equal.
    case Kind::to_bits:
      return std::isnan(x) ? 0 : encode_float(x + 0.0, operand.bits) & ~low_mask(operand.bits * 3 / 8);
    case Kind::from_bits: {
      const double value = decode_float(a, operand.bits);
      const bool is_ordinary = a == 0 || (std::abs(value) > 1e-4 && std::abs(value) < 1e4);
      return as_word(is_ordinary ? value : 2 * fraction(mix(sample, a)) - 0.5);
    }
    case Kind::is_zero: return std::abs(x) < 1e-12 ? 1 : 0;
    case Kind::is_positive: return x >= 1e-12 ? 1 : 0;
    // Outside its domain a value would spoil all that follows it.
    case Kind::root:
    case Kind::log2: return as_word(compute_real(node.kind, 0, std::abs(x), 0));
    default: break;
  }
  if (!operand.is_float()) return compute_integer(node.kind, node.format.bits, operand.bits, a, b);
  const double y = as_real(b);
  return as_word(std::isnan(x) || std::isnan(y) ? NAN : compute_real(node.kind, node.payload, x, y));
}

// A float varies smoothly with floats, so that operands that agree give results that do.
uint64_t Samples::compute_unknown(const Node& node, uint64_t key, uint32_t sample) const {
  key = mix(mix(key, sample), node.format.bits);
  double wave = 0;
  for (size_t i = 0; i < node.args.size(); ++i) {
    const uint64_t word = rows_[node.args[i]][sample];
    const double x = as_real(word);
    if (!terms_[node.args[i]].format.is_float()) {
      key = mix(key, word);
    } else if (std::isnan(x) && node.format.is_float()) {
      return word;
    } else if (!std::isnan(x)) {
      wave += (0.2 + 0.3 * fraction(mix(sample, i))) * x / (1 + std::abs(x) / 16);
    }
  }
  if (node.format.is_float()) return as_word(draw_real(key, triangle_wave(wave + fraction(key)), sample));
  key = mix(key, static_cast<uint64_t>(std::llround(wave * 4093)));
  if (node.format.sort == Sort::none) return key;
  return node.format == kBoolean ? key >> 8 & 1 : draw_integer(key, sample) & low_mask(node.format.bits);
}

// With one guide it is a function of that, the first value, and so is alike for the variables that may be
// partners. With two it takes them in turn, and so holds what the loop might.
uint64_t Samples::compute_symbol(const Node& node, uint32_t sample) const {
  const uint64_t first = rows_[node.args[0]][sample], key = mix(7, sample);
  if (node.args.size() == 2) return key % 5 == 0 ? first : rows_[node.args[1]][sample];
  switch (node.format.sort) {
    case Sort::floating: return as_word(as_real(first) + 0.1 + fraction(key));
    case Sort::integer: return (first + (key >> 8) % 3) & low_mask(node.format.bits);
    case Sort::boolean: return first ^ ((key >> 8) % 4 == 0 ? 1 : 0);
    default: return mix(key, first);
  }
}

}  // namespace satura::refine
