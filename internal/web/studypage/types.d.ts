// The JSON of session.Screen.

interface Display {
  text?: string;
  picture?: string;
  facts?: string[];
  table?: (string[] | null)[];
  board?: string;
  fruit?: string[];
  runs?: number[];
  question?: string;
  options?: string[];
}

interface Balance {
  left: string;
  right: string;
  lighter: string;
}

interface Frame {
  text: string;
  fails?: boolean;
  board?: string;
  marked?: number[];
  made?: string[];
}

interface Walk {
  title: string;
  right: boolean;
  frames: Frame[] | null;
}

interface StudyScreen {
  kind: "consent" | "page" | "question" | "feedback" | "debrief" | "withdrawn";
  title: string;
  text?: string;
  picture?: string;
  help?: string;
  link?: string;
  practice?: boolean;
  preview?: boolean;
  step: number;
  steps: number;
  number?: number;
  items?: number;
  elapsed: number;
  limit: number;
  item?: Display;
  about?: Display;
  given?: string;
  weighings: number;
  balance?: Balance;
  right?: string[];
  robot?: number;
  explanation?: string;
  walks?: Walk[];
}

/** The controls with which an item is answered. */
interface Control {
  nodes: Node[];
  /** The answer so far, or null while there is none that may be sent. */
  answer(): string | null;
  /** Handles a key that was pressed outside any text field. */
  key?(key: string): void;
}
