// What the start screen and the game share. Text always goes into the page as text, and never as markup.

import * as languages from "./words.js";

const query = new URLSearchParams(location.search);
const wanted = query.get("language") ?? navigator.language.split("-")[0];
export const language = wanted in languages ? wanted : "en";
export const words = languages[language];

// The key is in the address, so a reload or Back finds the same game. A link leaves the language to its reader.
export const key = query.get("game");
export const linkTo = (game) => new URL(`?${new URLSearchParams({ game })}`, location).href;
export const address = (more = {}) => `?${new URLSearchParams({ language, ...more })}`;

export const $ = (id) => document.getElementById(id);
export const having = Object.assign;

export function made(tag, className, ...children) {
  const element = having(document.createElement(tag), { className });
  element.append(...children.filter((child) => child !== null));
  return element;
}

// An error has a `reason` only if the server has refused the request.
export async function call(method, path, parameters, body) {
  const response = await fetch(path + address(parameters), {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(path === "games" ? 60000 : 5000),
  });
  const answer = await response.json();
  if (response.ok) return answer;
  throw having(new Error(), { reason: Array.isArray(answer.detail) ? answer.detail[0].msg : answer.detail });
}

// The games that this browser has opened, by their keys.
export const remembered = () => JSON.parse(localStorage.getItem("games") ?? "{}");

export function remember(game, facts) {
  const games = remembered();
  games[game] = { opened: Date.now(), ...games[game], ...facts };
  localStorage.setItem("games", JSON.stringify(games));
}
