// Starts what every page of the book needs.

import { startEnlarging } from "./enlarge.js";
import { startLanguageTabs } from "./languages.js";
import { followProgress } from "./progress.js";
import { watchScrollers } from "./scrolling.js";
import { startSelfCheck } from "./selfcheck.js";
import { keepTablesFitted } from "./tables.js";

/** Paper cannot be unfolded, so text that is folded away opens for printing. Solutions and code stay as they are. */
function unfoldForPrint() {
  const folds = document.querySelectorAll("details:is(.sd-dropdown, .fold):not([open], .solution)");
  for (const fold of folds) fold.open = true;
  addEventListener("afterprint", () => folds.forEach((fold) => (fold.open = false)), { once: true });
}

for (const form of document.querySelectorAll(".selfcheck")) startSelfCheck(form);
addEventListener("beforeprint", unfoldForPrint);
watchScrollers(document);
keepTablesFitted();
startEnlarging();
followProgress();
startLanguageTabs();
