const run = JSON.parse(document.getElementById("run").textContent);
const SEVERITIES = ["error", "warning", "note"];

// Characters that would hide or reorder the text around them are spelled out.
const visible = (text) =>
  String(text).replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

// Every string reaches the page through here, as a text node. An empty child is left out.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child instanceof Node ? child : visible(child));
  }
  return node;
}

const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const commas = new Intl.NumberFormat("en", { maximumFractionDigits: 1 }).format;
const counted = (count, noun) => `${commas(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const largest = (items, value) => items.reduce((most, item) => Math.max(most, value(item)), 0);
const faint = (...children) => el("span", { class: "faint" }, children);
const code = (text) => text && el("code", {}, text);
const badge = ({ tone, text }) => el("span", { class: `badge ${tone}` }, text);
const card = (title, ...children) => el("section", { class: "card" }, el("h2", {}, title), children);
const link = (query, ...children) => el("a", { href: "#" + new URLSearchParams(query) }, children);
const keyOf = (item) => item.op + "\n" + item.source;
const operatorLink = (item) => link({ view: "operators", op: item.op, source: item.source }, item.op);

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) (groups.get(key(item)) ?? groups.set(key(item), []).get(key(item))).push(item);
  return groups;
}

// Never rounds some to none, or most to all.
function percent(part, whole) {
  const share = Math.floor((100 * part) / whole);
  return !whole ? "–" : part && !share ? "<1%" : share + "%";
}

const meter = (part, whole) =>
  [percent(part, whole), el("span", { class: "meter" }, el("i", { style: `width:${whole && (100 * part) / whole}%` }))];

const facts = (pairs) =>
  el("dl", {}, pairs.filter(([, value]) => value).map(([label, value]) => [el("dt", {}, label), el("dd", {}, value)]));

// Draws a page of items at a time, which keeps a large run quick. Returns the button for the next page.
function paged(parent, items, draw, size = 50) {
  let shown = 0;
  const button = el("button", { class: "more", onclick: showMore });
  function showMore() {
    parent.append(...items.slice(shown, (shown += size)).map(draw));
    button.hidden = shown >= items.length;
    button.textContent = button.hidden ? "" : `Show more (${commas(items.length - shown)} left)`;
  }
  showMore();
  return button;
}

// A column is [title, cell, is it a number].
function table(columns, items, size) {
  const align = (column) => ({ class: column[2] ? "number" : false });
  const body = el("tbody");
  const row = (item) => el("tr", {}, columns.map((column) => el("td", align(column), column[1](item))));
  const head = el("thead", {}, el("tr", {}, columns.map((column) => el("th", align(column), column[0]))));
  return [el("table", {}, head, body), paged(body, items, row, size)];
}

// The body is built when it is first opened.
function foldout(attributes, summary, body, open = false) {
  const node = el("details", attributes, el("summary", {}, summary));
  const build = () => node.children.length === 1 && fill(node, {}, [body()]);
  node.ontoggle = build;
  if ((node.open = open)) build();
  return node;
}

function copyable(text) {
  const block = el("pre", {}, text);
  function copy(event) {
    getSelection().selectAllChildren(block);
    navigator.clipboard?.writeText(text).then(() => (event.target.textContent = "Copied"));
  }
  return el("div", { class: "copyable" }, block, el("button", { onclick: copy }, "Copy"));
}

// A search box and a menu for each of `menus`, over the results that `draw` makes of the chosen items.
// The choices are kept in the address, so a filtered view can be linked to.
function filtered(query, items, noun, textOf, menus, draw) {
  const results = el("div");
  const count = el("span", { class: "faint", role: "status" });
  const texts = [];
  function update() {
    const words = (query.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    const choices = Object.entries(menus).filter(([name]) => query.get(name));
    const chosen = items.filter((item, index) =>
      choices.every(([name, value]) => value(item) === query.get(name)) &&
      words.every((word) => (texts[index] ??= textOf(item).toLowerCase()).includes(word)));
    count.textContent = `${commas(chosen.length)} of ${counted(items.length, noun)}`;
    results.replaceChildren(el("div", {}, chosen.length ? draw(chosen) : faint(`No ${noun} matches.`)));
  }
  const setter = (name) => (event) => {
    query.set(name, event.target.value);
    history.replaceState(null, "", "#" + query);
    update();
  };
  const menu = ([name, value]) =>
    el("select", { name, "aria-label": name, onchange: setter(name) },
      el("option", { value: "" }, `Any ${name}`),
      [...new Set(items.map(value))].sort().map((choice) => el("option", { selected: choice === query.get(name) }, choice)));
  const search = el("input",
    { type: "search", placeholder: "Search", "aria-label": "Search", value: query.get("q") ?? "", oninput: setter("q") });
  update();
  return [el("div", { class: "filters" }, search, Object.entries(menus).map(menu), count), results];
}
