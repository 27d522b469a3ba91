#include "tests/numerics/float_shapes.h"

namespace satura::test {
namespace {

// clang-format off
constexpr std::string_view kFloatShapes[] = {
    // Sums and products, to regroup, factor and multiply out.
    "a + b", "a - b", "a * b", "a * s", "a * b + c", "a - b + c", "a + b - c", "a + b + c + d",
    "(a - b) - (c - d)", "a * b - c * d", "a * b - c + d", "a * s * t", "a * b * c * d", "s * a * t * b",
    "a * k * l", "a * k * b * l", "a + k + l", "a + k - l", "k - (a + l)", "k - (l - a)", "a + k + b + l",
    "(a + k) * l", "(a * k + l) * 0.6 + 0.2", "(a * 0.5 + 0.5) * k - l", "(a * 2 - 1) * s", "(a - k) * l + b",
    "(a - b) * s", "(a - b) * k + c", "a * s - b * s", "a * s + b * s", "a * s + b * s + c * s",
    "a * b + a * c", "a * b - a * c + d", "a * k + a * l", "a * k - a * l", "a * k + a", "a * k - a",
    "a - a * k", "a - a * b", "a * k + b * k", "a * k - b * k + c", "(a + a) * k", "(a + b) * (a - b)",
    "a * a - b * b", "(a + b) * c - a * c", "(a + b) - a", "(a - b) + b", "a - a + b", "a * 0 + b", "-a * -b",
    "-(a - b) * k", "-(a * k) + b", "-(a + k)", "a * a * a * k + a * a * l + a * b + c",
    "(a * k + l) * a + 1", "a * a * (3 - 2 * a)", "(c - a) + (c - b)", "(a + b + c) * (a + b + d)",
    "a * b * c + a * b * d", "a * s * t + b * s * t", "(a * k - b) + c", "ffma(a, b, c)", "ffma(a * k, l, b)",
    "ffma(a, b, -(a * b))", "ffma(k, l, a)", "ffma(a, 1, b) - c",

    // Divisions and their guards.
    "a / b", "a / s", "a / k", "1 / a", "a / b / c", "a / s / t", "a / k / l", "a * k / l", "a / k * l",
    "k / (a * l)", "a * b / a", "b / a * a", "a / (1 / b)", "a / (a / b)", "a / a", "0 / a + b",
    "(a / c) * (b / c)", "(a / c) / (b / c)", "(a * c) / (b * c)", "a / c + b / c", "a / c - b / c",
    "(a / b) * (c / d)", "a * b / (c * d)", "a / (b * b) + c / b", "a / (b + e)", "a / fmax(b, e)",
    "a / (fabs(b) + e) / (fabs(c) + e)", "a / (b - c + e)", "a / (b * c - d + e)", "(a - b) / (c - b)",
    "a / (a + 1)", "1 / (k + a * l + a * a * b)", "(k * l) / (l - a * (l - k))",
    "2 * s * t / (t + s - (a * 2 - 1) * (t - s))", "select(a == 0, 0, b / a)",
    "select(fabs(a) < e, c, b / a)",

    // Blends.
    "fmix(a, b, t)", "fmix(a, b, c)", "fmix(k, l, t)", "fmix(a, k, t)", "fmix(0, a, t)", "fmix(a, 0, k)",
    "fmix(a, a, t)", "fmix(a, b, 1 - t)", "fmix(a, b, 1)", "fmix(1, 2, t)", "fmix(a, b, k)",
    "fmix(a * s, b * s, t)", "fmix(a, a * b, t)", "fmix(1, a, t) * b", "fmix(a, b, fstep(s, t))",
    "fmix(a, b, select(p, 1, 0))", "fmix(fmix(a, b, s), fmix(c, d, s), t)", "1 / fmix(k, l, t)",
    "a + (b - a) * t", "a * (1 - t) + b * t", "k * (1 - t) + l * t", "(1 - s * t) * a", "(1 - a) * (1 - b)",
    "1 - (1 - a) * (1 - b)", "a + (1 - a) * fpow(1 - t, 5)", "fsmoothstep(k, l, a)", "fsmoothstep(0, 1, a)",
    "fsmoothstep(a, b, c)", "fsmoothstep(a - (fabs(s) + e), a + (fabs(s) + e), b)",
    "fsmoothstep(a, a + (fabs(s) + e), b)", "fsmoothstep(a - 0.25, a, b)", "fsmoothstep(a + k, a + l, b)",
    "fsmoothstep(0.25, 0.75, fclamp(a, 0, 1))",

    // Bounds and choices.
    "fmax(a, 0)", "fmax(a, b)", "fmin(a, b)", "fclamp(a, 0, 1)", "fabs(a)", "fclamp((a - k) / l, 0, 1)",
    "fmin(fmax(a, k), l)", "fmax(a * k, 0) * l", "fmax(a * k, b * k)", "fmin(a + c, b + c) - d",
    "fmax(a - c, b - c)", "fmin(a, b) + fmax(a, b)", "fmax(a, b) - fmin(a, b)", "fmax(a, -a)",
    "fabs(a * k) * l", "fmin(a * k, l)", "fsign(a) * a", "fsign(a * k) * fabs(a)", "fstep(a, b) * c",
    "fstep(0, a - b)", "fstep(k, a + l)", "select(p, a, b)", "select(p, a, k)", "select(p, a + b, a + c)",
    "select(p, a * b, a * c)", "select(p, b / a, c / a)", "select(p, a - c, b - c)",
    "select(p, fsqrt(a), fsqrt(b))", "a * select(p, 1, 0)", "select(p, k, l) * a - b", "select(a < b, a, b)",
    "select(isnan(a), k, a)", "select(isinf(a), k, a)", "select(isnan(a / fsqrt(a)), 7, b)",

    // Roots, powers and angles.
    "fsqrt(a)", "frsqrt(a)", "fexp(a)", "fexp2(-a)", "flog(a)", "fsin(a)", "ftanh(a)", "fsqrt(fmax(a, 0))",
    "fsqrt(a * a + b * b)", "fsqrt(1 - a * a)", "fsqrt((a - k) * l)", "fsqrt(a * k)", "fsqrt(k / a)",
    "fsqrt(a * a)", "fsqrt(a) * fsqrt(a)", "fsqrt(a) * frsqrt(a)", "a / fsqrt(a)", "fsqrt(a) / a",
    "1 / fsqrt(a)", "b / fsqrt(a + e)", "1 / frsqrt(a)", "fsqrt(1 / a)",
    "(fsqrt(b * b - 4 * a * c) - b) / (2 * a)", "fpow(a, b)", "fpow(a, k)", "fpow(k, a)", "fpow(fabs(a), 2)",
    "fpow(a, 0.5)", "fpow(a, -1)", "fpow(fmax(a, 0), 3)", "fpow(a, 1.5)", "fpow(fclamp(1 - a, 0, 1), 5)",
    "fpow(a, 8) * k", "fpow(fpow(a, 2.2), k)", "fpow(fsqrt(a), k)", "fpow(fexp2(a), b)", "fsqrt(fpow(a, b))",
    "fpow(a, k) * a", "fexp(flog(a) * b)", "fexp2(flog2(a))", "flog(fexp(a))", "fexp(a) * fexp(b)",
    "fexp(a) * fexp(-a)", "a / fexp(b)", "fexp2(a) * k", "fexp(a * s - b * s)", "fexp((a - b) * k)",
    "fexp(-(a * a) / (2 * s * s))", "1 - fexp(-a * s)", "flog(fsqrt(a))", "flog2(fpow(a, b))", "flog(a * k)",
    "flog2(k / a)", "flog(a) - flog(b)", "flog(a) * k + l", "flog(1 + a)", "fsin(a) / fcos(a)",
    "fsin(a) * fsin(a) + fcos(a) * fcos(a)", "fsin(a * k + l)", "fcos(facos(a))", "facos(a * b + c * d)",
    "fatan2(a - b, c)", "radians(degrees(a))", "fsin(radians(a) * k)",

    // Lighting and geometry.
    "dot(v, w)", "length(v)", "normalize(v)", "distance(v, w)", "cross(v, w)", "reflect(v, normalize(w))",
    "refract(normalize(v), normalize(w), s)", "fmax(dot(normalize(v), normalize(w)), 0)",
    "dot(normalize(v), w) * s", "dot(v * s, w)", "dot(v * k, K)", "dot(v, K)", "dot(v, K) + s",
    "1 / (dot(v, K) + e)", "dot(v, K) - dot(w, K)", "dot(v - w, v - w) - s * s",
    "dot(v, w) * dot(v, w) - dot(v, v) + s", "dot(cross(v, w), v) + s", "dot(normalize(v), normalize(v))",
    "length(normalize(v))", "length(v - w) - s", "length(v * s)", "length(v) * length(v)", "fsqrt(dot(v, v))",
    "normalize(v + w)", "normalize(v * s)", "normalize(v * k)", "normalize(normalize(v))",
    "normalize(v) * length(v)", "normalize(v) * s * t", "v / length(v)", "v * frsqrt(dot(v, v))",
    "v / fmax(length(v), e)", "v * frsqrt(dot(v, v) + e)", "v - w * dot(v, w)",
    "select(length(v) < e, K, normalize(v))", "select(length(v) < s, K, normalize(v))",
    "select(0 < dot(v, v), normalize(v), w)", "select(isnan(length(normalize(v))), w, normalize(v))",
    "x(v) * s + y(v) * t + z(v) * u", "x(v) * k + y(v) * l + z(v) + s", "x(v) * x(w) + y(v) * y(w)",
    "vec(s * k, t * l, u) * a", "vec(s - t, t, 1) * u + v", "1 / (1 - s * s + t * t * s * s)",
    "t * t / (3.14159265 * (s * s * (t * t - 1) + 1) * (s * s * (t * t - 1) + 1))", "s / (s * (1 - t) + t)",
    "(1 - t * t) / fpow(1 + t * t - 2 * t * s, 1.5)",
    "a * (a * 2.51 + 0.03) / (a * (a * 2.43 + 0.59) + 0.14)",

    // Matrices.
    "mat_times_vec(m, v)", "mat_times_vec(m, v) + w", "mat_times_vec(m, v - w)",
    "mat_times_vec(m, v) - mat_times_vec(m, w)", "mat_times_vec(m, v * s)",
    "mat_times_vec(mat_times_mat(m, n), v)", "mat_times_vec(mat_times_mat(mat_times_mat(m, n), m), v)",
    "mat_times_vec(mat_times_scalar(m, s), v)", "mat_times_vec(transpose(m), v)",
    "vec_times_mat(v, mat_times_mat(m, n))", "mat_times_vec(M, v) + K",
    "mat_times_vec(M, mat_times_vec(M, v))", "mat_times_vec(M, v * k) * l", "dot(mat_times_vec(M, v), K)",
    "mat_times_vec(M, v - K)", "mat_times_vec(M, fmax(v, 0)) + mat_times_vec(transpose(M), fmax(-v, 0))",

    // Machine learning, and compensated arithmetic.
    "(a - s / t) * frsqrt(u / t - (s / t) * (s / t) + b)", "(a - b) * frsqrt(s + e) * c + d",
    "a * frsqrt(s / k + e)", "fexp(a * s - fmax(a, b) * s)",
    "fexp(a - fmax(a, b)) / (fexp(a - fmax(a, b)) + fexp(b - fmax(a, b)))", "a / (1 + fexp(-a))",
    "flog(1 + fexp(a))", "0.5 * a * (1 + ftanh(0.797884561 * (a + 0.044715 * a * a * a)))",
    "((a + b) - a) - b", "select(1 + a == 1, a, flog(1 + a) * a / ((1 + a) - 1))",
    "select(fexp(a) == 1, a, (fexp(a) - 1) * a / flog(fexp(a)))",

    // Roundings and hashes.
    "ffloor(a)", "ffract(a)", "ffloor(a * s) / s", "ffloor(a * k + 0.5)", "ffloor(a / s * s)",
    "ffloor(a * k * l)", "a - ffloor(a)", "a - ffract(a)", "ffloor(a) + ffract(a)", "ffract(a * k) - 0.5",
    "fmod(a, k)", "fmod(a, 1)", "fmod(a + b, s)", "a - ffloor(a / k) * k", "fround_even(a * s) * t",
    "fceil(flog2(a))", "-ffloor(-a)", "(a + 12582912) - 12582912", "int(a * k * s)", "int(ffloor(a))",
    "half(a * b) - c", "ffract(fsin(a) * 43758.5453)", "ffract(fsin(a + 1 + 57) * 43758.5453)",
    "ffract(fsin(a * 3 * 7) * 43758.5453)", "ffract(fsin(dot(v, K)) * 43758.5453)",
    "ffract(52.9829189 * ffract(s * 0.06711056 + t * 0.00583715))", "fmod((a * 34 + 1) * a, 289)",

    // Rarer forms that rules match.
    "a / 3 / 5", "a * 6 / 3", "-a / -b", "ffma(-a, -b, c)", "a - k - l", "k - (a - l)", "-0 - a",
    "fmix(1, 0, t)", "fpow(a, -0.5)", "fpow(1, a)", "fpow(2, a)", "fpow(a, 0)", "flog2(fexp2(a))",
    "frsqrt(1 / a)", "fcos(-a)", "fcos(fabs(a))", "fabs(-(a * a))", "fabs(fmin(a, 0))", "fsign(fsign(a))",
    "fsign(a * a + 1)", "fsign(fmin(a, -1))", "ffract(fclamp(a, 0, 0.75))", "fmod(fclamp(a, 0, 1), 2)",
    "dot(-v, -w)", "dot(fabs(v), fabs(v))", "dot(v, vec(0, 1, 0))", "cross(-v, w)", "cross(v, -w)",
    "distance(v, 0)", "distance(-v, -w)", "reflect(v, -w)", "length(s)", "normalize(s)",
    "mat_times_vec(mat_times_scalar(mat_times_scalar(m, 3), 5), v)", "vec_times_mat(v, transpose(m))",
    "mat_times_vec(transpose(mat_times_mat(transpose(m), transpose(n))), v)",
};

constexpr std::string_view kConditionShapes[] = {
    "s < t", "s <= t", "s < k", "k < s", "0 < s", "s < 0", "s == t", "s == 0", "fneu(s, 0)", "s - t < 0",
    "0 <= s - t", "s - t == 0", "s + k < 0", "s * k < l", "s * k < 0", "s * k == 0", "s * t < u", "s / t < k",
    "s * 4 < k", "fabs(s) < e", "fabs(s - t) < e", "fsqrt(s) < t", "fsqrt(s) < k", "k < fsqrt(s)",
    "fsqrt(s) < fsqrt(t)", "length(v) < s", "length(v) < k", "e < length(v)", "distance(v, w) <= s",
    "length(v) < length(w)", "0 < dot(v, w)", "dot(normalize(v), w) < 0", "0.5 < length(normalize(v))",
    "ffloor(s) < 2", "k < fmax(s, l)", "0.5 < fclamp(s, 0, 1)", "fstep(s, t) == 0", "band(-1 < s, s < 1)",
    "bnot(s < t)", "isnan(s)", "isinf(s)", "fneu(s, s)",
    "fabs(s) == 0", "0 < fabs(s)", "fabs(s) <= 0", "fabs(s) == s", "-s < -t", "-s == k", "fsign(s) == 0",
    "0.5 <= fclamp(s, 0, 1)", "2 <= ffloor(s)", "k <= fmax(s, l)", "fmin(s, l) < k", "fmin(s, l) <= k",
    "0.5 < fstep(s, t)", "fstep(s, t) == 1", "s * s < 0", "0 <= s * s", "fclamp(s, 0, 1) <= 1", "1 < fsin(s)",
    "-1 < fabs(s)", "0 < fexp(s)", "isnan(fclamp(s, 0, 1))", "isinf(fsin(s))", "isnan(s * s + 1)",
    "bnot(s <= t)", "bnot(s == t)", "int(s) == 0",
};
// clang-format on

}  // namespace

std::span<const std::string_view> float_shapes() { return kFloatShapes; }
std::span<const std::string_view> condition_shapes() { return kConditionShapes; }

}  // namespace satura::test
