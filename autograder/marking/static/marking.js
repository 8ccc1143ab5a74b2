// The server draws every page. This adds the keys, the running total, and saves that are retried.
"use strict";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const TEXTS = ["mark", "adjustment", "comment", "referred"];
const READING_MS = 1000; // After a save from a box, keys that come sooner may be more of its text.
const NO_SHORTCUT = /^(?![acefimnrstuvyz])\p{L}$/u; // Such a letter shows that words are being typed.

let sending = false;
let typedAhead = []; // Keys that came meanwhile. None is obeyed, since its answer was not shown.
let unreadUntil = 0;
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

// A draft is kept for as long as the tab is open, so leaving an answer loses nothing.
const draftKey = () => $("#marking").dataset.address;
const seal = () => $("[name=seen]").dataset.seal;

function restoreDraft() {
  const kept = JSON.parse(sessionStorage.getItem(draftKey()));
  if (!kept || !$("#panel") || isEdited || $("#refusal")) return;
  // If the answer or its mark has changed since, only the words come back.
  fill(kept.seal === seal() ? kept : { ...readDraft(), comment: kept.comment || null });
  $("#news").textContent = "This is your draft, which is not saved.";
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
  sessionStorage.setItem(draftKey(), JSON.stringify({ ...readDraft(), seal: seal() }));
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
  const [wasInABox, before] = [document.activeElement.matches("#panel textarea"), draftKey()];
  resume();
  sending = true;
  form.ariaBusy = "true";
  const { text, isRefused } = await post(body);
  if (button.value === "save" && !isRefused) {
    lastSaved = { ...draft, referred: null };
    sessionStorage.removeItem(draftKey());
  }
  const page = new DOMParser().parseFromString(text, "text/html");
  const stays = (isRefused || button.value === "rubric") && !$("#refusal button", page);
  const leavesDraft = isEdited && !isRefused && !["save", "rubric"].includes(button.value);
  isEdited &&= stays;
  show(page);
  if (leavesDraft && !isEdited) $("#news").append(" Your draft is kept there, and is not saved.");
  const keys = typedAhead;
  [sending, typedAhead] = [false, []];
  alarm("");
  unreadUntil = wasInABox && draftKey() !== before ? performance.now() + READING_MS : 0;
  if (keys.includes("Escape")) $("#editor[open]")?.close();
  else if (keys.some((key) => key.length === 1)) keys.forEach((key) => pause(key));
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

function begin() {
  if (!$("#marking")) return;
  $("#answer")?.focus({ preventScroll: true });
  if ($("#same")) $("#same").disabled = !lastSaved;
  restoreDraft();
  showTotal();
  $("#editor[data-open]")?.showModal();
  ($("#refusal") ?? $("#effect") ?? $("#answer"))?.scrollIntoView({ block: "nearest" });
}

// However the editor is closed, what was not saved is gone from it.
function resetEditor() {
  for (const box of $$("#editor [data-saved]")) box.value = box.dataset.saved;
  for (const each of $$("#editor .verdict")) each.remove();
}

// From the first key that cannot be obeyed, none is, since the rest may be the same sentence.
const isPaused = () => !$("#paused").hidden;

function pause(typed) {
  $("#paused").hidden = false;
  $("#paused q").append(typed.length === 1 ? typed : typed === "Enter" ? "⏎" : "");
  ($("dialog[open]") ?? document.body).prepend($("#paused"));
}

function resume() {
  unreadUntil = 0;
  $("#paused").hidden = true;
  $("#paused q").replaceChildren();
  document.body.prepend($("#paused"));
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
  if (!control && $("#marking") && NO_SHORTCUT.test(key)) pause(key);
  if (!control) return false;
  if (isText(control)) {
    control.focus();
    if (control.matches("input")) control.select();
    else control.setSelectionRange(control.value.length, control.value.length);
  } else {
    control.click();
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.isComposing || (event.key === "Enter" && event.shiftKey)) return;
  if ((event.ctrlKey || event.metaKey) && event.key !== "Enter") return;
  // On a French keyboard the digits need Shift, so a letter on a digit's key counts as the digit.
  const digit = /^[&é"'(\-è_çà]$/.test(event.key) && !event.shiftKey && event.code.match(/^Digit(\d)/);
  const key = digit ? digit[1] : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (/^(F\d+|Shift|CapsLock|Dead)$/.test(key)) return;
  if (key === "Escape") unreadUntil = 0;
  if (event.repeat && key === "Enter") event.preventDefault();
  else if (isPaused() || (!sending && key.length === 1 && performance.now() < unreadUntil)) {
    if (key === "Escape") resume();
    else pause(event.key);
    event.preventDefault();
  } else if (sending) {
    typedAhead.push(event.key);
    event.preventDefault();
  } else if (!event.repeat && press(key, event.target)) event.preventDefault();
});

document.addEventListener("close", ({ target }) => target.id === "editor" && !target.open && resetEditor(), true);

document.addEventListener("submit", (event) => {
  if (event.target.id !== "marking") return;
  event.preventDefault();
  if (!sending) send(event.target, event.submitter);
});

document.addEventListener("input", ({ target }) => {
  if (target.closest("#editor")) $("#effect")?.remove(); // which was that of another edit
  if (!target.closest("#panel")) return;
  // A typed mark is the whole mark, so it and the other ways of giving one take turns.
  if (target.name === "mark") field("adjustment").value = "";
  if (Number(target.dataset.points) || target.name === "adjustment") field("mark").value = "";
  edited();
});

document.addEventListener("click", async (event) => {
  const button = event.target.closest("button[type=button]");
  if (event.detail && !event.target.closest("#paused")) resume();
  if (event.target.matches("#answer img") || button?.id === "zoom") {
    $("#answer").classList.toggle("zoomed");
  }
  if (!button) return;
  const { mark, opens, focus, toggles, closes } = button.dataset;
  if (event.detail) $("#answer")?.focus({ preventScroll: true }); // so that Enter saves
  if (mark) giveExactly(mark);
  if (button.dataset.fill) fill(JSON.parse(button.dataset.fill));
  if (button.id === "same") fill(lastSaved);
  if (opens === "editor") resetEditor();
  if (opens) $(`#${opens}`).showModal();
  if (focus) $(`#${focus}`).focus();
  if ("deletes" in button.dataset) {
    button.previousElementSibling.value = "";
    button.previousElementSibling.focus();
    $("#effect")?.remove();
  }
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
