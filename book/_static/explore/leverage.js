// Drag one patient and watch leverage, residual and Cook's distance respond.

import { fixed } from "./dom.js";
import { Explorable } from "./explorable.js";
import { balancedNoise, ols, randomSource, series } from "./stats.js";

const OTHERS = 19;
const NOTICEABLE_TILT = 0.15;
const PLACES = {
  "Typical patient": { x: 50, y: 118 },
  "Unusual pressure": { x: 48, y: 165 },
  "Unusual age": { x: 90, y: 140 },
  "Unusual in both": { x: 90, y: 95 },
};

// The words follow what the reader sees: the change in the slope, then the reason for it.
function verdict({ highLeverage, outlying, distance, slope, slopeWithout }) {
  const change = `The slope goes from ${fixed(slopeWithout)} to ${fixed(slope)}.`;
  const tilts = Math.abs(slope / slopeWithout - 1) > NOTICEABLE_TILT;
  if (distance > 1) return `Influential: this one patient moves the fitted line a long way. ${change}`;
  if (tilts && highLeverage) return `High leverage and off the trend: this patient tilts the line. ${change}`;
  if (tilts) return `The leverage is not high, but the residual is large enough to tilt the line. ${change}`;
  if (highLeverage) return "High leverage, but near enough to the trend of the others to have little influence.";
  if (outlying) return "A large residual without much leverage: the line shifts, but its slope changes little.";
  return "Neither the leverage nor the residual is large, so the line hardly depends on this patient.";
}

class Leverage extends Explorable {
  build() {
    const age = series(OTHERS, (i) => 30 + 2 * i);
    const noise = balancedNoise(randomSource(918273), 7, age);
    this.others = { age, sbp: age.map((years, i) => 85 + 0.6 * years + noise[i]) };
    this.patient = { ...PLACES["Typical patient"] };
    this.chart = this.plot({
      description: "Systolic pressure against age, with one movable patient and the lines fitted with and without them",
      x: { label: "Age (years)", range: [20, 95], ticks: [20, 30, 40, 50, 60, 70, 80, 90] },
      y: { label: "Systolic pressure (mmHg)", range: [80, 190], ticks: [80, 100, 120, 140, 160, 180] },
    });
    this.legend([["line orange", "With the orange patient"], ["line blue dashed", "Without"]]);
    this.chart.handle(this.patient, {
      label: "Movable patient: left and right change age, up and down change pressure",
      step: { x: 1, y: 2 },
      describe: () => `Age ${fixed(this.patient.x, 0)}, pressure ${fixed(this.patient.y, 0)} mmHg`,
      onMove: () => this.update(),
    });
    for (const [label, place] of Object.entries(PLACES)) this.button(label, () => Object.assign(this.patient, place));
  }

  draw() {
    const { chart, others, patient } = this;
    this.data = { age: [...others.age, patient.x], sbp: [...others.sbp, patient.y] };
    const all = ols(this.data.sbp, this.data.age);
    const without = ols(others.sbp, others.age);
    others.age.forEach((age, i) => chart.point(age, others.sbp[i], "blue"));
    chart.curve(without.predict, "blue dashed");
    chart.curve(all.predict, "orange");
    chart.line([[patient.x, patient.y], [patient.x, all.predict(patient.x)]], "orange thin dashed");

    const [leverage, residual, distance] = [all.leverage, all.standardised, all.cooksDistance].map((of) => of(OTHERS));
    const average = all.coefficients.length / (OTHERS + 1);
    this.show("leverage", `Leverage (average ${fixed(average)})`, leverage);
    this.show("residual", "Standardised residual", residual);
    this.show("cooks", "Cook's distance", distance);
    this.show("slope", `Slope (${fixed(without.coefficients[1])} without)`, all.coefficients[1]);
    const slopes = { slope: all.coefficients[1], slopeWithout: without.coefficients[1] };
    this.say(verdict({ highLeverage: leverage > 2 * average, outlying: Math.abs(residual) > 2, distance, ...slopes }));
  }
}

customElements.define("explore-leverage", Leverage);
