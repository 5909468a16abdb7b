// Comforts for a reader who has JavaScript. The book reads without them.
(() => {
  const one = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];

  one(".shade").addEventListener("click", () => {
    const root = document.documentElement;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    edoMemory.keep("theme", root.dataset.theme);
  });

  one(".unfold")?.addEventListener("change", ({ target }) => {
    for (const fold of all(".answer, .trap")) fold.open = target.checked;
  });

  for (const code of all("[data-copy]")) {
    const button = Object.assign(document.createElement("button"), { className: "copy", textContent: "Copy", ariaLive: "polite" });
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent);
        button.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(code);
        button.textContent = "Selected";
      }
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    code.closest("pre").before(button);
  }

  const contents = one(".contents");
  contents.addEventListener("click", (event) => {
    if (event.target.closest("a") && contents.matches(":popover-open")) contents.hidePopover();
  });
  const here = one("[aria-current=page]")?.parentElement;
  if (here) contents.scrollTop = Math.min(here.offsetTop, here.offsetTop + here.offsetHeight - innerHeight);

  function showProgress(progress) {
    const steps = [...progress.steps, ...(progress.projects ?? []).flatMap((project) => project.stages)];
    dispatchEvent(new CustomEvent("edo-progress", { detail: steps }));
    for (const element of all("[data-step]")) {
      const step = steps.find(({ id }) => id === element.dataset.step) ?? {};
      // A step that another's compile error blocks was not tested, so it is not shown as failing.
      let [status, label] = [step.status ?? "todo", { pass: "passed", fail: "failing" }[step.status] ?? "to do"];
      if (step.compile_error) [status, label] = ["fail", "compile error"];
      if (step.blocked_by) [status, label] = ["todo", `not tested: see the compile error at ${step.blocked_by}`];
      if (progress.error) label = "not tested: the terminal says why";
      element.dataset.status = status;
      element.querySelector(".status").textContent = label;
      const said = element.querySelector(".compile-error");
      if (said && said.textContent !== (step.compile_error ?? "")) Object.assign(said, { textContent: step.compile_error ?? "", hidden: !step.compile_error });
    }
    for (const tally of all(".tally")) {
      const own = steps.filter((step) => step.id.startsWith(tally.dataset.chapter + "."));
      const passed = own.filter((step) => step.status === "pass").length;
      tally.textContent = own.length ? `${passed}/${own.length}` : "";
      tally.classList.toggle("done", passed === own.length);
    }
  }
  async function followProgress() {
    try {
      if (!document.hidden) showProgress(await (await fetch(window.edoProgress, { cache: "no-store" })).json());
    } catch {
      // The server has stopped. Keep what it last said; it may come back.
    }
    setTimeout(followProgress, 2000);
  }
  if (window.edoProgress) followProgress();
})();
