// Turns the core's SVG into PDF and PNG, which the native program leaves to librsvg and cairo.

const TEXT_FONT = "LiberationSerif";
const STYLES = { Regular: "normal", Italic: "italic", Bold: "bold", BoldItalic: "bolditalic" };
const PIXELS_AN_EM = 160;

/** @param {string} src */
const loadScript = (src) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
  );

/**
 * @param {Blob} file
 * @returns {Promise<string>}
 */
const dataAddress = (file) =>
  new Promise((done) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result));
    reader.readAsDataURL(file);
  });

async function newDocument(/** @type {number[]} */ format) {
  const libraries = /** @type {any} */ (window);
  if (!libraries.jspdf) await loadScript("jspdf.js");
  if (!libraries.svg2pdf) await loadScript("svg2pdf.js");
  const pdf = new libraries.jspdf.jsPDF({ unit: "mm", format, compress: true, putOnlyUsedFonts: true });
  const fonts = Object.entries(STYLES).map(([name, style]) => [`${TEXT_FONT}-${name}.ttf`, TEXT_FONT, style]);
  for (const [file, family, style] of [...fonts, ["Leipzig.ttf", "Leipzig", "normal"]]) {
    pdf.addFileToVFS(file, (await dataAddress(await (await fetch(file)).blob())).split(",")[1]);
    pdf.addFont(file, family, style);
  }
  return pdf.setProperties({ creator: "earscore" }).setFont(TEXT_FONT, "normal");
}

/**
 * For letters that the PDF's font lacks: the browser draws them in one of its own.
 * @param {SVGTextElement} text
 */
function replaceWithPicture(text) {
  const { x, y, width, height } = text.getBBox();
  const spans = [text, ...text.querySelectorAll("tspan")].filter(
    (span) => !span.children.length && span.getNumberOfChars(),
  );
  const scale = PIXELS_AN_EM / parseFloat(getComputedStyle(spans[0]).fontSize);
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(scale, scale);
  for (const span of spans) {
    const { fontStyle, fontWeight, fontSize, fontFamily } = getComputedStyle(span);
    const lefts = Array.from({ length: span.getNumberOfChars() }, (_, index) => span.getExtentOfChar(index).x);
    pen.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
    pen.fillText(span.textContent ?? "", Math.min(...lefts) - x, span.getStartPositionOfChar(0).y - y);
  }
  const picture = document.createElementNS(text.namespaceURI, "image");
  for (const [name, value] of Object.entries({ x, y, width, height, href: canvas.toDataURL() }))
    picture.setAttribute(name, String(value));
  text.replaceWith(picture);
}

/**
 * The library would try each rule for each property of each element, which takes most of its time.
 * @param {Element} page  In the document.
 */
function applyStyleSheets(page) {
  for (const sheet of page.querySelectorAll("style")) {
    for (const rule of sheet.sheet?.cssRules ?? []) {
      if (!(rule instanceof CSSStyleRule)) continue;
      for (const element of page.querySelectorAll(rule.selectorText))
        for (const name of rule.style)
          element.setAttribute(name, rule.style.getPropertyValue(name).replace("currentcolor", "currentColor"));
    }
    sheet.remove();
  }
}

/**
 * @param {Element} page  In the document.
 * @param {(letter: string) => boolean} canDraw
 */
function suitToPdf(page, canDraw) {
  applyStyleSheets(page);
  for (const inner of page.querySelectorAll("svg:not([width])")) {
    const { width, height } = /** @type {SVGSVGElement} */ (inner.parentElement?.closest("svg") ?? page).viewBox
      .baseVal;
    inner.setAttribute("width", String(width));
    inner.setAttribute("height", String(height));
  }
  for (const title of page.querySelectorAll("title")) title.remove();
  for (const text of page.querySelectorAll("text")) {
    if (![...(text.textContent ?? "")].every(canDraw)) replaceWithPicture(text);
    text.setAttribute("xml:space", "preserve");
  }
  for (const element of [page, ...page.querySelectorAll("[font-family]")]) {
    if (element.getAttribute("font-family") === "Leipzig") {
      for (const name of ["font-weight", "font-style"]) element.setAttribute(name, "normal");
    } else {
      element.setAttribute("font-family", TEXT_FONT);
    }
  }
}

/** @param {{pages: string[], millimetres: number[]}} drawings */
export async function pdfOf({ pages, millimetres }) {
  const pdf = await newDocument(millimetres);
  const { metadata } = pdf.getFont();
  /** @param {string} letter */
  const canDraw = (letter) =>
    /[\s\p{Private_Use}]/u.test(letter) || metadata.characterToGlyph(letter.codePointAt(0)) > 0;
  const bench = document.body.appendChild(document.createElement("div"));
  bench.style.cssText = "position: fixed; visibility: hidden; width: 1000px";
  try {
    for (const [index, text] of pages.entries()) {
      const page = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
      bench.replaceChildren(page);
      suitToPdf(page, canDraw);
      page.remove();
      if (index > 0) pdf.addPage();
      await pdf.svg(page, { width: millimetres[0], height: millimetres[1] });
      await new Promise((next) => setTimeout(next)); // so that the page stays alive
    }
  } finally {
    bench.remove();
  }
  return pdf.output("blob");
}

/**
 * @param {string} svg
 * @returns {Promise<Blob>}
 */
export async function pngOf(svg) {
  const picture = new Image();
  picture.src = await dataAddress(new Blob([svg], { type: "image/svg+xml" }));
  await picture.decode();
  const scale = Math.min(1, 16000 / picture.height); // the tallest canvas that every browser allows
  const canvas = new OffscreenCanvas(Math.round(picture.width * scale), Math.round(picture.height * scale));
  canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
