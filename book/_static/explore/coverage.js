// Repeat a study many times and count the confidence intervals that contain the truth.

import { fixed, percent } from "./dom.js";
import { Explorable } from "./explorable.js";
import { mean, ols, randomSource, series } from "./stats.js";

const TRUE_MEAN = 130;
const TRUE_SD = 15;
const SHOWN = 50;

class Coverage extends Explorable {
  build() {
    this.random = randomSource(20240611);
    this.chart = this.plot({
      description: "Confidence intervals from repeated studies, against the true mean",
      x: { label: `Study (the latest ${SHOWN})`, range: [0, SHOWN + 1], ticks: [] },
      y: { label: "Mean systolic pressure (mmHg)", range: [100, 160], ticks: [100, 110, 120, 130, 140, 150, 160] },
    });
    this.legend([["line ink thin dashed", "True mean"], ["dot blue", "Contains it"], ["dot orange hollow", "Misses it"]]);
    const restart = () => {
      this.samples = [];
      this.run(20);
    };
    this.slider("size", { label: "Patients in each study", min: 5, max: 200, step: 5, value: 25, onChange: restart });
    this.choice("level", {
      label: "Confidence level",
      options: [0.8, 0.95, 0.99].map((level) => [level, percent(level, 0)]),
      value: 0.95,
    });
    this.button("Run 1 study", () => this.run(1));
    this.button("Run 100 studies", () => this.run(100));
    restart();
  }

  run(studies) {
    const study = () => series(this.state.size, () => this.random.normal(TRUE_MEAN, TRUE_SD));
    this.samples.push(...series(studies, study));
  }

  draw() {
    const { chart, state } = this;
    // A regression with no predictors estimates the mean.
    const intervals = this.samples.map((sample) => ols(sample).interval(0, state.level));
    const covers = ([low, high]) => low <= TRUE_MEAN && TRUE_MEAN <= high;
    chart.curve(() => TRUE_MEAN, "ink thin dashed");
    intervals.slice(-SHOWN).forEach((interval, i) => {
      chart.line(interval.map((end) => [i + 1, end]), covers(interval) ? "blue thin" : "orange");
      chart.point(i + 1, mean(interval), covers(interval) ? "blue" : "orange hollow", covers(interval) ? 2 : 3.5);
    });

    const hits = intervals.filter(covers).length;
    const width = mean(intervals.map(([low, high]) => high - low));
    this.show("studies", "Studies run", intervals.length, String(intervals.length));
    this.show("coverage", "Contain the truth", hits / intervals.length, `${hits} (${percent(hits / intervals.length)})`);
    this.show("width", "Average width", width, `${fixed(width, 1)} mmHg`);
    const latest = intervals.at(-1);
    this.say(
      `The latest study's ${percent(state.level, 0)} interval is ${fixed(latest[0], 1)} to ${fixed(latest[1], 1)} mmHg. ` +
        `It ${covers(latest) ? "contains" : "misses"} the true mean of ${TRUE_MEAN}, though its authors could not know that.`,
    );
  }
}

customElements.define("explore-coverage", Coverage);
