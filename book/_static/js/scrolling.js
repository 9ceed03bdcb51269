// Lets the keyboard reach whatever scrolls sideways, including what a tab or a fold reveals later.

const SCROLLERS = ".highlight pre, .output.text_html, .equation-body, .pst-scrollable-table-container, .maths";

const observer = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    // Inline maths keeps its baseline only while it is not a scrolling box.
    if (target.matches(".maths")) {
      const room = target.parentElement?.closest("p, li, dd, td, th, div")?.clientWidth;
      target.classList.toggle("maths-wide", target.scrollWidth > room);
      if (!target.matches(".maths-wide")) continue;
    }
    if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});

export const watchScrollers = (within) => within.querySelectorAll(SCROLLERS).forEach((box) => observer.observe(box));
