#include "check/difference.h"

#include <algorithm>
#include <cmath>

#include "support/bits.h"
#include "support/format.h"

namespace satura {
namespace {

constexpr size_t kMostInputsShown = 24;
// A few samples of noise fall well short of the worst case.
constexpr double kNoiseMargin = 32;

double value_of(const Cell& cell) { return decode_float(cell.bits, cell.width); }

class Matcher {
 public:
  Matcher(const Trace& original, const Trace& changed, Tolerance tolerance)
      : original_(original), changed_(changed), tolerance_(tolerance) {}

  std::string difference_of(const Event& original, const Event& changed) const {
    if (original.what != changed.what) return format("{} happens instead", changed.what);
    if (original.operands.size() != changed.operands.size()) return "its operands have other types";
    for (size_t i = 0; i < original.operands.size(); ++i) {
      if (tolerance_(changed.operands[i], original.operands[i])) continue;
      return mismatch(format("scalar {} of its operands", i), original.operands[i], changed.operands[i]);
    }
    return difference_of(original.writes, changed.writes);
  }

 private:
  bool is_unseen(const std::string& place) const {
    if (!place.starts_with("Workgroup ")) return false;
    const std::string variable = place.substr(0, place.find('['));
    return !original_.workgroup_reads.contains(variable) || !changed_.workgroup_reads.contains(variable);
  }

  std::string mismatch(const std::string& place, const Cell& original, const Cell& changed) const {
    if (tolerance_(changed, original) || is_unseen(place)) return {};
    return format("{} is {}, not {}", place, describe(changed), describe(original));
  }

  // A place that only one side writes keeps its old value on the other.
  std::string difference_of(const Writes& original, const Writes& changed) const {
    for (const auto& [place, write] : original) {
      const auto other = changed.find(place);
      std::string text =
          mismatch(place, write.after, other != changed.end() ? other->second.after : write.before);
      if (!text.empty()) return text;
    }
    for (const auto& [place, write] : changed) {
      if (original.contains(place)) continue;
      if (std::string text = mismatch(place, write.before, write.after); !text.empty()) return text;
    }
    return {};
  }

  const Trace& original_;
  const Trace& changed_;
  Tolerance tolerance_;
};

void widen(Cell& cell, const Cell& other) {
  cell.certainty = std::max(cell.certainty, other.certainty);
  if (cell.bits == other.bits) return;
  const double distance = cell.sort == Sort::floating ? std::abs(value_of(cell) - value_of(other)) : NAN;
  if (std::isfinite(distance)) {
    cell.error = std::max(cell.error, kNoiseMargin * distance);
    cell.is_loose = true;
  } else {
    cell.certainty = std::max(cell.certainty, Certainty::open);
  }
}

}  // namespace

bool is_near(const Cell& cell, const Cell& original) {
  if (original.certainty == Certainty::undefined) return true;
  if (cell.certainty == Certainty::undefined || cell.width != original.width) return false;
  if (cell.bits == original.bits) return true;
  if (original.sort != Sort::floating) return false;
  const double wanted = value_of(original), got = value_of(cell);
  return std::isnan(wanted) ? std::isnan(got) : std::abs(got - wanted) <= 1e-4 * std::abs(wanted);
}

bool overlaps(const Cell& cell, const Cell& original) {
  // The worst case has allowed the difference, and it may come from an overflow in another order.
  if (cell.certainty == Certainty::open) return true;
  Cell widened = original;
  if (original.sort == Sort::floating && std::isfinite(value_of(original))) widened.error += cell.error;
  return refines(cell, widened) || is_near(cell, original);
}

std::string obstacle_in(const Trace& trace) {
  if (trace.ending == Ending::undefined_behaviour) return "has undefined behaviour: " + trace.cause;
  if (trace.ending == Ending::out_of_steps) return format("does not finish within {} steps", trace.steps);
  return {};
}

// The last event of a finished run occurs nowhere else, so runs of different lengths differ in an event.
std::string difference_of(const Trace& original, const Trace& changed, Tolerance tolerance) {
  const Matcher matcher(original, changed, tolerance);
  for (size_t i = 0; i < std::min(original.events.size(), changed.events.size()); ++i) {
    const std::string text = matcher.difference_of(original.events[i], changed.events[i]);
    if (!text.empty()) return format("at event {}, {}, {}", i + 1, original.events[i].what, text);
  }
  if (const std::string obstacle = obstacle_in(changed); !obstacle.empty()) return "it " + obstacle;
  for (const std::string& what : changed.lone_derivatives) {
    if (!original.lone_derivatives.contains(what))
      return format("{} runs without the rest of its quad, so its derivatives are undefined", what);
  }
  return {};
}

bool widen(Trace& envelope, const Trace& other) {
  if (envelope.events.size() != other.events.size()) return false;
  envelope.lone_derivatives.insert(other.lone_derivatives.begin(), other.lone_derivatives.end());
  for (size_t i = 0; i < envelope.events.size(); ++i) {
    Event& event = envelope.events[i];
    const Event& twin = other.events[i];
    if (event.what != twin.what || event.operands.size() != twin.operands.size() ||
        event.writes.size() != twin.writes.size())
      return false;
    for (size_t k = 0; k < event.operands.size(); ++k) widen(event.operands[k], twin.operands[k]);
    for (auto& [place, write] : event.writes) {
      const auto found = twin.writes.find(place);
      if (found == twin.writes.end()) return false;
      widen(write.after, found->second.after);
    }
  }
  return true;
}

bool is_blurred(const Trace& trace) {
  bool has_values = false, has_sharp_value = false;
  const auto note = [&](const Cell& cell) {
    has_values = true;
    has_sharp_value |= cell.certainty == Certainty::known &&
                       (cell.error == 0 || cell.error <= 0.01 * std::abs(value_of(cell)));
  };
  for (const Event& event : trace.events) {
    std::ranges::for_each(event.operands, note);
    for (const auto& [place, write] : event.writes) note(write.after);
  }
  return has_values && !has_sharp_value;
}

std::string list_inputs(const Trace& trace) {
  std::string text;
  size_t count = 0;
  for (const auto& [place, cell] : trace.inputs_read) {
    if (++count > kMostInputsShown)
      return text + format("\n  and {} more", trace.inputs_read.size() - kMostInputsShown);
    text += format("\n  {} = {}", place, describe(cell));
  }
  return text;
}

}  // namespace satura
