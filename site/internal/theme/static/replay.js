// Plays the replays. Every picture is in the page already, drawn from a real run:
// this script knows nothing of tasks or queues, and only chooses which to show.
class ReplayPlayer {
  shown = new Map(); // for each place, the state that it holds
  timer = null;

  constructor(figure) {
    this.figure = figure;
    // The still picture stays, for print.
    this.screen = this.one(".still").cloneNode(true);
    this.screen.classList.replace("still", "live");
    this.one(".still").after(this.screen);
    this.said = this.one(".live .said");
    this.places = [...this.screen.querySelectorAll("[data-place]")];
    this.stretchy = [...this.places, this.said];
    this.scrubber = this.one(".track input");
    this.list = this.one(".script > ol");
    figure.tabIndex = 0;

    this.readList();
    [this.first, this.last] = [1, this.events.length];
    const faults = this.events.filter((event) => event.matches(".faulty")).map((event) => event.value);
    for (const number of faults) this.one(".track").appendChild(document.createElement("i")).style.left = `${(100 * (number - 1)) / (this.last - 1 || 1)}%`;
    this.fault = faults[0];
    this.listen();
  }

  one(selector) {
    return this.figure.querySelector(selector);
  }
  readList() {
    this.events = [...this.list.children];
    this.changes = this.events.map((event) => [...event.querySelector("template").content.children]);
  }
  open() {
    this.seek(this.fault ?? 1);
  }

  listen() {
    const actions = { play: () => this.toggle(), back: () => this.step(-1), step: () => this.step(1), fault: () => this.go(this.fault) };
    this.figure.addEventListener("click", ({ target, detail }) => {
      const event = target.closest(".script > ol > li");
      if (event) this.go(event.value);
      actions[target.closest("[data-do]")?.dataset.do]?.();
      // A button that kept the focus after the mouse would take the next Space for itself.
      if (detail > 0 && target.closest("button, summary")) this.figure.focus({ preventScroll: true });
    });
    this.scrubber.addEventListener("input", () => this.go(this.scrubber.valueAsNumber));
    this.one(".script").addEventListener("toggle", () => this.revealInList());

    // In the book the keys are the figure's only while it has the focus, and then they turn no page.
    const keys = { ArrowLeft: actions.back, ArrowRight: actions.step, Home: () => this.go(this.first), End: () => this.go(this.last), " ": actions.play };
    (this.figure.closest(".alone") ? document : this.figure).addEventListener("keydown", (event) => {
      const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
      const taken = event.target.matches("input:not([type=range])") || (event.key === " " && event.target.matches("button, summary"));
      if (modified || taken || !keys[event.key]) return;
      keys[event.key]();
      event.preventDefault();
      event.stopPropagation();
    });

    let width = 0;
    new ResizeObserver(() => {
      if (this.figure.clientWidth !== width) requestAnimationFrame(() => this.reserveRoom());
      width = this.figure.clientWidth;
    }).observe(this.figure);
  }

  // Moving. The player's place is an event's number; an index is a place in the list.

  step(by) {
    this.go(this.number + by, by < 0);
  }
  go(number, backwards) {
    this.setTimer(null);
    this.said.ariaLive = "polite";
    const chips = () => [...this.screen.querySelectorAll("[data-key]")].filter((chip) => chip.offsetWidth > 0);
    const before = new Map(chips().map((chip) => [chip.dataset.key, chip.getBoundingClientRect()]));
    this.seek(number, backwards);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.slide(chips(), before);
  }
  seek(number) {
    this.show(this.clamp(number) - 1);
  }
  clamp(number) {
    return Math.max(this.first, Math.min(this.last, number));
  }

  toggle() {
    if (this.timer === null) this.playFrom(this.number === this.last ? this.first : this.number + 1);
    else this.setTimer(null);
  }
  // Each sentence stays for as long as it takes to read, and the first fault until it is dismissed.
  playFrom(number) {
    this.go(number);
    if (this.number === this.last || this.number === this.fault) return;
    this.setTimer(setTimeout(() => this.playFrom(this.number + 1), 700 + 32 * this.said.textContent.length));
  }
  setTimer(next) {
    clearTimeout(this.timer);
    this.timer = next;
    this.figure.classList.toggle("playing", next !== null);
    this.one("[data-do=play]").ariaLabel = next === null ? "Play" : "Pause";
  }

  // Showing.

  show(index) {
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.events[index].ariaCurrent = "step";
    this.index = index;
    this.number = this.events[index].value;
    this.draw(index);
    this.keepRoom();
    Object.assign(this.scrubber, { min: this.first, max: this.last, value: this.number });
    this.one(".count").textContent = `${this.number} / ${this.figure.dataset.total}`;
    this.one("[data-do=back]").ariaDisabled = this.number === this.first;
    this.one("[data-do=step]").ariaDisabled = this.number === this.last;
    this.revealInList();
  }
  // draw returns the places that it changed.
  draw(index) {
    const latest = new Map(this.changes.slice(0, index + 1).flat().map((state) => [state.dataset.place, state]));
    const changed = this.places.filter((place) => this.shown.get(place) !== (latest.get(place.dataset.place) ?? null));
    for (const place of changed) {
      const state = latest.get(place.dataset.place) ?? null;
      place.replaceChildren(...(state?.cloneNode(true).childNodes ?? []));
      this.shown.set(place, state);
    }
    this.said.replaceChildren(...[...this.events[index].querySelectorAll(".stamp, .sentence, .wrong")].map((part) => part.cloneNode(true)));
    return changed;
  }
  slide(chips, before) {
    for (const animation of this.screen.getAnimations({ subtree: true })) animation.cancel();
    const after = chips.map((chip) => chip.getBoundingClientRect());
    chips.forEach((chip, i) => {
      const from = before.get(chip.dataset.key) ?? before.get(chip.dataset.from) ?? after[i];
      const start = { translate: `${from.x - after[i].x}px ${from.y - after[i].y}px`, opacity: before.has(chip.dataset.key) ? 1 : 0 };
      chip.animate([start, { translate: "0 0", opacity: 1 }], { duration: 450, easing: "cubic-bezier(.3, 0, .2, 1)" });
    });
  }
  // scrollIntoView would move the page too.
  revealInList() {
    const { list } = this;
    const { offsetTop: top, offsetHeight: height } = this.events[this.index];
    if (top < list.scrollTop || top + height > list.scrollTop + list.clientHeight) list.scrollTop = top - Math.max(0, list.clientHeight - height) / 2;
  }

  // Nothing ever shrinks, so the buttons stay under the reader's finger.
  keepRoom() {
    const heights = this.stretchy.map((part) => part.getBoundingClientRect().height);
    this.stretchy.forEach((part, i) => (part.style.minHeight = `${heights[i]}px`));
  }
  reserveRoom() {
    this.said.ariaLive = "off";
    for (const part of this.stretchy) part.style.minHeight = "";
    const samples = Math.min(this.events.length - 1, 60);
    for (let i = 0; i <= samples; i++) {
      this.draw(Math.round((i * (this.events.length - 1)) / (samples || 1)));
      this.keepRoom();
    }
    this.shown.clear();
    this.draw(this.index);
    this.revealInList();
  }
}

for (const figure of document.querySelectorAll(".replay:not(.trace)")) new ReplayPlayer(figure).open();
