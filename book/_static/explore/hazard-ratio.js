// One hazard ratio gives different risk ratios and different gains in survival time.

import { fixed, percent } from "./dom.js";
import { Explorable } from "./explorable.js";

const HORIZON = 5;

class HazardRatio extends Explorable {
  build() {
    this.chart = this.plot({
      description: "Survival curves of a control group and a treated group with proportional hazards",
      x: { label: "Years", range: [0, 10], ticks: [0, 2.5, 5, 7.5, 10] },
      y: { label: "Survival (%)", range: [0, 1.02], ticks: [0, 0.25, 0.5, 0.75, 1], format: (share) => fixed(100 * share, 0) },
      height: 290,
    });
    this.legend([["line blue dashed", "Control"], ["line orange", "Treated"]]);
    this.slider("ratio", { label: "Hazard ratio", min: 0.2, max: 3, step: 0.1, value: 0.5, format: (value) => fixed(value, 1) });
    this.slider("risk", { label: "Five-year risk in the control group", min: 5, max: 95, step: 5, value: 80, format: (value) => `${value}%` });
    // The values are the shape parameters of Weibull distributions.
    this.choice("shape", { label: "With time, the hazard", options: [[0.5, "Falls"], [1, "Is constant"], [2, "Rises"]], value: 1 });
  }

  draw() {
    const { chart, state: { ratio, shape } } = this;
    const controlRisk = this.state.risk / 100;
    const control = (years) => (1 - controlRisk) ** ((years / HORIZON) ** shape);
    const treated = (years) => control(years) ** ratio;
    chart.line([[HORIZON, 0], [HORIZON, 1]], "grey thin dashed");
    chart.curve(control, "blue dashed");
    chart.curve(treated, "orange");
    chart.point(HORIZON, control(HORIZON), "blue hollow", 5);
    chart.point(HORIZON, treated(HORIZON), "orange", 5);

    const treatedRisk = 1 - treated(HORIZON);
    const medianRatio = ratio ** (-1 / shape);
    this.show("treatedRisk", "Five-year risk if treated", treatedRisk, percent(treatedRisk));
    this.show("riskRatio", "Five-year risk ratio", treatedRisk / controlRisk);
    this.show("medianRatio", "Median survival, treated ÷ control", medianRatio);
    this.say(
      ratio === 1
        ? "With a hazard ratio of 1, the two curves are the same."
        : `The hazard is multiplied by ${fixed(ratio, 1)} at every moment. The five-year risk is multiplied by ${fixed(treatedRisk / controlRisk)}, and the median survival by ${fixed(medianRatio)}.`,
    );
  }
}

customElements.define("explore-hazard-ratio", HazardRatio);
