// Drawing a description: the pool, each player's board, and the final breakdown.

import { $, having, made, words } from "./common.js";

export const phone = matchMedia("(max-width: 30rem)");

function styled(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
  return element;
}

const coloured = (element, { colour, ink }) => styled(element, { background: colour, color: ink });
const face = (look, kind = "") => coloured(made("span", `face ${kind}`, made("b", "", look.symbol), look.label), look);

function side(cell, partner) {
  const [right, down] = [partner.column - cell.column, partner.row - cell.row];
  const [x, y] = phone.matches ? [down, right] : [right, down];
  return x ? (x > 0 ? "right" : "left") : y > 0 ? "down" : "up";
}

// `offer` says what can be picked and what has been, and `pick` is called with each element that is.
export function drawTable(table, offer, pick) {
  const others = table.latest.filter((turn) => turn.seat === null || turn.seat !== table.seat);
  const changers = new Map(others.flatMap((turn) => turn.changed.map((element) => [element, table.players[turn.seat]])));

  function thing({ element, label }, kind, ...children) {
    const [isLive, isPicked] = [offer.steps.has(element), offer.picked.has(element)];
    const state = offer.next.has(element) ? "next" : isPicked ? "picked" : "";
    const node = made(isLive ? "button" : "div", `thing ${kind} ${state}`, ...children);
    having(node, { ariaLabel: label, title: label }).dataset.pick = element;
    having(node, isLive ? { ariaPressed: isPicked, onclick: (event) => pick(element, event) } : { role: "img" });
    if (changers.has(element)) node.append(styled(made("span", "changed"), { "--by": changers.get(element)?.colour ?? "#000" }));
    return node;
  }

  function tile(open) {
    const owner = open.marker && table.players[open.marker.seat];
    const marker = owner && styled(made("span", "marker", [...owner.name][0]), { background: owner.colour });
    return thing(open, "tile", ...open.halves.map((half) => face(half)), marker);
  }

  const tiles = (open) => made("div", "row tiles", ...open.map(tile));
  const token = (one, kind = "") => thing(one, `token ${kind}`, face(one.face));
  const tokens = (word, some, kind) => (some.length ? [word, ...some.map((one) => token(one, kind))] : []);

  function board({ width, height, cells }) {
    const at = (node, column, row) => styled(node, { "--column": column + 2, "--row": row + 2 });
    const nodes = cells.flatMap((cell) => {
      const { half, piece, column, row } = cell;
      const partner = half && cells.find((other) => other.cell === half.partner);
      const coming = offer.picked.get(cell.element)?.half;
      const layers = [
        coloured(made("span", "face", half ? "" : cell.value), cell.terrain),
        half && face(half, `half ${side(cell, partner)} ${half.is_abandoned ? "abandoned" : ""}`),
        piece && face(piece, "piece"),
        coming ? face(coming, "half coming") : null,
      ];
      return [
        row === 0 ? at(made("span", "small", cell.cell[0]), column, -1) : null,
        column === 0 ? at(made("span", "small", row + 1), -1, row) : null,
        at(thing(cell, cell.token ? "cell under" : "cell", ...layers), column, row),
        cell.token && !coming ? at(token(cell.token), column, row) : null,
      ];
    });
    return styled(made("div", "board", ...nodes), { "--width": width, "--height": height });
  }

  function legend({ cells }) {
    const terrains = new Map(cells.map(({ terrain }) => [terrain.name, terrain]));
    return made("p", "row small legend", ...[...terrains.values()].map((one) => coloured(made("span", "", one.label), one)));
  }

  function player(one, seat) {
    const name = one.name + (seat === table.seat ? words.you : "");
    return made("section", one.left ? "gone" : "",
      styled(made("h2", "", thing({ element: one.element, label: name }, "", name)), { color: one.colour }),
      made("p", "", [`${words.score} ${one.score}`, ...one.facts].join(words.comma)),
      tiles(one.hand),
      board(one.board),
      legend(one.board),
      made("div", "row", ...tokens(words.held, one.held), ...tokens(words.used, one.used, "used")),
    );
  }

  const seats = table.players.map(player);
  const pool = made("h2", "", thing(table.pool, "", [table.pool.label, ...table.pool.facts].join(words.comma)));
  $("pool").replaceChildren(pool, tiles(table.pool.tiles));
  $("players").replaceChildren(...seats.splice(table.seat ?? 0), ...seats); // one's own board comes first
  const ranked = table.result ? table.players.toSorted((a, b) => a.place - b.place) : [];
  $("result").replaceChildren(...ranked.map((one) => breakdown(one, table.result.winners.length ? words.place(one.place) : "")));
}

function breakdown(one, place) {
  const row = (className, ...cells) => made("tr", className, ...cells.map((cell) => made("td", "", cell)));
  return made("div", "",
    styled(made("h2", "", place + one.name + words.colon + one.score), { color: one.colour }),
    made("table", "",
      row("small", "", words.food, words.shelter),
      ...one.points.map((part) => row("", part.label, part.food, part.shelter)),
      row("total", words.total, one.food, one.shelter),
    ),
    made("p", "", one.score_parts.map((part) => part.label + words.colon + part.value).join(words.comma)),
  );
}
