// Joins the parts of the page to the one Playground.

import loadEngine, { Playground, type Project } from "../engine/mdspiral_web.js";
import engineUrl from "../engine/mdspiral_web_bg.wasm";
import { byId, download, reportErrors, setText, showMessage } from "./dom.js";
import { Editor } from "./editor.js";
import { ModList } from "./mods.js";
import { Player } from "./player.js";
import { isFromLink, linkTo, storedProject, storeProject } from "./storage.js";

const TYPING_PAUSE_MS = 350;
const ARENA_JUMP = "1-62:Right 63-72:A 76-110:A";

function readProject(): Project {
  try {
    return Playground.read_project(storedProject());
  } catch (cause) {
    const what = isFromLink ? "this link" : "the project that this browser has kept";
    showMessage("problem", `error: ${what} cannot be read: ${cause instanceof Error ? cause.message : cause}`);
    return Playground.read_project();
  }
}

class Page {
  private readonly project = readProject();
  private readonly player = new Player(Playground.arena());
  private readonly mods = new ModList(this.project, () => this.change(0));
  private readonly editor = new Editor(this.project, () => this.change(TYPING_PAUSE_MS));
  private timer?: ReturnType<typeof setTimeout>;

  constructor() {
    byId("from-link").hidden = !isFromLink;
    addEventListener("hashchange", () => location.reload());
    byId("problem").querySelector("button")!.onclick = () => showMessage("problem", null);
    byId("stale").onclick = () => byId("link-error").querySelector("pre")!.focus();
    this.listenForRoms();
    this.listenToGame();
    this.listenForSaving();
    this.showRom();
  }

  private listenForRoms(): void {
    const chooser = byId<HTMLInputElement>("rom-file");
    const open = (file: File | undefined): Promise<void> =>
      reportErrors(async () => file && this.replace(Playground.open(file.name, new Uint8Array(await file.arrayBuffer()))));
    byId("open-rom").onclick = () => chooser.click();
    byId("show-arena").onclick = () => this.replace(Playground.arena());
    chooser.onchange = () => open(chooser.files?.[0]).then(() => (chooser.value = ""));
    // On the way down, or the editor would take a ROM for text.
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      const follow = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        document.body.classList.toggle("dropping", type === "dragover");
        if (type === "drop") void open(event.dataTransfer.files[0]);
      };
      addEventListener(type, follow, { capture: true });
    }
  }

  private listenToGame(): void {
    const [start, script] = [byId<HTMLSelectElement>("start"), byId<HTMLInputElement>("script")];
    const play = (text: string): Promise<void> =>
      reportErrors(() => {
        this.player.restart(text);
        showMessage("problem", null);
        byId("screen").focus();
      });
    start.onchange = () => {
      this.project.start = start.value;
      this.change(0);
    };
    script.onkeydown = (event) => void (event.key === "Enter" && play(script.value));
    byId("example").onclick = () => play(ARENA_JUMP);
    // After the mouse has worked a button or a slider, the arrow keys are for the game again.
    addEventListener("click", (event) => {
      const isDone = (event.target as Element).closest(".transport button, [type=range], [type=checkbox]");
      if (isDone && event.detail > 0) byId("screen").focus({ preventScroll: true });
    });
  }

  private listenForSaving(): void {
    const save = (id: string, ending: string, make: (from: Playground) => Uint8Array, remark: string): void => {
      byId(id).onclick = () =>
        reportErrors(() => {
          const name = this.player.playground.info().name.replace(/\.[^.]*$/, "") + ending;
          download(name, make(this.player.playground));
          const isStale = !byId("link-error").hidden;
          setText(byId("kept"), `Saved ${name}${isStale ? ", from the last build without errors" : ""}. ${remark}`);
        });
    };
    save("save-rom", "-patched.bin", (it) => it.rom(), "It runs in any emulator.");
    save("save-patch", ".bps", (it) => it.patch(), "It holds none of the game, so it can be shared.");
    save("save-scenario", "-test.zip", (it) => it.scenario(), "Unpack it, beside your ROM if you opened one, and run: mdspiral test play.toml");
    byId("copy-link").onclick = () =>
      reportErrors(async () => {
        await navigator.clipboard.writeText(linkTo(this.project));
        setText(byId("kept"), "Copied. The link carries the mods, their settings and your edits, never the ROM.");
      });
  }

  private replace(playground: Playground): void {
    this.player.playground.free();
    this.player.playground = playground;
    showMessage("problem", null);
    this.showRom();
  }

  private showRom(): void {
    const { name, description, notes, starts, is_arena } = this.player.playground.info();
    setText(byId("rom-name"), name);
    setText(byId("rom-description"), [description, ...notes].join("; "));
    byId("show-arena").hidden = is_arena;
    byId("example").hidden = !is_arena;
    byId("start").replaceChildren(...starts.map((it) => new Option(it, it, false, it === this.project.start)));
    this.apply();
    byId("screen").focus({ preventScroll: true });
  }

  private change(delayMs: number): void {
    void reportErrors(() => storeProject(this.project));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => reportErrors(() => this.apply()), delayMs);
  }

  private apply(): void {
    const { mods, files, marks, error, warnings } = this.player.playground.apply(this.project);
    this.mods.show(mods);
    this.editor.show(files, marks);
    showMessage("link-error", error && `error: ${error}`);
    byId("stale").hidden = !error;
    showMessage("link-warnings", warnings.map((warning) => `warning: ${warning}`).join("\n"));
    this.player.resume();
  }
}

await reportErrors(async () => {
  await loadEngine({ module_or_path: new URL(engineUrl, import.meta.url) });
  void new Page();
});
