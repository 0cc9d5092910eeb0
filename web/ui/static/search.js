// The Search tab: the blocks of the whole document that have some words. Each can be corrected.

addWords({
  search: ["Search", "搜索"],
  search_for: ["Words to find in the document", "要在文档中查找的文字"],
  hits: ["Blocks found: %", "找到 % 处"],
  first_hits: ["The first % blocks. Type more to narrow them.", "仅显示前 % 处，可输入更多文字缩小范围。"],
  search_later: ["You can search once the job has ended.", "任务结束后即可搜索。"],
});

const TYPING_PAUSE_MS = 250;

let searchTimer;
let searchedKey;
let searches = 0;

// Searches again if the job or the language has changed.
function followSearch(job) {
  const key = [job.id, canCorrect(), document.documentElement.lang].join();
  if (key === searchedKey) return;
  searchedKey = key;
  find("#words").placeholder = say("search_for");
  showingErrors(runSearch)();
}

async function runSearch() {
  const turn = ++searches;
  const words = find("#words").value.trim();
  let hits = { entries: [] };
  let summary = canCorrect() ? "" : say("search_later");
  if (words && canCorrect()) {
    hits = await (await request(`/${shown.id}/search?${new URLSearchParams({ words })}`)).json();
    summary = say(hits.has_more ? "first_hits" : "hits", hits.entries.length);
  }
  if (turn !== searches) return;
  find("#found").textContent = summary;
  drawEntries(find("#hits"), hits.entries, (entry) => entry.excerpts[0].block);
}

find("#words").oninput = () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(showingErrors(runSearch), TYPING_PAUSE_MS);
};
find("#words").onkeydown = showingErrors(async (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  clearTimeout(searchTimer);
  await runSearch();
  find("#hits .entry")?.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea") || find("#workspace").hidden) return;
  event.preventDefault();
  showTab("search");
  find("#words").focus();
  find("#words").select();
});
