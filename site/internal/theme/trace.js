// Plays an excerpt of a trace file. To replay.js it adds finding a task, following it,
// and asking the server for other events. tracefile.Handler is that server.

// element never parses its text, much of which is the traced program's.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

async function ask(address) {
  const response = await fetch(address).catch(() => {
    throw new Error(`The server does not answer. To go on, run edo trace again with --port ${location.port}.`);
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

class TracePlayer extends ReplayPlayer {
  followed = ""; // the key of the task that the user follows
  listed = ""; // and that of the task whose events are in the list; they differ while it loads
  backwards = false; // which way to look, if the followed task has no event with this.number
  loading = false;

  constructor(figure) {
    super(figure);
    this.cast = this.screen.appendChild(element("div", "cast"));
    this.stretchy = [this.said, this.cast];
    this.readExcerpt(figure);

    figure.addEventListener("click", ({ target }) => {
      const chosen = target.closest("[data-follow], [data-key]");
      if (chosen) this.follow(chosen.dataset.follow ?? chosen.dataset.key);
    });
    const jump = this.one(".jump");
    jump.addEventListener("submit", (event) => {
      event.preventDefault();
      this.go(jump.elements.event.valueAsNumber);
      jump.reset();
      figure.focus({ preventScroll: true });
    });
    addEventListener("hashchange", () => this.open());
    this.one(".script").open = matchMedia("(min-width: 70rem)").matches;
  }

  readExcerpt(page) {
    this.excerpt = JSON.parse(page.querySelector(".excerpt").textContent);
    this.tasks = new Map(this.excerpt.tasks.map((task) => [task.key, task]));
    ({ first: this.first, last: this.last } = this.excerpt);
  }

  // The address keeps the user's place, for a reload or a bookmark.
  open() {
    const place = new URLSearchParams(location.hash.slice(1));
    if (this.index === undefined) this.show(Number(this.figure.dataset.still));
    this.follow(place.get("task") ?? "", parseInt(place.get("event")) || this.number);
  }
  get place() {
    return new URLSearchParams({ event: this.number, ...(this.followed && { task: this.followed }) });
  }

  follow(key, number = this.number) {
    if (this.excerpt.served) {
      this.followed = key;
    } else if (key && !this.tasks.has(key)) {
      return this.warn(`This page has no event of task #${key}.`);
    } else {
      this.followed = this.listed = key;
      for (const event of this.events) event.hidden = key !== "" && !event.dataset.about?.split(" ").includes(key);
      [this.first, this.last] = [this.events[this.indexOf(0)].value, this.events[this.indexOf(Infinity, true)].value];
    }
    this.go(number);
  }
  indexOf(number, backwards) {
    if (backwards) return this.events.findLastIndex((event) => !event.hidden && event.value <= number);
    return this.events.findIndex((event) => !event.hidden && event.value >= number);
  }

  // seek shows an event at once if the list has it. Near an end of the list, it asks for more.
  seek(number, backwards = false) {
    const { events } = this;
    const [start, end, margin] = [events[0].value, events.at(-1).value, events.length / 8];
    const current = this.listed === this.followed;
    [this.number, this.backwards] = [current ? this.clamp(number) : number, backwards];
    if (!current || this.number < start || this.number > end) return this.load();
    this.show(this.indexOf(this.number, backwards));
    if (this.excerpt.served && ((this.index < margin && start > this.first) || (this.index >= events.length - margin && end < this.last))) this.load();
  }
  // The user may move on while the events load. Then seek asks again.
  async load() {
    if (this.loading) return;
    this.loading = this.figure.ariaBusy = true;
    const { followed, number, backwards } = this;
    try {
      const page = new DOMParser().parseFromString(await (await ask(`?${this.place}`)).text(), "text/html");
      this.list.replaceChildren(...page.querySelector(".script > ol").children);
      this.readList();
      this.readExcerpt(page);
      this.listed = followed;
    } catch (error) {
      this.setTimer(null);
      this.followed = this.listed;
      this.show(this.index);
      return this.warn(error.message);
    } finally {
      this.loading = this.figure.ariaBusy = false;
    }
    const wanted = [this.number, this.backwards];
    this.show(this.indexOf(this.clamp(number), backwards));
    this.seek(...wanted);
    this.scrubber.value = this.number;
  }

  warn(text) {
    this.one(".trouble").textContent = text;
  }
  show(index) {
    const task = this.tasks.get(this.listed);
    this.one(".following").hidden = !task;
    if (task) this.one(".following span").replaceChildren("Only ", this.name(task));
    this.warn("");
    super.show(index);
    // Browsers limit how often a page may change its address.
    clearTimeout(this.noting);
    this.noting = setTimeout(() => history.replaceState(null, "", `#${this.place}`), 300);
  }

  // trace.css keeps the rows and the chips that are marked as named in view.
  draw(index) {
    const about = this.events[index].dataset.about?.split(" ") ?? [];
    const stale = new Set([...this.screen.querySelectorAll(".named[data-place]"), ...super.draw(index)]);
    for (const part of this.screen.querySelectorAll(".named")) part.classList.remove("named");
    for (const key of about) {
      const part = this.screen.querySelector(`[data-key="${key}"], [data-place="${key}"]`);
      const place = part.closest("[data-place]");
      for (const named of [part.closest("li"), place, place.closest(".panel")]) named?.classList.add("named");
      stale.add(place);
    }
    this.fit([...stale]);
    this.cast.replaceChildren(...about.filter((key) => this.tasks.has(key)).map((key) => this.card(this.tasks.get(key))));
  }
  // fit keeps each place to one line. It leaves out names first, and then chips, from the back.
  fit(places) {
    const spare = (place) => [...place.querySelectorAll("li:not(.named, .gap, .cut, :only-child)")].at(-1);
    const crowded = (place) => place.scrollWidth > place.clientWidth && spare(place);
    for (const place of places) {
      for (const part of [place, ...place.querySelectorAll(".cut")]) part.classList.remove("terse", "cut");
      place.classList.add("measuring");
    }
    for (const place of places.filter(crowded)) place.classList.add("terse");
    for (let left = places.filter(crowded); left.length > 0; left = left.filter(crowded)) {
      for (const place of left) spare(place).classList.add("cut");
    }
    for (const place of places) place.classList.remove("measuring");
  }
  // Chips that only close up a queue would draw the eye from the one that the sentence is about.
  slide(chips, before) {
    const board = this.screen.querySelector(".board").getBoundingClientRect();
    const inView = (box) => box && box.top >= board.top && box.bottom <= board.bottom;
    super.slide(chips.filter((chip) => chip.closest("li").matches(".named") && inView(before.get(chip.dataset.key))), before);
  }

  name(task) {
    return element("b", "task-name", element("span", "", task.name), ` #${task.key}`);
  }
  card(task) {
    const button = element("button", "", task.key === this.listed ? "Show all" : "Follow");
    button.dataset.follow = task.key === this.listed ? "" : task.key;
    const facts = [...task.facts, `${task.events} ${task.events === 1 ? "event" : "events"}`];
    return element("div", "task", this.name(task), element("span", "facts", ...facts.map((fact) => element("span", "", fact))), button);
  }

  async find(query) {
    if (this.excerpt.served) return (await ask(`tasks?${new URLSearchParams({ find: query })}`)).json();
    const words = query.toLowerCase().split(/\s+/);
    const tasks = this.excerpt.tasks.filter(({ name, key, facts }) => words.every((word) => `${name} #${key} ${facts.join(" ")}`.toLowerCase().includes(word)));
    return { tasks: tasks.sort((a, b) => a.key - b.key).slice(0, 50), total: tasks.length };
  }
}

// finder runs the box in which the user looks for a task.
function finder(player) {
  const [form, input, found] = [".finder", ".finder input", ".found"].map((selector) => player.one(selector));
  const close = () => (found.hidden = true);
  let latest;

  async function search() {
    const mine = (latest = player.find(input.value).catch((error) => ({ tasks: [], error })));
    found.hidden = false;
    const { tasks, total, error } = await mine;
    if (mine !== latest) return;
    const where = player.excerpt.served ? "" : " on this page";
    const note = error?.message ?? (total === 0 ? `No task${where} matches.` : `The first ${tasks.length} of ${total} tasks${where}. Type more to find others.`);
    found.replaceChildren(...tasks.map((task) => player.card(task)), ...(total > 0 && total === tasks.length ? [] : [element("p", "", note)]));
  }
  function leave() {
    close();
    player.figure.focus({ preventScroll: true });
  }

  input.addEventListener("input", search);
  input.addEventListener("focus", search);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [first] = (await latest).tasks;
    if (!first) return;
    player.follow(first.key);
    leave();
  });
  found.addEventListener("click", ({ target }) => {
    if (target.matches("button")) leave();
    else target.closest(".task")?.querySelector("button").click();
  });
  for (const type of ["click", "focusin"]) addEventListener(type, ({ target }) => form.contains(target) || close());
  addEventListener("keydown", (event) => {
    const stops = [input, ...found.querySelectorAll("button")];
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "/" && event.target !== input) input.select(), input.focus();
    else if (event.key === "Escape") leave();
    else if (by && stops.includes(event.target)) stops[stops.indexOf(event.target) + by]?.focus();
    else return;
    event.preventDefault();
  });
}

for (const figure of document.querySelectorAll(".replay.trace")) {
  const player = new TracePlayer(figure);
  finder(player);
  player.open();
}
