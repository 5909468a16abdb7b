// Steps through a trace's page for so many events, or to its end. It returns the numbers
// of the events that it saw, and what a user could not see at each.
async (steps) => {
  const one = (selector) => document.querySelector(selector);
  const loaded = async () => {
    while (one(".replay").ariaBusy === "true") await new Promise((resume) => setTimeout(resume, 5));
  };
  function inSight(part) {
    const box = part?.getBoundingClientRect();
    return box?.width > 0 && [box.left + 1, box.right - 1].every((x) => part.contains(document.elementFromPoint(x, box.y + box.height / 2)));
  }
  const [seen, faults] = [[], []];
  for (await loaded(); seen.length < steps; await loaded()) {
    const number = parseInt(one(".count").textContent);
    seen.push(number);
    for (const animation of document.getAnimations()) animation.finish();
    const sentence = one(".live .sentence").textContent;
    for (const [, key] of sentence.matchAll(/#(\d+)/g)) {
      if (!inSight(one(`.live [data-key="${key}"] .tag`))) faults.push(`${number}: #${key} is out of sight: ${sentence}`);
    }
    for (const place of document.querySelectorAll(".live .named [data-place]")) {
      if (place.scrollWidth > place.clientWidth + 1) faults.push(`${number}: ${place.textContent} overflows`);
    }
    if (!inSight(one(".live .said .stamp b")) || !inSight(one(".count"))) faults.push(`${number}: the sentence or the controls are out of sight`);
    if (one(".script").open && !inSight(one(`.script [value="${number}"] .stamp b`))) faults.push(`${number}: the list has not followed`);
    const label = getComputedStyle(one(".script [aria-current]"), "::before");
    if (parseFloat(label.height) > 2 * parseFloat(label.fontSize)) faults.push(`${number}: its number in the list is broken into lines`);
    if (one("[data-do=step]").ariaDisabled === "true") break;
    one("[data-do=step]").click();
  }
  return { seen, faults };
}
