(() => {
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page scrolls sideways by ${root.scrollWidth - root.clientWidth} pixels`);

  // A label's box is taller than its letters, so boxes may overlap a little.
  const slack = 5;
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack;
  for (const figure of document.querySelectorAll("figure")) {
    if (!figure.checkVisibility()) continue;
    const name = `${figure.querySelector("figcaption b").textContent} (${figure.dataset.name})`;
    const edge = figure.querySelector("svg").getBoundingClientRect();
    const labels = [...figure.querySelectorAll("text")].map((text) => ({ words: text.textContent, box: text.getBoundingClientRect() }));
    labels.forEach(({ words, box }, i) => {
      if (Math.max(edge.left - box.left, box.right - edge.right, edge.top - box.top, box.bottom - edge.bottom) > slack) faults.push(`${name}: "${words}" leaves the viewBox`);
      for (const other of labels.slice(i + 1)) {
        if (overlap(box, other.box)) faults.push(`${name}: "${words}" runs into "${other.words}"`);
      }
    });
  }
  return faults;
})()
