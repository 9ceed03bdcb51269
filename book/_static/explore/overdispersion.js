// Two distributions of counts with one mean: the negative binomial has more zeros and a longer tail.

import { fixed, percent } from "./dom.js";
import { Explorable } from "./explorable.js";
import { series, sum } from "./stats.js";

const LARGEST = 20;

/** The probabilities of 0 to LARGEST events. With alpha = 0 they are Poisson. */
function probabilities(mean, alpha) {
  let chance = alpha ? (1 + alpha * mean) ** (-1 / alpha) : Math.exp(-mean);
  return series(LARGEST + 1, (count) => {
    if (count) chance *= (mean * (1 + alpha * (count - 1))) / (count * (1 + alpha * mean));
    return chance;
  });
}

class Overdispersion extends Explorable {
  build() {
    this.chart = this.plot({
      description: "The share of patients with each number of events, under Poisson and negative binomial distributions",
      x: { label: "Events in one patient", range: [-0.6, LARGEST + 0.6], ticks: [0, 5, 10, 15, 20] },
      y: { label: "Patients (%)", range: [-0.01, 0.47], ticks: [0, 0.1, 0.2, 0.3, 0.4], format: (share) => fixed(100 * share, 0) },
    });
    this.legend([["dot blue hollow", "Poisson"], ["dot orange", "Negative binomial"]]);
    this.slider("mean", { label: "Mean count", min: 2, max: 8, step: 0.5, value: 4, format: (value) => fixed(value, 1) });
    this.slider("alpha", { label: "Alpha", min: 0, max: 2, step: 0.1, value: 0, format: (value) => fixed(value, 1) });
  }

  draw() {
    const { chart, state: { mean, alpha } } = this;
    const [poisson, spread] = [probabilities(mean, 0), probabilities(mean, alpha)];
    for (const [shares, colour, fill, radius] of [[poisson, "blue", "hollow", 5], [spread, "orange", "", 3]]) {
      chart.line(shares.map((share, count) => [count, share]), `${colour} thin`);
      shares.forEach((share, count) => chart.point(count, share, `${colour} ${fill}`, radius));
    }
    const variance = mean + alpha * mean ** 2;
    const many = 1 - sum(spread.slice(0, 15));
    this.show("variance", "Variance", variance, fixed(variance, 1));
    this.show("dispersion", "Variance ÷ mean", variance / mean, fixed(variance / mean, 1));
    this.show("none", "No events", spread[0], percent(spread[0]));
    this.show("many", "15 events or more", many, percent(many));
    this.say(
      alpha
        ? `A Poisson model expects ${percent(poisson[0])} of patients to have no events. The true standard error is ${fixed(Math.sqrt(variance / mean), 1)} times the one that it reports.`
        : "With alpha at 0, all patients have the same rate. The variance equals the mean, as a Poisson model assumes.",
    );
  }
}

customElements.define("explore-overdispersion", Overdispersion);
