#include "tests/support/kept_accuracy.h"

#include <algorithm>
#include <cmath>

namespace satura::test {
namespace {

constexpr size_t kNeighbours = 12;
// Such as 64 roundings, or one of an exponent near 64.
constexpr double kSmallError = 0x1p-17;
constexpr double kTimesTheOriginalError = 16;

double nudged(double number, Choices& choices) {
  return static_cast<float>(number * (1 + (static_cast<double>(choices.below(9)) - 4) * 0x1p-23));
}

}  // namespace

Numbers cancelling_inputs(Choices& choices, size_t count) {
  Numbers inputs;
  const int spread = choices.among({0, 2, 10});
  while (inputs.size() < count) {
    const int exponent = static_cast<int>(choices.below(2 * spread + 1)) - spread;
    double size = std::ldexp(1 + choices.below(1 << 23) * 0x1p-23, exponent);
    const uint32_t kind = choices.below(16);
    if (kind == 0) size = 0;
    if (kind == 1) size = nudged(1, choices);
    if (kind > 10 && !inputs.empty()) size = nudged(choices.among(inputs), choices);
    inputs.push_back(choices.one_in(3) ? -size : size);
  }
  return inputs;
}

KeptAccuracy::KeptAccuracy(Module& module, const Body& body, const Numbers& inputs,
                           const std::vector<bool>& is_fixed, Choices& choices) {
  for (Numbers near = inputs; runs_.size() <= kNeighbours;) {
    runs_.push_back({evaluate_body(module, body, near, 32), evaluate_body(module, body, near, 64)});
    for (size_t i = 0; i < inputs.size(); ++i) near[i] = is_fixed[i] ? inputs[i] : nudged(inputs[i], choices);
  }
  for (const Value value : body.values()) {
    Sizes sizes{HUGE_VAL, 0};
    const auto widen = [&](Sizes by) {
      sizes = {std::min(sizes.least, by.least), std::max(sizes.most, by.most)};
    };
    for (const Value arg : body[value].args()) widen(sizes_[arg]);
    for (const double lane : runs_[0].wide[value]) {
      if (lane != 0) widen(std::isnan(lane) ? Sizes{0, HUGE_VAL} : Sizes{std::fabs(lane), std::fabs(lane)});
    }
    sizes_.add(sizes);
  }
}

bool KeptAccuracy::is_in_range(Value value) const {
  return sizes_[value].least > 0x1p-60 && sizes_[value].most < 0x1p60;
}

bool KeptAccuracy::keeps(Keeps claim, Value original, Value other) const {
  const Numbers& found = runs_[0].narrow[other];
  for (size_t lane = 0; lane < found.size(); ++lane) {
    if (!keeps_lane(claim, original, lane, found[lane])) return false;
  }
  return true;
}

bool KeptAccuracy::keeps_lane(Keeps claim, Value original, size_t lane, double found) const {
  if (found == runs_[0].narrow[original][lane]) return true;
  if (claim == Keeps::bits) return false;
  const double wanted = runs_[0].wide[original][lane];
  double allowed = kSmallError * (claim == Keeps::absolute_error ? sizes_[original].most : std::fabs(wanted));
  // The original may be accurate on one input by luck, and a comparison may be a tie.
  for (const Run& run : runs_) {
    const double narrow = run.narrow[original][lane], wide = run.wide[original][lane];
    if (narrow == found || !std::isfinite(narrow - wide)) return true;
    allowed = std::max(allowed, kTimesTheOriginalError * std::fabs(narrow - wide));
  }
  return std::fabs(found - wanted) <= allowed;
}

}  // namespace satura::test
