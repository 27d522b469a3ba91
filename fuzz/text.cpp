#include "api/pipeline.h"
#include "api/write.h"
#include "checks.h"
#include "text/parser.h"
#include "text/printer.h"

// Any other exception ends the program, and so is a finding.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace satura;
  Module module;
  try {
    module = parse_module(std::string(data, data + size));
  } catch (const InvalidInput&) {
    return 0;
  }
  try {
    print_module(module);
    run_pipeline(module, {.verify_each_pass = true});
    write_spirv(module, Unused::drop);
  } catch (const Unsupported&) {
    return 0;
  }
  return 0;
}
