// With constant rates, competing deaths lower the risk of a disease and leave 1 − Kaplan–Meier unchanged.

import { fixed, percent } from "./dom.js";
import { Explorable } from "./explorable.js";

const YEARS = 20;

class CompetingRisks extends Explorable {
  build() {
    this.chart = this.plot({
      description: "The cumulative incidence of a disease over twenty years, and one minus the Kaplan–Meier estimate",
      x: { label: "Years", range: [0, YEARS], ticks: [0, 5, 10, 15, 20] },
      y: { label: "Risk of the disease (%)", range: [0, 0.66], ticks: [0, 0.2, 0.4, 0.6], format: (risk) => fixed(100 * risk, 0) },
      height: 290,
    });
    this.legend([["line orange", "Cumulative incidence"], ["line blue dashed", "1 − Kaplan–Meier"]]);
    this.slider("disease", { label: "Disease, per 100 person-years", min: 1, max: 5, step: 0.5, value: 3, format: (value) => fixed(value, 1) });
    this.slider("death", { label: "Other deaths, per 100 person-years", min: 0, max: 20, step: 1, value: 0 });
  }

  draw() {
    const [disease, death] = [this.state.disease / 100, this.state.death / 100];
    const eitherEvent = (years) => 1 - Math.exp(-(disease + death) * years);
    const incidence = (years) => (eitherEvent(years) * disease) / (disease + death);
    const censoringDeaths = (years) => 1 - Math.exp(-disease * years);
    this.chart.curve(incidence, "orange");
    this.chart.curve(censoringDeaths, "blue dashed");

    const [risk, overstated] = [incidence(YEARS), censoringDeaths(YEARS)];
    const dieFirst = eitherEvent(YEARS) - risk;
    this.show("incidence", "Disease by 20 years", risk, percent(risk));
    this.show("kaplanMeier", "1 − Kaplan–Meier", overstated, percent(overstated));
    this.show("dieFirst", "Die first, by 20 years", dieFirst, percent(dieFirst));
    this.say(
      death
        ? `Of 100 patients, about ${fixed(100 * risk, 0)} develop the disease within 20 years. Treating deaths as censored suggests ${fixed(100 * overstated, 0)}.`
        : "With no competing deaths, the two methods give the same risk.",
    );
  }
}

customElements.define("explore-competing-risks", CompetingRisks);
