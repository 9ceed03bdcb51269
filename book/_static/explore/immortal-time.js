// Grouping patients by whether they were ever treated credits the treatment with the wait for it.
// All rates are constant, and everyone is followed until death.

import { fixed, percent } from "./dom.js";
import { Explorable } from "./explorable.js";

const DEATH_RATE = 1 / 12;

/** The chance that two periods in a row, which end at these rates, last longer than a given time. */
function twoPeriods(first, second, time) {
  if (Math.abs(first - second) < 1e-9) return (1 + first * time) * Math.exp(-first * time);
  return (first * Math.exp(-second * time) - second * Math.exp(-first * time)) / (first - second);
}

class ImmortalTime extends Explorable {
  build() {
    this.chart = this.plot({
      description: "Survival curves of the patients who were ever treated and of those who never were",
      x: { label: "Months since joining the list", range: [0, 24], ticks: [0, 6, 12, 18, 24] },
      y: { label: "Survival (%)", range: [0, 1.02], ticks: [0, 0.25, 0.5, 0.75, 1], format: (share) => fixed(100 * share, 0) },
      height: 290,
    });
    this.legend([["line orange", "Ever treated"], ["line blue dashed", "Never treated"], ["line ink thin", "If the treatment did not exist"]]);
    this.slider("wait", { label: "Mean time until treatment is offered", min: 1, max: 24, step: 1, value: 6, format: (value) => `${value} mo` });
    this.slider("ratio", { label: "True rate ratio for death", min: 0.5, max: 3, step: 0.1, value: 1, format: (value) => fixed(value, 1) });
  }

  draw() {
    const { chart, state: { wait, ratio } } = this;
    const leavingList = DEATH_RATE + 1 / wait;
    const afterTreatment = ratio * DEATH_RATE;
    chart.curve((months) => Math.exp(-DEATH_RATE * months), "ink thin");
    chart.curve((months) => Math.exp(-leavingList * months), "blue dashed");
    chart.curve((months) => twoPeriods(leavingList, afterTreatment, months), "orange");

    const monthsOnList = 1 / leavingList;
    const apparent = monthsOnList / (monthsOnList + 1 / afterTreatment);
    const dieWaiting = DEATH_RATE / leavingList;
    this.show("dieWaiting", "Die while waiting", dieWaiting, percent(dieWaiting, 0));
    this.show("apparent", "Rate ratio, ever ÷ never treated", apparent);
    this.show("correct", "Rate ratio, with the wait as untreated time", ratio);
    const truth = ratio === 1 ? "does not change the death rate" : `multiplies the death rate by ${fixed(ratio, 1)}`;
    this.say(`The treatment ${truth}. Comparing ever treated with never treated patients gives a rate ratio of ${fixed(apparent)}.`);
  }
}

customElements.define("explore-immortal-time", ImmortalTime);
