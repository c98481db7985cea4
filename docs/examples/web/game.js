// One game: choosing a move, the controls beside the table, and talking to the server.

import { $, address, call, having, key, linkTo, made, remember, remembered, words } from "./common.js";
import { drawTable, phone } from "./table.js";

const BUTTON_KINDS = ["action", "word", "number"];
const path = `games/${encodeURIComponent(key)}`;

let screen = null; // the server's latest answer
let picked = []; // the elements that have been picked on the way to a choice
let offer = null; // what follows from those
let deadline = Infinity; // for those who must act
let busy = false;

// Choosing. A choice is a path of picks.

const startingWith = (elements) =>
  screen.table.choices.filter((choice) => elements.every((element, at) => choice.picks[at]?.element === element));

function makeOffer() {
  const left = startingWith(picked);
  const isSettled = picked.length && left.length === 1
    && left[0].picks.slice(picked.length).every((pick) => BUTTON_KINDS.includes(pick.kind));
  const next = new Map(isSettled ? [] : left.map(({ picks }) => [picks[picked.length].element, picks[picked.length]]));
  // Picking another element of an earlier step changes the player's mind from that step on.
  const steps = new Map();
  for (let step = 0; step < picked.length + !isSettled; step++) {
    for (const choice of startingWith(picked.slice(0, step))) steps.set(choice.picks[step].element, step);
  }
  const soFar = new Map(picked.map((element, at) => [element, left[0].picks[at]]));
  return { left, next, steps, picked: soFar, chosen: isSettled ? left[0] : null };
}

function pick(element, { detail: clicks }) {
  if (clicks > 1) return; // a double click picks once
  const step = offer.steps.get(element);
  choose(picked[step] === element ? picked.slice(0, step) : [...picked.slice(0, step), element]);
}

function choose(elements) {
  if (busy) return;
  picked = elements;
  $("message").textContent = "";
  draw();
  goToNext();
}

function goToNext() {
  const target = offer.chosen ? $("play") : (document.querySelector(".next, #buttons button") ?? $("prompt"));
  target.focus({ preventScroll: true });
  const covered = getComputedStyle($("controls")).position === "fixed" ? $("controls").offsetHeight : 0;
  document.documentElement.style.scrollPadding = `8px 0 ${covered + 8}px`;
  const offered = [...document.querySelectorAll(offer.chosen ? "#table .picked" : "#table .next")];
  if (offer.chosen && offered.length > 1) offered.shift(); // where it goes matters more than where it came from
  for (const element of [offered.at(-1), offered[0]]) element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// The controls.

const items = (lines) => lines.filter(Boolean).map((line) => made("li", "", line));
const button = (text, onclick) => having(made("button", "", text), { onclick });
const isPlaying = ({ seat, players, result }) => seat !== null && !players[seat].left && !result;

function draw() {
  const { table } = screen;
  offer = makeOffer();
  drawTable(table, offer, pick);
  drawChoosing(table);
  drawNews(table);
  $("log").replaceChildren(...table.turns.toReversed().flatMap((turn) => [
    made("h3", "", turn.heading), made("ul", "", ...items(turn.lines)),
  ]));
  $("topics").replaceChildren(...table.help.flatMap((topic, at) => [
    ...(topic.section === table.help[at - 1]?.section ? [] : [made("h2", "", topic.section)]),
    made("p", "", made("b", "", topic.title + words.colon), topic.text),
  ]));
  $("showHelp").disabled = $("showLinks").disabled = false;
  $("resign").disabled = !isPlaying(table);
  having($("replay"), { hidden: !table.result, href: `${path}/replay${address()}` });
  for (const id of ["play", "back", "undo"]) $(id).hidden = !isPlaying(table);
}

function drawChoosing({ prompt, help }) {
  const { left, next, chosen } = offer;
  const prompts = [...new Set([...next.values()].map((one) => one.prompt))];
  const topic = left.length && left.every((choice) => choice.topic === left[0].topic) ? help[left[0].topic] : null;
  const buttons = [...next.values()].filter((one) => BUTTON_KINDS.includes(one.kind));
  const hints = picked.length || buttons.length === next.size ? [] : prompts;
  $("prompt").textContent = chosen?.label ?? (picked.length ? prompts.join(words.comma) : prompt);
  $("buttons").replaceChildren(...buttons.map((one) => button(one.label, (event) => pick(one.element, event))));
  const warning = chosen && !chosen.can_undo && made("b", "", words.final);
  $("preview").replaceChildren(...items(chosen ? [warning, ...chosen.preview, chosen.reveals && words.more] : hints));
  $("rule").textContent = topic && !chosen ? topic.title + words.colon + topic.text : "";
  $("play").disabled = !chosen;
  $("back").disabled = !picked.length;
  $("undo").disabled = !screen.can_undo;
  $("status").scrollTop = 0;
}

// What the others have done since this player last moved.
function drawNews({ seat, players, notices, latest, result }) {
  const undone = screen.undoer !== null && screen.undoer !== seat && words.undone(players[screen.undoer].name);
  const since = seat === null ? latest : latest.slice(latest.findLastIndex((turn) => turn.seat === seat) + 1);
  $("notices").textContent = [seat === null && words.watching, undone, ...notices].filter(Boolean).join(words.dot);
  $("news").replaceChildren(...items(picked.length || result ? [] : since.map((turn) => turn.lines.join(words.comma))));
}

function drawOverdue() {
  const { table } = screen;
  const hasRivals = table.players.some((one, seat) => seat !== table.seat && !one.left && !screen.bots.includes(seat));
  const warning = hasRivals && table.choices.length && Date.now() > deadline - 60000 ? words.hurry : "";
  if ($("hurry").textContent !== warning) $("hurry").textContent = warning;
  const seats = isPlaying(table) && Date.now() > deadline ? table.to_act.filter((seat) => seat !== table.seat) : [];
  if ($("overdue").dataset.seats === `${seats}`) return;
  $("overdue").dataset.seats = seats;
  $("overdue").replaceChildren(...seats.map((seat) => {
    const { name } = table.players[seat];
    return button(words.timeOut(name), () => ask(words.timeOutAsks(name), words.timeOut(name), () => send("time-out", { seat })));
  }));
}

// A link is text to copy, and nothing to follow, since following one takes that seat.
function showLinks() {
  const keys = (remembered()[key].keys ?? []).map((other, seat) => [screen.table.players[seat].name, other]);
  const own = screen.table.seat === null ? [] : [[screen.table.players[screen.table.seat].name + words.you, key]];
  const links = [...keys.filter(([, other]) => other && other !== key), [words.spectators, screen.spectator], ...own];
  $("addresses").replaceChildren(...links.map(([name, other]) => {
    const field = having(made("input", ""), { value: linkTo(other), readOnly: true, ariaLabel: name });
    const copy = button(words.copy, () => {
      field.select();
      document.execCommand("copy"); // the newer way needs HTTPS
      copy.textContent = words.copied;
    });
    return made("div", "line", made("b", "", name), field, copy);
  }));
  $("links").showModal();
}

// The game goes on behind this dialog, as it would not behind `confirm`.
function ask(question, yes, then) {
  [$("question").textContent, $("yes").textContent] = [question, yes];
  having($("ask"), { returnValue: "", onclose: () => $("ask").returnValue === "yes" && then() }).showModal();
}

// Talking to the server.

function show(answer) {
  if (!answer || answer.revision <= screen?.revision) return; // nothing new, or an answer that came late
  const [earlier, wasChoosing] = [screen, busy || document.activeElement.closest("#table, #controls")];
  screen = answer;
  deadline = Date.now() + 1000 * (answer.seconds_left ?? Infinity);
  // Another player's answer does not take away the picks that this one has made.
  if (answer.sent !== earlier?.sent || !startingWith(picked).length) picked = [];
  draw();
  if (answer.table.result) scrollTo(0, 0);
  else if (wasChoosing || (answer.table.choices.length && !earlier?.table.choices.length)) goToNext();
  if (!earlier) arrive(answer.table);
}

function arrive({ seat, players }) {
  const mustInvite = remembered()[key]?.must_invite;
  const title = players.map((one, at) => one.name + (at === seat ? words.you : "")).join(words.comma);
  remember(key, { title, must_invite: false });
  if (mustInvite) showLinks();
}

async function refresh() {
  try {
    show(await call("GET", path, screen ? { after: screen.revision } : {}));
    drawOverdue();
    if ($("message").dataset.isOff) $("message").textContent = $("message").dataset.isOff = "";
  } catch (error) {
    $("message").textContent = error.reason ? words.missing + error.reason : words.offline;
    $("message").dataset.isOff = "yes";
  }
}

// One request at a time. If one fails it may still have arrived, so the server is always asked what happened.
async function send(command, parameters = {}, body) {
  if (busy) return;
  document.body.ariaBusy = busy = true;
  $("message").textContent = "";
  const error = await call("POST", `${path}/${command}`, parameters, body).then(() => null, (error) => error);
  await refresh();
  if (error) $("message").textContent ||= error.reason ?? words.failed;
  document.body.ariaBusy = busy = false;
}

let lastUndo = -Infinity;
$("undo").onclick = ({ timeStamp }) => {
  const isRepeat = timeStamp - lastUndo < 500; // the second half of a double click
  lastUndo = timeStamp;
  if (!isRepeat) send("undo", { sent: screen.sent });
};
$("play").onclick = () => send("play", { sent: screen.sent }, offer.chosen.action);
$("back").onclick = () => choose(picked.slice(0, -1));
$("resign").onclick = () => {
  const isLast = screen.table.players.filter((one) => !one.left).length === 2;
  ask(isLast ? words.resignEnds : words.resignLeaves, words.resign, () => send("resign"));
};
$("newGame").onclick = () => {
  const leave = () => location.assign(address());
  if (screen && !screen.table.result) ask(words.newGameAsks, words.newGame, leave);
  else leave();
};
$("showHelp").onclick = () => $("help").showModal();
$("showLinks").onclick = showLinks;
$("log").ariaLabel = words.log;
phone.onchange = () => screen && (draw(), picked.length && goToNext());

while (true) {
  await refresh();
  document.body.ariaBusy = busy;
  await new Promise((resolve) => setTimeout(resolve, 1000));
}
