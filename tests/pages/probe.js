// Runs a test on the page, and leaves its verdict in the document.
function probe(test) {
  const all = query => [...document.querySelectorAll(query)];
  const expect = (holds, claim) => { if (!holds) throw new Error(`not true: ${claim}`); };
  try {
    expect(all("[src], link, [href]:not([href^='#'])").length === 0, "the page names no other file");
    expect(document.documentElement.scrollWidth <= innerWidth, "the page fits its window");
    test(all, expect);
    document.body.dataset.verdict = "passed";
  } catch (error) {
    document.body.dataset.verdict = error.message;
  }
}
