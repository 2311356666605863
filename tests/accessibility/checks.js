// Checks of the page as it stands. Each gives a list of faults, in words that find the element.
window.checks = (() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });
  const seen = (selector) => all(selector).filter((one) => shown(one) && !one.closest(".visually-hidden"));
  const style = (element) => getComputedStyle(element);
  const name = (element) => element.outerHTML.replace(/\s+/g, " ").slice(0, 140);

  const AXE_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
  // Naming the rules takes in the experimental ones too, which a run by tags leaves out.
  const everyRule = () =>
    axe.getRules(AXE_TAGS).filter(({ tags }) => !tags.includes("deprecated")).map(({ ruleId }) => ruleId);

  const runAxe = async (rules) => {
    const options = { runOnly: rules ?? everyRule(), resultTypes: ["violations"], iframes: false, preload: false, selectors: false };
    const { violations } = await axe.run(document, options);
    return violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html.replace(/\s+/g, " ").slice(0, 140)} ${node.any[0]?.message ?? ""}`),
    );
  };

  // Layout

  const isScroller = (element) => element !== document.documentElement && style(element).overflowX !== "visible";
  const inScroller = ({ parentElement: parent }) => parent && (isScroller(parent) || inScroller(parent));

  const reflow = () => {
    const { scrollWidth, clientWidth } = document.documentElement;
    const cut = seen("body :not(input, select, textarea, progress, svg, svg *)").filter(
      (one) => /hidden|clip/.test(style(one).overflowX) && one.scrollWidth > one.clientWidth + 1,
    );
    const faults = cut.map((one) => `text is cut off: ${name(one)}`);
    if (scrollWidth <= clientWidth) return faults;
    const beyond = seen("body *").filter((one) => one.getBoundingClientRect().right > clientWidth + 1 && !inScroller(one));
    return [...faults, `the page is ${scrollWidth} px wide: ${name(beyond[0] ?? document.body)}`];
  };

  // The spacing that WCAG 1.4.12 lets a reader set.
  const spacedReflow = () => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`* { line-height: 1.5 !important; letter-spacing: .12em !important; word-spacing: .16em !important }
      p { margin-bottom: 2em !important }`);
    document.adoptedStyleSheets = [sheet];
    const faults = reflow().map((fault) => `with wide spacing, ${fault}`);
    document.adoptedStyleSheets = [];
    return faults;
  };

  // WCAG 1.4.11, which axe leaves out. A field's edge is all that shows where it is.
  const edges = () => {
    const { Color, getContrast } = axe.commons.color;
    const colour = (text) => new Color().parseString(text);
    return seen("input:not([type=checkbox], [type=radio]), select, textarea")
      .filter((one) => getContrast(colour(style(one).backgroundColor), colour(style(one).borderBottomColor)) < 3)
      .map((one) => `faint edge: ${name(one)}`);
  };

  // Focus

  const stops = () =>
    all("a[href], button, input, select, textarea, summary, [tabindex]").filter(
      (one) => one.tabIndex >= 0 && shown(one) && !one.matches(":disabled, [inert] *"),
    );
  const hasRing = (element) => element && style(element).outlineStyle !== "none" && parseFloat(style(element).outlineWidth) >= 2;
  const isUncovered = (element) =>
    [...element.getClientRects()].some(({ left, right, top, bottom }) => {
      const hit = document.elementFromPoint((left + right) / 2, (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2);
      return element.contains(hit);
    });

  const focus = () => {
    const before = document.activeElement;
    const faults = stops().flatMap((stop) => {
      stop.focus({ focusVisible: true });
      if (!hasRing(stop) && !hasRing(stop.closest("label"))) return [`no ring: ${name(stop)}`];
      if (!isUncovered(stop)) stop.scrollIntoView({ block: "center", inline: "center" });
      return isUncovered(stop) ? [] : [`covered: ${name(stop)}`];
    });
    document.activeElement.blur();
    before.focus();
    return faults;
  };

  // A screen reader is silent about a live region that came with the page.
  const arrival = () => {
    const [first] = seen("main :is([role=alert]:not(:empty), [data-notice], [aria-invalid=true])");
    return first && document.activeElement !== first ? [`not in focus on arrival: ${name(first)}`] : [];
  };

  // Drawings

  const drawings = () => seen("svg:not(svg *, .brand *, .figure *)");
  // Each of these draws what the words beside it say.
  const SAID_IN_WORDS = ".meter, .sparkline, .split, .card > div > .scale, .map-legend *";

  const charts = () =>
    drawings()
      .filter((one) => !one.matches(SAID_IN_WORDS) && !one.closest("figure")?.querySelector("table td"))
      .map((one) => `no table: ${name(one)}`);

  // Browsers force the colours of HTML, but leave those of SVG.
  const drawn = () => {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.forcedColorAdjust = "none";
    const palette = ["Canvas", "CanvasText", "GrayText", "LinkText"].map((colour) => {
      probe.style.color = colour;
      return style(probe).color;
    });
    probe.remove();
    const isOwn = (paint) => paint !== "none" && !palette.includes(paint);
    return drawings()
      .flatMap((one) => all("circle, line, path, polygon, polyline, rect, text", one))
      .filter((one) => (!one.matches("line") && isOwn(style(one).fill)) || isOwn(style(one).stroke))
      .map((one) => `keeps its own colour: <${one.localName} class="${one.classList}"> in ${one.closest("[class]").classList}`);
  };

  const SHAPE = ["borderBottomWidth", "borderLeftWidth", "borderBottomStyle", "fontWeight", "textDecorationLine"];
  const shapeOf = (element) => SHAPE.map((property) => style(element)[property]).join();

  const states = () =>
    ["aria-current", "aria-pressed"].flatMap((state) =>
      seen(`[${state}]:not([${state}=false])`)
        .filter((one) => {
          const [value, marked] = [one.getAttribute(state), shapeOf(one)];
          one.removeAttribute(state);
          const plain = shapeOf(one);
          one.setAttribute(state, value);
          return marked === plain;
        })
        .map((one) => `marked by colour alone: ${name(one)}`),
    );

  const motion = () =>
    all("*")
      .filter((one) => {
        const { animationName, transitionDuration, scrollBehavior } = style(one);
        return animationName !== "none" || transitionDuration !== "0s" || scrollBehavior === "smooth";
      })
      .map((one) => `moves: ${name(one)}`);

  // A page that is audited is tried with all of it on show.
  const unfold = () => {
    for (const one of all("details")) one.open = true;
    for (const menu of all("button[aria-expanded=false]")) menu.click();
    return [];
  };

  return { axe: runAxe, reflow, spacedReflow, edges, focus, arrival, charts, drawn, states, motion, unfold };
})();
