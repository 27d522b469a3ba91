// The words of IR text, and what goes without saying. The printer and the parser share them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ir/module.h"

namespace satura::text {

constexpr uint32_t kFormatVersion = 1;
constexpr std::string_view kLaneLetters = "xyzwefghijklmnop";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_name_character(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

struct FlagWord {
  std::string_view word;
  Flags flags;
};

// A word for several flags comes before theirs.
constexpr auto kFlagWords = std::to_array<FlagWord>({
    {"fast", flag::kFloatFreedoms},
    {"inexact", flag::kInexact},
    {"nnan", flag::kNoNan},
    {"ninf", flag::kNoInf},
    {"nsz", flag::kNoSignedZero},
    {"reciprocal", flag::kReciprocal},
    {"contract", flag::kContract},
    {"reassociate", flag::kReassociate},
    {"transform", flag::kTransform},
    {"relaxed", flag::kRelaxed},
    {"nsw", flag::kNoSignedWrap},
    {"nuw", flag::kNoUnsignedWrap},
    {"precise", flag::kPrecise},
    {"explicit_mode", flag::kExplicitMode},
    {"nonuniform", flag::kNonUniform},
    {"guarded", flag::kGuarded},
    {"ordered", flag::kOrdered},
    {"signed", flag::kSigned},
});

// A word that stands for several effects comes before its parts.
constexpr auto kEffectWords = std::to_array<std::pair<std::string_view, Effects>>({
    {"unknown", effect::kUnknown},
    {"guarded", effect::kTraps | effect::kReadsNeighbours},
    {"traps", effect::kTraps},
    {"neighbours", effect::kReadsNeighbours},
    {"convergent", effect::kConvergent},
    {"reads", effect::kReads},
    {"writes", effect::kWrites},
    {"ends", effect::kEndsInvocation},
    {"debug", effect::kDebug},
    {"pure", Effects()},
});

// What a module has if its text does not say.
constexpr uint32_t kDefaultSpirvVersion = 0x10600;
std::vector<uint32_t> default_capabilities();
Carried default_memory_model();

bool is_guarded_by_default(const Module& module, const Inst& inst);

// How many leading operands an instruction in brackets leaves out, because its place implies them.
size_t implied_operands(uint32_t opcode);

// The OpName that a name such as `%sum.2` stands for. Empty for a number.
std::string_view implied_name(std::string_view name);

// One lane of a constant. A float's text is a decimal, `inf`, `nan`, or its bits in hexadecimal.
std::string lane_text(uint64_t lane, Sort sort, uint32_t bits);
std::optional<uint64_t> parse_lane(std::string_view text, Sort sort, uint32_t bits);
// The sort that a lane's text has if nothing else decides.
Sort natural_sort(std::string_view text);

}  // namespace satura::text
