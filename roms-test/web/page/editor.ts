// The source of the chosen mods, one file at a time, with the assembler's complaints underlined.

import { insertTab } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import type { Mark, OriginalFile, Project } from "../engine/mdspiral_web.js";
import { byId, element } from "./dom.js";
import { m68k } from "./highlighting.js";

export class Editor {
  private readonly view = new EditorView({ parent: byId("editor") });
  /** Each file keeps its cursor and its undo history while another is shown. */
  private readonly states = new Map<string, EditorState>();
  private readonly tabs = new Map<string, HTMLButtonElement>();
  private marks: Mark[] = [];
  private file?: OriginalFile;

  constructor(
    private readonly project: Project,
    private readonly onChange: () => void,
  ) {
    // As an edit, so that it can be undone.
    byId("revert").onclick = () => this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: this.file?.text } });
  }

  show(files: OriginalFile[], marks: Mark[]): void {
    this.marks = marks;
    byId("source").hidden = files.length === 0;
    const added = files.find(({ name }) => !this.tabs.get(name)?.isConnected);
    if (added || files.length !== byId("files").childElementCount) {
      byId("files").replaceChildren(...files.map((file) => this.tab(file)));
    }
    const shown = added ?? files.find(({ name }) => name === this.file?.name) ?? files[0];
    if (shown) this.open(shown);
  }

  private tab(file: OriginalFile): HTMLButtonElement {
    const tab = element("button", { type: "button", onclick: () => this.open(file) }, file.name);
    this.tabs.set(file.name, tab);
    return tab;
  }

  private open(file: OriginalFile): void {
    if (file.name !== this.file?.name) {
      if (this.file) this.states.set(this.file.name, this.view.state);
      this.file = file;
      this.view.setState(this.states.get(file.name) ?? this.newState(file));
    }
    for (const [name, tab] of this.tabs) {
      tab.ariaPressed = String(name === file.name);
      tab.classList.toggle("faulty", this.marks.some((mark) => mark.file === name && mark.is_error));
    }
    byId<HTMLButtonElement>("revert").disabled = !(file.name in this.project.sources);
    const marks = this.marks.filter((mark) => mark.file === file.name);
    this.view.dispatch(setDiagnostics(this.view.state, marks.map((mark) => this.diagnostic(mark))));
  }

  private newState({ name, text }: OriginalFile): EditorState {
    const keep = EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      this.project.sources[name] = state.doc.toString();
      if (this.project.sources[name] === text) delete this.project.sources[name];
      this.onChange();
    });
    return EditorState.create({
      doc: this.project.sources[name] ?? text,
      extensions: [
        basicSetup,
        keymap.of([{ key: "Tab", run: insertTab }]),
        EditorState.tabSize.of(8),
        EditorView.contentAttributes.of({ "aria-label": `Source of ${name}` }),
        m68k,
        syntaxHighlighting(classHighlighter),
        lintGutter(),
        keep,
      ],
    });
  }

  private diagnostic({ line, columns, message, is_error }: Mark): Diagnostic {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    const at = (column: number): number => Math.min(from + column, to);
    return { from: at(columns[0]), to: at(columns[1]), message, severity: is_error ? "error" : "warning" };
  }
}
