// Puts the page together. "#run=2&step=40" opens it at that step of its second run.
import { drawColumns, lightColumns } from "./columns.js";
import { byId, html } from "./dom.js";
import { showFigure } from "./figures.js";
import { Timeline } from "./lookback.js";
import { isCut, modelOf } from "./model.js";
import { Player } from "./player.js";
import { page } from "./source.js";

/** @param {string} id */
function leaveOut(id) {
  byId(id).hidden = true;
  document.querySelector(`nav a[href="#${id}"]`)?.remove();
}

/** @param {Run[]} runs */
function countersTable(runs) {
  return html("table", {},
    html("tr", {}, html("th"), ...runs.map((run) => html("th", { scope: "col" }, run.name))),
    ...runs[0].counters.map(([name], i) =>
      html("tr", {}, html("th", { scope: "row" }, name.replaceAll("_", " ")),
        ...runs.map((run) => html("td", {}, run.counters[i][1].toLocaleString("en"))))));
}

/** @param {Player} player */
function openAtAddress(player) {
  const asked = new URLSearchParams(location.hash.slice(1));
  player.choose(player.models[Number(asked.get("run")) - 1] ?? player.models[0]);
  if (Number(asked.get("step")) > 0) player.goTo(Math.floor(Number(asked.get("step"))));
}

function start() {
  const models = page.runs.map(modelOf);
  const timelines = models.map((model) => new Timeline(model)).filter((each) => each.contacts.length > 0);
  byId("timelines").append(...timelines.map((timeline) => timeline.element));
  if (timelines.length === 0) ["lookback", "status-key"].forEach(leaveOut);
  const rows = models.flatMap(({ passes }) => passes.flatMap((pass) => pass.rows));
  if (!rows.some(({ values }) => values[0].text.includes("|"))) leaveOut("struct-key");
  if (page.columns.length > 0) {
    drawColumns();
    byId("counters").append(countersTable(page.runs));
  } else {
    leaveOut("read");
    leaveOut("counters");
    byId("input").parentElement?.remove();
    if (byId("result").textContent === "") leaveOut("data");
  }
  const cut = models.filter(isCut).map((model) => model.run);
  if (cut.length > 0) {
    byId("notes").append(html("li", {}, `Too long to draw in full: ${cut.map((run) => run.name).join("; ")}. ` +
      `The player has the start of the trace${cut[0].tier ? "" : ", and the steps before a fault"}.`));
  }
  openAtAddress(new Player(models, (model, position, frames) => {
    showFigure(model, position);
    lightColumns(frames);
    for (const timeline of timelines) timeline.follow(model, position);
  }));
}

start();
