probe((all, expect) => {
  const column = i => all("tbody tr").map(row => row.cells[i].textContent);
  const set = (query, value, event) => {
    all(query)[0].value = value;
    all(query)[0].dispatchEvent(new Event(event));
  };
  expect(all("#measure")[0].value === "cost" && column(0).length > 0, "the cost comes first");
  expect(all("#verdicts")[0].textContent.includes("no difference in 5,000") && column(5)[0] === "no difference", "the verdicts");
  expect(all("#proofs b")[0].textContent.startsWith("5,000 of 5,000 outputs (100%)") && column(6)[0] === "proved", "the proofs");
  set("#measure", "instructions", "change");
  expect(all("#totals b").slice(2).map(figure => figure.textContent).join(" ") === "3,000 1,000 1,000", "the totals");
  const [helped, hurt] = all("#plot path").map(path => path.getBBox());
  expect(Math.abs(helped.width / hurt.width - 3) < 0.01 && helped.y > hurt.y, "the plot has a bar for each shader");

  expect(column(0).length === 200, "the table is laid out a page at a time");
  expect(column(4)[0].startsWith("+"), "the most hurt come first");
  all("th button")[4].click();
  expect(column(4)[0].startsWith("-"), "a click turns the order round");
  all("th button")[0].click();
  expect(column(0)[0] === "0001.spv", "a click sorts by name");
  all("#more")[0].click();
  expect(column(0).length === 1200, "more can be shown");

  set("#kind", "hurt", "change");
  expect(column(0)[0] === "4000.spv", "those that are hurt can be picked");
  const instructions = column(1)[0];
  set("#measure", "bytes", "change");
  expect(column(1)[0] !== instructions, "the measure can be changed");
  set("#kind", "all", "change");
  set("#filter", "script", "input");
  expect(column(0).join() === "\x3cscript>.spv" && all("script").length === 2, "a name is text");
});
