// The index arrives as a script, on first use: a page opened from a file may not fetch.
(() => {
  const dialog = document.querySelector(".search");
  const [input, status, list] = ["input", "[role=status]", "ol"].map((selector) => dialog.querySelector(selector));
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const load = (src) => new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
  const shown = 20;

  const words = (text) => text.match(/\d+(?:\.\d+)+|[\p{L}\p{N}]+/gu) ?? [];
  // "Lost wake-ups" and "lost wakeup" have one key.
  const key = (name) => words(name.toLowerCase()).join("").replace(/(?<=...)s$/, "");
  const unhyphenated = (text) => (text.match(/\b\w+(?:-\w+)+/g) ?? []).map((word) => word.replaceAll("-", ""));

  let index, loading;
  async function loadIndex() {
    await Promise.all([load("minisearch/minisearch.js"), load("search-index.js")]);
    const { sections, names } = window.edoIndex;
    const text = new MiniSearch({
      idField: "url",
      fields: ["title", "text"],
      tokenize: (text) => [...words(text), ...unhyphenated(text)],
      searchOptions: { tokenize: words, boost: { title: 4 }, prefix: true, combineWith: "AND" },
    });
    text.addAll(sections);
    index = { text, sections: new Map(sections.map((s) => [s.url, s])), names: names.map((n) => ({ ...n, key: key(n.name) })) };
  }

  // A phrase's pattern allows a hyphen in a word, and any punctuation between words.
  function phrase(query) {
    const spelled = words(query).map((word) => [...word].map((letter) => letter.replace(".", "\\.")).join("-?"));
    const literal = query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return spelled.length ? `${literal}|\\b${spelled.join("\\W*")}` : literal;
  }

  // First come the places that teach the query, then those that have it as a phrase, then those that have its words.
  function find(query, fuzzy) {
    const wanted = key(query);
    const named = [
      (n) => n.name === query,
      (n) => wanted && n.key === wanted,
      (n) => wanted.length > 3 && n.key.startsWith(wanted),
    ].map((matches) => index.names.filter(matches));
    const found = index.text.search(query, { fuzzy });
    const pattern = new RegExp(phrase(query), "i");
    const rest = found.map(({ id, terms }) => ({ url: id, terms }));
    const whole = rest.filter(({ url }) => ["title", "text"].some((field) => pattern.test(index.sections.get(url)[field])));
    const hits = new Map();
    for (const hit of [...named.flat(), ...whole, ...rest]) {
      if (!hits.has(hit.url)) hits.set(hit.url, { ...index.sections.get(hit.url), ...hit });
    }
    return [...hits.values()];
  }

  function excerpt({ text, name, says, terms = [] }, query) {
    const marking = (...phrases) => new RegExp(`((?:${phrases.map(phrase).join("|")})\\w*)`, "i");
    let pattern = marking(query);
    if (says || (name && !pattern.test(text))) text = `${says ?? name} · ${text}`;
    if (!pattern.test(text)) pattern = marking(...terms, name ?? query);
    const start = text.lastIndexOf(" ", Math.max(0, text.search(pattern) - 60)) + 1;
    const parts = ((start > 20 ? "…" + text.slice(start) : text).slice(0, 190) + "…").split(pattern);
    return parts.map((part, i) => (i % 2 ? element("mark", { textContent: part }) : part));
  }

  function show() {
    const query = input.value.trim();
    let hits = query ? find(query, false) : [];
    status.textContent = !query ? "" : hits.length > shown ? `The best ${shown} of ${hits.length}` : `${hits.length} found`;
    if (query && !hits.length) {
      // A word in capitals is a name, and not a slip of the finger.
      if (/[a-z]/.test(query)) hits = find(query, (term) => (term.length > 4 ? 0.2 : 0));
      status.textContent = `Nothing matches “${query}”.${hits.length ? " These have words like it." : ""}`;
    }
    list.replaceChildren(...hits.slice(0, shown).map((hit) => {
      const [item, link, words] = [element("li"), element("a", { href: hit.url }), element("span")];
      words.append(...excerpt(hit, query));
      link.append(element("small", { textContent: hit.page }), element("b", { textContent: hit.title }), words);
      item.append(link);
      return item;
    }));
  }

  async function search() {
    try {
      if (!index) {
        status.textContent = "Loading the index…";
        await (loading ??= loadIndex());
      }
    } catch {
      loading = null;
      status.textContent = "The index could not be loaded. If the book came from edo or edo serve, start that again. Then press Enter.";
      return;
    }
    show();
  }

  // An Enter that comes while the index loads is kept, unless the reader goes on to something else.
  async function followFirst() {
    const query = input.value;
    if (!index) await search();
    if (dialog.open && input.value === query) list.querySelector("a")?.click();
  }

  function open() {
    dialog.showModal();
    input.select();
    search();
  }
  document.querySelector(".find").addEventListener("click", open);
  addEventListener("keydown", (event) => {
    if (event.key === "/" && !dialog.open && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      open();
    }
  });
  input.addEventListener("input", search);
  list.addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", (event) => {
    if (!dialog.open || event.isComposing) return; // closed, it keeps the focus until the next frame
    const stops = [input, ...list.querySelectorAll("a")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) stops[stops.indexOf(event.target) + move]?.focus();
    else if (event.key === "Enter" && event.target === input) followFirst();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });
})();
