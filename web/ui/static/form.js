// The drop zone, and sending its files. Each goes in a request of its own, so a refusal costs no other file.

addWords({
  drop_files: ["Drop documents or images here, or click to choose", "把文档或图片拖到这里，或点击选择"],
  take_out: ["Take out %", "移除 %"],
  sending: ["sending…", "上传中……"],
  no_file: ["Choose a file first.", "请先选择文件。"],
  over_limit: [
    "it is over this server's limit of % MB; split the file.",
    "文件超过了服务器 % MB 的上限，请拆分后再试。",
  ],
  not_a_file: [
    "it is a folder, or has changed since it was chosen; drop the file again.",
    "这是文件夹，或文件在选择后有改动，请重新选择文件。",
  ],
});

let heldFiles = [];
const beingSent = new Set();
let refusals = []; // functions that give a sentence, so that it follows the language

function holdFiles(files) {
  refusals = [];
  for (const file of files) {
    if (file.size > SERVER.max_upload_bytes) {
      refuse(file.name, () => say("over_limit", SERVER.max_upload_mb));
    } else {
      heldFiles = [...heldFiles.filter((held) => !isSameFile(held, file)), file];
    }
  }
  drawForm();
}

const isSameFile = (a, b) => a.name === b.name && a.size === b.size && a.lastModified === b.lastModified;

function releaseFile(file) {
  heldFiles = heldFiles.filter((held) => held !== file);
}

function refuse(name, sentence) {
  refusals.push(() => say("about", name, sentence()));
}

function drawForm() {
  const list = find("#files ul");
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...heldFiles.map(fileRow));
  list.hidden = !heldFiles.length;
  if (hadFocus) find("#files input").focus();
  find("#faults").replaceChildren(...refusals.map((sentence) => make("p", {}, sentence())));
}

function fileRow(file) {
  const name = make("span", { title: file.name }, file.name);
  if (beingSent.has(file)) return make("li", {}, name, make("small", {}, say("sending")));
  const takeOut = make("button", { ariaLabel: say("take_out", file.name) }, "×");
  takeOut.onclick = (event) => {
    if (isRepeatedClick(event)) return;
    releaseFile(file);
    drawForm();
  };
  return make("li", {}, name, takeOut);
}

// Returns the new job's id, or nothing if it was refused.
async function submitJob(path, name, fields) {
  const body = new FormData();
  for (const [field, value] of Object.entries(fields)) body.append(field, value ?? "");
  try {
    return await (await request(path, { method: "POST", body })).json();
  } catch ({ code, text, message }) {
    refuse(name, () => (code ? sayFinding({ code, text: text.replace(`${name}: `, "") }) : message));
  }
}

async function submitFile(file, fields) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    return refuse(file.name, () => say("not_a_file"));
  }
  return submitJob("", file.name, { ...fields, file });
}

// Returns the next values of Pages and Password. They stay only for a file that was refused.
async function convertFiles(mode, pages, password) {
  if (beingSent.size && heldFiles.every((file) => beingSent.has(file))) return [pages, password];
  const batch = heldFiles.filter((file) => !beingSent.has(file));
  refusals = batch.length ? [] : [() => say("no_file")];
  for (const file of batch) beingSent.add(file);
  drawForm();
  let accepted = 0;
  for (const file of batch) {
    const id = await submitFile(file, { mode, pages, password });
    beingSent.delete(file);
    if (id) {
      releaseFile(file);
      if (!accepted) submittedId = id;
      accepted += 1;
      refresh();
    }
    drawForm();
  }
  return accepted && accepted === batch.length ? ["", ""] : [pages, password];
}

async function tryExample(mode) {
  refusals = [];
  submittedId = await submitJob("/example", "sample.pdf", { mode });
  drawForm();
  await refresh();
}

find("#files input").onchange = ({ target }) => {
  holdFiles(target.files);
  target.value = ""; // so that the same file can be chosen again
};
// The whole window takes a drop, since the browser would otherwise leave the page to show the file.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    find("#files").classList.toggle("dragging", type === "dragover");
    if (type === "drop") holdFiles(event.dataTransfer.files);
  });
}
onLanguageChange(drawForm);
window.pagelift = { convertFiles, tryExample }; // for Gradio's buttons
