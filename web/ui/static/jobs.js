// The visitor's jobs: asking the server about them, and the strip that lists them.

const BUSY_POLL_MS = 600;
const IDLE_POLL_MS = 5000;
const UNDO_MS = 6000;

let listedJobs = []; // all that the server has
let jobs = []; // without those that the visitor has removed
const removals = new Map(); // by a job's id, the timer that will delete it
let chosenId = sessionStorage.getItem("pagelift-job");
let submittedId; // a new job, to be chosen once the server lists it
let polls = 0;
let timer;

const chosenJob = () => jobs.find((job) => job.id === chosenId);
const hasEnded = (job) => job.status === "done" || job.status === "failed";
const isRepeatedClick = (event) => event.detail > 1;

// If the server refuses, the error has its `code`, and its English `text`.
async function request(path, options) {
  const reply = await fetch(`ui/jobs${path}`, options).catch(() => {
    throw new Error(say("offline"));
  });
  if (reply.ok) return reply;
  const { code, detail } = await reply.json().catch(() => ({}));
  if (!code) throw new Error(say("offline"));
  const text = code === "unauthorized" ? say("signed_out") : `${detail}.`;
  throw Object.assign(new Error(sayFinding({ code, text })), { code, text });
}

// A screen reader announces each write, so the same text is not written again.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function notify(text) {
  setText(find("#notice"), text ?? "");
  find("#notice").hidden = !text;
}

// An event handler whose failure is shown as a sentence.
const showingErrors = (action) => (event) => action(event).catch((error) => notify(error.message));

async function refresh() {
  clearTimeout(timer);
  const poll = ++polls;
  try {
    const listed = await (await request("")).json();
    if (poll !== polls) return; // a later answer is on its way
    listedJobs = listed;
    const wanted = submittedId ?? chosenId;
    submittedId = undefined;
    await choose(wanted);
  } catch (error) {
    notify(error.message);
  }
  clearTimeout(timer);
  timer = setTimeout(refresh, jobs.every(hasEnded) ? IDLE_POLL_MS : BUSY_POLL_MS);
}

// If that job is gone, the newest is chosen.
async function choose(id) {
  jobs = listedJobs.filter((job) => !removals.has(job.id));
  const job = jobs.find((each) => each.id === id) ?? jobs[0];
  chosenId = job?.id;
  sessionStorage.setItem("pagelift-job", chosenId ?? "");
  drawJobs();
  notify(job?.status === "failed" ? reasonOf(job) : "");
  await followJob();
}

// What the visitor has got, which may be less than a job that is `done` suggests.
function outcomeOf(job) {
  if (job.status !== "done") return job.status;
  if (job.document_status === "failed" || job.document_status === "partial") return job.document_status;
  return job.needs_review.length ? "needs-review" : "complete";
}

function reasonOf(job) {
  const { reason } = job;
  if (!reason || outcomeOf(job) === "complete") return "";
  return reason.page ? say("about", say("page_number", reason.page), sayFinding(reason)) : sayFinding(reason);
}

function describe(job) {
  const selection = job.selection && say(job.pages.length > 1 ? "some_pages" : "one_page", job.selection, job.page_count);
  const progress = say("progress", job.finished.length, job.pages.length);
  const parts = {
    queued: [say("queued", job.ahead), selection],
    running: [selection, selection ? say("pages_done", job.finished.length) : progress, timeLeft(job)],
    complete: [selection || progress],
    "needs-review": [selection || progress, say("needs_review")],
    partial: [job.unread ? say("partial_count", job.unread, job.pages.length) : say("partial"), selection],
    failed: [say(job.status === "done" ? "nothing_read" : "failed"), selection],
  }[outcomeOf(job)];
  return parts.filter(Boolean).join(say("comma"));
}

function timeLeft({ seconds_left: left }) {
  if (!left) return "";
  return left < 90 ? say("seconds", Math.ceil(left)) : say("minutes", Math.round(left / 60));
}

// The card keeps its place while the removal can be undone, so no other slides under the pointer.
async function removeOrRestore(id) {
  if (removals.has(id)) {
    clearTimeout(removals.get(id));
    removals.delete(id);
    return choose(id);
  }
  removals.set(id, setTimeout(showingErrors(() => deleteJob(id)), UNDO_MS));
  return choose(chosenId);
}

async function deleteJob(id) {
  clearTimeout(removals.get(id));
  find(`[data-id="${id}"] .remove`)?.setAttribute("aria-disabled", true);
  try {
    await request(`/${id}`, { method: "DELETE", keepalive: true });
    listedJobs = listedJobs.filter((job) => job.id !== id);
  } finally {
    removals.delete(id);
    find(`[data-id="${id}"] .remove`)?.removeAttribute("aria-disabled");
    await refresh();
  }
}

const deleteRemovedJobs = () => Promise.allSettled([...removals.keys()].map(deleteJob));

function jobCard(id) {
  const opener = make("button", { className: "open", onclick: showingErrors(() => choose(id)) });
  opener.append(make("b"), make("small"), make("span", { className: "reason" }), make("progress", { ariaHidden: true }));
  const remover = make("button", { className: "remove" });
  remover.onclick = showingErrors(async (event) => {
    if (!isRepeatedClick(event) && !remover.ariaDisabled) await removeOrRestore(id);
  });
  const card = make("li", {}, opener, remover);
  card.dataset.id = id;
  return card;
}

// Cards are updated in place, so that the keyboard's focus and a click under way survive a poll.
function drawJobs() {
  const strip = find("#jobs");
  const hadFocus = strip.contains(document.activeElement);
  const wasChosen = find("#jobs [aria-current=true]");
  const newest = strip.firstChild;
  for (const card of all("#jobs li")) if (!listedJobs.some((job) => job.id === card.dataset.id)) card.remove();
  for (const job of listedJobs.toReversed()) {
    drawCard(find(`[data-id="${job.id}"]`) ?? strip.insertBefore(jobCard(job.id), strip.firstChild), job);
  }
  strip.hidden = !listedJobs.length;
  const chosen = find("#jobs [aria-current=true]");
  const hasMoved = chosen !== wasChosen || strip.firstChild !== newest;
  // Scrolling after a removal would move its Undo away.
  if (chosen && hasMoved && !removals.size) scrollToCard(chosen.parentElement);
  if (hadFocus && !strip.contains(document.activeElement)) (chosen ?? find("#files input")).focus();
}

const scrollToCard = (card) => card.scrollIntoView({ block: "nearest", inline: "nearest" });

function drawCard(card, job) {
  const isRemoved = removals.has(job.id);
  const part = (selector) => card.querySelector(selector);
  card.className = isRemoved ? "removed" : job.status;
  if (!isRemoved) card.classList.add(outcomeOf(job));
  part(".open").setAttribute("aria-current", job.id === chosenId);
  part(".open").disabled = isRemoved;
  part(".open").title = [job.name, describe(job), reasonOf(job)].filter(Boolean).join("\n");
  setText(part("b"), job.name);
  setText(part("small"), isRemoved ? say("removed") : describe(job));
  setText(part(".reason"), reasonOf(job));
  Object.assign(part("progress"), { max: job.pages.length || 1, value: job.finished.length, hidden: hasEnded(job) });
  const action = hasEnded(job) ? "remove" : "cancel";
  setText(part(".remove"), say(isRemoved ? "undo" : action));
}

window.addEventListener("pagehide", deleteRemovedJobs);
