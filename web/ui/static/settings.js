// The Settings dialog: the language, light or dark, and signing out. The browser keeps the choices.

addWords({
  settings: ["Settings", "设置"],
  language: ["Language", "语言"],
  theme: ["Appearance", "外观"],
  as_browser: ["As the browser", "跟随浏览器"],
  light: ["Light", "浅色"],
  dark: ["Dark", "深色"],
  close_settings: ["Close", "关闭"],
  sign_out: ["Sign out", "退出登录"],
  sign_out_note: [
    "Once you sign out, this browser no longer finds its jobs. Download what you need first.",
    "退出后，此浏览器将无法再查看现有任务。请先下载需要的结果。",
  ],
  no_model: ["text layer only, no model", "仅读取文本层，未加载模型"],
});

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

// Gradio translates its own fields and then sets `lang`, which the viewer follows.
async function applyLanguage() {
  const wanted = find("#language").value || (navigator.language.startsWith("zh") ? "zh-CN" : "en");
  if (document.documentElement.lang === wanted) return;
  const gradio = await import(new URL(SERVER.locale_module, document.baseURI));
  gradio.changeLocale(wanted);
}

function applyTheme() {
  const wanted = find("#theme").value;
  document.body.classList.toggle("dark", wanted ? wanted === "dark" : prefersDark.matches);
}

function keepChoice(menu, apply) {
  const key = `pagelift-${menu.id}`;
  menu.value = localStorage.getItem(key) ?? "";
  menu.onchange = () => {
    localStorage.setItem(key, menu.value);
    apply();
  };
  apply();
}

keepChoice(find("#language"), applyLanguage);
keepChoice(find("#theme"), applyTheme);
prefersDark.addEventListener("change", applyTheme);
// As it starts, Gradio may still set the browser's language over the chosen one.
onLanguageChange(applyLanguage);

if (SERVER.engine) find("#engine").textContent = SERVER.engine;
else find("#engine").dataset.word = "no_model";
find("#open-settings").onclick = () => find("#settings").showModal();
find("#account").hidden = !SERVER.has_sign_in;
find("#sign-out").onclick = async () => {
  await deleteRemovedJobs();
  location.assign("logout");
};
