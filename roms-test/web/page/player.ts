// Runs the game at the console's own rate, whatever the monitor's, and works the buttons below it.

import type { Playground, Status } from "../engine/mdspiral_web.js";
import { byId, setText, showMessage } from "./dom.js";
import { isForOthers, Pad } from "./pad.js";
import { drawPlot } from "./plot.js";
import { drawScreen } from "./screen.js";
import { Speaker } from "./speaker.js";

/** After a hitch the game loses time rather than racing to make it up. */
const MAX_OWED_FRAMES = 4;
/** So long may the game run unseen before the page gets its turn. */
const HURRY_MS = 60;
const SHORTCUTS: Record<string, string> = { KeyR: "restart", Comma: "back", KeyP: "pause", Period: "step" };
const CAPTIONS = {
  seeking: "Catching up…",
  playing: "",
  replaying: "Replaying: any button takes over",
  waiting: "Any button plays on",
  paused: "Paused",
  stopped: "Stopped: rewind, restart or mend the mod",
};

const screen = byId("screen");
const timeline = byId<HTMLInputElement>("timeline");
const script = byId<HTMLInputElement>("script");

export class Player {
  /** At the end of a replay the game waits for a button, so that the two paths can be studied. */
  private mode: "playing" | "waiting" | "paused" = "playing";
  private readonly pad = new Pad(screen);
  private readonly speaker: Speaker;
  private status: Status;
  private owedFrames = 0;
  private lastMs = 0;
  private needsDrawing = true;

  constructor(public playground: Playground) {
    this.speaker = new Speaker(playground.info().sample_rate_hz);
    this.status = playground.status();
    byId("restart").onclick = () => this.restart("");
    byId("back").onclick = () => this.seek(this.status.time - 1);
    byId("step").onclick = () => this.step();
    byId("pause").onclick = () => (this.mode = this.mode === "playing" ? "paused" : "playing");
    byId("mute").onclick = () => (byId("mute").ariaPressed = String((this.speaker.isMuted = !this.speaker.isMuted)));
    timeline.oninput = () => this.seek(timeline.valueAsNumber);
    addEventListener("resize", () => (this.needsDrawing = true));
    addEventListener("keydown", (event) => isForOthers(event) || byId(SHORTCUTS[event.code] ?? "")?.click());
    requestAnimationFrame((nowMs) => this.animate(nowMs));
  }

  /** Plays a pad script from the start. */
  restart(text: string): void {
    this.playground.restart(text);
    this.resume();
  }

  /** To be called when the playground has a new game to show. */
  resume(): void {
    this.mode = "playing";
    this.needsDrawing = true;
  }

  private seek(time: number): void {
    this.playground.seek(Math.max(1, time));
    this.mode = "paused";
    this.needsDrawing = true;
  }

  private step(): void {
    this.mode = "paused";
    this.playFrame();
  }

  private playFrame(): Int16Array {
    const [wasReplaying, buttons] = [this.status.is_replaying, this.pad.read()];
    const sound = this.playground.play_frame(buttons);
    this.pad.forgetTaps();
    this.status = this.playground.status();
    this.needsDrawing = true;
    if (wasReplaying && !this.status.is_replaying && !buttons && this.mode === "playing") this.mode = "waiting";
    return sound;
  }

  private animate(nowMs: number): void {
    requestAnimationFrame((nextMs) => this.animate(nextMs));
    const elapsedFrames = ((nowMs - this.lastMs) / 1000) * this.status.frames_per_second;
    this.lastMs = nowMs;
    const deadlineMs = performance.now() + HURRY_MS;
    while (!this.playground.hurry(16)) {
      if (performance.now() > deadlineMs) return this.showState("seeking");
    }
    if (this.needsDrawing) this.status = this.playground.status();

    if (this.mode === "waiting" && this.pad.read()) this.mode = "playing";
    if (this.mode === "paused") this.pad.forgetTaps();
    this.owedFrames = this.mode === "playing" ? Math.min(this.owedFrames + elapsedFrames, MAX_OWED_FRAMES) : 0;
    for (; this.owedFrames >= 1 && this.mode === "playing" && !this.status.has_stopped; this.owedFrames--) {
      this.speaker.play(this.playFrame());
    }
    if (this.needsDrawing) this.draw();
    const isReplaying = this.mode === "playing" && this.status.is_replaying;
    this.showState(this.status.has_stopped ? "stopped" : isReplaying ? "replaying" : this.mode);
  }

  private draw(): void {
    const { playground, status } = this;
    this.needsDrawing = false;
    drawScreen(playground, status);
    drawPlot(playground, status);
    timeline.max = String(Math.max(status.length, status.time));
    timeline.valueAsNumber = status.time;
    setText(byId("time"), `${status.clock} ${status.time}`);
    showMessage("trouble", status.trouble);
    // Spelling out a long script on every frame would cost more than the frame.
    const isDue = this.mode !== "playing" || status.time % 15 === 0;
    if (isDue && document.activeElement !== script) script.value = playground.script();
  }

  private showState(state: keyof typeof CAPTIONS): void {
    if (screen.dataset.state === state) return;
    screen.dataset.state = state;
    setText(byId("state"), CAPTIONS[state]);
    byId("pause").ariaPressed = String(this.mode !== "playing");
    this.needsDrawing = true;
  }
}
