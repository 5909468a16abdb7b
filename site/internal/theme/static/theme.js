// What the book remembers between pages. Where storage is forbidden, it remembers nothing.
const edoMemory = {
  keep(name, value) {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    try {
      // Firefox gives each file its own storage, but a folder's files share their cookies.
      if (location.protocol === "file:") document.cookie = `edo-${name}=${encodeURIComponent(text)}; max-age=31536000; samesite=strict`;
      localStorage.setItem(`edo-${name}`, text);
    } catch {}
  },
  recall(name) {
    try {
      const cookie = document.cookie.match(`(?:^| )edo-${name}=([^;]*)`)?.[1];
      const text = cookie ? decodeURIComponent(cookie) : localStorage.getItem(`edo-${name}`);
      return text.startsWith("{") ? JSON.parse(text) : text;
    } catch {
      return null;
    }
  },
};

// This runs before the first paint, so that a chosen theme never flashes.
document.documentElement.classList.add("js");
if (edoMemory.recall("theme")) document.documentElement.dataset.theme = edoMemory.recall("theme");
