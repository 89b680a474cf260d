// What the import routes send. See ksql/importer and server/imports.

export interface Fix {
  option: string;
  /** Empty if the user has to supply it. */
  value: string;
  means: string;
}

export interface Fault {
  line?: number;
  row?: number;
  column?: string;
  cause: string;
  fixes?: Fix[];
}

export interface Refusal {
  faults?: Fault[] | null;
  badRows?: number;
}

export interface FileColumn {
  name: string;
  /** As it is written in SQL, or empty. */
  into: string;
  time: boolean;
}

export interface TargetColumn {
  name: string;
  type: string;
  key: boolean;
}

export interface Cell {
  text: string | null;
  kind?: string;
  fault?: string;
}

export interface Preview extends Refusal {
  json: boolean;
  separator: string;
  columns: FileColumn[] | null;
  shown: { line: number; cells: Cell[] | null }[] | null;
  rows: number;
  whole: boolean;
  into: TargetColumn[] | null;
  timestamp: string;
  create: string;
  oneByOne: string;
  notes: string[] | null;
}

export interface Previewed {
  preview: Preview;
  /** Names a real cluster, on which a write needs a yes, or is empty. */
  cluster: string;
}

export interface Progress {
  phase: "uploading" | "reading" | "checking" | "writing";
  rows: number;
  share: number;
}

export interface Reply extends Refusal {
  /** 0 if the workbench did not answer. */
  status: number;
  message: string;
  source?: string;
  created?: boolean;
  written?: number;
  unsure?: number;
  nextLine?: number;
  notes?: string[];
}
