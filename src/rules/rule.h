// Rules as flat tables. The built-in ones are constants that the build generates, and a RuleSet holds the
// same tables for rules that were parsed at run time. docs/rules.md describes the language.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "ir/flags.h"
#include "ir/ops.h"

namespace satura {

constexpr size_t kMaxPatternTerms = 24, kMaxRuleTerms = 192;
// An op that mixes lanes is matched, and proved, on vectors of up to this many.
constexpr uint32_t kMostMixedLanes = 4;

// Functions that a rule may call besides the ops.
enum class Builtin : uint8_t {
  // Of any value, without reading it.
  bits,
  lanes,
  is_not_const,
  // Of constants.
  has_one_digit,
  is_benign_sum,
  is_exact_product,
  // From the analyses.
  known_zeros,
  known_ones,
  lowest,
  highest,
  signed_lowest,
  signed_highest,
  is_a_number,
  is_integral,
};
constexpr std::array<std::string_view, 14> kBuiltinNames = {
    "bits",        "lanes",      "is_not_const", "has_one_digit", "is_benign_sum", "is_exact_product",
    "known_zeros", "known_ones", "lowest",       "highest",       "signed_lowest", "signed_highest",
    "is_a_number", "is_integral"};
constexpr std::string_view name_of(Builtin builtin) { return kBuiltinNames[static_cast<size_t>(builtin)]; }

// A node of a pattern, a condition or a replacement. Terms name each other by position within their rule.
struct Term {
  enum class Kind : uint8_t {
    op,
    variable,  // In a pattern: any value.
    constant,  // In a pattern: any constant.
    bound,     // The value that pattern term `args[0]` matched.
    literal,
    builtin,
    selection,  // `count` lanes of a vector; `literal` is their LaneMap.
    vector,     // One lane from each operand.
  };
  static constexpr uint8_t kNone = 255;

  std::span<const uint8_t> operands() const { return {args.data(), arity}; }

  Kind kind = Kind::op;
  Op op = Op::nop;
  Builtin builtin = Builtin::bits;
  uint8_t arity = 0;
  std::array<uint8_t, kMaxArity> args{};

  // The type of its lanes. What the rule leaves open is as in pattern term `like`.
  Sort sort = Sort::none;
  uint8_t bits = 0;
  uint8_t like = kNone;

  bool is_constant = false;  // Known as soon as the pattern has matched.
  uint8_t count = 0;
  uint64_t literal = 0;  // A 64-bit integer, or the bits of a double.
};

enum class RuleKind : uint8_t {
  simplification,  // Its replacement is never worse.
  exploration,     // Only adds an alternative to the e-graph.
  lowering,        // Runs last, whatever it costs.
};
constexpr size_t kRuleKindCount = 3;

// What an inexact rule says that it keeps of the value that it replaces.
enum class Keeps : uint8_t {
  unstated,
  bits,
  relative_error,  // So also the sign, and a zero.
  absolute_error,  // Beside the largest term that the pattern computes or reads.
};

struct Rule {
  std::string_view name;       // The members of a family share it.
  std::string_view options;    // Those that must be on, or off if they start with `!`. A space ends each.
  std::string_view variables;  // The names that the pattern binds, in order. A space ends each.
  RuleKind kind = RuleKind::simplification;
  bool is_equality = false;  // Both sides have the same bits and are equally defined.
  Flags needs;
  Keeps keeps = Keeps::unstated;
  Flags root_tolerance, operand_tolerance;  // What the matched instructions must tolerate.
  uint32_t first_term = 0;
  uint8_t pattern_size = 0;  // The pattern comes first, each term before its operands.
  uint8_t replacement = 0;
  uint8_t condition = Term::kNone;
  bool is_from_nir = false;  // Then a proof gives the ops NIR's meaning.
  bool may_be_less_defined =
      false;  // Of such an entry: SPIR-V may leave undefined what it builds, and not what it matched.
};

// The ops that may compute a value, hashed into a word. The bits above theirs tell of a list of operands.
using Signature = uint64_t;
constexpr uint8_t kOpBits = 57, kAnyOpBit = 63;
constexpr Signature kRepeatsOperand = Signature{1} << 62;
constexpr uint8_t signature_bit(Op op) { return static_cast<uint8_t>(op) % kOpBits; }
constexpr Signature signature_of(Op op) {
  return Signature{1} << signature_bit(op) | Signature{1} << kAnyOpBit;
}

// Tells apart the constants that rules most often ask for. A float is given as its value.
constexpr Signature literal_bit(double number) {
  const Signature bit = number == 0     ? 1
                        : number == 1   ? 2
                        : number == -1  ? 4
                        : number == 2   ? 8
                        : number == 0.5 ? 16
                                        : 0;
  return bit << kOpBits;
}

// Enough of a pattern to rule most instructions out without looking at the rule.
struct IndexEntry {
  Signature operands = 0;        // What they must show between them. One test of this dismisses most rules.
  Signature grand_operands = 0;  // The same, of their operands.
  Signature inner_ops = 0;       // All that the pattern has below its root. A repeated name may be any.
  uint32_t rule = 0;
  std::array<uint8_t, 3> operand_bits{};
  uint8_t depth = 0;  // Of those ops. An operand of the root has 1.
};

struct RuleTables {
  std::span<const Term> terms_of(const Rule& rule) const { return terms.subspan(rule.first_term); }
  static size_t bucket(RuleKind kind, Op root) {
    return static_cast<size_t>(kind) * kOpCount + static_cast<size_t>(root);
  }
  // In the order in which the rules were written.
  std::span<const IndexEntry> candidates(RuleKind kind, Op root) const {
    const size_t i = bucket(kind, root);
    return index.subspan(bucket_starts[i], bucket_starts[i + 1] - bucket_starts[i]);
  }

  bool has_any(RuleKind kind) const {
    return bucket_starts[bucket(kind, Op::nop)] != bucket_starts[bucket(kind, Op::nop) + kOpCount];
  }

  std::span<const Rule> rules;
  std::span<const Term> terms;
  std::span<const IndexEntry> index;  // Of the rules whose options are met.
  std::span<const uint32_t> bucket_starts;
  uint8_t pattern_depth = 0;  // The greatest in the index.
};

// From the files in rules/, with every option off.
const RuleTables& builtin_rules();

}  // namespace satura
