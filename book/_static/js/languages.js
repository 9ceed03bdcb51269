// The choice between Python and R. It holds for every page, and is kept in this browser.

const NAME = "clinreg-language";
const buttons = document.querySelectorAll(".code-tabs button");

function choose(language) {
  document.documentElement.dataset.language = language;
  for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.language === language);
}

export function startLanguageTabs() {
  for (const button of buttons) {
    button.addEventListener("click", () => {
      // Code above changes its height too, which would move the button from under the pointer.
      const top = button.getBoundingClientRect().top;
      choose(button.dataset.language);
      scrollBy({ top: button.getBoundingClientRect().top - top, behavior: "instant" });
      localStorage.setItem(NAME, button.dataset.language);
    });
  }
  choose(localStorage.getItem(NAME) ?? "python");
}
