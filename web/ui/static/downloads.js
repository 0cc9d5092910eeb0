// Taking the result away: by the clipboard, or as a file.

addWords({
  formats: ["More", "更多格式"],
  as_markdown: ["Markdown", "Markdown"],
  as_json: ["JSON", "JSON"],
  as_chunks: ["Chunks for search", "检索用分块"],
  as_text: ["Plain text", "纯文本"],
  as_html: ["Web page", "网页"],
  as_pdf: ["Searchable PDF", "可搜索的 PDF"],
  as_csv: ["All tables, zipped", "全部表格，打包为 zip"],
  as_xlsx: ["All tables as a workbook", "全部表格，合为工作簿"],
  table_csv: ["Table %, page % (.csv)", "表 %，第 % 页 (.csv)"],
  batch: ["All % jobs as one zip", "全部 % 个任务，打包为一个 zip"],
});

const TABLE_FORMATS = ["csv", "xlsx"];

const post = (path, body) => request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

function offerDownloads(job) {
  find("#formats").hidden = job.status !== "done";
  find("#copy").disabled = find("#zip").disabled = job.status !== "done" || job.document_status === "failed";
  if (find("#formats").dataset.job !== job.id) find("#formats").open = false;
  find("#formats").dataset.job = job.id;
}

// It is fetched rather than linked to, so that a refusal is shown as a sentence and not saved as a file.
async function saveReply(reply) {
  const name = decodeURIComponent(reply.headers.get("Content-Disposition").split("UTF-8''")[1]);
  const address = URL.createObjectURL(await reply.blob());
  make("a", { href: address, download: name }).click();
  URL.revokeObjectURL(address);
}

function closeFormats() {
  if (find("#formats").contains(document.activeElement)) find("#formats summary").focus();
  find("#formats").open = false;
}

async function listFormats() {
  const menu = find("#formats div");
  menu.replaceChildren();
  if (!find("#formats").open) return;
  const id = chosenId;
  const { formats, table_pages: tablePages } = await (await request(`/${id}/downloads`)).json();
  const choice = (text, fetchFile) => {
    const take = async () => {
      closeFormats();
      await saveReply(await fetchFile());
    };
    return make("button", { onclick: showingErrors(take) }, text);
  };
  const names = Object.keys(formats).filter((name) => tablePages.length || !TABLE_FORMATS.includes(name));
  const titleOf = (name) => `${WORDS[`as_${name}`] ? say(`as_${name}`) : name} (${formats[name]})`;
  menu.replaceChildren(
    ...(jobs.length > 1 ? [choice(say("batch", jobs.length), () => post("/batch", jobs.map((job) => job.id).toReversed()))] : []),
    ...names.map((name) => choice(titleOf(name), () => request(`/${id}/result?format=${name}`))),
    ...tablePages.map((page, at) => choice(say("table_csv", at + 1, page), () => request(`/${id}/tables/${at + 1}`))),
  );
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
find("#formats").ontoggle = showingErrors(listFormats);
find("#formats").onkeydown = (event) => void (event.key === "Escape" && closeFormats());
document.addEventListener("pointerdown", (event) => find("#formats").contains(event.target) || closeFormats());
