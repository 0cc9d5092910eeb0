// Taking the result away: by the clipboard, or as a file.

function offerDownloads(job) {
  find("#copy").disabled = find("#zip").disabled = job.status !== "done";
}

async function copyAll() {
  const text = await (await request(`/${chosenId}/result?format=${tab === "json" ? "json" : "markdown"}`)).text();
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {
    // A page that is served over plain HTTP from another machine has only the old way.
    const area = document.body.appendChild(make("textarea", { value: text }));
    area.select();
    document.execCommand("copy");
    area.remove();
  }
  find("#copy").textContent = say("copied");
  setTimeout(translate, 1500);
}

find("#copy").onclick = showingErrors(copyAll);
find("#zip").onclick = () => make("a", { href: `ui/jobs/${chosenId}/result?format=zip`, download: "" }).click();
