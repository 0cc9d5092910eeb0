// The Review tab: what is in doubt, for the visitor to accept or correct.

const SEVERITY_WORDS = { info: "note", review: "check", loss: "unread" };

async function loadReviewItems(job) {
  const state = shown;
  const wanted = hasEnded(job) ? Infinity : job.finished.length;
  if (state.reviewed < wanted) {
    const skip = state.reviewed;
    state.reviewed = wanted;
    const fresh = await fetchJson(() => (state.reviewed = skip), `/${job.id}/review_items?skip=${skip}`);
    const pages = new Set(fresh.map((item) => item.page));
    const kept = hasEnded(job) ? [] : state.reviewItems.filter((item) => !pages.has(item.page));
    state.reviewItems = [...kept, ...fresh].sort((a, b) => a.page - b.page);
  }
  const key = [state.id, state.reviewItems.length, document.documentElement.lang].join();
  if (state === shown && panel("review").dataset.key !== key) drawReviewItems(key);
}

function drawReviewItems(key) {
  const entries = shown.reviewItems.map((item) => {
    const where = make("b", {}, `${say("page_number", item.page)} · ${say(SEVERITY_WORDS[item.severity])}`);
    return make("li", { className: item.severity }, make("button", { onclick: showingErrors(() => jumpTo(item)) }, where, sayFinding(item)));
  });
  panel("review").dataset.key = key;
  panel("review").replaceChildren(...(entries.length ? entries : [make("li", { className: "state" }, say("clean"))]));
  find("#count").textContent = shown.reviewItems.filter((item) => item.severity !== "info").length || "";
}
