// Draws the charts that chart.go describes. A site is its section's data, words and language.

const gap = -1;

// build makes an element. Strings among its children become text, never markup.
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}
const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) => build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const dayNumber = date => Date.parse(date) / 864e5;
const dateOf = day => new Date(day * 864e5).toISOString().slice(0, 10);

// periodsOf gives each value's first and last day. No period holds the day of the landing.
function periodsOf(chart) {
  const start = dayNumber(chart.start), landing = dayNumber(chart.landing);
  return chart.values.map((_, i) => {
    let first = start + i * chart.step;
    if (start <= landing && landing <= first) first++;
    return {first, last: first + chart.step - 1};
  });
}

// levelsOf gives the bottom and the top of the chart. A count starts at zero, and a rate
// spans at least 20 points unless it is always small, so that noise is not blown up into a cliff.
function levelsOf(chart) {
  const {low, high} = chart.forecast ?? {};
  const values = [...chart.values, ...chart.untouched ?? [], low, high].filter(v => v >= 0);
  const least = Math.min(...values), most = Math.max(...values, 1);
  if (chart.count || most < 10) {
    const unit = 2 * 10 ** Math.floor(Math.log10(most / 2));
    return [0, unit * Math.ceil(most / unit)];
  }
  const bottom = Math.min(10 * Math.floor(Math.max(least - 1, 0) / 10), 80);
  return [bottom, Math.max(10 * Math.ceil(most / 10), bottom + 20)];
}

// A Plot is one chart. Its marks are the changes to show on it: a day, a class and a text.
class Plot {
  constructor(site, chart, marks) {
    Object.assign(this, {site, chart, periods: periodsOf(chart)});
    this.first = this.periods[0].first;
    this.last = Math.max(this.periods.at(-1).last, dayNumber(chart.landing) || 0, dayNumber(chart.forecast?.through) || 0);
    this.marks = marks.filter(mark => this.first <= mark.day && mark.day <= this.last);
    [this.bottom, this.top] = levelsOf(chart);
    const {words} = site;
    this.lines = [
      {class: "edited", name: chart.landing ? words.edited : words.page, values: chart.values, wholes: chart.wholes},
      {class: "untouched", name: chart.count ? words.scaled : words.untouched, values: chart.untouched},
    ].filter(line => line.values);
  }

  // x and y are in percent of the chart, so that it stretches to any width and its labels keep their size.
  x(day) { return 100 * (day + 0.5 - this.first) / (this.last + 1 - this.first); }
  y(value) { return 100 * (this.top - value) / (this.top - this.bottom); }
  middle(i) { return this.x((this.periods[i].first + this.periods[i].last) / 2); }
  format(value) { return value.toLocaleString(this.site.language, {maximumFractionDigits: this.chart.count && value >= 10 ? 0 : 1}) + (this.chart.count ? "" : "%"); }

  // elements returns the caption, the chart, and the line that reads out its values.
  elements() {
    this.cursor = svg("line", {class: "cursor", y2: "100%", visibility: "hidden"});
    this.readout = html("p", {class: "readout"}, this.site.words.hint);
    this.picture = svg("svg", {class: "chart", role: "slider", tabindex: 0, "aria-label": this.chart.title, "aria-valuemin": 0, "aria-valuemax": this.periods.length - 1},
      svg("rect", {class: "ground", width: "100%", height: "100%"}), this.grid(), this.forecast(), this.markLines(),
      svg("svg", {viewBox: "0 0 100 100", preserveAspectRatio: "none"}, this.lines.toReversed().map(line => this.path(line))), this.cursor);
    this.select(this.periods.length - 1);
    this.listen();
    return [html("figcaption", {}, html("b", {}, this.chart.title), this.legend()), this.picture, this.readout];
  }

  // legend names only what is drawn.
  legend() {
    const kinds = [...this.chart.forecast ? ["actual", "forecast"] : [], ...new Set(this.marks.map(mark => mark.class))];
    return [...this.lines, ...kinds.map(kind => ({class: kind, name: this.site.words[kind]}))].map(key => html("span", {class: `key is-${key.class}`}, key.name));
  }

  grid() {
    const ends = [[this.first, "first", 0], [this.periods.at(-1).last, "last", 100]];
    return [
      ...[this.bottom, (this.bottom + this.top) / 2, this.top].flatMap(level => {
        const y = `${this.y(level)}%`;
        return [svg("line", {x2: "100%", y1: y, y2: y}), svg("text", {class: "level", y}, this.format(level))];
      }),
      ...ends.map(([day, name, x]) => svg("text", {class: name, x: `${x}%`, y: "100%"}, dateOf(day))),
    ];
  }

  forecast() {
    const f = this.chart.forecast;
    if (!f) return [];
    const from = this.x(dayNumber(this.chart.landing)), to = this.x(dayNumber(f.through) + 0.5);
    const level = (name, value) => svg("line", {class: `is-${name}`, x1: `${from}%`, x2: `${to}%`, y1: `${this.y(value)}%`, y2: `${this.y(value)}%`});
    return [
      svg("rect", {class: "is-forecast", x: `${from}%`, width: `${to - from}%`, y: `${this.y(f.high)}%`, height: `${this.y(f.low) - this.y(f.high)}%`}),
      level("forecast", f.value), level("actual", f.actual),
    ];
  }

  markLines() {
    return this.marks.map(mark => svg("line", {class: `is-${mark.class}`, x1: `${this.x(mark.day)}%`, x2: `${this.x(mark.day)}%`, y1: -6, y2: "100%"}));
  }

  // path draws each value at its period's middle. One that follows a gap starts with a dot, in case no line follows.
  path({values, class: name}) {
    const d = values.map((value, i) => {
      const point = `${this.middle(i).toFixed(2)} ${this.y(value).toFixed(2)}`;
      return value === gap ? "" : (values[i - 1] ?? gap) === gap ? `M${point}h0` : `L${point}`;
    });
    return svg("path", {class: `is-${name}`, d: d.join("")});
  }

  // describe puts one period into words.
  describe(i) {
    const {site, chart: {forecast: f, landing}} = this, {words} = site, {first, last} = this.periods[i];
    const parts = this.lines.map(({name, values, wholes}) => {
      const whole = wholes ? ` ${words.of} ${wholes[i].toLocaleString(site.language)}` : "";
      return `${name}: ${values[i] === gap ? words.noData : this.format(values[i]) + whole}`;
    });
    if (f && first > dayNumber(landing)) parts.push(`${words.forecast}: ${this.format(f.value)} (${this.format(f.low)} – ${this.format(f.high)})`);
    const marks = this.marks.filter(mark => mark.text && first <= mark.day && mark.day <= last).map(mark => `${words[mark.class]}: ${mark.text}`);
    return [`${dateOf(first)} – ${dateOf(last)}`, ...parts, ...marks.slice(0, 3)].join(" · ");
  }

  select(i) {
    this.selected = Math.min(Math.max(i, 0), this.periods.length - 1);
    build(this.picture, {"aria-valuenow": this.selected, "aria-valuetext": this.describe(this.selected)}, []);
  }

  show(i) {
    this.select(i);
    const x = `${this.middle(this.selected)}%`;
    build(this.cursor, {x1: x, x2: x, visibility: "visible"}, []);
    this.readout.textContent = this.picture.getAttribute("aria-valuetext");
  }

  listen() {
    const point = event => {
      const box = this.picture.getBoundingClientRect(), x = 100 * (event.clientX - box.left) / box.width;
      const distances = this.periods.map((_, i) => Math.abs(this.middle(i) - x));
      this.show(distances.indexOf(Math.min(...distances)));
    };
    this.picture.addEventListener("pointerdown", point);
    this.picture.addEventListener("pointermove", point);
    this.picture.addEventListener("focus", () => this.show(this.selected));
    this.picture.addEventListener("keydown", event => {
      const to = {ArrowLeft: this.selected - 1, ArrowRight: this.selected + 1, Home: 0, End: Infinity}[event.key];
      if (to === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      this.show(to);
    });
  }
}
