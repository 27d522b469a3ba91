#include "check/interpreter.h"

#include <algorithm>
#include <deque>
#include <memory>

#include "check/invocation.h"

namespace satura::check {

std::vector<Trace> interpret(const Program& program, const Start& start, const Inputs& inputs,
                             DrawnMemory& drawn, const RunOptions& options) {
  const auto layout = std::make_shared<Layout>(program.layout(inputs));
  std::vector<Trace> traces(options.invocations, Trace{.program = &program, .objects = Objects(layout)});
  std::deque<Invocation> all;
  std::vector<Position> positions;  // Empty for those that have ended.
  for (uint32_t i = 0; i < options.invocations; ++i) {
    all.emplace_back(inputs, drawn, options, i, traces[i]).start(start);
    positions.push_back(all.back().advance());
    if (traces[i].ending != Ending::finished) break;
  }
  while (std::ranges::all_of(traces, [](const Trace& trace) { return trace.ending == Ending::finished; })) {
    const Position first = *std::ranges::min_element(
        positions, [](const Position& a, const Position& b) { return !a.empty() && (b.empty() || a < b); });
    if (first.empty()) break;
    Tangle tangle;
    for (uint32_t i = 0; i < options.invocations; ++i) {
      if (positions[i] != first) continue;
      tangle.mask |= 1U << i;
      tangle.operands.push_back(all[i].waiting_operands());
    }
    for (uint32_t i = 0; i < options.invocations; ++i) {
      if (positions[i] != first) continue;
      all[i].run_with(tangle);
      positions[i] = all[i].advance();
    }
  }
  return traces;
}

}  // namespace satura::check
