#include "satura/help.h"

#include <algorithm>
#include <array>

#include "common/optimizer_flags.h"
#include "support/format.h"

namespace satura::tool {
namespace {

struct CommandHelp {
  std::string_view name, usage, summary, details;
  bool optimizes = false;
};

constexpr std::array<CommandHelp, 6> kCommands = {{
    {"batch", "DIR -o OUT [-j N] [--pipelines FILE] [--report FILE] [--baseline DIR] [--prove] [FLAGS]",
     "Optimize every .spv file under DIR into the same place under OUT.", R"(
  -o OUT               An output that would not change is left alone.
  -j N                 Use N threads. The default is one for each core.
  --pipelines FILE     Link the pipelines that this JSON file lists.
  --keep-locations     Do not pack the varyings of those.
  --report FILE        Write each shader's change to an .html or .json file. May be repeated.
  --baseline DIR       Report against the modules under DIR, not against the inputs.
  --prove              Prove that each output computes what its input did, or else test it.
)",
     true},
    {"link", "STAGE... -o DIR [--keep-locations] [--report FILE.json] [FLAGS]",
     "Optimize the stages of one graphics pipeline together.", R"(
  STAGE                A module with one entry point. The stages may come in any order.
  -o DIR               Gets each stage under its own name: all of them, or none.
  --keep-locations     Do not pack the varyings that are left.
  --report FILE.json   Also write what was removed, and where each varying went, for scripts.
)",
     true},
    {"check", "[--prove] [--effort N] [--seed N] ORIGINAL... CHANGED...",
     "Run two modules, folders or pipelines on the same inputs.", R"(
  A.spv B.spv          Two modules.
  DIR1 DIR2            The .spv files of two folders, in pairs.
  A.vert.spv A.frag.spv B.vert.spv B.frag.spv
                       Two pipelines. A folder may stand for the second, as after satura link.
  --prove              Also prove, for every input, that the second may stand in for the first.
  --effort N           Try N times as many inputs, for N times as long.
  --seed N             Start with other inputs.

The exit status is 0 if no difference is found, 1 if one is, 2 for a bad file, and 3 if satura
cannot tell, as when it reaches too little of the code. With --prove, 0 is a proof and 3 is none.
)"},
    {"explain", "[--html FILE] [FLAGS] [INPUT]",
     "List each expression that changes, the rules that did it, and what stood in the way.", R"(
  INPUT                A binary module or IR text. None or - is standard input.
  --html FILE          Write a page, with both versions and pictures of the e-graph.
)",
     true},
    {"print", "[FLAGS] [INPUT]", "Show a module as IR text: as it is read, or after the passes of a level.",
     R"(
  INPUT                A binary module or IR text. None or - is standard input.
)",
     true},
    {"prove", "[-v] [--timeout SECONDS] [FILE...]",
     "Check the rules of these files with a solver; of none, the built-in ones.", R"(
  -v                   List every rule, with the time that it took.
  --timeout SECONDS    Give up on one question to the solver after so long. The default is 60.
)"},
}};

}  // namespace

std::string help_for(std::string_view command) {
  if (const auto own = std::ranges::find(kCommands, command, &CommandHelp::name); own != kCommands.end()) {
    std::string text =
        format("Usage: satura {} {}\n{}\n{}", own->name, own->usage, own->summary, own->details);
    if (!own->optimizes) return text;
    return text + format("\nFLAGS are those of satura-opt{}:\n{}{}",
                         command == "print" ? "" : ", and mean -O if none asks for work", kOptimizerHelp,
                         command == "batch" || command == "link" ? kInspectionHelp : "");
  }
  std::string text =
      "Usage: satura COMMAND [ARGUMENTS]\nWorks on SPIR-V modules. To optimize just one, use satura-opt.\n\n";
  for (const CommandHelp& each : kCommands) text += format("  {:9} {}\n", each.name, each.summary);
  return text + "\nsatura COMMAND --help gives a command's flags, and satura --version the version.\n";
}

}  // namespace satura::tool
