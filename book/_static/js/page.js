// Starts what every page of the book needs.

import { startLanguageTabs } from "./languages.js";
import { watchScrollers } from "./scrolling.js";
import { startSelfCheck } from "./selfcheck.js";

watchScrollers(document);
for (const form of document.querySelectorAll(".selfcheck")) startSelfCheck(form);
startLanguageTabs();
