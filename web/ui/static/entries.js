// An entry of Review or of Search: a crop of the page, what was read there, and the means to correct it.

addWords({
  accept: ["Accept", "确认无误"],
  type_in: ["Type it in", "手动录入"],
  correct: ["Correct", "更正"],
  save: ["Save", "保存"],
  discard: ["Discard", "放弃修改"],
  accepted: ["accepted", "已确认"],
  corrected: ["corrected", "已更正"],
  other_reading: ["Other reading:", "另一种读法："],
  no_words: ["nothing", "（无）"],
  crop_of: ["This part of page %", "第 % 页的这一部分"],
  text_of: ["Text of the %", "%的文字"],
  cell_at: ["Row %, column %", "第 % 行，第 % 列"],
  as_latex: ["Type the formula as LaTeX.", "请用 LaTeX 输入公式。"],
  more_entries: ["Show more", "显示更多"],
});

const ENTRIES_AT_ONCE = 40;
const CROP_MARGIN = 4; // points
const CROP_PIXELS_A_POINT = 1.5;

const entryData = new WeakMap(); // by its node
let isSaving = false;

// A provisional page numbers its blocks by itself, so nothing is corrected before the final entries are here.
const canCorrect = () => Boolean(shown.areItemsFinal);
const isOpen = (entry) => entry.severity && entry.severity !== "info" && !entry.resolution;
const passagesOf = (entry) => entry.excerpts.flatMap(({ block, kind, passages }) => passages.map((passage) => ({ ...passage, block, kind })));

// Nodes are kept and updated in place, so that focus and an open editor survive.
function drawEntries(list, entries, keyOf) {
  const focused = document.activeElement;
  const known = new Map([...list.children].map((node) => [node.dataset.key, node]));
  const count = Math.max(ENTRIES_AT_ONCE, Number(list.dataset.count ?? 0));
  const nodes = entries.slice(0, count).map((entry) => {
    const key = `${shown.id} ${keyOf(entry)}`;
    const node = known.get(key) ?? entryNode(key);
    const drawn = JSON.stringify([entry, canCorrect(), document.documentElement.lang]);
    if (entryData.get(node)?.drawn !== drawn && !node.classList.contains("editing")) {
      entryData.set(node, { entry, drawn });
      fillEntry(node);
    }
    return node;
  });
  list.showMore = () => {
    list.dataset.count = count + ENTRIES_AT_ONCE;
    drawEntries(list, entries, keyOf);
  };
  if (entries.length > count) nodes.push(known.get("more") ?? moreNode(list));
  for (const node of known.values()) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, at) => list.children[at] === node || list.insertBefore(node, list.children[at] ?? null));
  if (document.activeElement === document.body && focused !== document.body) {
    (focused.isConnected ? focused : (list.querySelector(".entry") ?? find("#right"))).focus();
  }
}

function entryNode(key) {
  const node = make("li", { tabIndex: 0, onkeydown: showingErrors(followEntryKey) });
  node.dataset.key = key;
  node.onfocus = showingErrors(() => pointAt(entryData.get(node).entry));
  return node;
}

function moreNode(list) {
  const node = make("li", { className: "more" });
  node.dataset.key = "more";
  node.append(make("button", { onclick: () => stepFrom(node.previousElementSibling, 1) }, say("more_entries")));
  return node;
}

function fillEntry(node, { isEditing = false } = {}) {
  const { entry } = entryData.get(node);
  if (node.contains(document.activeElement)) node.focus({ preventScroll: true });
  node.className = ["entry", entry.severity, entry.resolution && "settled", isEditing && "editing"].filter(Boolean).join(" ");
  const where = [say("page_number", entry.page), entry.severity && say(SEVERITY_WORDS[entry.severity])];
  const title = make("button", { className: "where", onclick: showingErrors(() => jumpTo(entry)) });
  title.append(make("b", {}, where.filter(Boolean).join(" · ")), " ", entry.code ? sayFinding(entry) : say(entry.excerpts[0].kind));
  const state = entry.resolution ? [make("span", { className: "resolution" }, `✓ ${say(entry.resolution)}`)] : [];
  const reading = make("div", { className: "reading" }, ...entry.excerpts.map((excerpt) => excerptNode(excerpt, isEditing)));
  const hasText = isEditing || entry.excerpts.some((excerpt) => excerpt.block !== null);
  const sides = [entry.crop && cropNode(entry), hasText && reading].filter(Boolean);
  node.replaceChildren(
    make("div", { className: "head" }, title, ...state),
    make("div", { className: "sides" }, ...sides),
    make("div", { className: "actions" }, ...(canCorrect() ? actionsOf(node, entry, isEditing) : [])),
    make("p", { className: "problem", role: "alert" }),
  );
}

// It is cut from the page's picture, which the browser fetches once for all of a page's entries.
function cropNode({ page, page_size: [pageWidth, pageHeight], crop: [x0, y0, x1, y1] }) {
  const width = x1 - x0 + 2 * CROP_MARGIN;
  const height = y1 - y0 + 2 * CROP_MARGIN;
  const picture = make("img", { alt: say("crop_of", page), loading: "lazy", src: `ui/jobs/${shown.id}/pages/${page}/picture` });
  const share = (length, side) => `${(100 * length) / side}%`;
  Object.assign(picture.style, { width: share(pageWidth, width), height: share(pageHeight, height) });
  Object.assign(picture.style, { left: share(CROP_MARGIN - x0, width), top: share(CROP_MARGIN - y0, height) });
  const crop = make("div", { className: "crop" }, picture);
  Object.assign(crop.style, { width: `${CROP_PIXELS_A_POINT * width}px`, aspectRatio: `${width} / ${height}` });
  picture.onerror = () => crop.remove(); // the page's own pane tells why
  return crop;
}

function excerptNode({ block, kind, passages }, isEditing) {
  const content = (tag, passage, label) => {
    const node = make(tag, { className: passage.is_corrected ? "corrected" : "" });
    // The server built this HTML from typed spans, and escaped the document's own text.
    if (!isEditing) return Object.assign(node, { innerHTML: passage.html });
    const editor = make("textarea", { defaultValue: passage.text, was: passage.text, rows: 1, ariaLabel: label, dir: "auto" });
    Object.assign(editor.dataset, { blockIndex: block ?? "", cell: passage.cell ?? "" });
    node.append(editor);
    return node;
  };
  if (passages[0]?.cell === null) {
    const node = content("div", passages[0], say("text_of", say(kind)));
    if (isEditing && kind === "formula") node.append(make("small", {}, say("as_latex")));
    return Object.assign(node, { dir: "auto" });
  }
  const rows = new Map(passages.map(({ row }) => [row, make("tr")]));
  for (const passage of passages) {
    const cell = content("td", passage, say("cell_at", passage.row + 1, passage.column + 1));
    rows.get(passage.row).append(Object.assign(cell, { rowSpan: passage.row_span, colSpan: passage.column_span }));
  }
  return make("table", {}, ...rows.values());
}

function actionsOf(node, entry, isEditing) {
  // A second click would fall on the next entry, which has moved under the pointer.
  const action = (word, key, act) => {
    const onclick = showingErrors(async (event) => event.detail > 1 || act());
    return make("button", { className: word, onclick }, say(word), " ", make("kbd", { ariaHidden: true }, key));
  };
  const others = passagesOf(entry).flatMap((passage, at) =>
    passage.marks.filter((mark) => mark.other_reading !== null).map((mark) => otherReading(node, at, passage, mark)),
  );
  const offered = others.length ? [make("span", { className: "others" }, say("other_reading"), ...others)] : [];
  if (isEditing) return [action("save", "Enter", () => save(node)), action("discard", "Esc", () => fillEntry(node)), ...offered];
  const accept = isOpen(entry) ? [action("accept", "A", () => save(node))] : [];
  const correct = entry.excerpts.length ? [action(entry.excerpts[0].block === null ? "type_in" : "correct", "C", () => edit(node))] : [];
  return [...accept, ...correct, ...offered];
}

// The server counts code points, and a browser's strings count UTF-16 units.
const offsetsOf = (text, { start, stop }) => [start, stop].map((offset) => [...text].slice(0, offset).join("").length);

function otherReading(node, at, passage, mark) {
  const [start, stop] = offsetsOf(passage.text, mark);
  const words = passage.text.slice(start, stop);
  const take = () => {
    if (!node.classList.contains("editing")) edit(node);
    const editor = node.querySelectorAll("textarea")[at];
    // Earlier edits may have moved the words, so their nearest equal is replaced.
    const places = [editor.value.indexOf(words, start), editor.value.lastIndexOf(words, start)].filter((place) => place >= 0);
    const [place] = places.sort((a, b) => Math.abs(a - start) - Math.abs(b - start));
    if (place !== undefined) editor.setRangeText(mark.other_reading, place, place + words.length, "select");
    editor.focus();
  };
  return make("button", { className: "other", onclick: take }, `${words} → ${mark.other_reading || say("no_words")}`);
}

// The first marked word is selected, so that typing replaces it.
function edit(node) {
  fillEntry(node, { isEditing: true });
  const passages = passagesOf(entryData.get(node).entry);
  const at = Math.max(0, passages.findIndex((passage) => passage.marks.length));
  const editor = node.querySelectorAll("textarea")[at];
  editor.focus();
  const [mark] = passages[at].marks;
  if (mark) editor.setSelectionRange(...offsetsOf(passages[at].text, mark));
}

// Without a change, the finding is accepted. If it cannot be stored, what was typed stays.
async function save(node) {
  if (isSaving) return;
  const { entry } = entryData.get(node);
  const changed = [...node.querySelectorAll("textarea")].filter((editor) => editor.value !== editor.defaultValue.replace(/\r\n?/g, "\n"));
  const edits = changed.map(({ dataset, value, was }) => ({
    block: dataset.blockIndex ? Number(dataset.blockIndex) : null,
    cell: dataset.cell ? Number(dataset.cell) : null,
    text: value,
    was,
  }));
  const finding = entry.code ? { page: entry.page, index: entry.index } : null;
  if (!edits.length && !isOpen(entry)) return fillEntry(node);
  isSaving = true;
  try {
    await post(`/${shown.id}/decisions`, { finding, edits });
    fillEntry(node);
    await showDecisions();
    if (finding && node.contains(document.activeElement)) goOnFrom(node);
  } catch (error) {
    node.querySelector(".problem").textContent = error.message;
  } finally {
    isSaving = false;
  }
}

async function undoDecision() {
  const decision = await (await request(`/${shown.id}/decisions/last`, { method: "DELETE" })).json();
  await showDecisions();
  if (decision?.finding) findingNode(decision.finding)?.focus();
}

// Whatever shows the document is fetched again.
async function showDecisions() {
  Object.assign(shown, { key: undefined, reviewed: 0 });
  await Promise.all([loadReviewItems(chosenJob()), runSearch()]);
  refresh();
}

function stepFrom(node, by) {
  if (by > 0 && node.nextElementSibling?.matches(".more")) node.parentElement.showMore();
  focusEntry((by > 0 ? node.nextElementSibling : node.previousElementSibling) ?? node);
}

function focusEntry(node) {
  node.focus({ preventScroll: true });
  node.scrollIntoView({ block: node.offsetHeight > find("#right").clientHeight ? "start" : "nearest" });
}

// Shows the place on the page, and leaves the tab and the focus as they are.
async function pointAt({ page, box }) {
  await showPage(page);
  find(".spot")?.remove();
  if (!box || shown.view?.page.number !== page || !shown.view.page.width) return;
  const spot = find("#regions").appendChild(placed(make("div", { className: "region spot" }), box));
  find("#left").scrollTop = spot.offsetTop + (spot.offsetHeight - find("#left").clientHeight) / 2;
}

async function followEntryKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  const node = event.currentTarget;
  const press = (selector) => () => event.repeat || node.querySelector(selector)?.click();
  const whileEditing = {
    escape: () => fillEntry(node),
    enter: event.target.matches("textarea") && !event.shiftKey && (() => save(node)),
  };
  const whileReading = {
    a: press(".accept"),
    c: press("button:is(.correct, .type_in)"),
    o: press(".other"),
    u: () => event.repeat || undoDecision(),
    j: () => stepFrom(node, 1),
    k: () => stepFrom(node, -1),
    arrowdown: () => stepFrom(node, 1),
    arrowup: () => stepFrom(node, -1),
  };
  const act = (node.classList.contains("editing") ? whileEditing : whileReading)[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  await act();
}
