// One-key shortcuts: a key presses the visible control that names it, and J and K walk a list.

export function shortcut(event) {
  const typing = event.target.closest("input, select, textarea");
  return typing || event.ctrlKey || event.metaKey || event.altKey ? "" : event.key.toLowerCase();
}

export function press(key) {
  const control = [...document.querySelectorAll("[data-key]")].find(
    (one) => one.dataset.key === key && one.offsetParent,
  );
  if (control) control.matches("input") ? control.focus() : control.click();
  return Boolean(control);
}

document.addEventListener("keydown", (event) => {
  const key = shortcut(event);
  if (!key || document.getElementById("desk")) return;
  const rows = [...document.querySelectorAll("[data-row]")];
  if (key === "j" || key === "k") rows[rows.indexOf(document.activeElement) + (key === "j" ? 1 : -1)]?.focus();
  // A key that is held down must not answer question after question.
  else if (!event.repeat && press(key)) event.preventDefault();
});
