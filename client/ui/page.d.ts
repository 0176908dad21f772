// The types that the page's modules share, and as much of its two libraries as they use.

/** Its content is in base64. */
interface DataFile {
  name: string;
  content: string;
}

/** What a param's field holds. */
interface Entry {
  text: string;
  sweep?: boolean;
  file?: DataFile;
}

type Settings = Record<string, string | boolean>;

interface Draft {
  name: string;
  pi: boolean;
  model: string;
  params: Record<string, Entry>;
  settings: Settings;
}

interface Theme {
  paper: string;
  ink: string;
  faint: string;
  rule: string;
  colours: Record<string, string>;
}

declare class Chart {
  static defaults: { font: { family: string } };
  constructor(canvas: HTMLCanvasElement, configuration: object);
  ctx: CanvasRenderingContext2D;
  width: number;
  height: number;
  data: { datasets: object[] };
  options: object;
  update(): void;
  destroy(): void;
}

declare function CodeMirror(holder: HTMLElement, options: object): CodeMirror.Editor;

declare namespace CodeMirror {
  function defineSimpleMode(name: string, states: object): void;

  interface Position {
    line: number;
    ch: number;
  }

  interface Editor {
    getValue(): string;
    setValue(text: string): void;
    getLine(line: number): string;
    lastLine(): number;
    on(event: "changes", listener: () => void): void;
    markText(from: Position, to: Position, options: { className: string }): { clear(): void };
    setBookmark(at: Position, options: { widget: HTMLElement }): { clear(): void };
    addLineClass(line: number, where: "background", name: string): object;
    removeLineClass(line: object, where: "background", name: string): void;
    setCursor(at: Position): void;
    focus(): void;
    refresh(): void;
  }
}
