// The viewer's words, each in English and in Chinese. Settings chooses the language.

const WORDS = {
  welcome: [
    "Drop a PDF, a scan or an Office file here, or try the example. Each page appears here as soon as it is read.",
    "把 PDF、扫描件或 Office 文件拖到这里，或试试示例。每读完一页，就会显示在这里。",
  ],
  page: ["Page", "页码"],
  page_number: ["Page %", "第 % 页"],
  previous: ["Previous page", "上一页"],
  next: ["Next page", "下一页"],
  result: ["Result", "结果"],
  review: ["Review", "待核对"],
  copy: ["Copy all", "复制全部"],
  copied: ["Copied", "已复制"],
  zip: ["Download zip", "下载 zip"],
  cancel: ["Cancel", "取消"],
  remove: ["Remove", "删除"],
  queued: ["waiting, with % ahead", "排队中，前面还有 % 个"],
  progress: ["% of % pages", "已完成 %/% 页"],
  pages_done: ["% done", "已完成 % 页"],
  some_pages: ["pages % of %", "第 % 页（共 % 页）"],
  one_page: ["page % of %", "第 % 页（共 % 页）"],
  about: ["%: %", "%：%"],
  comma: [", ", "，"],
  partial: ["partial", "部分完成"],
  partial_count: ["partial: % of % pages unread", "部分完成：%/% 页未能读取"],
  nothing_read: ["failed: no page was read", "失败：没有读出任何一页"],
  removed: ["removed", "已删除"],
  undo: ["Undo", "撤销"],
  jobs: ["Jobs", "任务"],
  original: ["The original", "原文"],
  seconds: ["% s left", "约剩 % 秒"],
  minutes: ["% min left", "约剩 % 分钟"],
  failed: ["failed", "失败"],
  needs_review: ["needs review", "需要核对"],
  provisional: ["provisional", "初步结果"],
  reading: ["This page is still being read.", "这一页还在识别中。"],
  blank: ["This page is blank.", "这是空白页。"],
  unread: ["Not read", "未能读取"],
  note: ["Note", "提示"],
  check: ["Check", "请核对"],
  clean: ["Nothing was flagged.", "没有需要核对的内容。"],
  offline: ["The server does not answer. Trying again…", "服务器没有响应，正在重试……"],
  signed_out: ["Reload the page, and sign in again.", "请刷新页面，重新登录。"],
  text_layer: ["text layer", "文本层"],
  model: ["model", "模型"],
  title: ["title", "标题"],
  heading: ["heading", "小标题"],
  paragraph: ["paragraph", "段落"],
  list_item: ["list item", "列表项"],
  table: ["table", "表格"],
  formula: ["formula", "公式"],
  code: ["code", "代码"],
  figure: ["figure", "图"],
  caption: ["caption", "题注"],
  footnote: ["footnote", "脚注"],
  page_header: ["header, left out", "页眉，已略去"],
  page_footer: ["footer, left out", "页脚，已略去"],
  page_margin: ["margin, left out", "页边文字，已略去"],
  watermark: ["watermark, left out", "水印，已略去"],
};

// The English message of these names a file or a cell, or is all that is known, so it follows the translation.
const CODES_WITH_DETAILS = ["attachments", "attachment_unread", "portfolio_unread", "formula_uncalculated", "unclassified"];

const isChinese = () => document.documentElement.lang.startsWith("zh");

function addWords(words) {
  Object.assign(WORDS, words);
}

function say(word, ...values) {
  return WORDS[word][Number(isChinese())].replace(/%/g, () => values.shift());
}

// The sentence of a finding or an error. `text` is the server's own, in English.
function sayFinding({ code, text }) {
  const translation = isChinese() && SERVER.chinese[code];
  if (!translation) return text;
  return CODES_WITH_DETAILS.includes(code) ? `${translation}（原文：${text}）` : translation;
}

function onLanguageChange(action) {
  new MutationObserver(action).observe(document.documentElement, { attributeFilter: ["lang"] });
}

const root = element.closest("#frame"); // the form and the viewer
const find = (selector) => root.querySelector(selector);
const all = (selector) => [...root.querySelectorAll(selector)];

function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function translate() {
  for (const node of all("[data-word]")) node.textContent = say(node.dataset.word);
  for (const node of all("[data-label]")) node.setAttribute("aria-label", say(node.dataset.label));
  for (const node of all("[data-title]")) node.title = say(node.dataset.title);
}
