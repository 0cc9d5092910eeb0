// The Review tab: what is in doubt, worst first, for the visitor to accept or correct.

addWords({
  left_to_review: ["% of % left", "还剩 % 项，共 % 项"],
  all_settled: ["All % settled", "% 项均已处理"],
  review_later: ["You can accept and correct once the job has ended.", "任务结束后即可确认和更正。"],
  review_keys: ["↓ ↑ move · O other reading", "↓ ↑ 切换 · O 采用另一种读法"],
  undo_decision: ["Undo last", "撤销上一步"],
});

const SEVERITY_WORDS = { loss: "unread", review: "check", info: "note" }; // worst first

const findingKey = ({ page, index }) => `${page} ${index}`;
const findingNode = (finding) => find(`#findings [data-key="${shown.id} ${findingKey(finding)}"]`);

function worstFirst(a, b) {
  const rank = (item) => Object.keys(SEVERITY_WORDS).indexOf(item.severity);
  return rank(a) - rank(b) || a.confidence - b.confidence || a.page - b.page || a.index - b.index;
}

async function loadReviewItems(job) {
  const state = shown;
  const wanted = hasEnded(job) ? Infinity : job.finished.length;
  if (state.reviewed < wanted) {
    const skip = state.reviewed;
    state.reviewed = wanted;
    const turn = (state.reviewTurn = {});
    const fresh = await fetchJson(() => (state.reviewed = skip), `/${job.id}/review_items?skip=${skip}`);
    if (state.reviewTurn !== turn && state.reviewed === Infinity) return; // a later answer has it all
    const pages = new Set(fresh.map((item) => item.page));
    const kept = hasEnded(job) ? [] : state.reviewItems.filter((item) => !pages.has(item.page));
    state.reviewItems = [...kept, ...fresh].sort(worstFirst);
    state.areItemsFinal = hasEnded(job);
  }
  if (state !== shown) return;
  drawReviewItems();
  followSearch(job);
}

function drawReviewItems() {
  const items = shown.reviewItems;
  const left = items.filter(isOpen).length;
  const settled = items.filter((item) => item.resolution).length;
  let progress = left ? say("left_to_review", left, left + settled) : say("all_settled", settled);
  if (!left && !settled) progress = say("clean");
  if (!canCorrect()) progress = say("review_later");
  if (find("#progress").textContent !== progress) find("#progress").textContent = progress;
  find("#keys").hidden = !items.length || !canCorrect();
  find("#count").textContent = left || "";
  drawEntries(find("#findings"), items, findingKey);
}

// To the next finding that is open, and then round to those that were skipped.
function goOnFrom(node) {
  const items = shown.reviewItems;
  const at = [...node.parentElement.children].indexOf(node);
  const next = items.slice(at + 1).find(isOpen) ?? items.find(isOpen);
  if (!next) return;
  while (!findingNode(next)) node.parentElement.showMore();
  focusEntry(findingNode(next));
}

find("#undo-decision").onclick = showingErrors(undoDecision);
find("[data-tab=review]").addEventListener("keydown", (event) => {
  const first = shown.reviewItems.find(isOpen);
  const node = (first && findingNode(first)) ?? find("#findings .entry");
  if (event.key !== "ArrowDown" || tab !== "review" || !node) return;
  event.preventDefault();
  focusEntry(node);
});
