#include "common/system.h"
#include "satura/batch.h"
#include "satura/check_command.h"
#include "satura/commands.h"
#include "satura/inspect.h"
#include "satura/link_command.h"
#include "satura/prove_command.h"
#include "support/float_environment.h"

int main(int argc, char** argv) {
  using namespace satura::tool;
  prepare_process();
  const satura::DefaultFloatEnvironment environment;
  const auto parsed = parse_command(command_line(argc, argv));
  if (const auto* command = std::get_if<BatchCommand>(&parsed)) return run(*command);
  if (const auto* command = std::get_if<CheckCommand>(&parsed)) return run(*command);
  if (const auto* command = std::get_if<ExplainCommand>(&parsed)) return run(*command);
  if (const auto* command = std::get_if<LinkCommand>(&parsed)) return run(*command);
  if (const auto* command = std::get_if<PrintCommand>(&parsed)) return run(*command);
  if (const auto* command = std::get_if<ProveCommand>(&parsed)) return run(*command);
  return std::get_if<Exit>(&parsed)->status;
}
