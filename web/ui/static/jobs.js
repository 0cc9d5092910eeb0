// The visitor's jobs: asking the server about them, and the strip that lists them.

const BUSY_POLL_MS = 600;
const IDLE_POLL_MS = 5000;

let jobs = [];
let chosenId = sessionStorage.getItem("pagelift-job");
let timer;

const chosenJob = () => jobs.find((job) => job.id === chosenId);
const hasEnded = (job) => job.status === "done" || job.status === "failed";

async function request(path, options) {
  const reply = await fetch(`ui/jobs${path}`, options).catch(() => {
    throw new Error(say("offline"));
  });
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({ detail: say("offline") }));
  throw new Error(problem.code === "unauthorized" ? say("signed_out") : problem.detail);
}

function notify(text) {
  Object.assign(find("#notice"), { textContent: text ?? "", hidden: !text });
}

// An event handler whose failure is shown as a sentence.
const showingErrors = (action) => (event) => action(event).catch((error) => notify(error.message));

async function refresh() {
  clearTimeout(timer);
  try {
    const known = new Set(jobs.map((job) => job.id));
    const wasLoaded = timer !== undefined;
    jobs = await (await request("")).json();
    const newest = wasLoaded && jobs.findLast((job) => !known.has(job.id));
    await choose((newest || chosenJob() || jobs[0])?.id);
  } catch (error) {
    notify(error.message);
  }
  clearTimeout(timer);
  timer = setTimeout(refresh, jobs.every(hasEnded) ? IDLE_POLL_MS : BUSY_POLL_MS);
}

async function choose(id) {
  chosenId = id;
  sessionStorage.setItem("pagelift-job", id ?? "");
  drawJobs();
  notify(chosenJob()?.error);
  await followJob();
}

function describe(job) {
  if (job.status === "failed") return say("failed");
  if (job.status === "queued") return say("queued", job.ahead);
  const progress = say("progress", job.finished.length, job.pages.length);
  if (job.needs_review.length) return `${progress}, ${say("needs_review")}`;
  const left = job.seconds_left;
  if (!left) return progress;
  return `${progress}, ${left < 90 ? say("seconds", Math.ceil(left)) : say("minutes", Math.round(left / 60))}`;
}

function jobCard(id) {
  const remove = async () => {
    jobs = jobs.filter((job) => job.id !== id);
    chosenId = chosenId === id ? undefined : chosenId;
    await request(`/${id}`, { method: "DELETE" });
    await refresh();
  };
  const opener = make("button", { className: "open", onclick: showingErrors(() => choose(id)) });
  opener.append(make("b"), make("small"), make("progress"));
  const card = make("li", {}, opener, make("button", { className: "remove", onclick: showingErrors(remove) }));
  card.dataset.id = id;
  return card;
}

// Cards are updated in place, so that the keyboard's focus and a click under way survive a poll.
function drawJobs() {
  const strip = find("#jobs");
  for (const card of all("#jobs li")) if (!jobs.some((job) => job.id === card.dataset.id)) card.remove();
  for (const job of jobs.toReversed()) {
    const card = find(`[data-id="${job.id}"]`) ?? strip.insertBefore(jobCard(job.id), strip.firstChild);
    card.className = job.status;
    card.classList.toggle("needs-review", job.needs_review.length > 0);
    card.querySelector(".open").setAttribute("aria-current", job.id === chosenId);
    Object.assign(card.querySelector("b"), { textContent: job.name, title: job.name });
    card.querySelector("small").textContent = describe(job);
    Object.assign(card.querySelector("progress"), { max: job.pages.length, value: job.finished.length });
    card.querySelector(".remove").textContent = say(hasEnded(job) ? "remove" : "cancel");
  }
}
