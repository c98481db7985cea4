// Another implementation, of placing alone. Hold it against the library with:
//   sapiens-rules diff --against "node placements.js"
// It speaks only for a turn that starts with living tiles and no token, and otherwise answers {},
// so it needs --partial.
const readline = require("node:readline");

const name = (x, y) => String.fromCharCode(97 + x) + (y + 1);
const around = (x, y) => [[x + 1, y], [x, y + 1], [x - 1, y], [x, y - 1]];
const halves = (tile) => tile.split("!")[0].split("/");

function covered(placements) {
  return new Map(placements.flatMap((text) => {
    const [tile, ...cells] = text.split(" ");
    return cells.map((cell, at) => [cell, halves(tile)[at]]);
  }));
}

function placements(me) {
  const rows = me.board.trim().split("\n").map((line) => line.trim().split(/\s+/));
  const living = covered(me.tiles), abandoned = covered(me.abandoned);
  const touched = (x, y, cells) => around(x, y).map((at) => cells.get(name(...at))).filter(Boolean);

  function fits(half, x, y) {
    const ground = rows[y]?.[x]?.[0], cell = name(x, y);
    return ["P", "F", "C"].includes(ground) // P1
      && !living.has(cell) && !abandoned.has(cell) && !me.pieces[cell] // P2
      && !(half === "picking" && ground === "P") // P3
      && touched(x, y, abandoned).length === 0 // P4
      && (me.unclaimed[cell] ?? half) === half // P5
      && touched(x, y, living).every((other) => other === half); // P6
  }

  const found = [];
  for (const tile of new Set(me.hand)) {
    const [first, second] = halves(tile);
    rows.forEach((row, y) => row.forEach((_, x) => {
      for (const [a, b] of around(x, y)) {
        const connected = touched(x, y, living).length + touched(a, b, living).length > 0; // P7
        if (fits(first, x, y) && fits(second, a, b) && connected) {
          found.push(`place ${tile} ${name(x, y)} ${name(a, b)}`);
        }
      }
    }));
  }
  return found;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const { position, moves } = JSON.parse(line);
  const me = position.players[position.turn];
  const legal = moves.length === 0 && me.held.length === 0 ? placements(me) : [];
  console.log(JSON.stringify(legal.length ? { legal } : {}));
});
