// The start screen.

import { $, address, call, having, language, made, remember, remembered, words } from "./common.js";

const input = (properties) => having(made("input", ""), properties);

const seats = words.names.map((value, seat) => {
  const name = input({ value, required: true, maxLength: 20, ariaLabel: `${words.name} ${seat + 1}` });
  const bot = input({ type: "checkbox" });
  return { name, bot, row: made("div", "row", name, made("label", "row", bot, words.bot)) };
});
const seated = () => seats.slice(0, $("count").value);
$("count").onchange = () => $("seats").replaceChildren(...seated().map(({ row }) => row));
$("count").onchange();

function optionField(option) {
  const field = option.choices.length ? made("select", "", ...option.choices.map((choice) => new Option(choice)))
    : option.type === "boolean" ? input({ type: "checkbox", checked: option.default })
    : input({ type: option.type === "integer" ? "number" : "text", min: option.minimum ?? "", max: option.maximum ?? "" });
  having(field, { name: option.name, value: option.default });
  const value = () => ({ boolean: field.checked, integer: Number(field.value), string: field.value })[option.type];
  return { option, value, row: made("label", "line", field, made("span", "", option.description || option.name)) };
}

// The first plugin is the game itself, and is always in.
function pluginField(plugin, at) {
  const box = input({ type: "checkbox", name: plugin.name, checked: at === 0, disabled: at === 0 || plugin.error });
  const options = plugin.options.map(optionField);
  const list = made("div", "options", ...options.map(({ row }) => row));
  box.onchange = () => (list.hidden = !box.checked);
  box.onchange();
  const text = made("span", "", made("b", "", plugin.name + words.colon), plugin.error ?? plugin.description);
  return { plugin, box, options, rows: [made("label", "line", box, text), list] };
}

let plugins = [];

async function begin() {
  const chosen = plugins.filter(({ box }) => box.checked);
  const changed = chosen.flatMap(({ options }) => options).filter(({ option, value }) => value() !== option.default);
  const { seats: keys, spectator } = await call("POST", "games", {}, {
    players: seated().map(({ name, bot }) => ({ name: name.value, is_bot: bot.checked })),
    plugins: chosen.slice(1).map(({ plugin }) => plugin.name),
    options: Object.fromEntries(changed.map(({ option, value }) => [option.name, value()])),
    minutes: $("minutes").value ? Number($("minutes").value) : null,
  });
  const game = keys.find(Boolean) ?? spectator;
  remember(game, { keys, must_invite: keys.filter(Boolean).length > 1 });
  location.assign(address({ game }));
}

$("start").onsubmit = async (event) => {
  event.preventDefault();
  $("begin").disabled = true;
  await begin().catch((error) => ($("refusal").textContent = error.reason ?? words.offline));
  $("begin").disabled = false;
};

const earlier = Object.entries(remembered()).sort(([, a], [, b]) => b.opened - a.opened);
$("earlier").hidden = !earlier.length;
$("games").replaceChildren(...earlier.map(([game, { title, opened }]) => {
  const date = new Date(opened).toLocaleString(language);
  return made("li", "row", having(made("a", "", title ?? words.title), { href: address({ game }) }), made("span", "small", date));
}));

while (!plugins.length) {
  try {
    plugins = (await call("GET", "plugins")).map(pluginField);
    $("refusal").textContent = "";
  } catch {
    $("refusal").textContent = words.offline;
    await new Promise((resolve) => setTimeout(resolve, 1500));
  }
}
$("plugins").replaceChildren(...plugins.flatMap(({ rows }) => rows));
