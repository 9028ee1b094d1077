// Comforts for the HIT page. The form works without them.
import { keepDraft } from "./draft.js";
import { enableKeys } from "./keys.js";
import { enablePicking } from "./picking.js";

const form = document.getElementById("hit");
const questions = [...form.querySelectorAll(".question")];

function lightUp(question, input) {
  for (const words of question.querySelectorAll("[data-option]")) {
    words.classList.toggle("lit", words.dataset.option === input?.value);
  }
}

function showProgress() {
  const answered = form.querySelectorAll(":checked").length;
  document.getElementById("answered").value = `${answered} of ${questions.length} answered`;
}

keepDraft(form);
enableKeys(form, questions);
for (const question of questions) {
  const passage = question.querySelector(".passage");
  const lightChosen = () => lightUp(question, question.querySelector(":checked"));
  enablePicking(question);
  for (const option of question.querySelectorAll(".option")) {
    option.addEventListener("mouseenter", () => lightUp(question, option.control));
    option.addEventListener("mouseleave", lightChosen);
  }
  passage.addEventListener("click", ({ target }) => {
    const number = target.closest("[data-option]")?.dataset.option;
    if (number && !passage.classList.contains("picking")) {
      question.querySelector(`[type=radio][value="${number}"]`).click();
    }
  });
  question.addEventListener("change", lightChosen);
  lightChosen();
  // A long passage scrolls, and has to open where the question is.
  passage.scrollTop = passage.querySelector("mark").offsetTop - passage.clientHeight / 2;
}
form.addEventListener("change", showProgress);
showProgress();
form.querySelector(".problem input")?.focus();
