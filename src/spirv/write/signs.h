// Integers have no sign in the IR. An op whose meaning has one, such as `smax`, is written with types of that
// sign. For the rest this picks the signs that need few bitcasts: values that must agree form a class, and
// the class follows the majority of the fixed types that it meets.
#pragma once

#include "ir/module.h"

namespace satura {

enum class Sign : uint8_t { unsigned_, signed_, any, of_result };

inline Sign sign_of(const TypeInfo& declared) { return declared.is_signed ? Sign::signed_ : Sign::unsigned_; }

// False if it takes any sign for every argument.
bool cares_for_signs(Op op);

// What an instruction wants of each argument. Not for edges, which want the signs of their params.
SmallVector<Sign, 16> wanted_signs(const Module& module, const Function& function, const Inst& inst);

// `unsigned_` for what is no integer. Constants take any sign, so theirs means nothing.
Table<Value, Sign> choose_signs(const Module& module, const Function& function);

}  // namespace satura
