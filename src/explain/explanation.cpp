#include "explain/explanation.h"

#include <algorithm>
#include <map>

#include "explain/markup.h"
#include "support/format.h"

namespace satura {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; margin: 0 auto; padding: 8px 24px 32px; max-width: 1400px }
h1 { font-size: 22px; overflow-wrap: anywhere } h2 { font-size: 18px; margin-top: 28px }
h3 { font-size: 14px; margin: 18px 0 4px; color: #55606e; overflow-wrap: anywhere }
code, pre { font: 13px/1.45 ui-monospace, monospace; overflow-wrap: anywhere }
.change, .obstacle { border: 1px solid #d8dde4; border-radius: 6px; margin: 6px 0; padding: 8px 12px }
.source { display: block; font-weight: 600 }
.obstacle { background: #fff8e6; border-color: #ecd9a0 }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 12px }
.pair > code { padding: 4px 8px; border-radius: 4px; background: #fdf0ef }
.pair > code + code { background: #eaf7ee }
.chain { margin: 6px 0 0; color: #55606e } .chain code { color: #1c2430 }
pre { background: #f5f7f9; padding: 12px; margin: 0; overflow: auto; max-height: 85vh; border-radius: 6px }
summary { cursor: pointer; color: #1659b5 } details div { overflow-x: auto; text-align: center }
)";

struct Group {
  SourceLine line;
  std::string source;
  double saved = 0;
  std::vector<const Change*> changes;
  std::vector<const Obstacle*> obstacles;
};

// The largest savings come first, and lines with only obstacles last.
std::vector<Group> by_line(const Explanation& explanation) {
  std::map<SourceLine, Group> lines;
  for (const Change& change : explanation.changes) lines[change.line].changes.push_back(&change);
  for (const Obstacle& obstacle : explanation.obstacles) lines[obstacle.line].obstacles.push_back(&obstacle);
  const auto saved_by = [](const Change* change) { return change->saved * change->times; };
  std::vector<Group> groups;
  for (auto& [line, group] : lines) {
    group.line = line;
    if (explanation.source.contains(line)) group.source = explanation.source.at(line);
    std::ranges::stable_sort(group.changes, std::greater(), saved_by);
    for (const Change* change : group.changes) group.saved += saved_by(change);
    groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [](const Group& group) { return std::pair(!group.changes.empty(), group.saved); });
  return groups;
}

std::string heading(const SourceLine& line) {
  return line.number == 0 ? "without a source line" : format("{}:{}", line.file, line.number);
}

std::string times(uint32_t count) { return count == 1 ? "" : format(" ({} times)", count); }

std::string chain_of(const Change& change, bool is_markup) {
  std::string text;
  for (const Link& link : change.chain) {
    text += format("{}{} ({})", text.empty() ? "by " : ", ",
                   is_markup ? "<code>" + escape(link.name) + "</code>" : link.name,
                   link.is_exact ? "exact" : "inexact");
  }
  const std::string gain = change.saved < 0 ? format("costs {:g} to save elsewhere", -change.saved)
                                            : format("saves {:.4g}", change.saved);
  return format("{}; {}{}", text, gain, times(change.times));
}

std::string summary(const Explanation& explanation) {
  size_t count = 0, inexact = 0;
  double saved = 0;
  for (const Change& change : explanation.changes) {
    count += change.times;
    inexact += std::ranges::all_of(change.chain, &Link::is_exact) ? 0 : change.times;
    saved += change.saved * change.times;
  }
  return format("Expressions changed: {}, of which inexactly: {}. Estimated cost saved: {:g}.", count,
                inexact, saved);
}

}  // namespace

std::string to_text(const Explanation& explanation) {
  std::string text;
  for (const Group& group : by_line(explanation)) {
    text += heading(group.line) + (group.source.empty() ? "" : ": " + group.source) + "\n";
    for (const Change* change : group.changes) {
      text += format("  - {}\n  + {}\n", change->before, change->after);
      for (const std::string& entry : change->legend) text += format("    where {}\n", entry);
      text += format("    {}\n", chain_of(*change, false));
    }
    for (const Obstacle* obstacle : group.obstacles)
      text += format("  ! {}{}\n", obstacle->cause, times(obstacle->times));
  }
  return text + summary(explanation) + "\n";
}

std::string to_html(const Explanation& explanation, std::string_view title) {
  std::string page = page_head(title, kStyle);
  page += format("<h1>{}</h1>\n<p>{} <a href=\"#versions\">Both versions</a> follow the changes.</p>\n",
                 escape(title), summary(explanation));
  const auto best = std::ranges::max_element(explanation.changes, {}, [](const Change& change) {
    return std::pair(change.is_from_search, change.saved);
  });
  for (const Group& group : by_line(explanation)) {
    page += format("<h3>{}</h3>\n", escape(heading(group.line)));
    if (!group.source.empty()) page += format("<code class=\"source\">{}</code>\n", escape(group.source));
    for (const Change* change : group.changes) {
      page += format(R"(<div class="change"><div class="pair"><code>{}</code><code>{}</code></div>)",
                     escape(change->before), escape(change->after));
      for (const std::string& entry : change->legend)
        page += format(R"(<p class="chain">where <code>{}</code></p>)", escape(entry));
      page += format(R"(<p class="chain">{}</p>)", chain_of(*change, true));
      if (!change->picture.empty())
        page += format("<details{}><summary>The e-graph of this value</summary><div>{}</div></details>",
                       change == &*best ? " open" : "", change->picture);
      page += "</div>\n";
    }
    for (const Obstacle* obstacle : group.obstacles)
      page += format("<p class=\"obstacle\">In the way: {}{}</p>\n", escape(obstacle->cause),
                     times(obstacle->times));
  }
  return page + format(
                    "<div class=\"pair\" id=\"versions\"><h2>Before</h2><h2>After</h2>"
                    "<pre>{}</pre><pre>{}</pre></div>\n",
                    escape(explanation.before), escape(explanation.after));
}

}  // namespace satura
