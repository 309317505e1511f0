// Shows one page's own history, as history.go describes it.

function showHistory(site, panel, page) {
  panel.hidden = !page;
  if (!page) return panel.replaceChildren();
  const {words} = site, changes = page.changes ?? [];
  const marks = changes.map(c => ({day: dayNumber(c.day), class: c.edit ? "edit" : "change", text: site.commits[c.commit].subject}));
  const figures = (page.charts ?? []).map(chart => html("figure", {}, new Plot(site, chart, marks).elements()));
  panel.replaceChildren(html("div", {},
    html("h4", {}, html("code", {}, page.path), " ", page.url && html("a", {href: page.url}, words.live)),
    figures.length ? figures : html("p", {class: "quiet"}, words.noTraffic),
    changes.length > 0 && html("details", {class: "more"},
      html("summary", {}, `${words.changes} (${changes.length})`), changes.toReversed().map(c => describeChange(site, c)))));
}

function describeChange(site, change) {
  const {subject, url} = site.commits[change.commit], hash = html("code", {}, change.commit);
  return html("p", {},
    html("span", {class: "quiet"}, change.day), " ", url ? html("a", {href: url}, hash) : hash, " ",
    change.edit ? html("a", {href: `#edit-${change.edit}`}, subject || site.words.edit) : subject);
}
