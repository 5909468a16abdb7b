// Keeps the reader's place: the keys that turn the page, and the link to continue.
(() => {
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const address = (link) => link?.getAttribute("href");
  const here = address(one("[aria-current=page]"));

  // The opposite key undoes a turn: it leads back to the line that was left.
  const turn = edoMemory.recall("turn");
  if (turn?.undone && turn.from === here) {
    addEventListener("load", () => scrollTo(0, turn.y));
    edoMemory.keep("turn", {});
  }
  addEventListener("keydown", (event) => {
    const to = one(`a[rel=${{ ArrowLeft: "prev", ArrowRight: "next" }[event.key]}]`);
    if (!to || event.repeat || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const scrolls = event.target.closest("dialog[open], pre, .table") || visualViewport.scale > 1;
    const busy = one("main details[open], :popover-open") || (one("main").contains(getSelection().anchorNode) && !getSelection().isCollapsed);
    if (scrolls || busy) return;
    const undone = turn?.to === here && turn.from === address(to);
    edoMemory.keep("turn", undone ? { ...turn, undone } : { from: here, to: address(to), y: scrollY });
    to.click();
  });

  const link = one(".continue");
  function offer(page, anchor, words) {
    link.href = anchor ? `${page}#${anchor}` : page;
    link.querySelector("span").textContent = words;
    link.hidden = false;
  }

  // A look at the opening page or the glossary is not a new place.
  const reading = one("main[data-reading]");
  const last = edoMemory.recall("place");
  const known = all(".contents a").some((page) => address(page) === last?.page);
  if (known && (!reading || (last.page === here && last.anchor))) offer(last.page, last.anchor, last.words);

  const sections = all(".sections a").map((link) => ({ link, heading: document.getElementById(decodeURIComponent(link.hash.slice(1))) }));
  let marked = null;
  function markSection() {
    const current = sections.findLast(({ heading }) => heading.getBoundingClientRect().top < innerHeight / 3);
    if (current === marked) return;
    marked = current;
    for (const section of sections) section.link.ariaCurrent = section === current ? "location" : null;
    // The top of the same page is where a reader arrives, not where they stopped.
    if (reading && (current || last?.page !== here)) {
      edoMemory.keep("place", { page: here, anchor: current?.heading.id, words: (current?.heading ?? one("h1")).textContent });
    }
  }
  addEventListener("scroll", markSection, { passive: true });
  markSection();

  // Once the reader has begun, the tests know better than the scroll bar where they are.
  addEventListener("edo-progress", ({ detail: steps }) => {
    const step = steps.find(({ status, blocked_by }) => status !== "pass" && !blocked_by);
    if (!step || steps.every(({ status }) => status === "todo")) return;
    const [chapter, number] = step.id.split(".");
    const label = `${isNaN(chapter) ? "Stage" : "Step"} ${step.id}`;
    // Before a chapter's first step there is the chapter's opening to read.
    const anchor = number === "1" && step.status === "todo" ? "" : label.toLowerCase().replace(/[ .]/g, "-");
    offer(address(one(`.tally[data-chapter="${chapter}"]`).closest("a")), anchor, label);
  });
})();
