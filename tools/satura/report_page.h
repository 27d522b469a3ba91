// The report's page, which draws itself from the JSON in the element `data`. Names only ever become text
// nodes.
#pragma once

#include <string_view>

namespace satura::tool {

constexpr std::string_view kReportStyle = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; margin: 0 auto; padding: 8px 24px 32px; max-width: 1100px }
h1 { font-size: 22px } h2 { font-size: 17px; margin: 28px 0 8px }
#totals { display: flex; flex-wrap: wrap; gap: 12px }
#totals div { flex: 1; min-width: 130px; border: 1px solid #d8dde4; border-radius: 6px; padding: 10px 14px; color: #55606e }
#totals b { display: block; font-size: 24px; color: #1c2430 }
svg { width: 100%; display: block } svg text { font-size: 12px; fill: #55606e }
#meaning { color: #55606e } td:nth-child(6) { white-space: nowrap }
#pointed { min-height: 1.45em; margin: 0; color: #55606e; overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100%; margin: 8px 0; font-variant-numeric: tabular-nums }
th, td { text-align: right; padding: 4px 10px; border-bottom: 1px solid #e6eaef }
th:first-child, td:first-child { text-align: left; overflow-wrap: anywhere; width: 45% }
th button { font: inherit; background: none; border: 0; padding: 0; cursor: pointer; white-space: nowrap }
th[aria-sort=ascending] button::after { content: " \25b2" } th[aria-sort=descending] button::after { content: " \25bc" }
select, input, #more { font: inherit; padding: 3px 8px } li { overflow-wrap: anywhere }
.helped { color: #1a7f45; fill: #1a7f45 } .hurt { color: #c0392b; fill: #c0392b }
)";

constexpr std::string_view kReportBody = R"(<h1>satura report</h1>
<noscript>This page needs JavaScript. A report named *.json has the same figures.</noscript>
<p><span id="scope"></span> <label>Measure:
<select id="measure"><option value="cost">modelled GPU cost</option><option value="instructions">SPIR-V instructions</option><option>bytes</option></select></label></p>
<div id="totals"></div>
<p id="meaning">The cost is an estimate of the GPU instructions that the arithmetic takes, after the clean-up that any driver
does. It is no timing. -O may add SPIR-V instructions to lower it.</p>
<p id="verdicts" hidden></p>
<details id="proofs" hidden><summary></summary><ul></ul></details>
<section id="troubles" hidden><h2>Not compared, or left unchanged</h2><details><summary></summary><ul></ul></details></section>
<h2>Change of each shader, from most helped to most hurt</h2>
<svg id="plot" viewBox="0 0 1100 240" role="img" aria-label="Change of each shader">
<path class="helped"/><path class="hurt"/><path stroke="#7d8896"/>
<text x="52" text-anchor="end"></text><text x="52" text-anchor="end"></text><text x="52" text-anchor="end"></text>
</svg>
<p id="pointed"></p>
<h2>Shaders</h2>
<select id="kind" aria-label="Which shaders"><option>all</option><option>helped</option><option>hurt</option><option>same</option></select>
<input id="filter" type="search" placeholder="Filter by name" aria-label="Filter by name">
<table><thead><tr>
<th data-key="name"><button>Shader</button></th><th data-key="before"><button>Baseline</button></th>
<th data-key="after"><button>satura</button></th><th data-key="difference"><button>Difference</button></th>
<th data-key="change"><button>Change</button></th><th data-key="check"><button>Check</button></th>
<th data-key="proof"><button>Proof</button></th>
</tr></thead><tbody></tbody></table>
<button id="more"></button>
)";

constexpr std::string_view kReportScript = R"js(
"use strict";
const find = query => document.querySelector(query);
const report = JSON.parse(find("#data").textContent);
const PAGE = 200, LEFT = 60, WIDTH = 1030, TOP = 12, HEIGHT = 216;
const checked = report.shaders.filter(shader => shader.check), tried = report.shaders.filter(shader => shader.proof);
let rows = [], order = {key: "change", sign: -1}, shown = PAGE;

const number = n => n.toLocaleString("en-US", {maximumFractionDigits: 0});
const percent = x => (x > 0 ? "+" : "") + (100 * x).toFixed(1) + "%";
function add(parent, tag, text, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

function drawTotals(totals) {
  find("#totals").replaceChildren();
  for (const [figure, label] of [
    [percent(totals.mean_ratio - 1), "mean change of a shader"],
    [percent(totals.baseline ? totals.output / totals.baseline - 1 : 0),
     `in all: ${number(totals.baseline)} to ${number(totals.output)}`],
    [number(totals.helped), "helped"], [number(totals.hurt), "hurt"], [number(totals.same), "the same"],
  ]) {
    const card = add(find("#totals"), "div", "");
    add(card, "b", figure);
    card.append(label);
  }
}

// One path for each colour, so that thousands of bars cost little. Bars stop at twice the size.
function drawPlot() {
  const low = Math.min(rows[0]?.change ?? 0, -0.01), high = Math.min(Math.max(rows.at(-1)?.change ?? 0, 0), 1);
  const y = change => TOP + HEIGHT * (high - Math.min(change, high)) / (high - low);
  const step = WIDTH / rows.length, width = step > 6 ? step - 2 : step;
  const bars = kind => rows.map((row, i) => row.kind !== kind ? "" :
    `M${LEFT + i * step} ${y(0)}V${y(row.change)}h${width}V${y(0)}z`).join("");
  const paths = find("#plot").querySelectorAll("path");
  [bars("helped"), bars("hurt"), `M${LEFT} ${y(0)}h${WIDTH}`].forEach((d, i) => paths[i].setAttribute("d", d));
  find("#plot").querySelectorAll("text").forEach((text, i) => {
    const change = [0, low, high][i];
    text.textContent = i > 0 && Math.abs(y(change) - y(0)) < 14 ? "" : percent(change);
    text.setAttribute("y", y(change) + 4);
  });
}

function drawTable() {
  const kind = find("#kind").value, filter = find("#filter").value.toLowerCase(), {key, sign} = order;
  const chosen = rows.filter(row => (kind === "all" || row.kind === kind) && row.name.toLowerCase().includes(filter))
    .sort((a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key])));
  find("tbody").replaceChildren();
  for (const row of chosen.slice(0, shown)) {
    const line = add(find("tbody"), "tr", "");
    for (const text of [row.name, number(row.before), number(row.after), number(row.difference)]) add(line, "td", text);
    add(line, "td", percent(row.change), row.kind);
    if (checked.length) add(line, "td", row.check);
    if (tried.length) add(line, "td", row.proof === "proved" ? "proved" : "none").title = row.proof;
  }
  for (const head of document.querySelectorAll("th"))
    head.setAttribute("aria-sort", head.dataset.key !== key ? "none" : sign > 0 ? "ascending" : "descending");
  find("#more").hidden = chosen.length <= shown;
  find("#more").textContent = `Show more (${number(chosen.length - shown)} left)`;
}

function draw() {
  const measure = find("#measure").value;
  find("#meaning").hidden = measure !== "cost";
  const has = size => size && size[measure] !== null;
  rows = report.shaders.filter(shader => has(shader.baseline) && has(shader.output)).map(shader => {
    const before = shader.baseline[measure], after = shader.output[measure], difference = after - before;
    return {name: shader.name, check: shader.check ?? "", proof: shader.proof ?? "", before, after, difference,
            change: difference / Math.max(before, 1), kind: difference < 0 ? "helped" : difference > 0 ? "hurt" : "same"};
  }).sort((a, b) => a.change - b.change);
  find("#scope").textContent = `${number(rows.length)} shaders, compared with ${report.baseline}.`;
  drawTotals(report.totals[measure]);
  drawPlot();
  drawTable();
}

const troubles = report.shaders.filter(shader => shader.message);
find("#troubles").hidden = troubles.length === 0;
find("#troubles summary").textContent = `${number(troubles.length)} of ${number(report.shaders.length)}`;
find("#troubles details").open = troubles.length <= 10;
for (const shader of troubles) add(find("#troubles ul"), "li", shader.message);

find("#verdicts").hidden = find("th[data-key=check]").hidden = checked.length === 0;
const verdicts = kind => number(checked.filter(shader => shader.check === kind).length);
find("#verdicts").append(`The test found no difference in ${verdicts("no difference")}, could not tell for ${verdicts("cannot tell")}, and `);
add(find("#verdicts"), "span", `found a difference in ${verdicts("different")}.`, verdicts("different") === "0" ? "" : "hurt");

const unproved = tried.filter(shader => shader.proof !== "proved"), proved = tried.length - unproved.length;
find("#proofs").hidden = find("th[data-key=proof]").hidden = tried.length === 0;
add(find("#proofs summary"), "b", `${number(proved)} of ${number(tried.length)} outputs (${Math.floor(100 * proved / tried.length)}%) are proved`);
find("#proofs summary").append(" to compute what their inputs did.", unproved.length ? " Open this for the others." : "");
for (const shader of unproved) add(find("#proofs ul"), "li", `${shader.name}: ${shader.proof}`);

find("#measure").onchange = draw;
find("#kind").onchange = find("#filter").oninput = () => { shown = PAGE; drawTable(); };
find("#more").onclick = () => { shown += 5 * PAGE; drawTable(); };
for (const head of document.querySelectorAll("th")) head.onclick = () => {
  order = {key: head.dataset.key, sign: order.key === head.dataset.key ? -order.sign : 1};
  drawTable();
};
find("#plot").onpointermove = event => {
  const box = find("#plot").getBoundingClientRect();
  const row = rows[Math.floor(((event.clientX - box.left) * 1100 / box.width - LEFT) / WIDTH * rows.length)];
  find("#pointed").textContent = row ? `${row.name}: ${percent(row.change)}` : "";
};
draw();
)js";

}  // namespace satura::tool
