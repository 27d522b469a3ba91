// Graphics pipelines for the tests of the linker.
#pragma once

#include <string>
#include <vector>

#include "satura/link.h"
#include "tests/support/choices.h"

namespace satura::test {

using Modules = std::vector<std::vector<uint32_t>>;

struct Source {
  std::string stage, text;  // "vert"
};

// The stages of tests/link/pipelines/NAME.*, in order.
Modules compile_pipeline(const std::string& name, const std::vector<std::string>& flags = {});
Modules compile_pipeline(const std::vector<Source>& sources, const std::vector<std::string>& flags = {});

// Vertex and fragment stages that lavapipe can draw, and at times a geometry stage between them.
std::vector<Source> random_pipeline(Choices& choices);

LinkResult link_modules(const Modules& modules, Options options = {});
Modules modules_of(const LinkResult& result);

}  // namespace satura::test
