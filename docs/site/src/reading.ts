// What every page needs to be read on a narrow screen or aloud, and found by the search.

declare const Search: { htmlToText(html: string, anchor?: string): string } | undefined;

/** What is too wide scrolls in its own box. Show that it does, and let the keyboard do it. */
export function letWideThingsScroll() {
  keepColumns();
  const watcher = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (!target.isConnected) watcher.unobserve(target);
      const scrolls = target.scrollWidth > target.clientWidth + 1;
      target.classList.toggle("scrolls", scrolls);
      if (scrolls) target.setAttribute("tabindex", "0"); // so that the arrow keys can scroll it
    }
  });
  const boxes = ".table-wrapper, .math-wrapper, article pre, .output, .output [tabindex]";
  const watch = () => {
    for (const box of document.querySelectorAll(boxes)) {
      watcher.unobserve(box);
      watcher.observe(box);
    }
  };
  watch();
  addEventListener("load", watch); // formulas have their width only when they are typeset
  const livePictures = new MutationObserver(() => {
    keepColumns();
    for (const box of document.querySelectorAll(".live-widget :is([role=img], pre)"))
      watcher.observe(box);
  });
  for (const place of document.querySelectorAll(".live-widget")) {
    livePictures.observe(place, { childList: true, subtree: true });
  }
}

/** Let printed text wrap, unless that would scramble a table. */
function keepColumns() {
  for (const text of document.querySelectorAll<HTMLElement>(
    ":is(.cell_output, .live-widget) pre",
  )) {
    const hasColumns = /\S {2,}\S.*\n|\n.*\S {2,}\S/.test(text.textContent.trim());
    text.style.whiteSpace = hasColumns ? "pre" : "pre-wrap";
    text.style.overflowX = "auto";
  }
}

/** An excerpt shows prose: no code, no raw formula, and nothing that the page keeps folded. */
export function keepCodeOutOfExcerpts() {
  addEventListener("DOMContentLoaded", () => {
    if (typeof Search === "undefined") return;
    const whole = Search.htmlToText;
    Search.htmlToText = (html, anchor) => {
      const page = new DOMParser().parseFromString(html, "text/html");
      const left = ".cell, .highlight, .math, .how-to-run, details";
      for (const node of page.querySelectorAll(left)) node.replaceWith(" … ");
      return whole(page.documentElement.outerHTML, anchor);
    };
  });
}

/** What the theme and pandas leave out, and a screen reader needs. */
export function nameTheParts() {
  const all = (css: string) => document.querySelectorAll(css);
  for (const caption of all(".caption[role=heading]")) caption.setAttribute("aria-level", "2");
  for (const aside of all(".sidebar-drawer")) aside.ariaLabel = "All pages";
  for (const aside of all(".toc-drawer")) aside.ariaLabel = "On this page";
  unnameEmptyCorners();
  for (const link of all(".back-to-top")) {
    const region = document.createElement("nav");
    link.replaceWith(region);
    region.append(link);
  }
}

/** An empty corner of a table is no heading. */
export function unnameEmptyCorners() {
  for (const corner of document.querySelectorAll("th:empty, th:has(> p:empty)")) {
    corner.replaceWith(document.createElement("td"));
  }
}
