// The page's picture: loading it, saying why it did not load, and zoom and pan.

addWords({
  picture_of: ["Page % of the original", "原文第 % 页"],
  no_picture: ["This page cannot be drawn.", "这一页无法显示原图。"],
  picture_failed: ["The page's picture did not load.", "页面图像加载失败。"],
  retry: ["Try again", "重试"],
  password: ["Password", "密码"],
  unlock: ["Show the page", "显示页面"],
  zoom_in: ["Zoom in", "放大"],
  zoom_out: ["Zoom out", "缩小"],
  zoom_fit: ["Fit the width", "适合宽度"],
});

const ZOOM_STEP = 1.25;
const MIN_ZOOM = 0.5;
const MAX_ZOOM = 5;
const WHEEL_PIXELS_PER_STEP = 100;
const DRAG_PIXELS = 4; // a shorter move is a click

let zoom = 1; // the page's width over the pane's

// The regions show only while the state is `ready`, so that they never lie over another page, or over nothing.
function loadPicture(address) {
  find("#left").dataset.state = "loading";
  find("#picture").src = address;
}

async function explainPicture() {
  const address = find("#picture").getAttribute("src");
  let problem;
  try {
    const reply = await request(address.replace("ui/jobs", ""));
    problem = reply.status === 204 ? undefined : new Error("");
  } catch (error) {
    problem = error;
  }
  if (address === find("#picture").getAttribute("src")) drawPictureProblem(problem, address);
}

// Without a `problem`, the file has no picture of this page.
function drawPictureProblem(problem, address) {
  const notice = find("#no-picture");
  find("#left").dataset.state = "failed";
  if (!problem) return notice.replaceChildren(make("p", {}, say("no_picture")));
  const cause = make("p", { role: "alert" }, problem.message.replace(/^./, (first) => first.toUpperCase()));
  const isLocked = problem.code === "password_required" || problem.code === "wrong_password";
  const field = make("input", { type: "password", required: true, autocomplete: "off" });
  const form = make("form", {}, make("button", {}, say(isLocked ? "unlock" : "retry")));
  if (isLocked) form.prepend(make("label", {}, say("password"), field));
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      const body = new URLSearchParams({ password: field.value });
      if (isLocked) await request(`/${chosenId}/password`, { method: "PUT", body });
    } catch (error) {
      cause.textContent = error.message;
      return field.select();
    }
    find("#left").focus();
    loadPicture(address);
    for (const crop of all(".crop img")) crop.setAttribute("src", crop.getAttribute("src")); // they failed too
  };
  notice.replaceChildren(make("b", {}, say("picture_failed")), cause, form);
}

// What lies under `anchor`, by default the middle of the pane, stays there.
function setZoom(wanted, anchor) {
  const pane = find("#left");
  const frame = pane.getBoundingClientRect();
  const x = anchor ? anchor.clientX - frame.left : frame.width / 2;
  const y = anchor ? anchor.clientY - frame.top : frame.height / 2;
  const next = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, wanted));
  const left = ((pane.scrollLeft + x) * next) / zoom - x;
  const top = ((pane.scrollTop + y) * next) / zoom - y;
  zoom = next;
  find("#sheet").style.width = `${100 * zoom}%`;
  find("#zoom-fit").textContent = `${Math.round(100 * zoom)}%`;
  pane.scrollTo(left, top);
}

// A finger pans by itself; this is for a mouse.
function dragToPan(start) {
  if (start.pointerType !== "mouse" || start.button !== 0) return;
  const pane = find("#left");
  const { scrollLeft, scrollTop } = pane;
  const sheet = find("#sheet");
  sheet.onpointermove = (move) => {
    const right = move.clientX - start.clientX;
    const down = move.clientY - start.clientY;
    if (!move.buttons || Math.hypot(right, down) < DRAG_PIXELS) return;
    sheet.setPointerCapture(move.pointerId); // which also keeps the click from the region below
    pane.scrollTo(scrollLeft - right, scrollTop - down);
  };
  sheet.onpointerup = () => (sheet.onpointermove = null);
}

function zoomByKey(event) {
  const wanted = { "+": zoom * ZOOM_STEP, "=": zoom * ZOOM_STEP, "-": zoom / ZOOM_STEP, 0: 1 }[event.key];
  if (wanted && isFreeKey(event)) setZoom(wanted);
}

function zoomByWheel(event) {
  if (!event.ctrlKey) return; // a pinch on a touchpad arrives with it too
  event.preventDefault();
  setZoom(zoom * ZOOM_STEP ** (-event.deltaY / WHEEL_PIXELS_PER_STEP), event);
}

find("#picture").onload = () => (find("#left").dataset.state = "ready");
find("#picture").onerror = explainPicture;
find("#zoom-in").onclick = () => setZoom(zoom * ZOOM_STEP);
find("#zoom-out").onclick = () => setZoom(zoom / ZOOM_STEP);
find("#zoom-fit").onclick = () => setZoom(1);
find("#sheet").onpointerdown = dragToPan;
find("#left").addEventListener("wheel", zoomByWheel, { passive: false });
document.addEventListener("keydown", zoomByKey);
onLanguageChange(() => find("#left").dataset.state === "failed" && explainPicture());
