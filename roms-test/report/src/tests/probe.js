// Measures the page that it is added to, and leaves what it finds on the root element.
addEventListener("load", () => {
  /** @type {(selector: string, root?: ParentNode | null) => SVGGraphicsElement[]} */
  const all = (selector, root = document) => /** @type {SVGGraphicsElement[]} */ ([...root?.querySelectorAll(selector) ?? []]);
  /** @type {(element: Element | null) => CSSStyleDeclaration} */
  const style = (element) => getComputedStyle(/** @type {Element} */ (element));

  /** @param {string} colour */
  const luminance = (colour) => {
    const levels = (colour.match(/[\d.]+/g) ?? []).map((level) => Number(level) / 255);
    const [red, green, blue] = levels.map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  /** @param {string[]} colours */
  const contrast = (...colours) => {
    const [dark, light] = colours.map(luminance).sort((one, other) => one - other);
    return (light + 0.05) / (dark + 0.05);
  };
  /** @param {SVGGraphicsElement} label */
  const isClipped = (label) => {
    const [box, view] = [label.getBBox(), label.ownerSVGElement?.viewBox.baseVal ?? new DOMRect()];
    return box.x < 0 || box.y < 0 || box.x + box.width > view.width || box.y + box.height > view.height;
  };

  const bestContrast = 21;
  const paper = document.body ? style(all(".card")[0]).backgroundColor : style(all(".paper")[0]).fill;
  const lines = all(".field > g:not(.expected) > .line");
  const references = all("[src], [href]").map((element) => element.getAttribute("src") ?? element.getAttribute("href"));

  for (const ring of all(".chart[aria-label^=x_vel] .difference circle").slice(0, 1)) {
    const { x, y, width } = ring.getBoundingClientRect();
    ring.dispatchEvent(new PointerEvent("pointermove", { clientX: x + width / 2, clientY: y, bubbles: true }));
  }

  const findings = {
    text: all("h1, h2, p, pre, td, text, title").map((element) => element.textContent).join("\n"),
    intruders: all("#intruder, b, parsererror").length,
    outsideReferences: references.filter((address) => !/^(data:|#)/.test(`${address}`)).length
      + performance.getEntriesByType("resource").length,
    brokenImages: [...document.images].filter((image) => !image.naturalWidth).length,
    clippedLabels: all(".axis:not([transform]), .note text").filter(isClipped).map((label) => label.textContent),
    paperLuminance: luminance(paper),
    textContrast: Math.min(
      ...all(".axis, .title, .key").map((text) => contrast(style(text).fill, paper)),
      ...all(".note text").map((text) => contrast(style(text).fill, style(text.previousElementSibling).fill)),
      ...all("h1, p, th, td, a, .passed, .skipped").map((text) => contrast(style(text).color, paper)),
    ),
    lineContrast: Math.min(
      bestContrast,
      ...lines.map((line) => contrast(style(line).stroke, style(all(".area", line.closest(".field"))[0]).fill)),
    ),
    patterns: new Set(lines.map((line) => style(line).strokeDasharray)).size,
    tip: all(".tip text").map((text) => text.textContent),
    figuresFollowing: all(".hover").filter((layer) => layer.querySelector("circle")).length,
  };
  const bytes = new TextEncoder().encode(JSON.stringify(findings));
  document.documentElement.dataset.findings = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
});
