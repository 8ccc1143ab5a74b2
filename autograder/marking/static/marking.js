// The server draws every page. This adds the keys, the running total, and saves that are retried.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const TEXTS = ["mark", "adjustment", "comment", "referred"];
const TYPED_AHEAD_MS = 1000; // After a longer wait, such keys would fall on an unread answer.

let sending = null; // When the request that is under way began.
let typedAhead = [];
let isEdited = false;
let lastSaved = null;
let addressing = null;

const field = (name) => $(`#panel [name=${name}]`);
const isText = (element) => element.matches("textarea, input:not([type=checkbox])");

function readDraft() {
  const draft = { items: $$("#panel [name=item]:checked").map((box) => box.value) };
  for (const name of TEXTS) draft[name] = field(name).value;
  return draft;
}

function fill(draft) {
  for (const box of $$("#panel [name=item]")) box.checked = draft.items.includes(box.value);
  for (const name of TEXTS) field(name).value = draft[name] ?? field(name).value;
  edited();
}

// None, or full. Items that add up to it are used, since they tell the student why.
function giveExactly(mark) {
  const boxes = $$("#panel [name=item]");
  const earning = Number(mark) ? boxes.filter((box) => box.dataset.points > 0) : [];
  const sum = earning.reduce((total, box) => total + Number(box.dataset.points), 0);
  const addsUp = sum && Math.abs(sum - mark) < 1e-6 && !$("#panel").dataset.automatic;
  const comments = boxes.filter((box) => box.checked && !Number(box.dataset.points));
  const items = [...comments, ...(addsUp ? earning : [])].map((box) => box.value);
  fill({ items, mark: addsUp ? "" : mark, adjustment: "" });
}

function edited() {
  isEdited = true;
  $("#marking > #refusal:not(:has(button))")?.remove();
  showTotal();
}

// Only for the running total: the server reads and checks what was typed.
function readNumber(text) {
  const plain = text.trim().replace(",", ".").replace("−", "-");
  const fraction = plain.match(/^([+-]?) *(?:(\d+) +)?(\d+) *\/ *(\d+)$/);
  if (!fraction) return plain ? Number(plain) : null;
  const [, sign, whole, above, below] = fraction;
  return (sign === "-" ? -1 : 1) * (Number(whole ?? 0) + above / below);
}

function showTotal() {
  if (!$("#panel")) return;
  const { outOf, automatic } = $("#panel").dataset;
  const points = $$("#panel [name=item]:checked").map((box) => Number(box.dataset.points));
  const sum = points.reduce((a, b) => a + b, Number(automatic));
  const adjustment = readNumber(field("adjustment").value);
  const hasMark = points.length || adjustment !== null || automatic !== "";
  const byItems = hasMark ? Math.min(Math.max(sum, 0), outOf) + (adjustment ?? 0) : null;
  const total = readNumber(field("mark").value) ?? byItems;
  $("#total").value = total === null ? "–" : isFinite(total) ? Number(total.toFixed(2)) : "?";
  $("#total").classList.toggle("wrong", !(total > -1e-6 && total < Number(outOf) + 1e-6));
  $("#unsaved").hidden = !isEdited;
}

function alarm(text) {
  $("#alarm").textContent = text;
  $("#alarm").hidden = !text;
}

// Resolves only with a page, so the marker cannot move on past a save that was not confirmed.
async function post(body) {
  for (let attempt = 1; ; attempt++) {
    const slow = setTimeout(() => alarm("Not saved yet. Waiting for the server…"), 2000);
    let cause = "The server does not answer. Is autograder mark still running?";
    try {
      const signal = AbortSignal.timeout(150_000);
      const reply = await fetch("question", { method: "POST", body, signal });
      const text = await reply.text();
      if (reply.ok || reply.status === 409) return { text, isRefused: !reply.ok };
      const isPlain = reply.headers.get("Content-Type")?.startsWith("text/plain");
      cause = isPlain ? text : `The server answered with error ${reply.status}.`;
    } catch {
      // The cause above stands.
    } finally {
      clearTimeout(slow);
    }
    $("dialog[open]")?.close();
    alarm(`NOT SAVED. ${cause} Keep this page open: it keeps trying (attempt ${attempt}).`);
    $("main").inert = true;
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const draft = $("#panel") && readDraft();
  const editor = $$("#editor :is([name=item_points], [name=item_comment])");
  sending = performance.now();
  form.ariaBusy = "true";
  const { text, isRefused } = await post(body);
  if (button.value === "save" && !isRefused) lastSaved = { ...draft, referred: null };
  const page = new DOMParser().parseFromString(text, "text/html");
  isEdited &&= (isRefused || button.value === "rubric") && !$("#refusal button", page);
  show(page);
  if ($("#editor[data-open]")) reopenEditor(editor);
  const keys = isRefused || performance.now() - sending > TYPED_AHEAD_MS ? [] : typedAhead;
  [sending, typedAhead] = [null, []];
  alarm("");
  keys.forEach(replay);
}

function show(page) {
  const [form, next] = [$("#marking"), $("#marking", page)];
  if ($("#brief")?.isEqualNode($("#brief", page))) {
    // The question stays as it is scrolled, and need not be drawn again.
    replaceAround($(".columns"), $(".columns", page));
    replaceAround($("#brief"), $("#brief", page));
    Object.assign(form.dataset, next.dataset);
    form.ariaBusy = null;
    $("main").inert = false;
  } else {
    $("main").replaceWith($("main", page));
  }
  begin();
  // A new address costs the browser more than a new answer does, so it comes after.
  clearTimeout(addressing);
  addressing = setTimeout(() => history.replaceState(null, "", $("#marking").dataset.address), 300);
}

function replaceAround(kept, twin) {
  for (const each of [...kept.parentNode.childNodes]) if (each !== kept) each.remove();
  const siblings = [...twin.parentNode.childNodes];
  kept.before(...siblings.slice(0, siblings.indexOf(twin)));
  kept.after(...siblings.slice(siblings.indexOf(twin) + 1));
}

function reopenEditor(old) {
  const boxes = $$("#editor :is([name=item_points], [name=item_comment])");
  for (const box of old.filter((each) => each.value !== each.defaultValue)) {
    const same = boxes.find((each) => each.ariaLabel === box.ariaLabel);
    if (same) same.value = box.value;
  }
  $("#editor").showModal();
}

function begin() {
  if (!$("#marking")) return;
  $("#answer")?.focus({ preventScroll: true });
  ($("#refusal") ?? $("#answer"))?.scrollIntoView({ block: "nearest" });
  if ($("#same")) $("#same").disabled = !lastSaved;
  showTotal();
}

// Gives true if the key was one of ours.
function press(key, target) {
  const scope = $("dialog[open]") ?? document;
  if (key === "Escape" && isText(target) && scope === document) {
    ($("#answer") ?? document.body).focus({ preventScroll: true });
    target.blur();
    return true;
  }
  if (target.id === "search" || (isText(target) && key !== "Enter")) return false;
  if (key === "Enter" && target.matches("a, button, summary")) return false;
  const control = key === "/" ? $("#search") : $(`[data-key="${CSS.escape(key)}"]`, scope);
  if (!control) return false;
  if (isText(control)) {
    control.focus();
    if (control.matches("input")) control.select();
  } else {
    control.click();
  }
  return true;
}

function replay({ key, typed }) {
  const target = document.activeElement;
  if (sending) typedAhead.push({ key, typed });
  else if (!press(key, target) && isText(target) && typed.length === 1) {
    document.execCommand("insertText", false, typed);
  }
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.isComposing || (event.key === "Enter" && event.shiftKey)) return;
  if ((event.ctrlKey || event.metaKey) && event.key !== "Enter") return;
  // On a French keyboard the digits need Shift, so a letter on a digit's key counts as the digit.
  const digit = /^[&é"'(\-è_çà]$/.test(event.key) && !event.shiftKey && event.code.match(/^Digit(\d)/);
  const key = digit ? digit[1] : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (event.repeat && key === "Enter") event.preventDefault();
  else if (sending && !/^F\d/.test(key)) {
    typedAhead.push({ key, typed: event.key });
    event.preventDefault();
  } else if (!event.repeat && press(key, event.target)) event.preventDefault();
});

document.addEventListener("submit", (event) => {
  if (event.target.id !== "marking") return;
  event.preventDefault();
  if (!sending) send(event.target, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  if (!target.closest("#panel")) return;
  // A typed mark is the whole mark, so it and the other ways of giving one take turns.
  if (target.name === "mark") field("adjustment").value = "";
  if (Number(target.dataset.points) || target.name === "adjustment") field("mark").value = "";
  edited();
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button[type=button]");
  if (event.target.matches("#answer img") || button?.id === "zoom") {
    $("#answer").classList.toggle("zoomed");
  }
  if (!button) return;
  const { mark, opens, focus, toggles, closes } = button.dataset;
  if (event.detail) $("#answer")?.focus({ preventScroll: true }); // so that Enter saves
  if (mark) giveExactly(mark);
  if (button.dataset.fill) fill(JSON.parse(button.dataset.fill));
  if (button.id === "same") fill(lastSaved);
  if (opens) $(`#${opens}`).showModal();
  if (focus) $(`#${focus}`).focus();
  if (closes !== undefined) button.closest("dialog").close();
  if (toggles) for (const each of $$("#text > :is(.prose, #typed)")) each.hidden = !each.hidden;
  if (button.id === "ask-names") {
    const names = $("#names");
    if (names.hidden) names.innerHTML = await (await fetch($("#marking").dataset.names)).text();
    names.hidden = !names.hidden;
  }
});

addEventListener("beforeunload", (event) => (isEdited || sending) && event.preventDefault());
if ($("#marking")) history.replaceState(null, "", $("#marking").dataset.address);
begin();
