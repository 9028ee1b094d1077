// Confirmations, copy buttons, live jobs and narrow tables. Every page works without this script.
import { enableUpload } from "./upload.js";

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
}, true);

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.copy) return;
  await navigator.clipboard.writeText(target.dataset.copy);
  target.textContent = "Copied";
});

let editing = false;
document.addEventListener("input", () => { editing = true; });

async function followJobs() {
  const shown = document.querySelector("[data-jobs]");
  if (!shown?.dataset.unfinished) return;
  setTimeout(async () => {
    const html = await fetch(shown.dataset.jobs).then((reply) => reply.text(), () => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("[data-jobs]");
    if (fresh && !fresh.dataset.unfinished && !editing) return location.replace(location.pathname + location.search);
    if (fresh) shown.replaceWith(fresh);
    followJobs();
  }, 1000);
}
followJobs();

document.querySelector(".side [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

for (const frame of document.querySelectorAll("[data-stacks]")) {
  if (frame.scrollWidth <= frame.clientWidth) continue;
  const headings = frame.querySelectorAll("thead th");
  for (const cell of frame.querySelectorAll("tbody td:not(:first-child)")) {
    const heading = headings[cell.cellIndex];
    if (heading && !heading.querySelector(".unseen")) cell.dataset.label = heading.textContent;
  }
  frame.classList.add("stacked");
}

for (const form of document.querySelectorAll("[data-upload]")) enableUpload(form);
