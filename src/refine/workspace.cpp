#include "refine/workspace.h"

#include "ir/source_line.h"
#include "ir/variables.h"
#include "spirv/grammar.h"
#include "support/printable.h"

namespace satura::refine {
namespace {

std::string_view describe_flaw(Flaw flaw) {
  switch (flaw) {
    case Flaw::undefined:
    case Flaw::spoilt:
    case Flaw::inherited: return "may be undefined where the original is not";
    case Flaw::trapped:
    case Flaw::performed: return "may have undefined behaviour where the original has none";
    case Flaw::cut:
    case Flaw::kept_full: return "may have less precision than the original";
    case Flaw::loosened: return "may lose a NaN that the original keeps";
    case Flaw::divergent: return "may lack a NonUniform";
    case Flaw::partial: return "may have fewer neighbours for a derivative";
    default: return "may not have reconverged where the original has";
  }
}

}  // namespace

std::string Workspace::describe(const Site& site) const {
  const Function& function = site.module->functions[site.function];
  const Inst& inst = function.body[site.value];
  const grammar::InstructionSpec* spec =
      inst.op == Op::carried ? grammar::find_instruction(site.module->forms[inst.form()].inst.opcode)
                             : nullptr;
  const std::string_view what = spec != nullptr ? spec->name : info(inst.op).name;
  // A loop goes by the first line inside it.
  SourceLine line = source_line(*site.module, inst.origin);
  for (Value at = site.value; inst.op == Op::loop && line.number == 0 && at < inst.link(); at = at.next())
    line = source_line(*site.module, function.body[at].origin);
  if (line.number != 0) return format("{} at {}:{}", what, printable(line.file), line.number);
  const std::string name = name_in(function.annotations);
  return format("{} in {}", what, name.empty() ? "a function without a name" : printable(name));
}

std::string Workspace::describe_obstacle() const {
  const Prover::Obstacle& obstacle = prover.obstacle();
  const auto after = obstacle.term ? sites.upper_bound(obstacle.term) : sites.begin();
  const std::string place = after == sites.begin() ? "" : describe(std::prev(after)->second);
  if (!obstacle.flaw) return place.empty() ? "no way was found" : "the two part at the " + place;
  return format("the changed module {}{}{}", describe_flaw(*obstacle.flaw), place.empty() ? "" : ", at the ",
                place);
}

}  // namespace satura::refine
