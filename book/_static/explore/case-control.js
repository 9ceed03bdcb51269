// Sampling controls changes every apparent risk. It changes the odds ratio only if it depends on exposure.

import { fixed, percent } from "./dom.js";
import { Explorable } from "./explorable.js";

// A population of 20,000 exposed and 80,000 unexposed people, with risks of 1.5% and 0.5%.
const CASES = { exposed: 300, unexposed: 400 };
const HEALTHY = { exposed: 19700, unexposed: 79600 };
const TRUE_ODDS_RATIO = (CASES.exposed * HEALTHY.unexposed) / (CASES.unexposed * HEALTHY.exposed);

function study(perCase, preference) {
  const controls = perCase * (CASES.exposed + CASES.unexposed);
  const exposedShare = (preference * HEALTHY.exposed) / (preference * HEALTHY.exposed + HEALTHY.unexposed);
  const exposedOdds = CASES.exposed / (controls * exposedShare);
  const unexposedOdds = CASES.unexposed / (controls * (1 - exposedShare));
  const [exposedRisk, unexposedRisk] = [exposedOdds, unexposedOdds].map((odds) => odds / (1 + odds));
  return { exposedRisk, riskRatio: exposedRisk / unexposedRisk, oddsRatio: exposedOdds / unexposedOdds };
}

class CaseControl extends Explorable {
  build() {
    this.chart = this.plot({
      description: "The odds ratio and the apparent risk ratio against the number of controls for each case",
      x: { label: "Controls for each case", range: [0.5, 10.5], ticks: [1, 2, 4, 6, 8, 10] },
      y: { label: "Ratio", range: [0, 6.4], ticks: [0, 1, 2, 3, 4, 5, 6] },
      height: 280,
    });
    this.legend([["line blue", "Odds ratio"], ["line orange dashed", "Apparent risk ratio"], ["line ink thin dashed", "True odds ratio"]]);
    this.slider("perCase", { label: "Controls for each case", min: 1, max: 10, step: 1, value: 1 });
    this.slider("preference", {
      label: "Chance of being chosen as a control, exposed ÷ unexposed",
      min: 0.5, max: 4, step: 0.1, value: 1, format: (value) => fixed(value, 1),
    });
  }

  draw() {
    const { chart, state: { perCase, preference } } = this;
    const { exposedRisk, riskRatio, oddsRatio } = study(perCase, preference);
    chart.curve(() => TRUE_ODDS_RATIO, "ink thin dashed");
    chart.curve((controls) => study(controls, preference).oddsRatio, "blue", [1, 10]);
    chart.curve((controls) => study(controls, preference).riskRatio, "orange dashed", [1, 10]);
    chart.point(perCase, oddsRatio, "blue", 6);
    chart.point(perCase, riskRatio, "orange hollow", 6);

    this.show("risk", "Apparent risk if exposed (true: 1.5%)", exposedRisk, percent(exposedRisk));
    this.show("riskRatio", "Apparent risk ratio (true: 3.00)", riskRatio);
    this.show("oddsRatio", `Odds ratio (true: ${fixed(TRUE_ODDS_RATIO)})`, oddsRatio);
    this.say(
      preference === 1
        ? "The controls are chosen without regard to exposure, so the odds ratio is right with any number of them."
        : `Exposed people are ${preference > 1 ? "more" : "less"} likely to be chosen as controls, so the odds ratio is too ${preference > 1 ? "low" : "high"}. More controls do not remove this selection bias.`,
    );
  }
}

customElements.define("explore-case-control", CaseControl);
