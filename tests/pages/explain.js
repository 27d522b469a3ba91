probe((all, expect) => {
  expect(all("h1")[0].textContent === "\x3cscript>.spv" && all("script").length === 1, "the name is text");
  expect(all("h3").some(heading => /lighting.frag:\d+$/.test(heading.textContent)), "changes go by line");

  const [before, after] = all("pre").map(version => version.getBoundingClientRect());
  expect(before.top === after.top && before.right <= after.left, "the versions stand side by side");
  expect(all("pre")[0].textContent.length > all("pre")[1].textContent.length, "the second is shorter");

  expect(all("details[open]").length === 1, "one e-graph is shown at first");
  const other = all("details:not([open])")[0];
  other.querySelector("summary").click();
  expect(other.open && other.querySelector(".extracted").getBBox().width > 0, "another can be chosen, and is marked");
});
