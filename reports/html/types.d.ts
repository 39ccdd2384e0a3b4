// The data that reports/formats/html.cpp, results_json.cpp and detail.cpp write into the page.
interface Cause { id: string; sentence: string; breadth?: string; curve?: { distance: number; factor: number }[] }
interface PackedImage {
  width: number; height: number; stride: number; origin: number[]; bits: number[]; index: boolean;
  distances: number[]; planes: string;
}
/** Points are [distance, factor, lowest, highest, is bad]; the band is [distance, lowest, highest]. */
interface Plot { equation: string; points: number[][]; band: number[][] }
interface StepRow { calls: string[]; expected?: string; actual?: string; ok?: boolean }
interface CaseResult {
  name: string; rule: string; status: string; outcome?: string; description?: string; message?: string;
  baseline_note?: string; outside_fog?: string;
  diagnosis?: Cause; causes?: Cause[]; models?: string[]; notes?: string[]; log?: string;
  tolerance?: number; worst?: { x: number; y: number; channel: number; value: number; low: number; high: number };
  tightness?: { widest_range: number; edge_share: number; largest_error?: number };
  detail?: { json: string; image?: PackedImage; plot?: Plot; steps?: StepRow[] };
}
interface Rule { id: string; topic: string; level: string; section: string; wording: string; no_case?: string }
interface GridCell { with?: string[]; failing: number; passing: number }
interface StoredFinding { what: string; when: string[]; grid?: GridCell[]; smallest?: string; reproducer?: string }
/** `index` is its place among the stored findings, or -1 for cases that only warn or depart from the baseline. */
interface Finding {
  kind: string; heading: string; tone: string; index: number; sentence: string; reason: string; remarks: string[]; rules: string[]; cases: string[];
}
interface Run {
  summary: {
    verdict: string; conformance: string; conformance_text: string; gate_text: string; coverage_text: string; share: string;
    is_partial: boolean; name: string; differently: string[]; advice: string[]; stamps: string[]; findings: Finding[]; fingerprint: string[][];
    title: string; program: string; rerun_out: string; paths: string; driver_arguments: string; judging_arguments: string;
  };
  results: {
    driver: { renderer: string; vendor: string; version: string; platform: string; library: string; api: string; bits: number[]; subpixel_bits: number };
    run: { tool_version?: string; date?: string; command?: string; baseline?: string; suite_size?: number; look?: { name: string; json: string } };
    rules: Rule[];
    findings: StoredFinding[];
    cases: CaseResult[];
  };
}
type Child = Node | string | number | false | null | undefined | Child[];
