// The flags that every optimizing command takes: the library's, and those that need files or a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/flags.h"
#include "satura/optimizer.h"

namespace satura::tool {

constexpr std::string_view kOptimizerHelp = R"(  -O, -Os              Optimize for speed, or for size.
  -O3, -O1, -O0        Search longer; only simplify; only read and write.
  --exact              Make no rewrite that could change a float result.
  --strip-debug        Remove names, source text, lines and debug information.
  --target-env=ENV     Refuse a module that is too new for, say, vulkan1.2.
  --preserve-bindings, --preserve-interface, --preserve-spec-constants
                       Keep these although no code uses them.
  --specialize ID=VAL  Turn a specialization constant into a plain one.
  --legalize-hlsl      Make the output of an HLSL front end valid for Vulkan.
  --out-of-ssa         Leave no OpPhi, for tools that turn SPIR-V into source.
  --rules FILE         Add rewrite rules. --option NAME turns on guarded ones.
  -Oconfig=FILE        Read more flags from a file.
  --disable-rule NAME, --rewrite-limit N
                       Leave a rule out; stop after N rewrites.
)";
// Of the flags that look at a result.
constexpr std::string_view kInspectionHelp =
    R"(  --validate           Also check the input and the output with spirv-val.
  --check              Run the input and the output, and fail if they differ.
  --stats              Count the rules that fire.
)";

struct OptimizerFlags {
  Options options;
  std::vector<std::string> validator_flags;
  bool validates = false, checks = false, prints_stats = false, prints_code = false, prints_time = false;
  std::vector<std::string> files;   // Those of rules and of flags, which were read.
  std::vector<std::string> others;  // The arguments that are none of these flags, in order.
};

// Reads the files that flags name. `unasked` is the level when no flag asks for any work. Throws an error
// that names its place.
OptimizerFlags take_optimizer_flags(Arguments arguments, Level unasked);

// Suggests one of those flags, or of the command's own.
[[noreturn]] void fail_unknown_argument(std::string_view argument, std::vector<std::string_view> own_flags);

}  // namespace satura::tool
