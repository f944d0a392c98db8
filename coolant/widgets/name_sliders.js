// ipywidgets gives a slider's handle no name, and its position in place of its value.
// This copies both from what is written beside it, for screen readers.
if (!window.coolantNamesSliders) {
  const name = (slider) => {
    const handle = slider.querySelector(".noUi-handle");
    const value = slider.querySelector(".widget-readout")?.textContent;
    handle?.setAttribute("aria-label", slider.querySelector(".widget-label").textContent);
    handle?.setAttribute("aria-valuetext", value);
  };
  // Only the sliders in or around what has changed: naming them all would slow every move.
  const nameNear = (element) => {
    const around = element.closest(".coolant .widget-slider");
    for (const slider of around ? [around] : element.querySelectorAll(".coolant .widget-slider")) {
      name(slider);
    }
  };
  window.coolantNamesSliders = new MutationObserver((changes) => {
    for (const element of new Set(changes.map((change) => change.target))) nameNear(element);
  });
  window.coolantNamesSliders.observe(document.body, { childList: true, subtree: true });
  nameNear(document.body);
}
