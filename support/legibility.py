"""Finds the text on a page that cannot be read in full, from where the browser has drawn it."""

UNREADABLE = """() => {
  const scope = document.querySelector("dialog[open]") ?? document.querySelector("main");
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  const [faults, drawn] = [new Set(), []];
  const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);
  const sticksOut = (line, box, [low, high], spare) =>
    line[low] < box[low] - spare || line[high] > box[high] + spare;
  for (let node; (node = walker.nextNode()); ) {
    const [text, parent] = [node.data.trim(), node.parentElement];
    if (!text || parent.closest(".unseen, option, svg, noscript")) continue;
    if (!parent.checkVisibility({ visibilityProperty: true })) continue;
    if (getComputedStyle(parent).color === "rgba(0, 0, 0, 0)") continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    const lines = [...range.getClientRects()].filter((line) => line.width);
    const rows = new Set(lines.map((line) => Math.round(line.top))).size;
    if (rows > 1 && text.length < 3 * rows) faults.add(`squeezed: ${text}`);
    for (const line of lines) {
      const spare = line.height / 4; // a font's box is taller than its letters
      let [scrolls, layer] = [false, null];
      if (sticksOut(line, { left: 0, right: innerWidth }, ["left", "right"], 1))
        faults.add(`off the screen: ${text}`);
      for (const element of lineage(parent).slice(0, -2)) {
        const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
        const holds = style.overflowX !== "visible" || element.matches("button, a, li, .card");
        scrolls ||= style.overflowY === "auto";
        if (style.overflowY === "auto" || ["sticky", "fixed"].includes(style.position))
          layer ??= element;
        if (holds && sticksOut(line, box, ["left", "right"], 1)) faults.add(`cut off: ${text}`);
        const mustFit = !scrolls || element.matches(".card");
        if (holds && mustFit && sticksOut(line, box, ["top", "bottom"], spare))
          faults.add(`cut off: ${text}`);
        if (style.position === "fixed") break;
      }
      for (const other of drawn) {
        const wide = Math.min(line.right, other.line.right) - Math.max(line.left, other.line.left);
        const down = Math.min(line.bottom, other.line.bottom) - Math.max(line.top, other.line.top);
        if (other.node !== node && other.layer === layer && wide > 1 && down > 2 * spare)
          faults.add(`overlap: ${text} | ${other.node.data}`);
      }
      drawn.push({ node, line, layer });
    }
  }
  const ruler = document.createElement("canvas").getContext("2d");
  for (const field of scope.querySelectorAll("[placeholder], .free [type=text], select")) {
    if (!field.checkVisibility()) continue;
    const style = getComputedStyle(field);
    const text = field.placeholder || (field.selectedOptions?.[0]?.text ?? field.value);
    ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const room = field.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    if (ruler.measureText(text).width > room + 1) faults.add(`cut off: ${text}`);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  return [...faults];
}"""
"""A JavaScript function. It lists each text that is cut off, squeezed or drawn over another."""

DRAWN = """async () => {
  await document.fonts.ready;
  for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
  const inSight = (picture) => picture.getBoundingClientRect().top < innerHeight;
  const table = document.querySelector("table-view");
  return [...document.images].filter(inSight).every((picture) => picture.complete)
    && document.fonts.status === "loaded" && !table?.camera.goal;
}"""
"""A JavaScript function. It says whether the fonts and the pictures in sight have come."""
