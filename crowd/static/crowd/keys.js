// Number keys choose an option and move on; J and K move between questions.
export function enableKeys(form, questions) {
  function current() {
    const focused = questions.indexOf(document.activeElement.closest(".question"));
    if (focused >= 0) return focused;
    const open = questions.findIndex((question) => !question.querySelector(":checked"));
    return open >= 0 ? open : questions.length;
  }

  function goTo(place) {
    const question = questions[Math.max(place, 0)];
    if (!question) return document.getElementById("send").focus();
    const input = question.querySelector(":checked") ?? question.querySelector("[type=radio]");
    input.focus({ preventScroll: true });
    question.scrollIntoView({ block: "center" });
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const place = current();
    if (event.key === "Enter" && event.target.matches(".question input")) {
      event.preventDefault();
      return goTo(place + 1);
    }
    if (event.repeat || event.target.matches("textarea, .words input")) return;
    const step = { j: 1, k: -1 }[event.key.toLowerCase()];
    if (step) return goTo(place + step);
    if (!/^\d$/.test(event.key)) return;
    const option = questions[place]?.querySelectorAll("[type=radio]")[(Number(event.key) + 9) % 10];
    if (!option) return;
    event.preventDefault();
    option.click();
    if ("picks" in option.dataset) questions[place].querySelector(".words input").focus();
    else goTo(place + 1);
  });
}
