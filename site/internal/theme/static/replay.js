// Plays the replays. Every picture is in the page already, drawn from a real run:
// this script knows nothing of tasks or queues, and only chooses which to show.
for (const figure of document.querySelectorAll(".replay")) {
  const one = (selector) => figure.querySelector(selector);
  const events = [...figure.querySelectorAll(".script > ol > li")];
  const changes = events.map((event) => [...event.querySelector("template").content.children]);
  const last = events.length - 1;
  const [play, back, step] = figure.querySelectorAll(".controls button");
  const scrubber = one(".track input");
  const faults = [...events.keys()].filter((index) => events[index].matches(".faulty"));
  for (const index of faults) one(".track").appendChild(document.createElement("i")).style.left = `${(100 * index) / (last || 1)}%`;

  // The still picture stays, for print.
  const screen = one(".still").cloneNode(true);
  screen.classList.replace("still", "live");
  one(".still").after(screen);
  figure.tabIndex = 0;
  const said = screen.querySelector(".said");
  const places = [...screen.querySelectorAll("[data-place]")];
  const shown = new Map();
  let at = 0;
  let timer = null;

  function draw(index) {
    const latest = new Map(changes.slice(0, index + 1).flat().map((state) => [state.dataset.place, state]));
    for (const place of places) {
      const state = latest.get(place.dataset.place) ?? null;
      if (shown.get(place) !== state) place.replaceChildren(...(state?.cloneNode(true).childNodes ?? []));
      shown.set(place, state);
    }
    said.replaceChildren(...[...events[index].querySelectorAll(".stamp, .sentence, .wrong")].map((part) => part.cloneNode(true)));
  }

  // Nothing ever shrinks, so the buttons stay under the reader's finger.
  const stretchy = [...places, said];
  function keepRoom() {
    const heights = stretchy.map((part) => part.getBoundingClientRect().height);
    stretchy.forEach((part, i) => (part.style.minHeight = `${heights[i]}px`));
  }
  function reserveRoom() {
    said.ariaLive = "off";
    for (const part of stretchy) part.style.minHeight = "";
    const samples = Math.min(last, 60);
    for (let i = 0; i <= samples; i++) {
      draw(Math.round((i * last) / (samples || 1)));
      keepRoom();
    }
    draw(at);
  }
  let width = 0;
  new ResizeObserver(() => {
    if (figure.clientWidth !== width) requestAnimationFrame(reserveRoom);
    width = figure.clientWidth;
  }).observe(figure);

  function show(index) {
    const chips = () => [...screen.querySelectorAll("[data-key]")];
    const before = new Map(chips().map((chip) => [chip.dataset.key, chip.getBoundingClientRect()]));
    events[at].ariaCurrent = null;
    at = Math.max(0, Math.min(last, index));
    events[at].ariaCurrent = "step";
    draw(at);
    keepRoom();
    scrubber.value = at + 1;
    one(".count").textContent = `${at + 1} / ${last + 1}`;
    back.ariaDisabled = at === 0;
    step.ariaDisabled = at === last;
    revealInList();
    return () => chips().forEach((chip) => slide(chip, before));
  }

  function slide(chip, before) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    for (const animation of chip.getAnimations()) animation.cancel();
    const to = chip.getBoundingClientRect();
    const from = before.get(chip.dataset.key) ?? before.get(chip.dataset.from) ?? to;
    const start = { translate: `${from.x - to.x}px ${from.y - to.y}px`, opacity: before.has(chip.dataset.key) ? 1 : 0 };
    chip.animate([start, { translate: "0 0", opacity: 1 }], { duration: 450, easing: "cubic-bezier(.3, 0, .2, 1)" });
  }

  // A trace of many workers has a board that scrolls.
  function reveal(index) {
    const board = screen.querySelector(".board");
    const changed = places.find((place) => changes[index]?.some((state) => state.dataset.place === place.dataset.place));
    if (!changed) return;
    const [view, panel] = [board, changed.closest(".panel")].map((part) => part.getBoundingClientRect());
    board.scrollTop += Math.min(panel.top - view.top, Math.max(0, panel.bottom - view.bottom));
  }

  // scrollIntoView would move the page too.
  function revealInList() {
    const list = one(".script > ol");
    const { offsetTop: top, offsetHeight: height } = events[at];
    if (top < list.scrollTop || top + height > list.scrollTop + list.clientHeight) list.scrollTop = top - Math.max(0, list.clientHeight - height) / 2;
  }
  one(".script").addEventListener("toggle", revealInList);

  function setTimer(next) {
    clearTimeout(timer);
    timer = next;
    figure.classList.toggle("playing", timer !== null);
    play.ariaLabel = timer === null ? "Play" : "Pause";
  }
  function go(index) {
    setTimer(null);
    said.ariaLive = "polite";
    reveal(index);
    show(index)();
  }
  // Each sentence stays for as long as it takes to read, and the first fault until it is dismissed.
  function playFrom(index) {
    go(index);
    if (at < last && at !== faults[0]) setTimer(setTimeout(() => playFrom(at + 1), 700 + 32 * said.textContent.length));
  }
  const toggle = () => (timer === null ? playFrom(at === last ? 0 : at + 1) : setTimer(null));

  play.addEventListener("click", toggle);
  back.addEventListener("click", () => go(at - 1));
  step.addEventListener("click", () => go(at + 1));
  one("[data-do=fault]")?.addEventListener("click", () => go(faults[0]));
  scrubber.addEventListener("input", () => go(scrubber.valueAsNumber - 1));
  events.forEach((event, index) => event.addEventListener("click", () => go(index)));

  // A button that kept the focus after the mouse would take the next Space for itself.
  figure.addEventListener("click", (event) => {
    if (event.detail > 0 && event.target.closest("button, summary")) figure.focus({ preventScroll: true });
  });

  // In the book the keys are the figure's only while it has the focus, and then they turn no page.
  (figure.closest(".alone") ? document : figure).addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const index = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (index !== undefined) go(index);
    else if (event.key === " " && !event.target.matches("button, summary")) toggle();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
  show(faults[0] ?? 0);
}
