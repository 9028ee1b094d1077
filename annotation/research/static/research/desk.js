// Editing a tree from the keyboard. The server decides; each move brings the page back afresh.

import { press, shortcut } from "./keys.js";
import { all, byId, detailsOf, extendTo, mark, neighbour, reveal, select, selected, selectSpan } from "./selection.js";

const query = new URLSearchParams(location.search);
let picking = null; // While a parent is being picked: the one on offer, or "".
let saving = false;
const typedAhead = [];

function hint(text) {
  byId("hint").hidden = !text;
  byId("hint").textContent = text;
}

async function send(action, fields = {}) {
  if (saving) return false;
  const form = byId("move");
  const seen = detailsOf(selected.node)?.dataset ?? {};
  const body = new FormData(form);
  const sent = { action, node: selected.node, seen_parent: seen.parent, seen_strength: seen.strength, ...fields };
  for (const [name, value] of Object.entries(sent)) if (value !== undefined) body.set(name, value);
  saving = true;
  byId("desk").setAttribute("aria-busy", true);
  const reply = await fetch(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
  const page = new DOMParser().parseFromString((await reply?.text().catch(() => "")) ?? "", "text/html");
  const saved = Boolean(page.getElementById("desk")) && !page.querySelector("main > [role=alert]");
  if (page.getElementById("desk")) {
    show(page, (saved && new URL(reply.url).searchParams.get("node")) || selected.node);
  } else {
    byId("desk").removeAttribute("aria-busy");
    hint("That may not have been saved. Reload the page to see.");
  }
  saving = false;
  if (!saved) typedAhead.length = 0;
  setTimeout(catchUp);
  return saved;
}

function catchUp() {
  while (typedAhead.length && !saving) onKey(...typedAhead.shift());
}

function show(page, node) {
  const scrolls = all(".pane").map((pane) => pane.scrollTop);
  const place = selected.words[0]?.dataset.start ?? detailsOf(selected.node)?.dataset.start;
  document.querySelector("main").replaceChildren(...page.querySelector("main").childNodes);
  all(".pane").forEach((pane, number) => { pane.scrollTop = scrolls[number]; });
  // A node that was removed leaves its word selected.
  const word = all("#text span").find((one) => one.dataset.start === place);
  detailsOf(node) || !word ? select(node) : select("", [word]);
}

function offer(node) {
  picking = node;
  mark(node, "offered").forEach(reveal);
  const words = node && detailsOf(node).querySelector("h2").textContent;
  hint(node === null ? "" : `${words ? `Parent: “${words}”. ` : ""}J and K go through conceivers, and the arrows through all nodes. Enter or a click chooses, and Escape cancels.`);
}

function setParent(parent) {
  offer(null);
  if (parent && selected.node) send("change", { parent });
}

const isConceiver = (span) => span.classList.contains("conceiver") && span.dataset.node !== selected.node;
const isNode = (span) => span.dataset.node && span.dataset.node !== selected.node;
const STEPS = { j: 1, k: -1, arrowright: 1, arrowleft: -1 };

function whilePicking(key) {
  const next = STEPS[key] && neighbour(STEPS[key], key.length > 1 ? isNode : isConceiver, picking || selected.node);
  if (next) offer(next.dataset.node);
  if (key === "enter") setParent(picking);
  if (key === "escape") offer(null);
}

function goOn() {
  location.assign(`${byId("desk").dataset.queue}?after=${encodeURIComponent(query.get("after") ?? "")}`);
}

async function confirm() {
  const decided = detailsOf(selected.node).dataset.expert !== undefined;
  if ((decided || await send("confirm")) && query.has("after")) {
    typedAhead.length = 0;
    goOn();
  }
}

function onKey(key, shift) {
  const editable = Boolean(byId("move"));
  if (picking !== null) {
    whilePicking(key);
  } else if (STEPS[key] && (editable || key.length === 1)) {
    const next = neighbour(STEPS[key], key.length > 1 ? () => true : isNode);
    if (next) shift && selected.words.length ? extendTo(next) : selectSpan(next);
  } else if (key === "escape") {
    select("");
  } else if (editable && selected.node && key === "p") {
    offer((neighbour(-1, isConceiver) ?? neighbour(1, isConceiver))?.dataset.node ?? "");
  } else if (editable && selected.node && (key === "a" || key === "u")) {
    setParent(key === "a" ? "author" : "unspecified");
  } else if (editable && selected.node && key === "enter" && byId("desk").dataset.queue) {
    confirm();
  } else {
    return press(key);
  }
  return true;
}

function onButton({ set, add, do: action }) {
  const [first, last] = [selected.words[0], selected.words.at(-1)];
  if (set) send("change", { strength: set });
  else if (add) send("add", { kind: add, start: first.dataset.start, end: last.dataset.end });
  else if (action === "parent") setParent(byId("parent").value);
  else if (action === "confirm") confirm();
  else if (action === "next") goOn();
  else send(action);
}

document.addEventListener("keydown", (event) => {
  const key = shortcut(event);
  const pressesControl = (key === "enter" || key === " ") && event.target.closest("a, button");
  if (!key || key === "tab" || !byId("desk") || (pressesControl && picking === null)) return;
  if (event.repeat && !STEPS[key]) return;
  if (saving || typedAhead.length) typedAhead.push([key, event.shiftKey]);
  else if (onKey(key, event.shiftKey)) event.preventDefault();
});

document.addEventListener("click", ({ target, shiftKey }) => {
  const button = target.closest("#move button");
  const span = target.closest("#desk [data-node], #text span");
  if (button) onButton(button.dataset);
  else if (span && picking !== null) setParent(span.dataset.node);
  else if (span) shiftKey && selected.words.length ? extendTo(span) : selectSpan(span);
});

document.addEventListener("mouseover", ({ target }) => {
  const node = target.closest("#desk [data-node]")?.dataset.node;
  if (!node && !document.querySelector(".hovered")) return;
  mark(node, "hovered").filter((one) => !one.contains(target)).forEach(reveal);
});

if (byId("desk")) select(query.get("node") ?? "");
