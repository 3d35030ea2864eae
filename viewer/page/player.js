// The player: which run and which step is shown, and the buttons and keys that change them.
import { byId, entry, html, ranges } from "./dom.js";
import { locate, tell } from "./faults.js";
import { showListing } from "./listing.js";
import { isCut } from "./model.js";
import { Network } from "./network.js";
import { framesOf } from "./source.js";
import { stepOf } from "./steps.js";

/** @typedef {import("./model.js").Model} Model @typedef {import("./model.js").Step} Step */

const playingPause = 450;

/** One sentence for a step. @param {Step} step */
function sentenceOf({ pass, event, region, touched, fold }) {
  if (fold) return `${fold}.`;
  const tile = pass.tickets.get(event.block);
  const warp = pass.launch.block.reduce((a, b) => a * b) > 32 ? `, warp ${event.warp},` : "";
  if (region?.role === "ticket") return `Block ${event.block} takes a ticket: tile ${tile}.`;
  const who = `${tile === undefined ? `Block ${event.block}` : `Tile ${tile}`}${warp}`;
  if (event.kind === "barrier") return `${who} comes to a barrier.`;
  if (!region) return `${who} commits a fault here.`;
  const values = [...new Set(touched.flat())];
  const cells = `${region.name}[${ranges(values.map((value) => value.index))}]`;
  const space = region.shared ? "shared" : "global";
  const texts = values.slice(0, 8).map((value) => value.text).join(", ") + (values.length > 8 ? ", ..." : "");
  if (event.kind === "load") return `${who} reads ${cells} from ${space} memory: ${texts}`;
  const verb = event.kind === "atomic" ? "atomically updates" : "writes";
  const combine = values.findLast((value) => value.sources.size > 1);
  const operands = [...(combine?.sources ?? [])].map((from) => from.text);
  const example = combine ? ` (${combine.text} from ${operands.join(" and ")})` : "";
  return `${who} ${verb} ${cells} in ${space} memory: ${texts}${example}`;
}

/** @param {Model} model */
function endOf(model) {
  const { run } = model;
  const cut = isCut(model) ? "The recording is cut short here." : "The end.";
  const rows = run.result.trimEnd().split("\n");
  const result = rows.join(run.result.includes("\t") ? "; " : " ").replaceAll("\t", " ");
  return run.tier ? `${cut} Result: ${result}` : cut;
}

export class Player {
  /** @param {Model[]} models
   * @param {(model: Model, position: number, frames: SourceLine[]) => void} onMove */
  constructor(models, onMove) {
    this.models = models;
    this.onMove = onMove;
    this.model = models[0];
    this.position = 0;
    /** @type {Map<Model, Network>} */
    this.networks = new Map();
    /** @type {(SourceLine | undefined)[]} */
    this.faultLines = [];
    /** @type {ReturnType<typeof setInterval> | undefined} */
    this.timer = undefined;
    this.slider = /** @type {HTMLInputElement} */ (byId("slider"));
    this.tabs = models.map((model, i) => {
      const tab = html("button", { title: `Key ${i + 1}` }, model.run.name);
      tab.addEventListener("click", () => this.choose(model));
      return tab;
    });
    byId("runs").append(...this.tabs);
    byId("runs").hidden = models.length === 1;
    this.listen();
  }

  get network() {
    return entry(this.networks, this.model, () => new Network(this.model));
  }

  /** One past the last step, where the result is shown. */
  get end() {
    return this.model.steps.length + 1;
  }

  listen() {
    /** @type {[button: string, key: string, action: () => void][]} */
    const actions = [
      ["first", "Home", () => this.goTo(0)],
      ["back", "ArrowLeft", () => this.goTo(this.position - 1)],
      ["play", " ", () => this.toggle()],
      ["step", "ArrowRight", () => this.goTo(this.position + 1)],
      ["last", "End", () => this.goTo(this.end)],
    ];
    for (const [id, , action] of actions) byId(id).addEventListener("click", action);
    this.slider.addEventListener("input", () => this.goTo(this.slider.valueAsNumber));
    document.addEventListener("keydown", (press) => {
      const pressesButton = press.key === " " && press.target instanceof HTMLButtonElement;
      if (press.altKey || press.ctrlKey || press.metaKey || pressesButton) return;
      const model = /^\d$/.test(press.key) && this.models[Number(press.key) - 1];
      const action = model ? () => this.choose(model) : actions.find(([, key]) => key === press.key)?.[2];
      if (!action) return;
      press.preventDefault();
      action();
    });
  }

  /** Opens a run at its start, its first fault, or the result that a lab found wrong. @param {Model} model */
  choose(model) {
    this.model = model;
    this.tabs.forEach((tab, i) => tab.setAttribute("aria-pressed", `${this.models[i] === model}`));
    this.slider.max = `${this.end}`;
    this.faultLines = [];
    byId("faults").replaceChildren();
    this.goTo(0);
    const faults = model.run.findings.filter((finding) => finding.severity === "fault");
    const verdict = model.run.tier ? "" : byId("result").textContent;
    if (faults.length > 0) {
      this.openFault(faults, 0);
    } else if (verdict) {
      byId("faults").append(html("pre", {}, verdict));
      this.goTo(this.end);
    }
  }

  /** @param {Finding[]} faults @param {number} which */
  openFault(faults, which) {
    const fault = faults[which];
    const sightings = locate(this.model, fault);
    byId("faults").replaceChildren(...tell(fault, sightings, (position) => this.goTo(position)));
    if (faults.length > 1) {
      const next = html("button", {}, `Next fault (this is ${which + 1} of ${faults.length})`);
      next.addEventListener("click", () => this.openFault(faults, (which + 1) % faults.length));
      byId("faults").append(next);
    }
    this.faultLines = fault.steps.map(({ file, line }) => (file && line ? { file, line } : undefined));
    this.goTo(Math.max(0, ...sightings.map((each) => each?.position ?? 0)) || this.end);
    this.network.pin(sightings.map((each) => each?.value));
  }

  toggle() {
    if (this.timer !== undefined) return this.pause();
    if (this.position === this.end) this.show(0);
    byId("play").textContent = "Pause";
    this.timer = setInterval(() => {
      this.show(this.position + 1);
      if (this.position === this.end) this.pause();
    }, playingPause);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = undefined;
    byId("play").textContent = "Play";
  }

  /** @param {number} position */
  goTo(position) {
    this.pause();
    this.show(Math.max(0, Math.min(position, this.end)));
  }

  /** @param {number} position */
  show(position) {
    const { steps, run } = this.model;
    this.position = position;
    this.slider.value = `${position}`;
    byId("position").textContent = `${position} / ${this.end}`;
    this.network.show(position);

    const step = steps[position - 1];
    const nearest = step ?? steps.at(position === 0 ? 0 : -1);
    const isLost = !step && this.faultLines.some(Boolean);
    const frames = nearest && !isLost ? framesOf(nearest.pass.launch, nearest.event) : [];
    showListing(frames, this.faultLines);
    const start = `A real trace from the emulator${run.flags && ` (${run.flags})`}. Press Play, or the arrow keys.`;
    const name = step && !step.fold && run.tier ? stepOf(frames) : "";
    byId("story").replaceChildren(html("b", {}, name && `${name}. `),
      step ? sentenceOf(step) : position === 0 ? start : endOf(this.model));
    this.onMove(this.model, position, step ? frames : []);
  }
}
