// Hints to the compiler that C++20 cannot spell.
#pragma once

#if defined(__GNUC__)
#define SATURA_NOINLINE [[gnu::noinline]]
#define SATURA_ALWAYS_INLINE [[gnu::always_inline]]
#define SATURA_COLD [[gnu::cold]]
#define SATURA_UNREACHABLE() __builtin_unreachable()
#elif defined(_MSC_VER)
#define SATURA_NOINLINE __declspec(noinline)
#define SATURA_ALWAYS_INLINE __forceinline
#define SATURA_COLD
#define SATURA_UNREACHABLE() __assume(false)
#else
#define SATURA_NOINLINE
#define SATURA_ALWAYS_INLINE
#define SATURA_COLD
#define SATURA_UNREACHABLE() static_cast<void>(0)
#endif
