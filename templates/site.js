// The pages that keep their address: the polls' age today, and sorting and filtering all polls.
// The pages are whole without this.
(() => {
  const ROWS_AT_A_TIME = 100;
  const language = document.documentElement.lang;

  // A page may be read long after it was made.
  for (const age of document.querySelectorAll(".age")) {
    const days = Math.round((new Date().setHours(0, 0, 0, 0) - new Date(`${age.querySelector("time").dateTime}T00:00`)) / 864e5);
    if (days < 0) continue;
    age.querySelector("span").textContent = new Intl.RelativeTimeFormat(language, { numeric: "auto" }).format(-days, "day");
    age.classList.toggle("stale", days > age.dataset.staleAfter);
  }

  const form = document.querySelector("form.filters");
  if (!form) return;
  const words = JSON.parse(form.dataset.words);
  const [number, decimal] = [0, 1].map((minimumFractionDigits) => new Intl.NumberFormat(language, { minimumFractionDigits, maximumFractionDigits: 3 }).format);
  const byName = new Intl.Collator(language).compare;
  const [body, more, pager] = [".polls tbody", "button.more", ".pager"].map((s) => document.querySelector(s));
  const headings = [...document.querySelectorAll(".polls th[data-key]")];

  function element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // Every row is fetched only once a reader wants it. Its fields are those of lasting/polls.py.
  let loading;
  const allPolls = () =>
    (loading ??= new Promise((resolve) => {
      window.reporterPolls = ({ texts, rows }) =>
        resolve(rows.map(([sample, figures, ...numbers]) => {
          const [firm, page, end, fieldwork, about, status, reason, link] = numbers.map((n) => texts[n]);
          return { firm, page, end, fieldwork, sample, about, status, reason, link, figures };
        }));
      const script = element("script", { src: "rows.js", onerror: () => (loading = undefined) });
      document.head.append(script);
    }));

  // A figure's key is its group's number and its place there. Place 0 says whether it was used.
  function value(poll, key) {
    const [group, place] = key.split(".");
    return place ? poll.figures[group]?.[place] : poll[key] || undefined;
  }

  // The same cells as in poll-table.html.
  function cell(poll, heading) {
    const { key, group } = heading.dataset;
    const small = (text) => (text ? [" ", element("small", {}, text)] : []);
    if (key === "firm") {
      const name = poll.firm ? element("a", { href: `../${poll.page}` }, poll.firm) : "–";
      return element("th", { scope: "row" }, name, ...small(poll.about));
    }
    if (key === "end") return element("td", { className: "when" }, poll.fieldwork);
    if (key === "status") {
      const link = poll.link ? [" · ", element("a", { href: poll.link }, words.link)] : [];
      return element("td", { className: "text status" }, words.statuses[poll.status], ...link, ...small(poll.reason));
    }
    const figure = value(poll, key);
    if (figure === undefined) return element("td");
    const [used, ...shares] = poll.figures[key.split(".")[0]] ?? [];
    const write = shares.some((share) => share % 1) ? decimal : number;
    const made = element("td", {}, figure === null ? "–" : write(figure));
    made.dataset.label = heading.textContent;
    if (group && key.endsWith(".1")) made.dataset.group = group;
    made.classList.toggle("unused", used === 0);
    return made;
  }

  let chosen = [];
  function showMore() {
    const next = chosen.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME);
    body.append(...next.map((poll) => element("tr", {}, ...headings.map((each) => cell(poll, each)))));
    more.hidden = body.rows.length === chosen.length;
  }

  async function update() {
    const polls = await allPolls();
    const wanted = Object.fromEntries([...new FormData(form)].filter(([, text]) => text));
    const [key, way] = wanted.sort.split(" ");
    const sign = way === "up" ? 1 : -1;
    chosen = polls.filter((poll) =>
      (!wanted.firm || poll.firm === wanted.firm) &&
      (!wanted.status || poll.status === wanted.status) &&
      (!wanted.question || wanted.question in poll.figures) &&
      (!wanted.from || poll.end >= wanted.from) &&
      (!wanted.to || (poll.end && poll.end <= wanted.to)));
    // Polls without the figure come last, whichever way the rest run.
    chosen.sort((one, other) => {
      const [a, b] = [value(one, key), value(other, key)];
      if (a == null || b == null) return (a == null) - (b == null);
      return sign * (typeof a === "string" ? byName(a, b) : a - b);
    });
    for (const heading of headings) {
      heading.ariaSort = heading.dataset.key !== key ? null : sign > 0 ? "ascending" : "descending";
    }
    form.querySelector("output").value = `${words.found} ${number(chosen.length)}`;
    if (pager) pager.hidden = true;
    body.replaceChildren();
    showMore();
    history.replaceState(null, "", `?${new URLSearchParams(wanted)}`);
  }

  const sort = form.elements.sort;
  for (const heading of headings) {
    const { key, group } = heading.dataset;
    const name = [group, heading.textContent].filter(Boolean).join(", ");
    const ways = key === "firm" || key === "status" ? ["up", "down"] : ["down", "up"];
    sort.append(...ways.map((way) => new Option(`${name} (${words[way]})`, `${key} ${way}`)));
    function onclick() {
      sort.value = `${key} ${ways[Number(sort.value === `${key} ${ways[0]}`)]}`;
      update();
    }
    heading.replaceChildren(element("button", { type: "button", onclick }, heading.textContent));
  }

  // The address holds the choices, so that they can be shared.
  const asked = [...new URLSearchParams(location.search)].filter(([name]) => form.elements.namedItem(name));
  for (const [name, text] of asked) form.elements[name].value = text;
  if (!asked.some(([name]) => name === "sort") || !sort.value) sort.value = "end down";
  form.addEventListener("change", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", showMore);
  form.hidden = false;
  if (asked.length) update();
})();
