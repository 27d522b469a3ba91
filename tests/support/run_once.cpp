#include "tests/support/run_once.h"

#include <stdexcept>

#include "check/interpreter.h"

namespace satura::test {

const Cell& NamedEvent::written_to(const std::string& place) const {
  for (const auto& [name, cell] : writes) {
    if (name == place) return cell;
  }
  throw std::out_of_range("nothing is written to " + place);
}

NamedRun run_once(const Module& module, const check::Inputs& inputs, uint64_t most_steps,
                  check::Placement placement) {
  const check::Program program(module, placement);
  const EntryPoint* entry = module.entry_points.empty() ? nullptr : &module.entry_points.front();
  const check::Start start{.function = entry != nullptr ? entry->function : FunctionId(0), .entry = entry};
  check::DrawnMemory drawn;
  const check::Trace trace =
      check::interpret(program, start, inputs, drawn, {.most_steps = most_steps}).front();
  NamedRun run{.ending = trace.ending, .cause = trace.cause, .steps = trace.steps};
  for (const check::Event& event : trace.events) {
    NamedEvent& named = run.events.emplace_back(NamedEvent{.what = event.what, .operands = event.operands});
    for (const auto& [address, cell] : event.writes.after)
      named.writes.emplace_back(trace.objects.describe(address, check::size_in_bytes(cell)), cell);
  }
  return run;
}

}  // namespace satura::test
