// "Be the scheduler". The states and moves come with the page, from real runs: this only walks among them.
for (const game of document.querySelectorAll(".game")) {
  const one = (selector) => game.querySelector(selector);
  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };
  const versions = [...game.querySelectorAll(".game-threads")].map((board, i) => ({
    ...JSON.parse(board.dataset.graph),
    board,
    tab: one(".game-versions").children[i],
    threads: [...board.children].map((panel) => ({
      panel,
      name: panel.querySelector("b").textContent,
      button: panel.querySelector("button"),
      listing: panel.querySelector("pre"),
    })),
  }));
  const [faulty, right] = versions;
  const status = one(".game-status");
  const onward = one(".game-onward");
  const pace = 1100; // milliseconds a move, in "Show me"

  let version = faulty;
  let turns = []; // each has the thread, the state that it left, and its move
  let showing;

  const current = () => version.states[turns.at(-1)?.move.to ?? version.start];

  function advance(thread) {
    const move = current().moves[thread];
    if (move) turns.push({ thread, from: current(), move });
  }

  // Whatever the reader does interrupts a showing.
  function act(change) {
    clearTimeout(showing);
    change();
    draw();
  }

  function showMe() {
    const next = version.show[turns.length];
    if (next !== undefined) showing = setTimeout(() => act(() => (advance(next), showMe())), turns.length ? pace : pace / 2);
  }

  function drawShared(state) {
    const before = turns.at(-1)?.from ?? state;
    const rows = state.rows.map((row, r) =>
      make("div", "game-row", ...row.map(({ name, value, tone = "" }, c) => {
        const cell = make("div", `game-cell ${tone}`, make("small", "", name), " ", make("b", "", value));
        cell.classList.toggle("changed", value !== before.rows[r][c].value);
        return cell;
      })),
    );
    one(".game-shared").replaceChildren(...rows);
  }

  function drawThread({ panel, button, listing }, i, state) {
    const [next, ...callers] = state.at[i] ?? [];
    [...listing.children].forEach((line, n) => {
      line.ariaCurrent = n === next ? "step" : null;
      line.classList.toggle("calling", callers.includes(n));
    });
    panel.classList.toggle("returned", next === undefined);
    button.ariaDisabled = !state.moves[i];
    button.firstChild.data = next === undefined ? "Done " : "Move ";
    const line = listing.children[next];
    if (line) listing.scrollTop = line.offsetTop - (listing.clientHeight - line.offsetHeight) / 2;
  }

  function words(state) {
    const last = turns.at(-1);
    if (state.broken) return ["Broken.", `${state.verdict} Schedules that break it: ${version.breaks} of ${version.schedules}.`];
    if (state.verdict && version.breaks) return ["It held, this time.", `${state.verdict} Try another order.`];
    if (state.verdict) return ["It holds.", `${state.verdict} The explorer ran all ${version.schedules} schedules, and none breaks it.`];
    if (last) return [version.threads[last.thread].name, last.move.text];
    return ["Your move.", "Pick a thread. It does its marked line, and runs on to just before its next atomic operation or lock."];
  }

  function draw() {
    const state = current();
    for (const v of versions) {
      v.board.hidden = v !== version;
      v.tab.ariaPressed = v === version;
    }
    drawShared(state);
    version.threads.forEach((thread, i) => drawThread(thread, i, state));
    const [lead, rest] = words(state);
    status.replaceChildren(make("b", "", lead), " ", rest);
    status.dataset.end = state.broken ? "broken" : state.verdict ? "held" : "";
    onward.hidden = !state.broken;
    for (const key of "ur") one(`[data-key=${key}]`).ariaDisabled = !turns.length;
    one(".game-log").replaceChildren(...turns.map(({ thread, from, move }) => {
      const { name, listing } = version.threads[thread];
      const code = listing.children[from.at[thread][0]].textContent;
      return make("li", "", make("b", "", name), " ", make("code", "", code), " ", make("span", "", move.text));
    }));
  }

  const commands = { u: () => turns.pop(), r: () => (turns = []), s: () => ((turns = []), showMe()) };
  for (const key in commands) one(`[data-key=${key}]`).addEventListener("click", () => act(commands[key]));
  for (const v of versions) {
    v.tab.addEventListener("click", () => act(() => ((version = v), (turns = []))));
    v.threads.forEach(({ button }, i) => {
      commands[i + 1] = () => advance(i);
      button.addEventListener("click", () => act(commands[i + 1]));
    });
  }
  onward.addEventListener("click", () => {
    right.tab.click();
    right.threads[0].button.focus();
  });
  game.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const command = commands[event.key.toLowerCase()];
    if (!command) return;
    if (event.target === onward) one("[data-key=u]").focus(); // it is about to be hidden
    act(command);
  });
  draw();
}
