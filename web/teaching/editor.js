// CodeMirror, set up for Python. This module is downloaded when an editor first comes into view.
import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python, pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** Offers the inputs after `f.` and `v.`. @type {import("@codemirror/autocomplete").CompletionSource} */
function completeInputs(context) {
  const typed = context.matchBefore(/\b[fv]\.\w*/);
  const inputs = BUILD.teaching.inputs[typed?.text[0] ?? ""];
  if (!typed) return null;
  const options = Object.entries(inputs).map(([label, detail]) => ({ label, detail }));
  return { from: typed.from + 2, options, validFor: /^\w*$/ };
}

export class Editor {
  #view;
  #extensions;
  #isReplacing = false;

  /**
   * @param {HTMLElement} parent
   * @param {string} text
   * @param {(text: string) => void} onEdit
   * @param {string} label Its accessible name.
   */
  constructor(parent, text, onEdit, label = "Shader code") {
    this.#extensions = [
      python(),
      pythonLanguage.data.of({ autocomplete: completeInputs }),
      syntaxHighlighting(classHighlighter),
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      autocompletion({ icons: false }),
      history(),
      lintGutter(),
      lineNumbers(),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      // Wrapped, so that no part of a link's code can hide off to the right.
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged && !this.#isReplacing) onEdit(state.doc.toString());
      }),
    ];
    this.#view = new EditorView({ parent });
    this.reset(text);
  }

  /** Show another text, which Undo can take back. @param {string} text */
  replace(text) {
    this.#isReplacing = true;
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert: text } });
    this.#isReplacing = false;
  }

  /** Show another text and forget the earlier ones. @param {string} text */
  reset(text) {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
  }

  focusAtEnd() {
    this.#view.dispatch({
      selection: { anchor: this.#view.state.doc.length },
      scrollIntoView: true,
    });
    this.#view.focus();
  }

  /** @param {import("./code-pane.js").Remark[]} remarks */
  mark(remarks) {
    const { state } = this.#view;
    const diagnostics = remarks.flatMap(({ line, message, severity }) => {
      if (!line) return [];
      const { from, to, text } = state.doc.line(Math.min(line, state.doc.lines));
      return { from: Math.min(from + text.search(/\S|$/), to), to, message, severity };
    });
    this.#view.dispatch(setDiagnostics(state, diagnostics));
  }
}
