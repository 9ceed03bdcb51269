// One odds ratio moves every cut of an ordered scale by the same step in log odds.

import { fixed, percent } from "./dom.js";
import { Explorable } from "./explorable.js";
import { expit, logit } from "./stats.js";

const STAGES = ["blue", "green", "orange", "ink"];
// The share of unexposed patients at stage 2 or more, 3 or more, and 4.
const GROUPS = { early: [0.4, 0.15, 0.05], even: [0.75, 0.5, 0.25], late: [0.95, 0.85, 0.6] };

class ProportionalOdds extends Explorable {
  build() {
    this.chart = this.plot({
      description: "Two bars, for unexposed and exposed patients, each divided into four stages",
      x: { label: "Patients (%)", range: [0, 1], ticks: [0, 0.25, 0.5, 0.75, 1], format: (share) => fixed(100 * share, 0) },
      y: { label: "", range: [0, 10], ticks: [] },
      height: 250,
    });
    this.legend(STAGES.map((colour, stage) => [`dot ${colour}`, `Stage ${stage + 1}`]));
    this.slider("oddsRatio", { label: "Common odds ratio", min: 0.2, max: 5, step: 0.1, value: 2, format: (value) => fixed(value, 1) });
    this.choice("group", {
      label: "Stages of the unexposed",
      options: [["early", "Mostly early"], ["even", "Even"], ["late", "Mostly late"]],
      value: "even",
    });
  }

  bar(atLeast, top) {
    const { chart } = this;
    const edges = [0, ...atLeast.map((share) => 1 - share), 1];
    STAGES.forEach((colour, stage) => {
      const [x, width] = [chart.px(edges[stage]), chart.px(edges[stage + 1] - edges[stage])];
      const box = { x, width, y: chart.py(top), height: chart.py(top - 2.5) - chart.py(top) };
      chart.add("rect", { ...box, class: `dot faint ${colour}` });
      const middle = (edges[stage] + edges[stage + 1]) / 2;
      if (width > 14) chart.label(middle, top - 1.25, String(stage + 1), "ink", { anchor: "middle", dy: 4 });
    });
  }

  draw() {
    const { chart, state: { oddsRatio, group } } = this;
    const unexposed = GROUPS[group];
    const exposed = unexposed.map((share) => expit(logit(share) + Math.log(oddsRatio)));
    this.bar(unexposed, 8.5);
    this.bar(exposed, 4);
    chart.label(0, 8.5, "Unexposed", "ink", { dx: 4, dy: -7 });
    chart.label(0, 1.5, "Exposed", "ink", { dx: 4, dy: 17 });
    ["Stage 2 or more", "Stage 3 or more", "Stage 4"].forEach((words, cut) => {
      chart.line([[1 - unexposed[cut], 6], [1 - exposed[cut], 4]], "ink thin");
      this.show(`cut${cut + 2}`, words, exposed[cut], `${percent(unexposed[cut], 0)} → ${percent(exposed[cut], 0)}`);
    });
    const points = exposed.map((share, cut) => fixed(100 * Math.abs(share - unexposed[cut]), 0));
    this.say(
      oddsRatio === 1
        ? "With an odds ratio of 1, the two groups have the same stages."
        : `The odds of a later stage are multiplied by ${fixed(oddsRatio, 1)} at every cut. The three cuts move by ${points[0]}, ${points[1]} and ${points[2]} percentage points.`,
    );
  }
}

customElements.define("explore-proportional-odds", ProportionalOdds);
