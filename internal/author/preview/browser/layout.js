(() => {
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`the page scrolls sideways by ${root.scrollWidth - root.clientWidth} pixels`);
  for (const table of document.querySelectorAll(".table")) {
    if (table.scrollWidth > table.clientWidth + 1) faults.push(`the table that starts "${table.querySelector("td").textContent}" is cut off`);
  }

  const smallest = 11; // pixels
  // A label's box is taller than its letters, so boxes may overlap a little.
  const slack = 5;
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack;
  // Firefox's getBoundingClientRect would count a label's halo.
  function measure(text) {
    const { x, y, width, height } = text.getBBox(), toScreen = text.getScreenCTM();
    const [from, to] = [new DOMPoint(x, y), new DOMPoint(x + width, y + height)].map((corner) => corner.matrixTransform(toScreen));
    const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(toScreen.a, toScreen.b);
    return { words: text.textContent, box: new DOMRect(from.x, from.y, to.x - from.x, to.y - from.y), size };
  }
  for (const figure of document.querySelectorAll("figure")) {
    if (!figure.checkVisibility()) continue;
    const name = `${figure.querySelector("figcaption b").textContent} (${figure.dataset.name})`;
    const edge = figure.querySelector("svg").getBoundingClientRect();
    const labels = [...figure.querySelectorAll("text:not(.number)")].map(measure);
    const least = Math.min(...labels.map(({ size }) => size));
    if (least < smallest) faults.push(`${name}: labels shrink to ${least.toFixed(1)} pixels`);
    const frames = [...figure.querySelectorAll("rect:is(.box, .solid, .card)")].map((rect) => rect.getBoundingClientRect());
    labels.forEach(({ words, box }, i) => {
      const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
      const frame = frames.findLast((f) => f.left < x && x < f.right && f.top < y && y < f.bottom);
      if (frame && Math.max(frame.left - box.left, box.right - frame.right) > 1) faults.push(`${name}: "${words}" is wider than its box`);
      if (Math.max(edge.left - box.left, box.right - edge.right, edge.top - box.top, box.bottom - edge.bottom) > slack) faults.push(`${name}: "${words}" leaves the viewBox`);
      for (const other of labels.slice(i + 1)) {
        if (overlap(box, other.box)) faults.push(`${name}: "${words}" runs into "${other.words}"`);
      }
    });
  }
  return faults;
})()
