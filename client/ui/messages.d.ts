// messages.proto, as JSON, for the page's type checker.

interface About {
  where: string;
  samplers: string[];
  examples: Record<string, string>;
}
interface Upload extends DataFile {
  param: string;
  matrix: boolean;
  part: string;
}
interface Preview {
  account: string;
  doubt: string;
  rows: Row[];
}
interface Form {
  id: string;
  pi: boolean;
  model: string;
  flags: { name: string; value: string }[];
  uploads: Upload[];
}

interface Update {
  notice: string;
  view?: View;
  last: boolean;
  exports?: Exports;
  failure?: { message: string; in_model: boolean };
}

interface Row {
  cells: string[];
}

interface View {
  status: string;
  progress: number;
  tables: { rows: Row[] }[];
  notes: Row[];
  warnings: string[];
  charts: Plot[];
}

/** The message Chart. Chart.js has that name here. */
interface Plot {
  title: string;
  x: Axis;
  y: Axis;
  marks: Mark[];
  square: boolean;
}
interface Axis {
  title: string;
  low: number;
  high: number;
  logarithmic: boolean;
  names: string[];
}

interface Mark {
  kind: "line" | "dots" | "band" | "errorBars" | "bars" | "note";
  colour: string;
  width: number;
  dashed: boolean;
  label: string;
  points: Point[];
  upper: Point[];
}

/** A number that is not finite comes as a string. */
interface Point {
  x: number | string;
  y: number | string;
}

interface Exports {
  csv: string;
  command: string;
  python: string;
  caveats: string[];
}
