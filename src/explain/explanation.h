// What the optimizer did to a module's expressions, and what stood in its way.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "ir/module.h"
#include "ir/source_line.h"

namespace satura {

// A rule, or one of the e-graph's generators.
struct Link {
  auto operator<=>(const Link&) const = default;

  std::string name;
  bool is_exact = true;  // It needs no float freedom.
};

struct Change {
  SourceLine line;
  std::string before, after;
  std::vector<Link> chain;
  double saved = 0;  // In plain GPU instructions, or in words at -Os.
  bool is_from_search = false;
  std::string picture;  // The e-graph, as SVG.
  uint32_t times = 1;   // Inlining and unrolling repeat a line.
  std::vector<std::string> legend = {};
};

struct Obstacle {
  SourceLine line;
  std::string cause;
  uint32_t times = 1;
};

// Both lists are in the order of the lines.
struct Explanation {
  std::vector<Change> changes;
  std::vector<Obstacle> obstacles;
  std::map<SourceLine, std::string> source;  // As far as the module holds it.
  std::string before, after;                 // The module as IR text.
};

std::string to_text(const Explanation& explanation);
// A page that needs no other file.
std::string to_html(const Explanation& explanation, std::string_view title);

}  // namespace satura
