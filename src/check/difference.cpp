#include "check/difference.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "check/program.h"
#include "support/bits.h"
#include "support/format.h"

namespace satura::check {
namespace {

constexpr size_t kMostInputsShown = 24;
// A few samples of noise fall well short of the worst case.
constexpr double kNoiseMargin = 32;

double value_of(const Cell& cell) { return decode_float(cell.bits, cell.width); }

bool is_unseen(Address address, const Trace& original, const Trace& changed) {
  if (realm_of(address) != Realm::shared) return false;
  const Object* object = original.objects.find(address);
  if (object == nullptr) object = changed.objects.find(address);
  if (object == nullptr || object->workgroup_key == nullptr) return false;
  return !original.program->variables().is_read(*object->workgroup_key) ||
         !changed.program->variables().is_read(*object->workgroup_key);
}

class Matcher {
 public:
  Matcher(const Trace& original, const Trace& changed, Tolerance tolerance)
      : original_(original), changed_(changed), tolerance_(tolerance) {}

  std::string describe(const Event& event) const {
    if (event.address == 0) return event.what;
    return format("{} of {}", event.what, name_of(event.address, 0, original_, changed_));
  }

  std::string difference_at(size_t event) const {
    const Event &original = original_.events[event], &changed = changed_.events[event];
    if (original.what != changed.what || original.address != changed.address)
      return format("{} happens instead", describe(changed));
    if (original.operands.size() != changed.operands.size()) return "its operands have other types";
    for (size_t i = 0; i < original.operands.size(); ++i) {
      if (tolerance_(changed.operands[i], original.operands[i])) continue;
      return mismatch(format("scalar {} of its operands", i), original.operands[i], changed.operands[i]);
    }
    for (const Written& written : written_by_either(original_, changed_, event)) {
      if (tolerance_(written.changed, written.original)) continue;
      return mismatch(name_of(written.address, size_in_bytes(written.original), original_, changed_),
                      written.original, written.changed);
    }
    return {};
  }

 private:
  std::string describe(const Cell& cell) const {
    const bool is_pointer =
        cell.sort == Sort::none && cell.certainty != Certainty::undefined &&
        (original_.objects.find(cell.bits) != nullptr || changed_.objects.find(cell.bits) != nullptr);
    return is_pointer ? "the address of " + name_of(cell.bits, 0, original_, changed_)
                      : satura::describe(cell);
  }

  std::string mismatch(const std::string& place, const Cell& original, const Cell& changed) const {
    return format("{} is {}, not {}", place, describe(changed), describe(original));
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

std::string name_of(Address address, uint32_t bytes, const Trace& original, const Trace& changed) {
  return (original.objects.find(address) != nullptr ? original : changed).objects.describe(address, bytes);
}

std::vector<Written> written_by_either(const Trace& original, const Trace& changed, size_t event) {
  const Writes &first = original.events[event].writes, &second = changed.events[event].writes;
  std::vector<Written> all;
  for (const auto& [address, cell] : first.after) {
    const Cell before = first.before.overlay(address, cell);
    all.push_back({address, before, cell, second.after.overlay(address, before)});
  }
  for (const auto& [address, cell] : second.after) {
    if (first.after.find(address, cell)) continue;
    const Cell before = second.before.overlay(address, cell);
    all.push_back({address, before, first.after.overlay(address, before), cell});
  }
  std::erase_if(all, [&](const Written& written) { return is_unseen(written.address, original, changed); });
  return all;
}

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
    const std::string text = matcher.difference_at(i);
    if (!text.empty())
      return format("at event {}, {}, {}", i + 1, matcher.describe(original.events[i]), text);
  }
  if (const std::string obstacle = obstacle_in(changed); !obstacle.empty()) return "it " + obstacle;
  for (const std::string& what : changed.lone_derivatives) {
    if (!original.lone_derivatives.contains(what))
      return format("{} runs without the rest of its quad, so its derivatives are undefined", what);
  }
  return {};
}

std::string access_out_of_bounds(std::span<const Trace> original, const Trace& changed) {
  for (const Address last : changed.accessed) {
    const auto covers = [&](const Trace& trace) {
      return trace.accessed.covers(last) || trace.vouched_for.covers(last);
    };
    if (std::ranges::any_of(original, covers)) continue;
    return format(
        "it may have undefined behaviour: it accesses {}, which the original does not show to be in bounds",
        changed.objects.describe(last, 0));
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
        event.writes.after.size() != twin.writes.after.size())
      return false;
    for (size_t k = 0; k < event.operands.size(); ++k) widen(event.operands[k], twin.operands[k]);
    for (auto& [address, cell] : event.writes.after) {
      const std::optional<Cell> found = twin.writes.after.find(address, cell);
      if (!found) return false;
      widen(cell, *found);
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
    for (const auto& [address, cell] : event.writes.after) note(cell);
  }
  return has_values && !has_sharp_value;
}

std::string list_inputs(const Trace& original, const Trace& changed, const ByteMap& drawn) {
  std::vector<std::string> lines;
  for (const auto& [name, cell] : original.objects.layout().constants().specialized())
    lines.push_back(format("{} = {}", name, describe(cell)));

  // Addresses are hashes, so objects are put in the order of their names.
  std::vector<std::tuple<std::string_view, Address, const Cell*>> found;
  for (const auto& [address, cell] : drawn) {
    const Object* object = original.objects.find(address);
    if (object == nullptr) object = changed.objects.find(address);
    if (object != nullptr) found.emplace_back(object->name, address, &cell);
  }
  std::ranges::sort(found);
  const size_t count = lines.size() + found.size();
  for (const auto& [object, address, cell] : found) {
    if (lines.size() >= kMostInputsShown) break;
    lines.push_back(
        format("{} = {}", name_of(address, size_in_bytes(*cell), original, changed), describe(*cell)));
  }

  std::string text;
  for (const std::string& line : lines) text += "\n  " + line;
  return count > lines.size() ? text + format("\n  and {} more", count - lines.size()) : text;
}

}  // namespace satura::check
