// One page of the chosen job beside its result. Only that page is in the document, however long the job.

// `key` identifies what the panes show. `reviewed` counts the pages whose review items have been fetched.
let shown = {};
let tab = "result";

const panel = (name) => find(`[data-panel=${name}]`);

// If the fetch fails, `forget` makes the next poll try it again.
async function fetchJson(forget, path) {
  try {
    return await (await request(path)).json();
  } catch (error) {
    forget();
    throw error;
  }
}

async function followJob() {
  const job = chosenJob();
  find("#welcome").hidden = jobs.length > 0;
  find("#workspace").hidden = !job || job.status === "failed";
  if (find("#workspace").hidden) return;
  if (shown.id !== job.id) shown = { id: job.id, number: lastPageOf(job), reviewItems: [], reviewed: 0 };
  setText(find("#name"), job.name);
  setText(find("#verdict"), [describe(job), reasonOf(job)].filter(Boolean).join(" · "));
  find("#verdict").className = outcomeOf(job);
  offerDownloads(job);
  await Promise.all([showPage(shown.number), loadReviewItems(job)]);
}

// The page that the visitor last saw, so that a reload or another job does not lose the place.
function lastPageOf(job) {
  const number = Number(sessionStorage.getItem(`pagelift-page-${job.id}`));
  return job.pages.includes(number) ? number : job.pages[0];
}

async function showPage(number) {
  const job = chosenJob();
  const isReady = job.finished.includes(number);
  const key = [job.id, number, isReady, hasEnded(job), document.documentElement.lang].join();
  if (shown.key === key) return;
  Object.assign(shown, { number, key, view: undefined });
  sessionStorage.setItem(`pagelift-page-${job.id}`, number);
  drawPager(job, number, isReady);
  const forget = () => (shown.key = undefined);
  const view = isReady ? await fetchJson(forget, `/${job.id}/pages/${number}`) : undefined;
  if (shown.key !== key) return; // the visitor has moved on
  shown.view = view;
  drawPage(`ui/jobs/${job.id}/pages/${number}/picture`, view);
}

function drawPager(job, number, isReady) {
  const focused = document.activeElement;
  find("#number").value = number;
  find("#picture").alt = say("picture_of", number);
  find("#last").textContent = `/ ${job.pages.at(-1)}`;
  find("#previous").disabled = number === job.pages[0];
  find("#next").disabled = number === job.pages.at(-1);
  find("#provisional").hidden = !isReady || hasEnded(job);
  if (focused.disabled) find("#left").focus({ preventScroll: true });
}

function drawPage(picture, view) {
  const isNewPage = find("#picture").getAttribute("src") !== picture;
  const chosen = isNewPage ? undefined : panel("result").querySelector(".chosen")?.dataset.block;
  const hadFocus = [panel("result"), find("#regions")].some((part) => part.contains(document.activeElement));
  if (isNewPage) {
    loadPicture(picture);
    find("#left").scrollTop = find("#right").scrollTop = 0;
  }
  // The sheet has its size before the picture comes, so that a region can already be scrolled to.
  find("#picture").style.aspectRatio = view?.page.width ? `${view.page.width} / ${view.page.height}` : "";
  const blocks = view?.blocks ?? [];
  if (view) find("#workspace").classList.toggle("flowing", !view.page.width && blocks.length > 0);
  const state = view ? { read: null, blank: "blank", unread: "unread" }[view.page.status] : "reading";
  const note = state ? [make("p", { className: "state" }, say(state))] : [];
  find("#regions").replaceChildren(...regionsOf(blocks));
  panel("result").replaceChildren(...note, ...blocks.map(blockSection));
  panel("markdown").textContent = view?.markdown ?? "";
  panel("json").textContent = view?.json_text ?? "";
  markChosen(chosen);
  if (hadFocus) (sectionOf(chosen) ?? find("#right")).focus({ preventScroll: true });
}

const sectionOf = (index) => panel("result").querySelector(`[data-block="${index}"]`);

// Largest first, so that a small region lies on top of one that covers it.
function regionsOf(blocks) {
  const area = ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);
  const places = blocks.flatMap((block, index) => block.boxes.map((box) => ({ block, index, box })));
  places.sort((a, b) => area(b.box) - area(a.box));
  return places.map(({ block, index, box }) => region(block, index, box));
}

function placed(node, [x0, y0, x1, y1]) {
  const { width, height } = shown.view.page;
  const share = (length, side) => `${(100 * length) / side}%`;
  Object.assign(node.style, { left: share(x0, width), top: share(y0, height) });
  Object.assign(node.style, { width: share(x1 - x0, width), height: share(y1 - y0, height) });
  return node;
}

function linkToBlock(node, block, index) {
  Object.assign(node.dataset, { block: index, kind: block.kind });
  node.classList.toggle("doubtful", block.is_doubtful);
  node.classList.toggle("furniture", !block.order);
  return node;
}

function region(block, index, box) {
  const button = make("button", { className: "region", title: say(block.kind), tabIndex: -1 });
  if (block.order) button.append(make("span", {}, block.order));
  button.onclick = () => select(index, { tab: "result" });
  return placed(linkToBlock(button, block, index), box);
}

function blockSection(block, index) {
  const confidence = block.source === "model" || block.is_doubtful ? ` ${Math.floor(100 * block.confidence)}%` : "";
  const source = make("span", { className: block.source }, say(block.source) + confidence);
  const tag = make("header", {}, make("b", {}, block.order ?? ""), make("span", {}, say(block.kind)), source);
  // The server built this HTML from typed spans, and escaped the document's own text.
  const section = make("section", { tabIndex: 0 }, tag, make("div", { innerHTML: block.html }));
  section.onfocus = section.onclick = () => select(index);
  return linkToBlock(section, block, index);
}

function markChosen(index) {
  for (const node of all("[data-block]")) node.classList.toggle("chosen", node.dataset.block === String(index));
}

function select(index, { tab: wanted } = {}) {
  if (wanted) showTab(wanted);
  find(".spot")?.remove();
  markChosen(index);
  for (const node of all(".chosen").toReversed()) node.scrollIntoView({ block: "nearest" });
}

async function jumpTo({ page, box }) {
  await showPage(page);
  if (!box || !shown.view) return;
  const isThere = (own) => own.every((edge, side) => Math.abs(edge - box[side]) <= 1);
  const index = shown.view.blocks.findIndex((block) => block.boxes.some(isThere));
  select(index, { tab: index < 0 ? undefined : "result" });
  if (index >= 0) return sectionOf(index).focus({ preventScroll: true });
  const spot = find("#regions").appendChild(placed(make("div", { className: "region spot" }), box));
  spot.scrollIntoView({ block: "nearest" });
}

function showTab(name) {
  tab = name;
  for (const button of all("[data-tab]")) {
    const isChosen = button.dataset.tab === name;
    Object.assign(button, { id: `tab-${button.dataset.tab}`, ariaSelected: isChosen, tabIndex: isChosen ? 0 : -1 });
  }
  find("#right").setAttribute("aria-labelledby", `tab-${name}`);
  for (const node of all("[data-panel]")) node.hidden = node.dataset.panel !== name;
}

async function turnPage(by) {
  const { pages } = chosenJob();
  await showPage(pages[pages.indexOf(shown.number) + by] ?? shown.number);
}

async function goTo(number) {
  const { pages } = chosenJob();
  shown.key = undefined; // so that the box is set right even if the page stays
  await showPage(pages.find((page) => page >= number) ?? pages.at(-1));
}

// Whether the key means nothing to the focused control, nor to the browser.
function isFreeKey(event) {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return false;
  const isTaken = event.target.closest("input, textarea, select, dialog, [contenteditable]");
  return !isTaken && !find("#workspace").hidden;
}

function scrollsSideways(node) {
  if (!root.contains(node)) return false;
  const isScroller = node.scrollWidth > node.clientWidth && getComputedStyle(node).overflowX === "auto";
  return isScroller || scrollsSideways(node.parentElement);
}

async function followArrowKey(event) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || event.shiftKey || !isFreeKey(event)) return;
  const tabs = all("[data-tab]");
  if (tabs.includes(event.target)) {
    const next = tabs.at((tabs.indexOf(event.target) + by) % tabs.length);
    next.focus();
    next.click();
  } else if (!scrollsSideways(event.target)) {
    await turnPage(by);
  }
}

for (const button of all("[data-tab]")) button.onclick = () => showTab(button.dataset.tab);
find("#previous").onclick = showingErrors(() => turnPage(-1));
find("#next").onclick = showingErrors(() => turnPage(1));
find("#number").onchange = showingErrors((event) => goTo(Number(event.target.value)));
document.addEventListener("keydown", showingErrors(followArrowKey));
onLanguageChange(() => {
  translate();
  refresh();
});
translate();
showTab(tab);
refresh();
