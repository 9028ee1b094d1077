// Browsers that block cookies block storage too. The history entry survives a reload even then,
// and the server gets a copy when the page is left, for another tab or another day.
export function keepDraft(form) {
  const page = form.dataset.draft;
  let unsaved = false;

  if (history.state?.page === page) {
    for (const [name, value] of history.state.fields) form.elements[name].value = value;
  }
  form.addEventListener("input", () => {
    history.replaceState({ page, fields: [...new FormData(form)] }, "");
    unsaved = true;
  });
  function save() {
    if (unsaved) navigator.sendBeacon(page, new URLSearchParams(new FormData(form)));
    unsaved = false;
  }
  form.addEventListener("submit", () => { unsaved = false; });
  document.addEventListener("visibilitychange", save);
  window.addEventListener("pagehide", save);
}
