// The data that page.py writes, and its decoded form.

interface EncodedArray {
  elementSize: 1 | 2 | 4 | 8;
  data: string;
}

interface ColumnHeader {
  name: string;
  description: string;
  isVisible: boolean;
}

type EncodedColumn = ColumnHeader &
  (
    | { type: "number"; dictionary?: EncodedArray; codes?: EncodedArray }
    | { type: "text"; text: string; codes: EncodedArray }
    | {
        type: "items" | "patterns";
        negatedName: string | null;
        codes: EncodedArray;
        lengths: EncodedArray;
        patternCounts?: EncodedArray;
        patternLengths?: EncodedArray;
      }
  );

type NumberArray = Uint8Array | Uint16Array | Uint32Array | Float64Array;

/** NULL is NaN. */
interface NumberColumn extends ColumnHeader {
  type: "number";
  values: Float64Array;
}

interface TextColumn extends ColumnHeader {
  type: "text";
  dictionary: (string | null)[];
  codes: NumberArray;
}

/** The items of a row are the `codes` from its offset up to the next row's. */
interface ItemColumn extends ColumnHeader {
  type: "items" | "patterns";
  negatedName: string | null;
  codes: NumberArray;
  offsets: Uint32Array;
  /** For a list of patterns: each row's offset in `lengths`, which has one entry per pattern. */
  patterns?: { offsets: Uint32Array; lengths: NumberArray };
}

type Column = NumberColumn | TextColumn | ItemColumn;

/** See charts/lattice.py. */
interface Diagram {
  members: string[];
  letters: string;
  base_count: number;
  pattern_mask: number;
  counts: number[];
  states: number[];
}

interface NodeLayout {
  masks: number[];
  labels: string[];
  x: number[];
  y: number[];
  edge_x: (number | null)[];
  edge_y: (number | null)[];
}

interface ModelMetrics {
  baseRate: number;
  falseAlarmRates: number[];
  recalls: number[];
  precisions: number[];
}

interface ReportData {
  kind: string;
  task: string;
  hasRules: boolean;
  isSequential: boolean;
  isGrouped: boolean;
  transactionCount: number;
  threshold: { bound: "min" | "max"; value: number; is_relative: boolean } | null;
  targetClasses: string[] | null;
  model: { metrics: ModelMetrics | null } | null;
  fileName: string;
  rowCount: number;
  itemNames: string[];
  hasIntegerItems: boolean;
  columns: EncodedColumn[];
  lattice?: {
    stateNames: Record<number, string>;
    nodeLayouts: Record<string, NodeLayout>;
    diagrams: Record<number, Diagram>;
  };
}

interface Axis {
  title: string;
  /** "count" is logarithmic, and includes 0. */
  scale: "linear" | "log" | "count";
  min: number;
  max: number;
  format: (value: number) => string;
}

interface ChartContext {
  container: HTMLElement;
  /** The indexes of the rows that pass the filter. */
  rows: Uint32Array;
  selectRow: (row: number) => void;
  addItemFilter: (label: string) => void;
}

interface Chart {
  id: string;
  title: string;
  caption: string;
  draw: (context: ChartContext) => void;
}
