// Filters each site's edits, and follows the page's address:
// #edit-ID opens an edit, and #site=1&skill=NAME sets the fields of that site's filter.

// searchTerms lets a whole URL stand for a page, and a whole hash for the short one that is shown.
function searchTerms(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean).map(term =>
    /^[0-9a-f]{11,}$/.test(term) ? term.slice(0, 7) : term.replace(/^https?:\/\/[^/]+(.*?)(\/|\.html)?([?#].*)?$/, "$1"));
}

class EditList {
  #texts = new Map();

  constructor(form) {
    const section = form.closest(".site"), find = selector => section.querySelector(selector);
    Object.assign(this, {form, section, notice: find(".filtered"), panel: find(".history"), heading: find(".edits")});
    this.site = {...JSON.parse(find("script").textContent), words: form.dataset, language: section.lang};
    this.pages = new Map(this.site.pages?.map(page => [page.path, page]));
    this.rows = [...section.querySelectorAll(".edit")];
    this.folds = [...section.querySelectorAll(".fold")];
    for (const path of this.pages.keys()) form.elements.page.add(new Option(path, path));
    form.hidden = false;
    form.addEventListener("submit", event => event.preventDefault());
    form.addEventListener("input", () => this.change());
    this.notice.querySelector("button").addEventListener("click", () => {
      form.reset();
      this.change();
      form.elements.q.focus();
    });
    section.addEventListener("toggle", ({target}) => target.matches(".edit[open]") && this.complete(target), true);
  }

  // fields returns those of the filter that are set.
  fields() { return [...this.form.elements].filter(field => field.value); }

  // change keeps the address in step with the filter, so that it can be shared.
  change() {
    this.apply();
    history.replaceState(null, "", `#${new URLSearchParams([["site", this.form.dataset.site], ...this.fields().map(f => [f.name, f.value])])}`);
  }

  set(values) {
    for (const field of this.form.elements) field.value = values.get(field.name) ?? "";
    this.apply();
  }

  // text is what a search looks in: a row's ID, subjects, skill, pages, commits and pull request.
  text(row) {
    if (!this.#texts.has(row)) {
      const parts = [...row.querySelectorAll(".who b, i, table code, dl code")].map(part => part.textContent);
      this.#texts.set(row, [row.id.slice("edit-".length), row.dataset.skill, ...parts].join("\n").toLowerCase());
    }
    return this.#texts.get(row);
  }

  apply() {
    const {q, verdict, skill, page, metric, since, until} = Object.fromEntries(new FormData(this.form));
    const terms = searchTerms(q), onPage = new Set(this.pages.get(page)?.edits.map(id => `edit-${id}`));
    const matches = row => (!verdict || row.classList.contains(verdict)) && (!skill || row.dataset.skill === skill) &&
      (!metric || row.dataset.metric === metric) && (!page || onPage.has(row.id)) &&
      (!since || row.dataset.day >= since) && (!until || row.dataset.day.slice(0, until.length) <= until) && terms.every(term => this.text(row).includes(term));
    for (const row of this.rows) row.hidden = !matches(row);

    const fields = this.fields(), shown = this.rows.filter(row => !row.hidden);
    for (const fold of this.folds) {
      fold.hidden = !shown.some(row => row.parentNode === fold);
      fold.open = fields.length > 0;
    }
    const settings = fields.map(f => `${f.labels[0].firstChild.textContent}: ${f.selectedOptions?.[0].text ?? f.value}`);
    this.notice.hidden = fields.length === 0;
    this.notice.firstChild.textContent = `${this.site.words.shown.replace("{shown}", shown.length.toLocaleString(this.site.language))} ${settings.join(" · ")}`;
    if (page !== this.page) showHistory(this.site, this.panel, this.pages.get(this.page = page));
  }

  // open brings an edit into view. A filter that hides it is cleared.
  open(row) {
    if (row.hidden) this.set(new Map());
    row.closest(".fold")?.setAttribute("open", "");
    row.open = true;
    this.complete(row);
    row.querySelector("summary").focus({preventScroll: true});
    row.scrollIntoView();
  }

  // complete draws an edit's chart and adds its buttons, when it is first opened.
  complete(row) {
    if (row.querySelector("button")) return;
    const chart = this.site.charts[row.id.slice("edit-".length)];
    if (chart) row.querySelector("figure").prepend(...new Plot(this.site, chart, [{day: dayNumber(chart.landing), class: "edit"}]).elements());
    const link = row.querySelector(".permalink"), command = row.querySelector("kbd");
    link.after(" ", this.copyButton(link.href));
    command.after(" ", this.copyButton(command.textContent));
  }

  copyButton(text) {
    const {copy, copied} = this.site.words, button = html("button", {type: "button", "aria-live": "polite"}, copy);
    button.hidden = !navigator.clipboard; // as on a page served over plain HTTP
    button.addEventListener("click", () => navigator.clipboard.writeText(text).then(() => button.textContent = copied));
    button.addEventListener("blur", () => button.textContent = copy);
    return button;
  }
}

const lists = [...document.querySelectorAll("form")].map(form => new EditList(form));

function followAddress() {
  const address = location.hash.slice(1), values = new URLSearchParams(address), missing = document.getElementById("missing");
  const isEdit = address.startsWith("edit-"), row = isEdit && document.getElementById(address);
  missing.hidden = !isEdit || Boolean(row);
  if (!missing.hidden) missing.scrollIntoView();
  for (const list of lists) {
    if (row && list.section.contains(row)) list.open(row);
    if (values.get("site") === list.form.dataset.site) {
      list.set(values);
      list.heading.focus({preventScroll: true});
      list.heading.scrollIntoView();
    }
  }
}

followAddress();
addEventListener("hashchange", followAddress);
// A link to the present address changes nothing, but the reader may have scrolled away or closed its edit.
addEventListener("click", event => event.target.closest("a")?.href === location.href && followAddress());
